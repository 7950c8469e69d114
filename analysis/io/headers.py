"""Find the row of column names among titles, comments and data."""

from dataclasses import dataclass
from statistics import median_high
from typing import NamedTuple

from analysis.errors import InputError
from analysis.io.numbers import is_missing, is_number
from analysis.io.vocabulary import (
    OUTCOME_ROWS,
    is_clinical,
    is_gene,
    is_sample,
    is_summary,
    names_genes,
    names_ids,
    names_samples,
    share,
)

_MOST_TITLE_ROWS = 30


class Row(NamedTuple):
    """The cleaned cells of a row, and the number of the line on which it starts."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Header:
    """A name for each column (all blank if the file has none), and the first rows of data."""

    names: list[str]
    rows: list[Row]
    titles: list[list[str]]

    @property
    def first_line(self) -> int:
        """The line on which the data start."""
        return self.rows[0].line

    def cell(self, row: int, at: int) -> str:
        """Return a cell of the first rows, which may be shorter than the header."""
        cells = self.rows[row].cells
        return cells[at] if at < len(cells) else ""

    def column(self, at: int) -> list[str]:
        """Return a column's cells in the first rows."""
        return [self.cell(row, at) for row in range(len(self.rows))]


def extent(cells: list[str]) -> int:
    """Return the number of cells up to the last one that is filled."""
    return next((at + 1 for at in reversed(range(len(cells))) if cells[at]), 0)


def _first(cells: list[str]) -> str:
    return next(filter(None, cells), "")


def is_row_numbers(cells: list[str]) -> bool:
    """Tell a column that counts up from 0 or 1."""
    start = int(cells[0] == "1")
    return len(cells) > 1 and cells == [str(at + start) for at in range(len(cells))]


def _has_headings(cells: list[str]) -> bool:
    # Away from the corner, "patient" and "donor" may be classes.
    others = (*cells[1:3], cells[-1])
    return names_ids(_first(cells)) or any(names_genes(c) or names_samples(c) for c in others)


def _is_data(cells: list[str]) -> bool:
    """Tell a gene with its numbers, or a row of measurements, from a row of names."""
    filled = [cell for cell in cells if not is_missing(cell)]
    if len(filled) < 2 or _has_headings(cells) or share(filled[1:], is_number) < 0.5:
        return False
    if is_gene(filled[0]) or is_summary(filled[0]) or (len(filled) == 2 and cells[0]):
        return True
    return bool(cells[0]) and share(filled[1:], lambda cell: "." in cell or "," in cell) > 0.5


def find_header(label: str, rows: list[Row], commented: list[str]) -> Header:
    """Choose the header among a file's first rows, or the comment line just above them."""
    if not rows:
        raise InputError(f"{label} holds comments but no table. Export or download it again.")
    extents = [extent(row.cells) for row in rows]
    width = median_high(extents[len(rows) // 2 :] if len(rows) > 40 else extents)
    at = _header_row(rows, extents, width)
    names, body, titles = rows[at].cells, rows[at + 1 :], rows[:at]
    if not _has_headings(names):
        above = rows[at - 1].cells[: extents[at - 1]] if at else []
        if at and rows[at - 1].line == rows[at].line - 1 and _lacks_corner(above, names, width):
            names, body, titles = above, rows[at:], rows[: at - 1]
        elif not at and extent(commented) >= width and _has_headings(commented):
            names, body = commented, rows
        elif _is_data(names):
            names, body = [""] * extents[at], rows[at:]
    if not body:
        raise InputError(
            f"{label} has a header but no rows below it, so it is empty. Export or download it "
            "again."
        )
    is_short = _is_one_short(names, body)
    names = names[: extent(names) or len(names)]
    filled = median_high(extent(row.cells) for row in body)
    if is_short:
        names = ["", *names]
    names += [""] * (max(filled, extent(body[0].cells)) - len(names))
    return Header(names, body, [row.cells for row in titles])


def _is_one_short(names: list[str], body: list[Row]) -> bool:
    """Tell a header that lacks the cell above the row names from one that lacks its last name."""
    count = extent(names)
    if not names[0] or max(extent(row.cells) for row in body[:20]) != count + 1:
        return False
    if not names_ids(names[0]):
        return (
            2 * sum(extent(row.cells) > count for row in body) >= len(body) or len(names) == count
        )
    first, second = (Header(names, body, []).column(at) for at in (0, 1))
    has_second_ids = len(set(second)) == len(second) and not any(map(is_number, second))
    return len(names) == count and (is_row_numbers(first) or has_second_ids or first == second)


def _header_row(rows: list[Row], extents: list[int], width: int) -> int:
    """Return the first row that spans the table, unless one just below it has usual headings."""
    spanning = [
        at
        for at, row in enumerate(rows[:_MOST_TITLE_ROWS])
        if extents[at] >= width
        and (2 * sum(map(bool, row.cells[1:])) >= width - 1 or _has_headings(row.cells))
    ]
    for at in spanning[:4]:
        cells = rows[at].cells
        names_its_samples = not cells[0] and share(cells, is_sample) == 1
        if _has_headings(cells) or _has_plain_names(cells[: extents[at]]) or names_its_samples:
            return at
        if is_gene(_first(cells)) or (share(cells, is_number) > 0.3 and not is_clinical(cells[0])):
            break
    return spanning[0] if spanning else 0


def _has_plain_names(cells: list[str]) -> bool:
    """Tell a header whose corner is blank or unusual, by a column such as ``group``."""
    return len(set(cells)) == len(cells) and any(c.lower() in OUTCOME_ROWS for c in cells[:30])


def _lacks_corner(above: list[str], row: list[str], width: int) -> bool:
    """Tell R's header, which has no cell above the row names, from a title."""
    if len(above) != width - 1 or not all(above):
        return False
    if len(above) > 2 or share(row[1:], is_number) > 0.5 or _has_plain_names(above):
        return True
    return not any(map(is_clinical, row)) and not any(" " in cell for cell in above)
