"""Numbers as people's programs write them: with either decimal mark, grouped, or missing."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analysis.arrays import Floats, Mask

#: Marks of a missing value in any column, in lower case.
NO_VALUE = frozenset(
    {"", "nan", "n/a", "#n/a", "null", "<na>", "--", "#div/0!", "#value!", "#num!", "#nv"}
    | {"[not available]", "[not applicable]", "[not evaluated]", "[unknown]", "[discrepancy]"}
)
#: In a column of numbers these are missing too; elsewhere they may be a name or a class.
NO_NUMBER = NO_VALUE | {"na", "none", "n.a.", "np", "-", ".", "?", "–", "—"}

_PLAIN = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
_NUMBER = re.compile(
    rf"{_PLAIN}|[+-]?[1-9]\d{{0,2}}([, '’]\d{{3}})+(\.\d*)?|[+-]?inf(inity)?", re.I
)
_SWAP_MARKS = str.maketrans(",.", ".,")


class NotANumber(Exception):
    """The cell at ``position`` holds no number."""

    def __init__(self, position: int) -> None:
        self.position = position


class AmbiguousNumber(Exception):
    """The cell ``text`` could have a decimal mark or a thousands separator."""

    def __init__(self, text: str) -> None:
        self.text = text


def read_number(text: str, decimal: str = ".") -> float | None:
    """Return a cell's number, NaN if it marks a missing value, or nothing if it is other text."""
    text = unicodedata.normalize("NFKC", text).strip(' \t"\0').replace("−", "-")
    if text.lower() in NO_NUMBER:
        return np.nan
    if decimal == ",":
        text = text.translate(_SWAP_MARKS)
    return float(re.sub("[, '’]", "", text)) if _NUMBER.fullmatch(text) else None


def is_missing(text: str) -> bool:
    """Tell whether a cell among numbers marks a missing value."""
    return text.lower() in NO_NUMBER


def is_number(text: str) -> bool:
    """Tell whether a cell holds a number under either decimal mark."""
    if _NUMBER.fullmatch(text):
        return True
    return not is_missing(text) and any(read_number(text, mark) is not None for mark in ".,")


def decimal_mark(cells: Iterable[str], delimiter: str) -> str | None:
    """Return the decimal mark that the cells use, or nothing if none of them has a mark."""
    votes, unclear, whole = {".": 0, ",": 0}, [], 0
    for cell in cells:
        if "." not in cell and "," not in cell:
            whole += cell.isdecimal() and cell != "0"
            continue
        marks = [mark for mark in votes if read_number(cell, mark) is not None]
        if len(marks) == 1:
            votes[marks[0]] += 1
        elif marks and not is_missing(cell):
            unclear.append(cell)
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)
    return _mark_of_three_digits(unclear, whole, delimiter) if unclear else None


def _mark_of_three_digits(unclear: list[str], whole: int, delimiter: str) -> str:
    """Decide on cells such as ``1,234``, given how many others are whole numbers."""
    mark, other = (".", ",") if "." in unclear[0] else (",", ".")
    if mark == "." and delimiter != ";":
        return mark
    if mark == delimiter:
        return other
    if 10 * whole < len(unclear):
        return mark
    # A program that writes 12.000 as 12 would write 1.250 as 1.25 in one cell out of ten.
    if len(unclear) >= 50:
        return other
    if (mark, delimiter) == (",", ";"):
        return mark
    raise AmbiguousNumber(unclear[0])


def read_numbers(cells: pa.StringArray, wanted: Mask, decimal: str) -> Floats:
    """Return the wanted cells as float32, and NaN for the rest, without holding the GIL."""
    plain = cells
    some = cells.take(np.flatnonzero(wanted[:200])).to_pylist()
    if any(cell != cell.strip(' "') for cell in some):
        plain = pc.ascii_trim(plain, ' "')
    if decimal == ",":
        plain = pc.replace_substring(pc.replace_substring(plain, ".", "_"), ",", ".")
    _, offset_buffer, data = plain.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(plain) + 1)
    filled = wanted & (offsets[1:] > offsets[:-1])
    if not filled.any():
        return np.full(len(cells), np.nan, np.float32)
    first_bytes = np.frombuffer(data, np.uint8).take(offsets[:-1], mode="clip")
    simple = filled & (first_bytes >= ord("+")) & (first_bytes <= ord("9"))
    try:
        values = _cast(plain, simple)
    except pa.ArrowInvalid:
        simple &= pc.match_substring_regex(plain, f"^{_PLAIN}$").to_numpy(zero_copy_only=False)
        values = _cast(plain, simple)
    odd = np.flatnonzero(filled ^ simple)
    if len(odd):
        distinct = cells.take(odd).dictionary_encode()
        numbers = [read_number(text, decimal) for text in distinct.dictionary.to_pylist()]
        codes = distinct.indices.to_numpy()
        if None in numbers:
            raise NotANumber(int(odd[np.argmax(codes == numbers.index(None))]))
        with np.errstate(over="ignore"):
            values[odd] = np.array(numbers, np.float32)[codes]
    return values


def _cast(cells: pa.StringArray, chosen: Mask) -> Floats:
    validity = pa.py_buffer(np.packbits(chosen, bitorder="little"))
    masked = pa.Array.from_buffers(pa.string(), len(cells), [validity, *cells.buffers()[1:]])
    # Arrow parses doubles faster than singles, by more than the second cast costs.
    singles = masked.cast(pa.float64()).cast(pa.float32(), safe=False)
    values = np.frombuffer(singles.buffers()[1], np.float32, len(cells))
    values[~chosen] = np.nan
    return values
