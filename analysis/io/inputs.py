"""Turn the paths that the user gave into the files to read."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from analysis.errors import InputError
from analysis.io.containers import files_in
from analysis.io.downloads import Download, choose_download, tables_among
from analysis.io.files import InputFile, stem
from analysis.io.matrices import is_single_sample
from analysis.io.sorting import Kind
from analysis.progress import steps

Paths = str | PathLike[str] | Sequence[str | PathLike[str]]


@dataclass(frozen=True)
class Inputs:
    """Each cohort's download by name, and each table with whether it was only found in one."""

    cohorts: dict[str, Download]
    samples: dict[InputFile, bool]
    genes: dict[InputFile, bool]

    @property
    def expression(self) -> list[InputFile]:
        """The files that hold values."""
        return [file for download in self.cohorts.values() for file in download.expression]


def gather(
    expression: Paths,
    samples: Paths | None,
    genes: Paths | None,
    sheet: str | None,
    stack: ExitStack,
) -> Inputs:
    """Look into every path. The files stay readable until ``stack`` closes."""
    cohorts = _cohorts(_paths(expression), sheet, stack)
    matrices = {_identity(file) for download in cohorts.values() for file in download.expression}

    def tables(paths: Paths | None, kind: Kind) -> dict[InputFile, bool]:
        found = [(file, True) for each in cohorts.values() for file in getattr(each, kind)]
        given = [(file, False) for file in table_files(paths, kind, stack)]
        distinct = {_identity(file): (file, optional) for file, optional in found + given}
        return dict(table for key, table in distinct.items() if key not in matrices)

    return Inputs(cohorts, tables(samples, "samples"), tables(genes, "genes"))


def table_files(paths: Paths | None, kind: Kind, stack: ExitStack) -> list[InputFile]:
    """Return the sample or gene tables at some paths."""
    return [f for path in _paths(paths) for f in tables_among(files_in(path, stack), kind, path)]


def _paths(paths: Paths | None) -> list[Path]:
    items = [paths] if isinstance(paths, str | PathLike) else paths or []
    return [Path(item) for item in items]


def _identity(file: InputFile) -> tuple[Path, str]:
    return file.path.resolve(), file.label


def _cohorts(paths: list[Path], sheet: str | None, stack: ExitStack) -> dict[str, Download]:
    """Loose files of one sample each make one cohort; any other path is a cohort of its own."""
    if not paths:
        raise InputError("No expression file was given. Choose a matrix or a download folder.")
    downloads = [choose_download(files_in(path, stack), path, sheet) for path in steps(paths)]
    if len(paths) > 1 and all(len(download.expression) == 1 for download in downloads):
        files = [download.expression[0] for download in downloads]
        if all(map(is_single_sample, files)):
            return {"": Download(files, [file for each in downloads for file in each.samples])}
    namings = (
        [stem(path.absolute().name) for path in paths],
        [path.absolute().parent.name for path in paths],
        [f"{stem(path.name)} {number}" for number, path in enumerate(paths, 1)],
    )
    names = next(names for names in namings if len(set(names)) == len(names))
    return dict(zip(names, downloads, strict=True))
