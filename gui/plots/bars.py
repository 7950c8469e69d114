"""Bar charts and histograms."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from gui.plots.canvas import Canvas
from gui.plots.painting import pen
from gui.plots.pane import Hit
from gui.plots.picks import Picks
from gui.theme import faded


def bars(
    canvas: Canvas,
    places: ArrayLike,
    values: ArrayLike,
    colour: str,
    name: str = "",
    *,
    horizontal: bool = False,
    base: ArrayLike = 0.0,
    width: ArrayLike = 0.72,
    opacity: float = 1.0,
    genes: ArrayLike | None = None,
    samples: ArrayLike | None = None,
    labels: ArrayLike | None = None,
) -> None:
    """Draw bars of one colour centred on ``places``, from 0 or stacked on a ``base``.

    ``genes``, ``samples`` and ``labels`` are as in :func:`~gui.plots.points.scatter`.
    """
    plot = canvas.plot
    centres, lengths = np.asarray(places, float), np.nan_to_num(np.asarray(values, float))
    if not len(centres):
        return
    starts, stops = centres - np.divide(width, 2), centres + np.divide(width, 2)
    roots = np.broadcast_to(np.asarray(base, float), lengths.shape)
    ends = roots + lengths
    picks = Picks.of(len(centres), genes, samples, labels)

    def turned[T](along: T, across: T) -> tuple[T, T]:
        return (across, along) if horizontal else (along, across)

    def box(index: int) -> QRectF:
        return plot.box(*turned(starts[index], roots[index]), *turned(stops[index], ends[index]))

    def paint(painter: QPainter) -> None:
        fill = faded(colour, opacity)
        for index in range(len(centres)):
            painter.fillRect(box(index), fill)
        painter.setPen(pen(canvas.theme.ink, 1.5))
        for index in picks.selected(canvas.focus):
            painter.drawRect(box(index))

    def probe(at: QPointF) -> Hit | None:
        place, value = turned(*plot.values_at(at))
        under = np.flatnonzero((starts <= place) & (place <= stops))
        if not len(under):
            return None
        index = int(under[0])
        values = canvas.describe(*turned(centres[index], lengths[index]))
        beyond = abs(value - (roots[index] + ends[index]) / 2) - abs(lengths[index]) / 2
        return picks.hit(index, [name, values], distance=21 + np.tanh(beyond))

    canvas.include(*turned(np.r_[starts, stops], np.r_[roots, ends]))
    canvas.legend.add(name, faded(colour, opacity))
    plot.draw(paint)
    plot.probes.append(probe)


def histogram(
    canvas: Canvas, values: ArrayLike, colour: str, name: str = "", bins: ArrayLike = 24
) -> None:
    """Draw how many values fall in each bin. ``bins`` is their number or their edges."""
    numbers = np.asarray(values, float)
    counts, edges = np.histogram(numbers[np.isfinite(numbers)], bins)
    centres, widths = (edges[:-1] + edges[1:]) / 2, np.diff(edges) * 0.94
    bars(canvas, centres, counts, colour, name, width=widths, opacity=0.7)
