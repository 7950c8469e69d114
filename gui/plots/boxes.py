"""Box plots with every value as a point."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from analysis.arrays import Floats
from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.painting import pen
from gui.plots.pane import Hit
from gui.plots.points import dot_size, scatter

BOX_CAPTION = (
    "Each point is a sample. A box spans the middle half of a class, with a line at its median."
)

_HALF_WIDTH = 0.3


def box_plot(
    canvas: Canvas,
    values: ArrayLike,
    codes: ArrayLike,
    classes: Sequence[str],
    axis: Axis | str,
    samples: ArrayLike | None = None,
) -> None:
    """Draw one box for each class, and set the axes. ``codes`` index ``classes``."""
    numbers, groups = np.asarray(values, float), np.asarray(codes)
    members = [(groups == code) & np.isfinite(numbers) for code in range(len(classes))]
    names = [f"{name} ({kept.sum():,})" for name, kept in zip(classes, members, strict=True)]
    canvas.axes(Axis(names=names), axis)
    for code, kept in enumerate(members):
        if kept.any():
            # Steps of the golden ratio spread points evenly, and the same way every time.
            spread = (np.arange(kept.sum()) * 0.618034 + 0.5) % 1 - 0.5
            scatter(
                canvas,
                code + 1.6 * _HALF_WIDTH * spread,
                numbers[kept],
                canvas.theme.colour(code),
                samples=None if samples is None else np.asarray(samples)[kept],
                size=dot_size(len(numbers)),
                opacity=0.6,
            )
            _box(canvas, code, names[code], numbers[kept])


def _box(canvas: Canvas, place: int, name: str, values: Floats) -> None:
    """Draw Tukey's box: whiskers reach the furthest values within 1.5 box lengths."""
    plot = canvas.plot
    low, median, high = np.quantile(values, (0.25, 0.5, 0.75))
    near = values[abs(values - (low + high) / 2) <= 2 * (high - low)]
    whiskers = near.min(initial=low), low, high, near.max(initial=high)
    left, right = place - _HALF_WIDTH, place + _HALF_WIDTH

    def paint(painter: QPainter) -> None:
        painter.setPen(pen(canvas.theme.ink))
        painter.drawRect(plot.box(left, low, right, high))
        painter.drawPath(plot.path([place] * 4, whiskers, "pairs"))
        painter.setPen(pen(canvas.theme.ink, 2))
        painter.drawLine(plot.point(left, median), plot.point(right, median))

    def probe(at: QPointF) -> Hit | None:
        if not left <= plot.values_at(at)[0] <= right:
            return None
        show = canvas.y_axis.text
        text = f"{name}\nMedian: {show(median)}\nMiddle half: {show(low)} to {show(high)}"
        return Hit(text, distance=100)

    plot.draw(paint)
    plot.probes.append(probe)
