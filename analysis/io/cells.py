"""Read the body of a large table, block by block on all cores, at any shape.

Each block becomes one flat Arrow array of cells, so a million columns cost no more than a
million rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from analysis.arrays import Integers, Mask, Matrix, blocks
from analysis.errors import InputError
from analysis.io.delimited import COMMENT_MARKS, clean, split_rows
from analysis.io.files import TextReader, cut_off
from analysis.io.headers import Row, extent
from analysis.io.layout import Layout
from analysis.io.numbers import AmbiguousNumber, NotANumber, decimal_mark, read_numbers
from analysis.io.pipeline import in_order
from analysis.io.survey import check_length
from analysis.io.vocabulary import OUTCOME_ROWS
from analysis.progress import report, stage
from analysis.threads import thread_map

_BLOCK_CHARACTERS = 1 << 20
_SAMPLES_AT_ONCE = 64
_NEWLINE = ord("\n")


@dataclass(frozen=True)
class Body:
    """Some rows of a table: numbers, text by column, and the rows that held no measurements."""

    values: Matrix
    texts: dict[int, pa.Array]
    lines: Integers
    annotation_rows: list[list[str]]
    remarks: list[str]


def read_body(layout: Layout) -> Body:
    """Read all rows. ``values`` comes back as samples × genes."""
    check_length(layout)
    with stage(end=0.9), layout.head.file.text() as reader:
        reader.skip_to(layout.first_line)
        parts = list(in_order(_BlockParser(layout), _blocks(reader, layout)))
    with stage(start=0.9):
        body = Body(
            _assemble([part.values for part in parts], layout.genes_in_rows),
            {at: pa.concat_arrays([part.texts[at] for part in parts]) for at in layout.texts},
            np.concatenate([part.lines for part in parts]),
            [row for part in parts for row in part.annotation_rows],
            [remark for part in parts for remark in part.remarks],
        )
    if len(parts) > 10:
        parts.clear()
        pa.default_memory_pool().release_unused()
    return body


def _assemble(pieces: list[Matrix], transposed: bool) -> Matrix:
    starts, width = np.cumsum([0, *map(len, pieces)]), pieces[0].shape[1]
    result = np.empty((width, starts[-1]) if transposed else (starts[-1], width), np.float32)

    def place_rows(at: int) -> None:
        result[starts[at] : starts[at + 1]] = pieces[at]

    def place_columns(run: slice) -> None:
        # Each thread fills whole rows, so that no two wait for the same new page of memory.
        np.concatenate([piece.T[run] for piece in pieces], axis=1, out=result[run])

    if transposed:
        thread_map(place_columns, blocks(width, 1, max(_SAMPLES_AT_ONCE, width // 32)))
    else:
        thread_map(place_rows, range(len(pieces)))
    return result


@dataclass(frozen=True)
class _Block:
    text: str
    data: NDArray[np.uint8]
    lines: Integers


def _blocks(reader: TextReader, layout: Layout) -> Iterator[_Block]:
    while text := reader.block(_BLOCK_CHARACTERS):
        data = np.frombuffer((text if text.endswith("\n") else text + "\n").encode(), np.uint8)
        lines = reader.rows + 1 + np.arange(np.count_nonzero(data == _NEWLINE))
        reader.rows += len(lines)
        layout.check_size(reader.rows - layout.first_line, copies=1)
        report(reader.fraction)
        yield _Block(text, data, lines)


class _BlockParser:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.label, self.delimiter = layout.head.file.label, layout.head.delimiter
        self.width = layout.width
        self.numbers = np.array(layout.numbers)
        self.is_number = np.isin(np.arange(self.width), self.numbers)

    def __call__(self, block: _Block) -> Body:
        remarks: list[str] = []
        cells, lines = self._split_evenly(block), block.lines
        regular = cells is not None
        if cells is None:
            cells, lines = self._split_with_care(block, remarks)
        starts = np.arange(len(lines)) * self.width

        def column(at: int) -> pa.Array:
            text = cells.take(starts + at)
            return _unquoted(text) if regular and '"' in block.text else text

        texts = {at: column(at) for at in self.layout.texts}
        keep = np.ones(len(lines), bool)
        if self.layout.genes_in_rows and len(self.numbers) > 1:
            names = pc.ascii_lower(texts[self.layout.texts[0]])
            keep = ~pc.is_in(names, pa.array(OUTCOME_ROWS)).to_numpy(zero_copy_only=False)
        others = [
            [clean(cell) for cell in _unquoted(cells[start : start + self.width]).to_pylist()]
            for start in starts[~keep]
        ]
        values = self._numbers(block, cells, lines, (keep[:, None] & self.is_number).ravel())
        if not keep.all():
            values, lines = values[keep], lines[keep]
            texts = {at: text.filter(keep) for at, text in texts.items()}
        return Body(values, texts, lines, others, remarks)

    def _numbers(self, block: _Block, cells: pa.Array, lines: Integers, wanted: Mask) -> Matrix:
        try:
            decimal = self.layout.decimal or self._decimal_mark(block, cells, wanted)
            values = read_numbers(cells, wanted, decimal)
        except AmbiguousNumber as error:
            texts = [clean(cell).strip('"') for cell in cells.to_pylist()]
            place = self._place(cells, lines, texts.index(error.text))
            raise InputError(
                f"{place}: {error.text!r} could be a decimal or a number in the thousands. Save "
                "the table without thousands separators."
            ) from None
        except NotANumber as error:
            raise InputError(
                f"{self._place(cells, lines, error.position)}: "
                f"{cells[error.position].as_py()[:60]!r} is not a number. Correct the cell, or "
                "leave it empty if the value is missing."
            ) from None
        table = values.reshape(len(lines), self.width)
        first, last = self.numbers[[0, -1]]
        if last - first + 1 == len(self.numbers) > self.width // 2:
            return table[:, first : last + 1]
        return table.take(self.numbers, axis=1)

    def _decimal_mark(self, block: _Block, cells: pa.Array, wanted: Mask) -> str:
        """Decide for a table whose first rows did not show the mark."""
        if self.delimiter != ";" and ('"' if self.delimiter == "," else ",") not in block.text:
            return "."
        distinct = pc.unique(cells.filter(wanted)).to_pylist()
        return decimal_mark((clean(cell).strip('"') for cell in distinct), self.delimiter) or "."

    def _place(self, cells: pa.Array, lines: Integers, position: int) -> str:
        row, at = divmod(position, self.width)
        ids = [cells[row * self.width + at].as_py().strip(' "') for at in self.layout.texts[:1]]
        named = f" ({ids[0]})" if any(ids) else ""
        return f"{self.label}, row {lines[row]}{named}, column {self._name(at)}"

    def _name(self, at: int) -> str:
        names = self.layout.names
        return repr(names[at]) if at < len(names) and names[at] else str(at + 1)

    def _split_evenly(self, block: _Block) -> pa.Array | None:
        """Split at every delimiter, if that gives each line the table's width."""
        is_end = block.data == ord(self.delimiter)
        is_end |= block.data == _NEWLINE
        ends = np.flatnonzero(is_end)
        last_cells = ends[self.width - 1 :: self.width]
        if len(ends) != len(block.lines) * self.width or (block.data[last_cells] != _NEWLINE).any():
            return None
        offsets = np.zeros(len(ends) + 1, np.int32)
        np.add(ends, 1, out=offsets[1:], casting="unsafe")
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(block.data)]
        with_ends = pa.Array.from_buffers(pa.string(), len(ends), buffers)
        return pc.ascii_rtrim(with_ends, self.delimiter + "\n")

    def _split_with_care(self, block: _Block, remarks: list[str]) -> tuple[pa.Array, Integers]:
        """Split lines that are empty, uneven, or hold the delimiter inside quotation marks."""
        cells, lines = [], []
        for row in split_rows(block.text, self.delimiter, int(block.lines[0])):
            first = row.cells[0]
            is_remark = first.startswith(COMMENT_MARKS) or (" " in first and extent(row.cells) == 1)
            if len(row.cells) < self.width and is_remark:
                remarks.append(first)
                continue
            self._check_length(row)
            cells += row.cells[: self.width] + [""] * (self.width - len(row.cells))
            lines.append(row.line)
        return pa.array(cells, pa.string()), np.array(lines, np.intp)

    def _check_length(self, row: Row) -> None:
        place = f"{self.label}, row {row.line} ({row.cells[0][:60]})"
        needed = self.numbers[-1] + 1
        if len(row.cells) < needed:
            raise cut_off(
                f"{place}, column {self._name(len(row.cells))}",
                f"the row ends after {len(row.cells):,} of {needed:,} cells",
            )
        if extent(row.cells) > self.width:
            raise InputError(
                f"{place}, column {self.width + 1}: the row has {extent(row.cells):,} cells, but "
                f"the table has {self.width:,} columns. Remove the extra cells, or put quotation "
                f"marks round a cell that holds the separator {self.delimiter!r}."
            )


def _unquoted(cells: pa.Array) -> pa.Array:
    bare = pc.replace_substring_regex(cells, r'^\s*"(.*)"\s*$', r"\1")
    return pc.replace_substring(bare, '""', '"')
