"""Files that ship with the program."""

from importlib.metadata import version
from pathlib import Path

FOLDER = Path(__file__).parent


def program_version() -> str:
    """Return the version that ``pyproject.toml`` gave the installed program."""
    return version("panelsmith")
