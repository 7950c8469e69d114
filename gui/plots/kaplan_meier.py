"""Survival curves with their bands, censor marks, medians and numbers at risk."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.curves import curve
from gui.plots.painting import pen, text_width, write

if TYPE_CHECKING:
    from analysis.subtyping.kaplan_meier import Curve, Curves

ROW_HEIGHT = 16
#: With more curves than this, bands would hide them.
_MOST_BANDS = 6


def kaplan_meier(canvas: Canvas, curves: Curves) -> None:
    """Draw the curves above their table of numbers at risk, and set the axes."""
    last = max(group.time[-1] for group in curves.groups) or 1.0
    time = Axis(curves.time_title, (0, last))
    canvas.axes(time, Axis("Free of the event", (0, 1), style="percent"))
    for place, group in enumerate(curves.groups):
        colour = canvas.theme.colour(place)
        band = _band(group) if len(curves.groups) <= _MOST_BANDS else None
        times, shares = np.r_[0, group.time], np.r_[1, group.survival]
        name = f"{group.group} ({group.at_risk[0]:,})"
        curve(canvas, times, shares, colour, name, band=band, steps=True)
        _censor_marks(canvas, group, colour)
    for place, group in enumerate(curves.groups):
        _median(canvas, group.medians[0], canvas.theme.colour(place))
    canvas.legend.add("censored", canvas.theme.muted, "plus")
    _numbers_at_risk(canvas, curves)


def _band(group: Curve) -> tuple[np.ndarray, np.ndarray]:
    """Return the limits, closed onto the curve where it is at 0 or 1."""
    low, high = (np.where(np.isnan(end), group.survival, end) for end in (group.low, group.high))
    return np.r_[1, low], np.r_[1, high]


def _censor_marks(canvas: Canvas, group: Curve, colour: str) -> None:
    plot, marked = canvas.plot, group.censored > 0

    def paint(painter: QPainter) -> None:
        pixels = np.c_[plot.pixels(group.time[marked], 0), plot.pixels(group.survival[marked], 1)]
        # Thousands of marks fall on a few hundred pixels.
        apart = pixels[np.unique(pixels[:, 0].round(), return_index=True)[1]]
        painter.setPen(pen(colour, 1.2))
        painter.drawLines([QLineF(x, y - 3.5, x, y + 3.5) for x, y in apart.tolist()])

    plot.draw(paint)


def _median(canvas: Canvas, median: float, colour: str) -> None:
    if np.isnan(median):
        return

    def paint(painter: QPainter) -> None:
        painter.strokePath(canvas.plot.path([median] * 2, [0.5, 0]), pen(colour, 1, dashed=True))

    canvas.legend.add("median", canvas.theme.muted, "dashes")
    canvas.plot.draw(paint)


def _numbers_at_risk(canvas: Canvas, curves: Curves) -> None:
    names = ["At risk at", *(group.group for group in curves.groups)]
    pane = canvas.strip("bottom", ROW_HEIGHT * len(names), Axis(names=names))

    def paint(painter: QPainter) -> None:
        start, end = pane.viewRange()[0]
        times, headings = canvas.x_axis.ticks(start, end, max(2, int(pane.width() / 56)))
        counts = [[f"{count:,}" for count in group.at_risk_at(times)] for group in curves.groups]
        for row, texts in enumerate([headings, *counts]):
            colour = canvas.theme.ink if row else canvas.theme.muted
            for time, text in zip(times, texts, strict=True):
                at, half = pane.point(time, row), text_width(text, 11) / 2
                inside = QPointF(min(max(at.x(), half), pane.width() - half), at.y())
                write(painter, inside, text, colour, size=11)

    pane.draw(paint)
