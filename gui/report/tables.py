"""A table as bands: one for each row, with the header repeated on each page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from analysis.arrays import Floats
from analysis.progress import checkpoint
from analysis.wording import listed
from gui.content import Table
from gui.formats import cell_text, column_title, informs, is_numeric
from gui.plots.painting import pen, text_width, wrapped, write
from gui.report.bands import Band, kept, paragraph
from gui.theme import LIGHT

_SIZE = 10
_LEADING = 13
_PADDING = 6
#: A column is never squeezed below its longest word, or this width if that is less.
_LONG_WORD = 112
_MOST_CHARACTERS = 600


@dataclass(frozen=True)
class _Columns:
    widths: Floats
    numeric: Sequence[bool]

    def row(self, cells: Sequence[str], header: bool = False) -> Band:
        lines = [
            wrapped(cell, width - 2 * _PADDING + 1, _SIZE, header)
            for cell, width in zip(cells, self.widths, strict=False)
        ]
        height, edges = _LEADING * max(map(len, lines)) + 5, np.r_[0, self.widths.cumsum()]

        def paint(painter: QPainter) -> None:
            if header:
                painter.fillRect(QRectF(0, 0, edges[-1], height), QColor(LIGHT.grid))
            for column, (cell, right) in enumerate(zip(lines, self.numeric, strict=False)):
                x = edges[column + 1] - _PADDING if right else edges[column] + _PADDING
                for number, line in enumerate(cell):
                    at = QPointF(x, 2.5 + (number + 0.5) * _LEADING)
                    write(painter, at, line, LIGHT.ink, right, _SIZE, header)
            painter.setPen(pen(LIGHT.border, 0.4))
            painter.drawLine(QLineF(0, height, edges[-1], height))

        return Band(height, paint, gap=4 * header, keep=header)


def table_bands(table: Table, width: float) -> list[Band]:
    """Return the title, the rows that a report prints, and a caption that says what is left out."""
    if table.report_rows == 0:
        return []
    frame = table.frame.iloc[: table.report_rows]
    frame = frame[[name for name in table.report_columns or frame if informs(frame, name)]]
    title = paragraph(table.title, "label", width)
    if frame.empty:
        return title + paragraph(f"None. {table.caption}", "small", width)
    titles = [column_title(str(name)) for name in frame]
    cells = [[_shortened(cell_text(value, name)) for value in frame[name]] for name in frame]
    columns = _Columns(_widths(titles, cells, width), [is_numeric(frame[name]) for name in frame])
    header, rows = columns.row(titles, header=True), []
    for row in zip(*cells, strict=True):
        checkpoint()
        rows.append(replace(columns.row(row), header=header))
    remarks = [table.caption]
    if len(frame) < len(table.frame):
        remarks.append(f"These are the first {len(frame):,} of {len(table.frame):,} rows.")
    if unshown := titles[len(columns.widths) :]:
        remarks.append(f"The page has no room for {listed(unshown, 5)}.")
    caption = paragraph(" ".join(filter(None, remarks)), "small", width)
    # A short table stays whole; a long one leaves at least three rows on either side of a break.
    for number in range(len(rows) - (not caption)):
        if len(rows) <= 10 or number < 2 or number >= len(rows) - 3:
            rows[number] = kept([rows[number]])[0]
    return [*title, header, *rows, *caption]


def _shortened(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}…"


def _widths(titles: list[str], cells: list[list[str]], room: float) -> Floats:
    """Return the widths of as many columns as fit. Titles wrap first, then the longest cells."""
    needs: list[tuple[float, float, float]] = []
    for title, column in zip(titles, cells, strict=True):
        checkpoint()
        title_word, cell = _widest(title.split(), bold=True), _widest(set(column))
        word = _widest(set(" ".join(column).split()))
        narrowest = min(max(title_word, word), _LONG_WORD + 2 * _PADDING)
        if narrowest + sum(need[0] for need in needs) > room:
            break
        needs.append((narrowest, max(title_word, cell), max(_widest([title], bold=True), cell)))
    narrow, whole_cells, whole = np.array(needs).T
    if whole.sum() <= room:
        return whole + min((room - whole.sum()) / len(whole), 60)
    least, most = (whole_cells, whole) if whole_cells.sum() <= room else (narrow, whole_cells)
    choices = np.clip(np.arange(room, -1, -1)[:, None], least, most)
    return choices[np.argmax(choices.sum(axis=1) <= room)]


def _widest(texts: Iterable[str], bold: bool = False) -> float:
    return max((text_width(text, _SIZE, bold) for text in texts), default=0) + 2 * _PADDING
