"""Gather the licences of everything in the bundle into one text."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution
from pathlib import Path

from product import NAME, PACKAGING, ROOT, TITLE, VERSION
from PyInstaller.utils.hooks import copy_metadata

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)

_INTRODUCTION = f"""\
{TITLE} {VERSION} includes the software, fonts and data below, each under its own licence.

Qt, PySide6, Shiboken and snfpy are used unchanged, under version 3 of the GNU Lesser General
Public License, whose text is at the end. They are separate files in the folders PySide6,
shiboken6 and snf of the program's library folder (_internal, or Contents/Frameworks on macOS).
You may replace them with your own builds, and reverse-engineer the program to debug such a change.
Their source code is at https://download.qt.io and https://github.com/rmarkello/snfpy. The
components within Qt are listed at https://doc.qt.io/qt-6/licenses-used-in-qt.html.

The program is started by PyInstaller's bootloader, whose licence allows any use of the result.
"""


def dependencies() -> list[Distribution]:
    """Return the installed packages that the product needs to run, in order of name."""
    found = (Distribution.at(folder) for folder, _ in copy_metadata(NAME, recursive=True))
    return sorted((d for d in found if d.name != NAME), key=lambda d: d.name.lower())


def declared_licence(package: Distribution) -> str:
    """Return the name that a package gives its licence."""
    metadata = package.metadata
    classifiers = [c for c in metadata.get_all("Classifier", []) if c.startswith("License ::")]
    return (
        metadata.get("License-Expression")
        or ", ".join(classifier.split(" :: ")[-1] for classifier in classifiers)
        or metadata.get("License", "").split("\n")[0]
    )


def notices(libraries: Iterable[str]) -> str:
    """Return the whole text, given the source paths of the bundle's compiled libraries."""
    sections = [*_python(), *_packages(), *_resources(), *_system(libraries), *_gnu()]
    rule = "=" * 80
    return _INTRODUCTION + "".join(
        f"\n{rule}\n{title}\n{rule}\n"
        + "".join(f"\n{file.read_text('utf-8', errors='replace')}\n" for file in files)
        for title, files in sections
    )


def _python() -> Iterator[tuple[str, list[Path]]]:
    folders = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)]
    files = [file for folder in folders for file in folder.glob("LICENSE*.txt")]
    yield f"Python {sys.version.split()[0]}: PSF-2.0", files


def _packages() -> Iterator[tuple[str, list[Path]]]:
    for package in dependencies():
        files = [
            Path(file.locate())
            for file in package.files or []
            if _LICENCE_FILE.search(str(file)) and file.suffix not in (".py", ".pyc")
        ]
        yield f"{package.name} {package.version}: {declared_licence(package)}", files


def _resources() -> Iterator[tuple[str, list[Path]]]:
    """Find the notes that give the source and licence of the fonts and gene tables."""
    for file in sorted((ROOT / "resources").rglob("*.txt")):
        yield file.relative_to(ROOT).as_posix(), [file]


def _system(libraries: Iterable[str]) -> Iterator[tuple[str, list[Path]]]:
    """Find the Debian packages of the system's libraries, and of those that come with Python."""
    if not shutil.which("dpkg-query"):
        return
    places = ("/lib", "/usr/lib", str(Path(sys.base_prefix, "lib", "lib")))
    folder = sysconfig.get_config_var("MULTIARCH")
    patterns = [f"*/{folder}/{Path(path).name}" for path in libraries if path.startswith(places)]
    query = subprocess.run(["dpkg-query", "-S", *patterns], capture_output=True, text=True)
    for package in sorted({line.split(":")[0] for line in query.stdout.splitlines()}):
        yield f"{package} (Debian package)", list(Path("/usr/share/doc", package).glob("copyright"))


def _gnu() -> Iterator[tuple[str, list[Path]]]:
    for file in sorted((PACKAGING / "licence_texts").iterdir(), reverse=True):
        yield file.stem, [file]
