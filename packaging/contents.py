"""What the bundle holds beyond what PyInstaller finds, and what it leaves out."""

import re
import subprocess
import sys
from pathlib import Path, PurePath

from product import ROOT

#: An entry of PyInstaller's tables: the path in the bundle, the source and the kind.
Entry = tuple[str, str, str]

EXCLUDED_MODULES = [
    # Under the GPL, or of use only at a prompt.
    *("readline", "_gdbm", "_dbm", "curses", "_curses", "tkinter", "_tkinter", "pydoc_data"),
    # Development tools, which libraries import only if they are there.
    *("hypothesis", "mypy", "pytest", "_pytest", "pygments", "rich", "setuptools", "pkg_resources"),
    # Cloud clients and file formats that are never read.
    *(f"pyarrow._{name}" for name in ("azurefs", "gcsfs", "s3fs", "hdfs", "flight", "orc")),
    *("PIL._avif", "PIL._webp"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtTest", "PySide6.QtUiTools"),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.jupyter"),
]

#: These are under the LGPL, so they stay plain files that a user can replace.
REPLACEABLE_PACKAGES = ["PySide6", "shiboken6", "snf"]

#: These Linux libraries come with debugging data. Stripping all of them would break OpenBLAS.
UNSTRIPPED = ["libpython*", "lib-dynload/*.so", "kiwisolver/*.so", "numcodecs/*.so", "yaml/*.so"]

_UNUSED_FILES = re.compile(
    r"/tests?/|/sample_data/|^sklearn/datasets/|^PySide6/(Qt/)?translations/|opengl32sw\.dll"
    r"|\.(pxd|pxi|pyx|tp|h|c|cpp|lib)$|\.dist-info/(RECORD|direct_url\.json)$"
)

#: Qt links to these, and PyInstaller leaves them to the system. Servers often lack them, and since
#: nothing draws with OpenGL, these copies never meet a graphics driver.
_DISPLAY_LIBRARIES = [
    "libEGL.so.1",
    "libGL.so.1",
    "libGLX.so.0",
    "libGLdispatch.so.0",
    "libxcb.so.1",
]


def own_modules() -> list[str]:
    """Return every module of the product, since analyses and views are loaded by name."""
    return [
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for package in ("analysis", "cli", "gui", "resources")
        for path in sorted((ROOT / package).rglob("*.py"))
    ]


def own_data() -> list[tuple[str, str]]:
    """Return the resources and the manual, each with its folder in the bundle."""
    resources = [
        (str(path), str(path.parent.relative_to(ROOT)))
        for path in sorted((ROOT / "resources").rglob("*"))
        if path.is_file() and path.suffix not in (".py", ".pyc")
    ]
    return [*resources, (str(ROOT / "docs"), "resources/manual")]


def display_libraries() -> list[tuple[str, str]]:
    """Return the Linux libraries to add, so that the commands run where there is no desktop."""
    if sys.platform != "linux":
        return []
    listing = subprocess.check_output(["/sbin/ldconfig", "-p"], text=True)
    found = dict(reversed(re.findall(r"(\S+) \(.*64.*\) => (\S+)", listing)))
    if missing := [name for name in _DISPLAY_LIBRARIES if name not in found]:
        raise SystemExit(f"Qt needs {', '.join(missing)}. `python launch.py --help` installs them.")
    return [(found[name], ".") for name in _DISPLAY_LIBRARIES]


def without_unused(entries: list[Entry]) -> list[Entry]:
    """Drop the libraries' tests, sample data, translations and source files."""
    return [entry for entry in entries if not _UNUSED_FILES.search(PurePath(entry[0]).as_posix())]


def with_pythons_libraries(entries: list[Entry]) -> list[Entry]:
    """Take Python's own copy of a library that Qt finds in the system, where it may be older."""
    own = {path.name: str(path) for path in Path(sys.base_prefix, "lib").glob("lib*.so.*")}
    return [
        (name, own.get(name, source) if kind == "BINARY" else source, kind)
        for name, source, kind in entries
    ]
