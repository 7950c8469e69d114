"""A table of counts as a grid of shaded cells, such as a confusion matrix."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.painting import text_width, write
from gui.plots.pane import Hit
from gui.theme import mixed


def count_matrix(
    canvas: Canvas,
    counts: ArrayLike,
    rows: Sequence[str],
    columns: Sequence[str],
    titles: tuple[str, str] = ("True class", "Predicted class"),
) -> None:
    """Draw counts shaded by their share of their row, and set the axes."""
    plot, theme = canvas.plot, canvas.theme
    cells = np.asarray(counts, int)
    shares = cells / np.maximum(cells.sum(axis=1, keepdims=True), 1)
    canvas.axes(Axis(titles[1], names=columns), Axis(titles[0], names=rows))

    def paint(painter: QPainter) -> None:
        for (row, column), count in np.ndenumerate(cells):
            share = shares[row, column]
            box = plot.box(column - 0.5, row - 0.5, column + 0.5, row + 0.5).adjusted(1, 1, -1, -1)
            painter.fillRect(box, QColor(mixed(theme.grid, theme.accent, share)))
            ink = theme.paper if share > 0.55 else theme.ink
            if box.height() > 48 and box.width() > 56:
                write(painter, box.center() - QPointF(0, 8), f"{count:,}", ink, size=17, bold=True)
                write(painter, box.center() + QPointF(0, 12), f"{share:.1%}", ink, size=11)
            elif count and box.height() > 9 and box.width() > text_width(f"{count:,}", 10):
                write(painter, box.center(), f"{count:,}", ink, size=10)

    def probe(at: QPointF) -> Hit | None:
        column, row = map(round, plot.values_at(at))
        if not (0 <= row < len(rows) and 0 <= column < len(columns)):
            return None
        amount = f"{cells[row, column]:,} ({shares[row, column]:.1%} of the row)"
        return Hit(f"{canvas.describe(column, row)}\n{amount}")

    plot.draw(paint)
    plot.probes.append(probe)
