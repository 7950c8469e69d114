"""Scatter plots that stay quick at any size, and labels beside points."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from analysis.arrays import Floats, blocks
from gui.plots.canvas import Canvas
from gui.plots.painting import Symbol, draw_dots, draw_symbol, elided, text_width, write
from gui.plots.pane import Hit, Pane
from gui.plots.picks import Picks
from gui.theme import faded

#: Above this many points, those that others would hide are not drawn.
_CROWD = 2000
#: Larger temporary arrays are fresh memory on every repaint, which is slow to touch.
_POINTS_AT_ONCE = 50_000
_LABEL_SIZE = 11


def nearest(
    pane: Pane, x: Floats, y: Floats, at: QPointF, reach: float
) -> tuple[int | None, float]:
    """Return the point closest to a pixel, if one lies within reach, and its distance."""
    squares = (pane.pixels(x, 0) - at.x()) ** 2 + (pane.pixels(y, 1) - at.y()) ** 2
    close = np.flatnonzero(squares <= reach**2)
    if not len(close):
        return None, reach
    index = int(close[squares[close].argmin()])
    return index, float(np.sqrt(squares[index]))


def scatter(
    canvas: Canvas,
    x: ArrayLike,
    y: ArrayLike,
    colour: str,
    name: str = "",
    *,
    genes: ArrayLike | None = None,
    samples: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    symbol: Symbol = "dot",
    size: float = 6.0,
    opacity: float = 0.75,
) -> None:
    """Draw points of one colour.

    With the ids of their ``genes`` or ``samples`` they can be picked, and the selected one is
    ringed. ``labels`` name them in tooltips, in place of the ids.
    """
    plot = canvas.plot
    xs, ys = np.asarray(x, float), np.asarray(y, float)
    if not len(xs):
        return
    picks = Picks.of(len(xs), genes, samples, labels)

    def paint(painter: QPainter) -> None:
        pixels = _visible(plot, xs, ys, size)
        if symbol == "dot":
            draw_dots(painter, pixels, faded(colour, opacity), size)
        else:
            for pixel in pixels:
                draw_symbol(painter, QPointF(*pixel), symbol, colour, size)

    def ring_selected(painter: QPainter) -> None:
        for index in picks.selected(canvas.focus):
            draw_symbol(
                painter, plot.point(xs[index], ys[index]), "ring", canvas.theme.ink, size + 7
            )

    def probe(at: QPointF) -> Hit | None:
        index, distance = nearest(plot, xs, ys, at, reach=size / 2 + 5)
        if index is None:
            return None
        return picks.hit(index, [name, canvas.describe(xs[index], ys[index])], distance)

    canvas.include(xs, ys)
    canvas.legend.add(name, colour, symbol)
    plot.draw(paint)
    plot.draw(ring_selected)
    plot.probes.append(probe)


def class_scatter(
    canvas: Canvas, frame: pd.DataFrame, x: str, y: str, classes: Sequence[str], by: str = "class"
) -> None:
    """Draw the rows of a table of samples, coloured by class. ``x`` and ``y`` name columns."""
    groups = {name: frame[frame[by] == name] for name in classes} or {"": frame}
    colours = {name: canvas.theme.colour(code) for code, name in enumerate(groups)}
    for name, colour in colours.items():
        canvas.legend.add(name, colour, "dot")
    # Small classes go on top, where a large one cannot hide them.
    for name, rows in sorted(groups.items(), key=lambda group: -len(group[1])):
        size = dot_size(len(frame))
        scatter(canvas, rows[x], rows[y], colours[name], name, samples=rows["sample"], size=size)


def dot_size(count: int) -> float:
    """Return a size at which this many points are easy to see and to tell apart."""
    return 7 if count < 150 else 5 if count < 1500 else 3.5


def _visible(pane: Pane, x: Floats, y: Floats, size: float) -> Floats:
    """Return the pixels of the points in view; of a crowd, one for each patch under a dot wide."""
    (left, right), (bottom, top) = pane.viewRange()
    shown = np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))
    if len(shown) > _CROWD:
        patch = 0.6 * size
        owners = np.full((int(pane.width() / patch) + 2, int(pane.height() / patch) + 2), -1)
        for part in blocks(len(shown), 1, _POINTS_AT_ONCE):
            some = shown[part]
            columns, rows = (pane.pixels(x[some], 0) / patch, pane.pixels(y[some], 1) / patch)
            owners[columns.astype(np.intp), rows.astype(np.intp)] = some
        shown = owners[owners >= 0]
    return np.column_stack((pane.pixels(x[shown], 0), pane.pixels(y[shown], 1)))


def label_points(canvas: Canvas, x: ArrayLike, y: ArrayLike, labels: Sequence[str]) -> None:
    """Name points, the most important first. A name that finds no free place waits for a zoom."""
    plot, theme = canvas.plot, canvas.theme
    places = np.column_stack((np.asarray(x, float), np.asarray(y, float)))

    def paint(painter: QPainter) -> None:
        points = [plot.point(*place) for place in places]
        shown = [(p, t) for p, t in zip(points, labels, strict=True) if plot.rect().contains(p)]
        taken = [QRectF(point.x() - 3, point.y() - 3, 6, 6) for point, _ in shown[:60]]
        for point, label in shown[:60]:
            text = elided(str(label), 150, _LABEL_SIZE)
            for box in _places_around(point, text_width(text, _LABEL_SIZE) + 4):
                if plot.rect().contains(box) and not any(map(box.intersects, taken)):
                    taken.append(box)
                    painter.fillRect(box, faded(theme.paper, 0.7))
                    write(painter, box.center(), text, theme.ink, size=_LABEL_SIZE)
                    break

    plot.draw(paint)


def _places_around(point: QPointF, width: float) -> list[QRectF]:
    right, left, middle = 6, -6 - width, -width / 2
    corners = [(right, -7), (left, -7), (middle, -20), (middle, 6)]
    corners += [(x, y) for y in (-17, 3) for x in (right - 2, left + 2)]
    return [QRectF(point.x() + x, point.y() + y, width, 14) for x, y in corners]
