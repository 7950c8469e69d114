"""Tell a table's ids and annotations from its values, by their names and first cells."""

import re
from collections import Counter
from itertools import takewhile

import numpy as np

from analysis.gene_registry import registry
from analysis.io.headers import Header, is_row_numbers
from analysis.io.numbers import is_missing, is_number, read_number
from analysis.io.vocabulary import (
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
from analysis.progress import checkpoint

#: How people code two or three classes as numbers.
_CLASS_CODES = ({"0", "1"}, {"1", "2"}, {"0", "1", "2"}, {"-1", "1"})
_ID_COLUMNS = 30
_MOST_CLASSES = 5


def _shape(name: str) -> str:
    """Return what ``S1`` and ``S27`` have in common."""
    return re.sub(r"\d+", "0", name)


def is_filler(data: Header, at: int) -> bool:
    """Tell an empty column with no name, or the row numbers that R and pandas add."""
    name = data.names[at]
    if len(name) > 10 or name_key(name) not in ("", "x", "unnamed0", "index", "no", "row", "rank"):
        return False
    return is_row_numbers(data.column(at)) or not (name or any(data.column(at)))


def _is_words(data: Header, at: int) -> bool:
    """Tell a column of text from one of numbers with a mistake or two."""
    checkpoint()
    if is_number(data.cell(0, at)) and is_number(data.cell(-1, at)):
        return False
    filled = [cell for cell in data.column(at) if not is_missing(cell)]
    return 3 * sum(map(is_number, filled)) < len(filled)


def id_column(data: Header) -> int | None:
    """Return the column that names the rows: the first, unless another has a better claim."""
    width = len(data.names)
    edges = dict.fromkeys([*range(min(width, _ID_COLUMNS)), width - 1])
    filled = [at for at in edges if any(data.column(at))] or [0]
    first = next((at for at in filled if not is_filler(data, at)), filled[0])
    is_numbered = first != filled[0]
    first_holds_ids = _holds_ids(data, first, is_numbered)
    for is_heading in (names_samples, names_genes, names_any_id, names_patients):
        may_overrule = (is_heading is names_samples and width > 2) or not first_holds_ids
        for at in filled:
            if is_heading(data.names[at]) and (at == first or (may_overrule and _varies(data, at))):
                return at
    for at in [first, *(at for at in filled if _is_words(data, at))]:
        if _holds_ids(data, at, is_numbered):
            return at
    return filled[0] if is_numbered else None


def _varies(data: Header, at: int) -> bool:
    return 2 * len(set(data.column(at))) > len(data.rows)


def _holds_ids(data: Header, at: int, is_numbered: bool) -> bool:
    """Judge a column. If the rows are numbered already, other whole numbers are values."""
    name, cells = data.names[at], data.column(at)
    if not name or names_ids(name) or share(cells, is_gene) > 0.5:
        return True
    if is_clinical(name) or describes_genes(name):
        return False
    if _is_words(data, at):
        return _varies(data, at)
    is_like_next = any(_shape(other) == _shape(name) for other in data.names[at + 1 : at + 2])
    is_value = is_numbered or is_gene(name) or is_like_next
    return all(map(str.isdecimal, cells)) and _varies(data, at) and not is_value


def has_classes(data: Header) -> bool:
    """Tell whether a column at either edge sorts the rows into a few classes, named or coded."""
    width = len(data.names)
    edges = {*range(min(width, 3)), width - 1}
    coded = [at for at in edges if _is_coded(data.column(at))]
    shapes = Counter(map(_shape, data.names[:100] + data.names[100:][-100:]))
    return any(
        (_is_words(data, at) or (coded == [at] and shapes[_shape(data.names[at])] == 1))
        and not (describes_genes(data.names[at]) or names_ids(data.names[at]))
        and 1 < len(set(data.column(at))) <= min(_MOST_CLASSES, len(data.rows) - 1)
        for at in edges
    )


def _text_columns(data: Header, columns: list[int], sides: int) -> set[int]:
    """Return the columns of text, but for those that are meant as values.

    Such a one is named like its neighbours, or has some numbers and values on so many ``sides``.
    """
    words = {at for at in columns if _is_words(data, at)}
    values = set(columns) - words

    def is_spoilt(at: int) -> bool:
        neighbours = [other for other in (at - 1, at + 1) if other in values]
        if any(_shape(data.names[other]) == _shape(data.names[at]) for other in neighbours):
            return True
        is_among_values = len(neighbours) >= sides and at - 1 in values
        return (is_among_values or is_gene(data.names[at])) and any(map(is_number, data.column(at)))

    return {at for at in words if not is_spoilt(at)}


def gene_annotations(data: Header, columns: list[int], ids: int) -> set[int]:
    """Return the columns beside the samples that describe genes."""
    found = _text_columns(data, columns, sides=1) | {
        at
        for at in columns
        if any(test(data.names[at]) for test in (describes_genes, names_genes, names_any_id))
    }
    if len(columns) > 1:
        known = registry()
        entrez = [known.entrez[known.by_name(gene)] for gene in data.column(ids)]
        for at in {*columns[:3], columns[-1]}:
            pairs = zip(entrez, data.column(at), strict=True)
            if 2 * sum(own == cell != "" for own, cell in pairs) > len(entrez):
                found.add(at)
    return found | _second_ids(data, [at for at in columns if at not in found])


def _second_ids(data: Header, columns: list[int]) -> set[int]:
    """Return a first column of distinct whole numbers, if the samples after it hold decimals."""
    if len(columns) < 3 or len(data.rows) < 3:
        return set()
    first, *others = (data.column(at) for at in columns[:4])
    filled = [cell for cell in first if not is_missing(cell)]
    is_id_like = all(map(str.isdecimal, filled)) and len(set(filled)) > 0.9 * len(first)
    is_named_apart = _shape(data.names[columns[0]]) not in (
        _shape(data.names[at]) for at in columns[1:]
    )
    are_decimals = all(share(cells, str.isdecimal) < 0.3 for cells in others)
    return {columns[0]} if is_id_like and is_named_apart and are_decimals else set()


def sample_annotations(data: Header, columns: list[int]) -> set[int]:
    """Return the columns beside the genes that describe samples. An outcome must never pass."""
    names = data.names
    found = _text_columns(data, columns, sides=2)
    found |= {at for at in columns if not names[at][-1:].isdigit() and _names_annotation(names[at])}
    rest = [at for at in columns if at not in found]
    shapes = Counter(_shape(names[at]) for at in rest[:1000] + rest[1000:][-1000:])

    def is_feature(name: str) -> bool:
        return is_gene(name) or shapes[_shape(name)] > 2

    rest_names = [names[at] for at in rest]
    if share(rest_names, is_feature) < 0.5:
        # The names tell nothing, but class codes stand out from measurements.
        coded = {at for at in rest[:1] + rest[-1:] if _is_coded(data.column(at))}
        inner = [at for at in rest[:20] if at not in coded]
        is_alone = bool(inner) and not any(_is_coded(data.column(at)) for at in inner)
        return found | {at for at in coded if is_alone and not is_feature(names[at])}
    has_capitals = share(rest_names, lambda name: name[:2].isalpha() and name.isupper()) > 0.5
    features = [at for at in rest[:100] + rest[100:][-100:] if is_feature(names[at])]
    usual = [cell for at in features[:: len(features) // 20 + 1] for cell in data.column(at)]
    for edge in (rest, rest[::-1]):
        for at in takewhile(lambda at: not is_feature(names[at]), edge):
            if _is_odd_one_out(names[at], data.column(at), has_capitals, usual):
                found.add(at)
    return found


def _names_annotation(name: str) -> bool:
    return is_clinical(name) or names_ids(name) or is_summary(name)


def _is_odd_one_out(name: str, cells: list[str], among_capitals: bool, usual: list[str]) -> bool:
    """Judge a column that stands before or after the genes and is not known to be one.

    A word stands out among symbols. Among made-up names, only its cells can tell it apart.
    """
    is_alias = registry().by_name(name) >= 0
    is_word = bool(re.search(r"[a-z]{3}", name.replace("orf", "")))
    if is_word and (among_capitals or not (is_alias or _is_like(cells, usual))):
        return True
    return name.isalpha() and _is_coded(cells) and not (is_alias and len(set(cells)) == 1)


def _is_like(cells: list[str], usual: list[str]) -> bool:
    """Tell numbers that are as whole or as fractional as the usual ones, and about as large."""
    ours, theirs = (
        np.array([read_number(cell.replace(",", ".")) for cell in each], float)
        for each in (cells, usual)
    )
    ours, theirs = ours[np.isfinite(ours)], theirs[np.isfinite(theirs)]
    if not len(ours) or not len(theirs) or (ours % 1).any() != (theirs % 1).any():
        return False
    return bool(abs(np.median(ours) - np.median(theirs)) <= 2 * np.ptp(theirs))


def _is_coded(cells: list[str]) -> bool:
    values = {cell for cell in cells if not is_missing(cell)}
    # In a table sorted by class, the first rows show one code alone.
    return len(cells) > 3 and (values in _CLASS_CODES or values <= {"0", "1"})
