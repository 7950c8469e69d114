"""Delimited text: its delimiter, its header and its rows."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from analysis.errors import InputError
from analysis.io.files import DamagedFile, InputFile
from analysis.io.headers import Header, Row, find_header
from analysis.io.limits import MAX_GENES, MAX_LINE_CHARACTERS, MAX_TABLE_CELLS
from analysis.progress import checkpoint, report

#: Text that a spreadsheet would run as a formula. Exports put an apostrophe before it.
FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-](?!$))")
COMMENT_MARKS = ("#", "!", "^", "```")

_HEAD_LINES, _FEWEST_HEAD_LINES, _HEAD_CHARACTERS = 200, 8, 1 << 17
_MOST_COMMENT_LINES = 500_000
_PADDING = " \t\r\n\0\xa0\u200b\u2009\u202f\u3000\ufeff"
_END_OF_TABLE = re.compile(r"^(!platform_table_end|```)", re.MULTILINE)

csv.field_size_limit(MAX_LINE_CHARACTERS)


def clean(cell: str) -> str:
    """Return a cell's text without padding, and without the apostrophe that guards a formula."""
    cell = cell.strip(_PADDING)
    if cell[:1] == "'" and FORMULA.match(cell):
        cell = cell[1:]
    return cell if cell.isascii() else unicodedata.normalize("NFC", cell)


def split_rows(text: str, delimiter: str, first_line: int = 1) -> list[Row]:
    """Return the rows of some lines, without the empty ones."""
    lines = text.split("\n")
    if delimiter == " ":
        lines = [line.strip() for line in lines]
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        rows, start = [], 0
        for cells in reader:
            rows.append((start, cells))
            start = reader.line_num
    except csv.Error:
        # A stray quotation mark must not swallow the lines after it.
        rows = [
            (at, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
            for at, line in enumerate(lines)
        ]
    cleaned = []
    for at, cells in rows:
        checkpoint()
        cleaned.append(Row(first_line + at, [clean(cell) for cell in cells]))
    return [row for row in cleaned if any(row.cells)]


@dataclass(frozen=True)
class Head:
    """The start of a text file: the comment lines that open it, then its first rows."""

    file: InputFile
    comments: list[str]
    delimiter: str
    text: str
    rows: list[Row]
    #: The file's number of lines, estimated unless all of them were read.
    length: float

    def header(self) -> Header:
        """Return the column names, and the rows of the head that follow them."""
        commented = (
            split_rows(self.comments[-1].lstrip("#"), self.delimiter) if self.comments else []
        )
        return find_header(self.file.label, self.rows, commented[0].cells if commented else [])


def read_head(file: InputFile) -> Head:
    """Read as much of a file as is needed to tell its layout."""
    comments: list[str] = []
    lines: list[str] = []
    size = 0
    with file.text() as reader:
        for line in reader:
            size += len(line)
            if size > 4 * MAX_LINE_CHARACTERS or reader.rows > _MOST_COMMENT_LINES:
                raise InputError(f"{file.label} is too large: no table starts near its top.")
            if not lines and (line.startswith(COMMENT_MARKS) or line.isspace()):
                comments += [] if line.isspace() else [line.rstrip("\n")]
                continue
            size = size if lines else len(line)
            lines.append(line)
            full = size > _HEAD_CHARACTERS and len(lines) >= _FEWEST_HEAD_LINES
            if full or len(lines) >= _HEAD_LINES:
                length = len(lines) * max(1, file.size * (3 if reader.compressed else 1) / size)
                break
        else:
            length = len(lines)
    text = "".join(lines)
    if text.count("\0", 0, 2000) > 3 or text[:200].lstrip().lower().startswith(("<!doc", "<html")):
        raise InputError(
            f"{file.label} is not a table that Panelsmith can read. Save it as .xlsx, or as CSV "
            "or tab-separated text in UTF-8."
        )
    delimiter = _delimiter(lines)
    rows = split_rows(text, delimiter, reader.rows - len(lines) + 1)
    if not rows and not comments:
        raise DamagedFile(f"{file.label} is empty. Export or download it again.")
    return Head(file, comments, delimiter, text, rows, length)


def _delimiter(lines: list[str]) -> str:
    """Choose the mark that splits most lines into the same, largest number of cells."""
    sample = [re.sub(r'"[^"]*"', "", line) for line in lines[:40] if not line.isspace()]

    def merit(mark: str) -> tuple[bool, bool, bool, int]:
        counts = [count for line in sample if (count := line.count(mark))]
        usual, times = max(Counter(counts).items(), key=lambda pair: pair[::-1], default=(0, 0))
        common = 2 * len(counts) >= len(sample) > 0
        return common, common and mark == "\t", times >= 0.8 * len(sample) - 1, usual

    best = max("\t;,", key=merit)
    if merit(best)[0]:
        return best
    return " " if merit(" ")[0] and merit(" ")[2] else best


def all_rows(head: Head, first_line: int) -> Iterator[Row]:
    """Yield the rows from a line to the end of the table."""
    with head.file.text() as reader:
        reader.skip_to(first_line)
        while text := reader.block(1 << 18):
            end = _END_OF_TABLE.search(text)
            yield from split_rows(text[: end and end.start()], head.delimiter, reader.rows + 1)
            if end:
                return
            reader.rows += text.count("\n")
            report(reader.fraction)
            if reader.rows > 2 * MAX_GENES:
                raise InputError(
                    f"{head.file.label} is too large: the limit is {MAX_GENES:,} rows."
                )


def read_table(head: Head, columns: list[int] | None = None) -> pd.DataFrame:
    """Return a table of text, or some of its columns, indexed by line number."""
    header = head.header()
    width = len(header.names)
    chosen = list(range(width)) if columns is None else columns
    lines, cells = [], []
    for line, row in all_rows(head, header.first_line):
        if any(row[width:]):
            raise InputError(
                f"{head.file.label}, row {line:,}: there are more cells than the {width:,} column "
                "names. Name every column, and put quotation marks round text that holds the "
                f"separator {head.delimiter!r}."
            )
        row += [""] * (width - len(row))
        lines.append(line)
        cells.append(tuple(row[at] for at in chosen))
        if len(cells) * len(chosen) > MAX_TABLE_CELLS:
            raise InputError(
                f"{head.file.label} is too large: a sample or gene table may have "
                f"{MAX_TABLE_CELLS:,} cells. Check that it is not the expression matrix."
            )
    return pd.DataFrame(cells, lines, [header.names[at] for at in chosen], dtype=object)
