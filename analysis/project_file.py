"""Save and open ``.panelsmith`` files: zips of JSON, NumPy and Parquet members."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import pyarrow as pa

from analysis.archive import read_value, write_value
from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.io.atomic import atomic_write
from analysis.io.limits import check_memory
from analysis.progress import steps
from analysis.project import Project
from analysis.project_format import FORMAT, MANIFEST, VERSION, joined, part_type, split, upgraded

#: A larger matrix is stored as it is, because compressing it would take seconds.
_MOST_COMPRESSED_BYTES = 8_000_000
_SIGNS_OF_DAMAGE = (
    *(BadZipFile, zlib.error, pa.ArrowException, EOFError, OSError, RuntimeError),
    *(LookupError, ValueError, TypeError, AttributeError, SyntaxError, TokenError),
)


def save_project(project: Project, path: Path | str) -> None:
    """Write a project. If that fails or is stopped, any earlier file stays whole."""
    manifest, parts = split(project)
    write_parts({MANIFEST: manifest} | parts, Path(path))


def load_project(path: Path | str) -> Project:
    """Read a project with its results, computing nothing."""
    parts = read_parts(Path(path))
    with _refusing_damage(Path(path)):
        return joined(parts.pop(MANIFEST), parts)


def write_parts(parts: dict[str, Any], path: Path) -> None:
    """Write a manifest, and parts that it names, to one file."""
    with atomic_write(path) as temporary, ZipFile(temporary, "w", compresslevel=1) as archive:
        for name, value in steps(parts.items()):
            large = isinstance(value, Dataset) and value.values.nbytes > _MOST_COMPRESSED_BYTES
            archive.compression = ZIP_STORED if large else ZIP_DEFLATED
            write_value(archive, name, value, part_type(name))


def read_parts(path: Path) -> dict[str, Any]:
    """Read what :func:`write_parts` wrote, from this version or any earlier one."""
    with _open_archive(path) as archive:
        check_memory(path.name, sum(member.file_size for member in archive.infolist()))
        archive.version = _version(archive, path)

        def read(name: str) -> Any:
            return read_value(archive, name, part_type(name))

        with _refusing_damage(path):
            manifest = read(MANIFEST)
            return {MANIFEST: manifest} | {name: read(name) for name in steps(manifest.parts)}


class _Archive(ZipFile):
    """Gives the JSON of an earlier ``version`` in the present format."""

    version: int | None = None

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        content = super().read(name, pwd)
        if self.version is None or self.version == VERSION or not name.endswith(".json"):
            return content
        part = name.removesuffix(".json")
        return json.dumps(upgraded(part, self.version, json.loads(content))).encode()


def _open_archive(path: Path) -> _Archive:
    try:
        with path.open("rb") as file:
            start = file.read(2)
    except OSError as error:
        raise InputError(
            f"{path} cannot be opened: {error.strerror}. Check that it has not been moved or "
            "renamed, and that its drive is connected."
        ) from error
    if not b"PK".startswith(start):
        raise _foreign(path)
    with _refusing_damage(path):
        return _Archive(path)


def _version(archive: ZipFile, path: Path) -> int:
    member = f"{MANIFEST}.json"
    with _refusing_damage(path):
        manifest = json.loads(archive.read(member)) if member in archive.namelist() else None
        is_ours = isinstance(manifest, dict) and manifest.get("format") == FORMAT
        version = int(manifest["version"]) if manifest and is_ours else None
    if manifest is None or version is None:
        raise _foreign(path)
    if version > VERSION:
        raise InputError(
            f"{path.name} was saved by a newer version of Panelsmith "
            f"({manifest.get('program_version')}, project format {version}). Update Panelsmith to "
            "open it."
        )
    return version


def _foreign(path: Path) -> InputError:
    return InputError(
        f"{path.name} is not a Panelsmith project. Choose a .panelsmith file that Panelsmith "
        "saved, or open this one as data."
    )


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except MemoryError:  # Arrow's is also an ArrowException
        raise
    except _SIGNS_OF_DAMAGE as error:
        raise InputError(
            f"{path.name} is damaged or incomplete, as happens when a copy or a download is cut "
            "short. Copy it again, or open a backup."
        ) from error
