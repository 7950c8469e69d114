"""Decide what each column of an expression table is, and which way round the table lies."""

import re
from collections import Counter
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass
from statistics import mode

from analysis.errors import InputError
from analysis.gene_registry import registry
from analysis.io.delimited import Head
from analysis.io.headers import Header, Row
from analysis.io.limits import MAX_GENES, check_size
from analysis.io.numbers import AmbiguousNumber, decimal_mark, is_missing, is_number
from analysis.io.orientation import Orientation, has_genes_in_rows
from analysis.io.vocabulary import (
    MEASURES,
    describes_genes,
    is_clinical,
    is_gene,
    is_summary,
    name_key,
    names_any_id,
    names_genes,
    names_ids,
    names_patients,
    names_samples,
    share,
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
    check_size(label, 1, len(header.names) - 100 if len(header.names) > MAX_GENES else 1)
    names, width = list(header.names), len(header.names)
    rows = [Row(row.line, row.cells + [""] * (width - len(row.cells))) for row in header.rows]
    above = _count_annotation_rows(rows, declared[1])
    data = Header(names, rows[above:], header.titles)
    id_column = _id_column(data)
    in_rows = has_genes_in_rows(data, id_column, head.length, orientation, known_samples)
    if in_rows and id_column is None:
        raise InputError(
            f"{label} has no column of gene ids: its first column holds values. Add the gene "
            "names as the first column."
        )
    texts = [] if id_column is None else [id_column]
    others = [at for at in range(width) if at != id_column and not _is_filler(data, at)]
    is_text = _gene_annotations if in_rows else _sample_annotations
    annotations = is_text(data, others, id_column) | {at for at in others if at < declared[0]}
    texts += sorted(annotations)
    numbers = [at for at in others if at not in annotations]
    extra, measure = [row.cells for row in rows[:above]], ""
    if in_rows:
        numbers, texts, measure = _choose_measure(names, extra, numbers, texts)
    _check_columns(label, data, numbers)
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
        has_ids=id_column is not None,
        texts=texts,
        numbers=numbers,
        annotation_rows=extra,
        titles=header.titles,
        decimal=decimal,
        measure=measure,
    )


def _count_annotation_rows(rows: list[Row], declared: int) -> int:
    """Count the rows under the header that hold classes, units or the like."""

    def describes_columns(cells: list[str]) -> bool:
        name, rest = cells[0], [cell for cell in cells[1:] if not is_missing(cell)]
        if is_gene(name):
            return False
        if name and is_clinical(name):
            return True
        enough = len(rest) > 1 or not name or names_ids(name)
        return enough and not any(map(is_number, rest))

    count = declared
    while count < len(rows) and describes_columns(rows[count].cells):
        count += 1
    return count if count < len(rows) else 0


def _is_row_numbers(cells: list[str]) -> bool:
    start = int(cells[0] == "1")
    return len(cells) > 1 and cells == [str(at + start) for at in range(len(cells))]


def _is_filler(data: Header, at: int) -> bool:
    """Tell an empty column with no name, or the row numbers that R and pandas add."""
    if name_key(data.names[at]) not in ("", "x", "unnamed0", "index", "no", "row"):
        return False
    return _is_row_numbers(data.column(at)) or not (data.names[at] or any(data.column(at)))


def _is_words(cells: list[str]) -> bool:
    """Tell a column of text from one of numbers with a mistake or two."""
    if is_number(cells[0]) and is_number(cells[-1]) and is_number(cells[len(cells) // 2]):
        return False
    filled = [cell for cell in cells if not is_missing(cell)]
    return 3 * sum(map(is_number, filled)) < len(filled)


def _id_column(data: Header) -> int | None:
    width = len(data.names)
    edges = [
        at for at in dict.fromkeys([*range(min(width, 30)), width - 1]) if any(data.column(at))
    ]
    if not edges:
        return 0
    first = next((at for at in edges if not _is_filler(data, at)), edges[0])
    for is_heading in (names_samples, names_genes, names_any_id, names_patients):
        for at in edges:
            cells = data.column(at)
            is_distinct = 2 * len(set(cells)) > len(cells) or at == first
            is_second_id = (
                at != first and is_heading is not names_samples and _holds_ids(data, first)
            )
            if is_heading(data.names[at]) and is_distinct and not is_second_id:
                return at
    for at in [first, *(at for at in edges if _is_words(data.column(at)))]:
        if _holds_ids(data, at):
            return at
    return edges[0] if edges[0] != first else None


def _holds_ids(data: Header, at: int) -> bool:
    name, cells = data.names[at], data.column(at)
    if not name or names_ids(name):
        return True
    if is_clinical(name) or describes_genes(name):
        return False
    if _is_words(cells):
        return 2 * len(set(cells)) > len(cells)
    is_like_next = {re.sub(r"\d+", "0", each) for each in data.names[at : at + 2]} == {
        re.sub(r"\d+", "0", name)
    }
    return all(map(str.isdecimal, cells)) and not is_gene(name) and not is_like_next


def _gene_annotations(data: Header, columns: list[int], id_column: int | None) -> set[int]:
    """Return the columns beside the samples that describe genes."""
    found = {
        at
        for at in columns
        if describes_genes(data.names[at])
        or names_genes(data.names[at])
        or names_any_id(data.names[at])
        or _is_words(data.column(at))
    }
    known = registry()
    entrez = [known.entrez[known.by_name(gene)] for gene in data.column(id_column or 0)]
    for at in columns[:3] if any(entrez) else ():
        if 2 * sum(a == b != "" for a, b in zip(entrez, data.column(at), strict=True)) > len(
            entrez
        ):
            found.add(at)
    return found


def _sample_annotations(data: Header, columns: list[int], id_column: int | None) -> set[int]:
    """Return the columns beside the genes that describe samples. An outcome must never pass."""
    names = data.names
    found = {
        at
        for at in columns
        if is_clinical(names[at])
        or _is_words(data.column(at))
        or (names[at][-1:].isalpha() and (names_ids(names[at]) or is_summary(names[at])))
    }
    rest = [at for at in columns if at not in found]
    rest_names = [names[at] for at in rest]
    shapes = Counter(re.sub(r"\d+", "0", name) for name in rest_names[:2000])
    if share(rest_names, lambda name: is_gene(name) or shapes[re.sub(r"\d+", "0", name)] > 2) < 0.5:
        return found
    has_capitals = share(rest_names, str.isupper) > 0.5
    for edge in (rest, rest[::-1]):
        for at in edge:
            name = names[at]
            if is_gene(name) or shapes[re.sub(r"\d+", "0", name)] > 2:
                break
            is_word = bool(re.search(r"[a-z]{3}", name.replace("orf", "")))
            is_alias = registry().by_name(name) >= 0
            is_code = len(data.rows) > 3 and set(data.column(at)) - {"", "NA"} in _CODES
            if (is_word and (has_capitals or not is_alias)) or (is_code and name.isalpha()):
                found.add(at)
    return found


_CODES = ({"0", "1"}, {"1", "2"}, {"0", "1", "2"}, {"-1", "1"}, {"0"}, {"1"})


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
    elif len(numbers) > 10:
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
