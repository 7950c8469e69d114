"""A file to read, wherever it lies: on disk, in an archive or in a workbook."""

import hashlib
import io
import re
import tarfile
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

from isal import igzip, isal_zlib

from analysis.dataset import Source
from analysis.errors import InputError
from analysis.io.limits import MAX_LINE_CHARACTERS
from analysis.progress import checkpoint

_GZIP_MARK = b"\x1f\x8b"
_DAMAGE: tuple[type[Exception], ...] = (
    EOFError,
    igzip.BadGzipFile,
    cast(type[Exception], isal_zlib.error),
    zlib.error,
    zipfile.BadZipFile,
    tarfile.TarError,
)
_SUFFIXES = re.compile(
    r"(\.(gz|zip|tar|tgz|txt|tsv|csv|tab|xls[xmb]?|ods|gct|h5ad|sf|counts?|htseq|results|genes))+$",
    re.IGNORECASE,
)


class DamagedFile(InputError):
    """A file that is empty or cut off, as a failed download or export leaves it."""


def cut_off(place: str, sign: str) -> DamagedFile:
    """Return the error for a file that ends too early."""
    return DamagedFile(
        f"{place}: {sign}, so the file is cut off or damaged. Download or export it again."
    )


def stem(name: str) -> str:
    """Return a file name without the suffixes that only tell its format."""
    return _SUFFIXES.sub("", name) or name


@contextmanager
def refusing_unreadable(place: Callable[[], str]) -> Iterator[None]:
    """Turn the system's and the unpackers' errors into messages about ``place()``."""
    try:
        yield
    except _DAMAGE as error:
        raise cut_off(place(), "the compressed data stop short") from error
    except OSError as error:
        raise InputError(
            f"{place()} could not be read: {error.strerror or error}. Check the path, and that "
            "you may read the file."
        ) from error


@dataclass(frozen=True, eq=False)
class InputFile:
    """Bytes with a name. ``path`` is the file on disk that holds them."""

    name: str
    folder: str
    path: Path
    size: int
    opener: Callable[[], IO[bytes]]
    sheet: str = ""

    @property
    def label(self) -> str:
        """What messages call this file."""
        return f"{self.name} (sheet {self.sheet!r})" if self.sheet else self.name

    @contextmanager
    def open(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """Yield the content, unpacked if it is gzipped, and the stream as stored."""
        with refusing_unreadable(lambda: self.label), self.opener() as stored:
            gzipped = stored.read(2) == _GZIP_MARK
            stored.seek(0)
            yield cast(IO[bytes], igzip.IGzipFile(fileobj=stored)) if gzipped else stored, stored

    def first_bytes(self, count: int) -> bytes:
        """Return the start of the content."""
        with self.open() as (content, _):
            return content.read(count)

    @contextmanager
    def text(self) -> Iterator[TextReader]:
        """Yield the content as text."""
        with self.open() as (content, stored):
            reader = TextReader(self, content, stored)
            with refusing_unreadable(lambda: f"{self.label}, after row {reader.rows:,}"):
                yield reader


class TextReader:
    """Whole lines of a file, each ending in one newline whatever the file used."""

    def __init__(self, file: InputFile, content: IO[bytes], stored: IO[bytes]) -> None:
        self._text = io.TextIOWrapper(cast(Any, content), encoding="utf-8-sig", errors="replace")
        self._stored = stored
        self._size = len(stored.getbuffer()) if isinstance(stored, io.BytesIO) else file.size
        self._label = file.label
        self.compressed = content is not stored
        #: The number of lines handed out so far. A caller of ``block`` adds those that it finds.
        self.rows = 0

    @property
    def fraction(self) -> float:
        """The share of the stored file that has been read."""
        return min(1.0, max(1, self._stored.tell()) / max(1, self._size))

    def _rest_of_line(self) -> str:
        line = self._text.readline(MAX_LINE_CHARACTERS)
        if len(line) == MAX_LINE_CHARACTERS:
            raise InputError(
                f"{self._label} is too large: a row after row {self.rows:,} is longer than the "
                f"limit of {MAX_LINE_CHARACTERS:,} characters. Check that the file is a table."
            )
        return line

    def __iter__(self) -> Iterator[str]:
        while line := self._rest_of_line():
            self.rows += 1
            checkpoint()
            yield line

    def skip_to(self, line: int) -> None:
        """Pass over the lines before this one, counting from 1."""
        while self.rows < line - 1 and self._rest_of_line():
            self.rows += 1

    def block(self, characters: int) -> str:
        """Return about this much text, ending with a line and if possible outside quotes."""
        text = self._text.read(characters) + self._rest_of_line()
        for _ in range(20):
            if '"' not in text or text.count('"') % 2 == 0:
                break
            text += self._rest_of_line()
        return text


@contextmanager
def checksums(paths: Iterable[Path]) -> Iterator[Callable[[], tuple[Source, ...]]]:
    """Hash files beside the enclosed work, and yield a function that waits for the result."""
    stop = threading.Event()

    def source(path: Path) -> Source:
        digest, buffer = hashlib.sha256(), memoryview(bytearray(4 << 20))
        with refusing_unreadable(lambda: path.name), path.open("rb", buffering=0) as stream:
            while not stop.is_set() and (count := stream.readinto(buffer)):
                digest.update(buffer[:count])
        return Source(path.name, digest.hexdigest())

    def result() -> tuple[Source, ...]:
        while wait(futures, timeout=0.1).not_done:
            checkpoint()
        return tuple(future.result() for future in futures)

    pool = ThreadPoolExecutor(1)
    try:
        futures = [pool.submit(source, path) for path in dict.fromkeys(paths)]
        yield result
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
