"""The names, version and folders that the spec and the installers share."""

import tomllib
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
WORK = ROOT / "build"
DIST = ROOT / "dist"

_project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NAME: str = _project["name"]
VERSION: str = _project["version"]
DESCRIPTION: str = _project["description"]
TITLE = NAME.capitalize()

#: On Windows this program opens the window with no console, and ``NAME`` runs the commands.
WINDOWED_NAME = f"{NAME}-window"
BUNDLE = DIST / NAME
APP = DIST / f"{TITLE}.app"
ICON = ROOT / "resources" / "icon.png"
NOTICES = WORK / "THIRD-PARTY-LICENCES.txt"
