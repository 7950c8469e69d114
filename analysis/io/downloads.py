"""Choose what to read from a download: a folder, an archive or a workbook of several sheets."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from analysis.dataset import Note
from analysis.errors import InputError
from analysis.io import gct
from analysis.io.delimited import read_head
from analysis.io.files import DamagedFile, InputFile, stem
from analysis.io.matrices import is_single_sample, layout_of
from analysis.io.sorting import Kind, kind_of
from analysis.io.vocabulary import names_ids
from analysis.outcome import find_name
from analysis.progress import steps
from analysis.wording import counted, listed

#: Words in file names for measurements other than the expression of genes.
OTHER_OMICS = r"mirna|methyl|cna|mutation|rppa|protein|_sv\b|isoform"
#: Words in file names, and how much they speak for a file being the expression matrix.
_MERITS = {
    r"expr|mrna|rna.?seq|count|tpm|fpkm|rsem|hiseq|series_matrix|\.gct|\.h5ad": 4,
    r"count|v2_rsem\.|series_matrix": 1,
    r"z.?score|normal_samples|fpkm.uq": -2,
    OTHER_OMICS: -3,
}
_SAMPLE_TABLE_NAME = re.compile(
    r"sample|clinical|pheno|meta|design|coldata|follow_up|survival|\.cls|series_matrix",
    re.IGNORECASE,
)
_OTHER_TABLE_NAME = re.compile(r"data_(?!clinical)", re.IGNORECASE)


@dataclass
class Download:
    """One matrix, or one file for each sample, with the tables that came with it."""

    expression: list[InputFile] = field(default_factory=list)
    samples: list[InputFile] = field(default_factory=list)
    genes: list[InputFile] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


def _sorted(
    files: list[InputFile],
) -> tuple[dict[Kind, list[InputFile]], dict[InputFile, InputError]]:
    kinds: dict[Kind, list[InputFile]] = {"expression": [], "samples": [], "genes": [], "other": []}
    errors = {}
    # An archive may lie beside its own unpacked copy.
    for file in steps(list({(f.folder, f.label): f for f in reversed(files)}.values())[::-1]):
        try:
            kinds[kind_of(file)].append(file)
        except InputError as error:
            errors[file] = error
    return kinds, errors


def tables_among(files: list[InputFile], kind: Kind, path: Path) -> list[InputFile]:
    """Return the sample or gene tables of a path that the user gave as holding such."""
    if len(files) == 1:
        return files
    kinds, errors = _sorted(files)
    chosen = _sample_tables(kinds[kind]) if kind == "samples" else kinds[kind]
    if not (chosen := chosen or kinds[kind]):
        raise next(iter(errors.values()), InputError(f"{path.name} holds no table of {kind}."))
    return chosen


def choose_download(files: list[InputFile], path: Path, sheet: str | None) -> Download:
    """Pick the expression data among a path's files, and the tables that belong to it."""
    sheets = [file.sheet for file in files if file.sheet]
    if sheet and sheets:
        sheet = find_name(sheet, sheets, f"sheet of {path.name}")
    if len(files) == 1:
        return Download(files)
    kinds, errors = _sorted(files)
    named = [file for file in files if sheet and file.sheet == sheet]
    candidates = named[:1] or kinds["expression"]
    if not candidates:
        raise _no_expression(path, kinds, errors)
    expression = _expression_files(candidates, path)
    for file, error in errors.items():
        if (
            isinstance(error, DamagedFile)
            and _suffix(file) == _suffix(expression[0])
            and not file.sheet
        ):
            raise error
    samples = _sample_tables([file for file in kinds["samples"] if file not in expression])
    classes = [file for file in samples if gct.is_cls(file)]
    if len(classes) > 1:
        own = stem(expression[0].name)
        samples = [f for f in samples if f not in classes or own.startswith(Path(f.name).stem)]
    download = Download(expression, samples, [f for f in kinds["genes"] if f not in expression])
    used = {*expression, *samples, *download.genes}
    others = (*kinds["expression"], *kinds["samples"], *errors)
    if unused := [file.label for file in others if file not in used]:
        what = counted(len(unused), "other sheet" if len(sheets) == len(files) else "other file")
        download.notes.append(
            Note("dropped", f"Did not read {what} of {path.name}.", tuple(unused))
        )
    return download


def _no_expression(
    path: Path, kinds: dict[Kind, list[InputFile]], errors: dict[InputFile, InputError]
) -> InputError:
    for file in kinds["samples"]:
        if "series_matrix" in file.name:
            layout_of(file)  # This refuses the empty table, and says where the values are.
    for file, error in errors.items():
        if not file.sheet or not isinstance(error, DamagedFile):
            return error
    found = listed(file.label for files in kinds.values() for file in files)
    return InputError(
        f"{path.name} holds no expression table{f', only {found}' * bool(found)}. Choose a matrix "
        "of genes by samples, or a folder with one count file for each sample."
    )


def _sample_tables(files: list[InputFile]) -> list[InputFile]:
    files = [file for file in files if not _OTHER_TABLE_NAME.match(file.name)]
    named = [file for file in files if _SAMPLE_TABLE_NAME.search(file.label)]
    return named or sorted(files, key=lambda file: not _lists_samples(file))[:1]


def _lists_samples(file: InputFile) -> bool:
    return any(map(names_ids, read_head(file).header().names))


def _suffix(file: InputFile) -> str:
    return file.name.lower().removesuffix(".gz").partition(".")[2]


def merit(file: InputFile) -> int:
    """Return how much a file's name speaks for its being the expression matrix."""
    return sum(worth for words, worth in _MERITS.items() if re.search(words, file.label, re.I))


def _expression_files(files: list[InputFile], path: Path) -> list[InputFile]:
    if len(files) == 1:
        return files
    singles = [file for file in steps(files) if not file.sheet and is_single_sample(file)]
    matrices = (
        [file for file in files if file not in set(singles)] if len(singles) < len(files) else []
    )
    if len(singles) > len(matrices):
        # A cart may hold counts, FPKM and miRNA for the same samples.
        suffixes = Counter(map(_suffix, singles))
        if max(suffixes.values()) == 1 and len(set(map(merit, singles))) == 1:
            return singles
        best = max(singles, key=lambda file: (merit(file), suffixes[_suffix(file)]))
        return [file for file in singles if _suffix(file) == _suffix(best)]
    best = max(matrices, key=merit)
    rivals = [file.label for file in matrices if merit(file) == merit(best)]
    if len(rivals) > 1 and not best.sheet:
        raise InputError(
            f"{path.name} holds several expression tables: {listed(rivals)}. Choose the one to "
            "open, or choose several to merge them as cohorts."
        )
    return [best]
