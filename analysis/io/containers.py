"""List the files inside folders, archives and workbooks."""

import io
import os
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, cast

from analysis.errors import InputError
from analysis.io.excel import is_workbook, sheets_of
from analysis.io.files import DamagedFile, InputFile, refusing_unreadable
from analysis.io.limits import MAX_FILES, MAX_UNPACKED_BYTES
from analysis.progress import report, stage

#: Inside a folder or an archive, only small archives are opened, such as GDC's clinical one.
_NESTED_BYTES = 50 << 20
_NESTED_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".xlsx", ".xls", ".ods")


def file_on_disk(path: Path) -> InputFile:
    """Return a plain file, or refuse a path that names none."""
    if not path.is_file():
        raise InputError(f"There is no file at {path}. Check the path.")
    folder, size = path.absolute().parent.name, path.stat().st_size
    return InputFile(path.name, folder, path, size, lambda: path.open("rb"))


def files_in(path: str | Path, stack: ExitStack) -> list[InputFile]:
    """Return all that a path holds, readable until ``stack`` closes. A plain file holds itself."""
    path = Path(path)
    with refusing_unreadable(lambda: str(path)):
        if path.is_dir():
            files = [file_on_disk(each) for each in _walk(path)]
        else:
            files = _unpack(file_on_disk(path), stack)
        found = [
            inner for file in files for inner in (_unpack(file, stack) if _nests(file) else [file])
        ]
    if not found:
        raise DamagedFile(f"{path.name} is empty. Choose a folder or archive that holds the data.")
    return found


def _nests(file: InputFile) -> bool:
    return (
        not file.sheet
        and 0 < file.size < _NESTED_BYTES
        and file.name.lower().endswith(_NESTED_SUFFIXES)
    )


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX")) and name != "."


def _walk(folder: Path) -> list[Path]:
    def paths() -> Iterator[Path]:
        for parent, folders, names in os.walk(folder):
            report(0.0)
            folders[:] = [name for name in folders if not _is_hidden(name)]
            yield from (Path(parent, name) for name in names if not _is_hidden(name))

    found = list(islice(paths(), MAX_FILES + 1))
    _check_contents(folder.name, len(found), 0)
    return sorted(path for path in found if path.is_file())


def _check_contents(name: str, files: int, size: int) -> None:
    if files > MAX_FILES or size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} is too large: the limit is {MAX_FILES:,} files and "
            f"{MAX_UNPACKED_BYTES >> 30} GB. Choose the expression file itself."
        )


def _unpack(file: InputFile, stack: ExitStack) -> list[InputFile]:
    start = file.first_bytes(262)
    if is_workbook(file):
        return sheets_of(file)
    if start.startswith(b"PK\x03\x04"):
        stream = stack.enter_context(file.open())[0]
    elif start[257:] == b"ustar":
        stream = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        _repack(file, stream)
    else:
        return [file]
    with refusing_unreadable(lambda: file.label):
        archive = stack.enter_context(zipfile.ZipFile(stream))
    members = [
        member
        for member in sorted(archive.infolist(), key=lambda member: member.filename)
        if not member.is_dir() and not any(map(_is_hidden, PurePosixPath(member.filename).parts))
    ]
    _check_contents(file.label, len(members), sum(member.file_size for member in members))
    return [_member(file, archive, member) for member in members]


def _member(file: InputFile, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> InputFile:
    def opener() -> IO[bytes]:
        try:
            return archive.open(member)
        except RuntimeError as error:
            raise InputError(
                f"{file.label} has a password or an unusual compression. Unzip it first."
            ) from error

    path = PurePosixPath(member.filename)
    return InputFile(path.name, path.parent.name, file.path, member.file_size, opener)


def _repack(file: InputFile, target: IO[bytes]) -> None:
    """Copy a tar, which can only be read from start to end, into a zip with no compression."""
    size = 0
    with (
        stage(f"Unpacking {file.label}", 0, 0.2),
        file.open() as (content, stored),
        tarfile.open(fileobj=content, mode="r|", bufsize=1 << 16) as source,
        zipfile.ZipFile(target, "w") as archive,
    ):
        for count, member in enumerate(source):
            size += member.size
            _check_contents(file.label, count, size)
            if member.size > shutil.disk_usage(tempfile.gettempdir()).free:
                raise InputError(f"{file.label} is too large to unpack: the disk is nearly full.")
            if member.isfile():
                stream = cast(io.BufferedReader, source.extractfile(member))
                with archive.open(member.name, "w", force_zip64=True) as copy:
                    while data := stream.read(1 << 20):
                        copy.write(data)
                        report(stored.tell() / file.size)
