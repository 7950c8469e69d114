"""Work out how to read an expression table from its first rows."""

import re
from collections.abc import Callable, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import dropwhile, pairwise
from statistics import mode

from analysis.errors import InputError
from analysis.io import columns
from analysis.io.delimited import Head
from analysis.io.headers import Header, Row, extent
from analysis.io.limits import check_size
from analysis.io.numbers import AmbiguousNumber, decimal_mark, is_missing, is_number
from analysis.io.orientation import Orientation, has_genes_in_rows
from analysis.io.vocabulary import MEASURES, is_clinical, is_gene, name_key, names_ids
from analysis.progress import checkpoint

#: More columns of ids and annotations than any table has beside its genes.
_SPARE_COLUMNS = 1_000
_ANY_MEASURE = re.compile(
    r"count|read|strand|[cft]pk?m|rpkm|cov|value|signal|beta|expression", re.I
)
_MEASURE_SUFFIX = re.compile(r"(.+?)[ _.-]((?:read[ _.]?)?counts?|tpm|fpkm|rpkm|cpm)", re.I)


@dataclass(frozen=True)
class Layout:
    """How to read the body of a table.

    Attributes
    ----------
    texts, numbers
        The columns to keep as text, the ids first if ``has_ids``, and those that hold values.
    annotation_rows
        Rows under the header that describe the columns.
    measure
        What the values are, where the file offers several kinds or names no sample.
    """

    head: Head
    names: list[str]
    width: int
    first_line: int
    genes_in_rows: bool
    has_ids: bool
    texts: list[int]
    numbers: list[int]
    annotation_rows: list[list[str]]
    titles: list[str]
    decimal: str | None
    measure: str

    @property
    def is_one_unnamed_sample(self) -> bool:
        """Whether this is the output of a counting program for one sample."""
        name = self.names[self.numbers[0]]
        return self.genes_in_rows and len(self.numbers) == 1 and name in ("", self.measure)

    def check_size(self, rows: float, copies: int = 2) -> None:
        """Refuse the table if so many rows pass a limit, or their copies will not fit in memory."""
        width = len(self.numbers)
        samples, genes = (width, rows) if self.genes_in_rows else (rows, width)
        check_size(self.head.file.label, samples, genes, copies)


