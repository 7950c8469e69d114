"""Lines: curves with their intervals, and straight guides."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter

from analysis.arrays import Floats
from gui.plots.canvas import Canvas
from gui.plots.painting import draw_dots, pen
from gui.plots.pane import Hit
from gui.plots.points import nearest
from gui.theme import faded

#: More markers than this would merge into the line.
_MOST_MARKERS = 40


def curve(
    canvas: Canvas,
    x: ArrayLike,
    y: ArrayLike,
    colour: str,
    name: str = "",
    *,
    band: tuple[ArrayLike, ArrayLike] | None = None,
    steps: bool = False,
    markers: bool = False,
    dashed: bool = False,
    width: float = 2.0,
    group: str = "",
) -> None:
    """Draw a line through points.

    ``band`` holds the low and high ends of an interval at each x. With ``steps``, each value holds
    until the next x, as in a survival curve. A click selects its ``group``, if it has one.
    """
    plot = canvas.plot
    xs, ys = np.asarray(x, float), np.asarray(y, float)
    ends = [np.asarray(end, float) for end in band or ()]
    line = _stepped(xs, ys) if steps else (xs, ys)
    if not any(np.isfinite(end).any() for end in ends):
        ends = []
    else:
        _shade(canvas, xs, ends[0], ends[1], colour, steps)

    def paint(painter: QPainter) -> None:
        painter.strokePath(plot.path(*line), pen(colour, width, dashed))
        if (markers and len(xs) <= _MOST_MARKERS) or len(xs) == 1:
            pixels = np.column_stack((plot.pixels(xs, 0), plot.pixels(ys, 1)))
            draw_dots(painter, pixels[np.isfinite(ys)], colour, width + 3.5)

    def probe(at: QPointF) -> Hit | None:
        index, distance = nearest(plot, xs, ys, at, reach=16)
        if index is None:
            return None
        interval = " to ".join(canvas.y_axis.text(end[index]) for end in ends)
        text = canvas.describe(xs[index], ys[index]) + f" ({interval})" * bool(ends)
        return Hit(f"{name}\n{text}".strip(), group=group, distance=distance)

    canvas.include(xs, ys)
    canvas.legend.add(name, colour, "dashes" if dashed else "line")
    plot.draw(paint)
    plot.probes.append(probe)


def _stepped(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    return np.repeat(x, 2)[1:], np.repeat(y, 2)[:-1]


def _shade(canvas: Canvas, x: Floats, low: Floats, high: Floats, colour: str, steps: bool) -> None:
    known = np.isfinite(low + high)
    x, low, high = x[known], low[known], high[known]
    if steps:
        (_, low), (x, high) = _stepped(x, low), _stepped(x, high)
    outline = np.r_[x, x[::-1]], np.r_[low, high[::-1]]

    def paint(painter: QPainter) -> None:
        if len(x) == 1:
            painter.strokePath(canvas.plot.path(*outline), pen(faded(colour, 0.3), 6))
        else:
            painter.fillPath(canvas.plot.path(*outline), faded(colour, 0.15))

    canvas.include(*outline)
    canvas.plot.draw(paint)


def intervals(
    canvas: Canvas,
    places: ArrayLike,
    low: ArrayLike,
    high: ArrayLike,
    colour: str,
    name: str = "",
    *,
    horizontal: bool = False,
    width: float = 1.5,
) -> None:
    """Draw a bar from a low to a high value at each place."""
    along, ends = np.repeat(np.asarray(places, float), 2), np.column_stack((low, high)).ravel()
    x, y = (ends, along) if horizontal else (along, ends)
    outline = pen(colour, width)
    outline.setCapStyle(Qt.PenCapStyle.FlatCap)
    canvas.include(x, y)
    canvas.legend.add(name, colour)
    canvas.plot.draw(lambda painter: painter.strokePath(canvas.plot.path(x, y, "pairs"), outline))


def guide(
    canvas: Canvas,
    name: str = "",
    *,
    x: float | None = None,
    y: float | None = None,
    colour: str = "",
) -> None:
    """Draw a dashed line across the plot at one x or one y, such as a threshold."""
    plot, colour = canvas.plot, colour or canvas.theme.muted

    def paint(painter: QPainter) -> None:
        at = plot.point(x or 0, y or 0)
        painter.setPen(pen(colour, 1.2, dashed=True))
        if x is not None:
            painter.drawLine(QLineF(at.x(), 0, at.x(), plot.height()))
        if y is not None:
            painter.drawLine(QLineF(0, at.y(), plot.width(), at.y()))

    canvas.include([] if x is None else [x], [] if y is None else [y])
    canvas.legend.add(name, colour, "dashes")
    plot.draw(paint)


def diagonal(canvas: Canvas, name: str) -> None:
    """Draw the dashed line from (0, 0) to (1, 1)."""
    curve(canvas, (0, 1), (0, 1), canvas.theme.muted, name, dashed=True, width=1.2)
