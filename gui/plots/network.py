"""The links of a network, as faint lines beneath its nodes."""

import numpy as np
from PySide6.QtGui import QPainter

from analysis.arrays import Floats, Integers
from gui.plots.canvas import Canvas
from gui.plots.painting import pen


def links(canvas: Canvas, positions: Floats, pairs: Integers, genes: np.ndarray) -> None:
    """Join pairs of rows of nodes × 2. The links of the selected gene stand out."""
    plot, theme = canvas.plot, canvas.theme

    def paint(painter: QPainter) -> None:
        selected = (genes == canvas.focus.gene)[pairs].any(axis=1)
        for chosen, colour in ((~selected, theme.border), (selected, theme.ink)):
            line = pen(colour, 0.6)
            line.setCosmetic(not canvas.on_paper)  # Thousands of links then take milliseconds.
            if chosen.any():
                x, y = positions[pairs[chosen].ravel()].T
                painter.strokePath(plot.path(x, y, "pairs"), line)

    plot.draw(paint)