def find_layout(
    head: Head,
    orientation: Orientation = "auto",
    known_samples: Set[str] = frozenset(),
    declared: tuple[int, int] = (0, 0),
) -> Layout:
    """Work out the layout from the head of a file.

    ``known_samples`` are the keys of ids in the sample tables. ``declared`` gives the leading
    columns and rows of annotation, for a format that states them.
    """
    label, header = head.file.label, head.header()
    names, width = list(header.names), len(header.names)
    check_size(label, 1, width - _SPARE_COLUMNS)
    rows = [Row(row.line, row.cells + [""] * (width - len(row.cells))) for row in header.rows]
    data = Header(names, _without(rows, declared[1], _holds_only_text), header.titles)
    ids = columns.id_column(data)
    in_rows = has_genes_in_rows(data, ids, head.length, orientation, known_samples)
    others = [at for at in range(width) if at != ids and not columns.is_filler(data, at)]
    checkpoint()
    if not in_rows:
        annotations = columns.sample_annotations(data, others)
    elif ids is None:
        raise InputError(
            f"{label} has no column of gene ids: its first column holds values. Add the gene "
            "names as the first column."
        )
    else:
        data = replace(data, rows=_without(data.rows, 0, lambda row: _is_clinical_row(row, ids)))
        annotations = columns.gene_annotations(data, others, ids)
    checkpoint()
    annotations |= {at for at in others if at < declared[0]}
    texts = ([] if ids is None else [ids]) + sorted(annotations)
    numbers = [at for at in others if at not in annotations]
    extra, measure = [row.cells for row in rows[: len(rows) - len(data.rows)]], ""
    if in_rows:
        numbers, texts, measure = _choose_measure(names, extra, numbers, texts)
    _check_columns(label, data, numbers)
    labels = [row for row in header.titles if is_clinical(row[0]) and extent(row) == width]
    titles = [row for row in header.titles if row not in labels]
    if in_rows and titles and not labels and (classes := _classes_above(titles[-1], numbers)):
        labels = [["heading" if at == ids else classes.get(at, "") for at in range(width)]]
        titles.pop()
    decimal = None
    with suppress(AmbiguousNumber):  # The rest of the file may settle it.
        cells = [row.cells[at] for row in data.rows for at in numbers[:100]]
        decimal = decimal_mark(cells[:: len(cells) // 2000 + 1], head.delimiter)
    return Layout(
        head=head,
        names=names,
        width=max(width, mode(len(row.cells) for row in header.rows)),
        first_line=data.first_line,
        genes_in_rows=in_rows,
        has_ids=ids is not None,
        texts=texts,
        numbers=numbers,
        annotation_rows=labels + extra,
        titles=[next(filter(None, row)) for row in titles],
        decimal=decimal,
        measure=measure,
    )


def _without(rows: list[Row], least: int, describes: Callable[[list[str]], bool]) -> list[Row]:
    """Return the rows below those that describe the columns, as long as there are any."""
    return list(dropwhile(lambda row: describes(row.cells), rows[least:])) or rows


def _classes_above(cells: list[str], numbers: list[int]) -> dict[int, str]:
    """Read a row that heads the samples with their classes, each perhaps only above the first."""
    filled = {at: cell for at, cell in enumerate(cells) if cell}
    if min(filled) != numbers[0] or not 1 < len(set(filled.values())) < len(numbers):
        return {}
    for before, at in pairwise(numbers):
        filled.setdefault(at, filled[before])
    return {at: filled[at] for at in numbers}


def _holds_only_text(cells: list[str]) -> bool:
    """Tell a row of classes, units or the like."""
    if any(map(is_number, cells[1:])) or is_gene(cells[0]):
        return False
    words = sum(not is_missing(cell) for cell in cells[1:])
    return not cells[0] or names_ids(cells[0]) or words > max(1, len(cells) // 2 - 1)


def _is_clinical_row(cells: list[str], ids: int) -> bool:
    return is_clinical(cells[ids]) or _holds_only_text(cells)


def _choose_measure(
    names: list[str], extra: list[list[str]], numbers: list[int], texts: list[int]
) -> tuple[list[int], list[int], str]:
    """Keep one column for each sample where a file has several, such as counts and FPKM.

    The kind is in the column's name, in its suffix, or in Firehose's second header row.
    """
    if not any(names):
        # STAR's columns are for an unstranded library, then for either strand.
        return numbers[:1] if len(numbers) == 3 else numbers, texts, ""
    kinds = {at: names[at] for at in numbers}
    suffixed = {at: _MEASURE_SUFFIX.fullmatch(names[at]) for at in numbers}
    if extra and any(name_key(extra[0][at]) in MEASURES for at in numbers):
        second = extra.pop(0)
        kinds = {at: second[at] for at in numbers}
        texts = texts[:1] + list({second[at]: at for at in reversed(texts[1:])}.values())
        for at in texts[1:]:
            names[at] = second[at]
    elif all(suffixed.values()) and len({m[2].lower() for m in suffixed.values() if m}) > 1:
        for at, found in suffixed.items():
            if found:
                names[at], kinds[at] = found.groups()
    elif not all(_ANY_MEASURE.search(names[at]) for at in numbers):
        return numbers, texts, ""
    for measure in MEASURES:
        if chosen := [at for at in numbers if name_key(kinds[at]) == measure]:
            return chosen, texts, kinds[chosen[0]]
    return numbers, texts, ""


def _check_columns(label: str, data: Header, numbers: list[int]) -> None:
    if not numbers:
        raise InputError(
            f"{label} has no column of expression values: row {data.first_line} reads "
            f"{' | '.join(data.rows[0].cells[:6])[:120]!r}. Choose the expression matrix, and give "
            "a sample or gene table beside it."
        )
    unnamed = [at for at in numbers if not data.names[at]]
    if unnamed and len(numbers) > 1:
        raise InputError(
            f"{label}, column {unnamed[0] + 1}: the column holds numbers but has no name. Put a "
            f"header with the name of every column above row {data.first_line}."
        )
