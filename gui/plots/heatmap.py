"""Heatmaps of any size, with class bars and dendrograms along their sides."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter, QPen

from analysis.arrays import Floats
from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.interaction import ZOOM_HINTS
from gui.plots.layout import Side
from gui.plots.painting import elided, pen, text_width, write
from gui.plots.pane import Hit
from gui.plots.picks import Picks

#: Paper holds this many cells in the length of one screen pixel.
_PRINT_DENSITY = 3
#: Compressing more cells than this into a PDF would hold up the window.
_PRINT_CELLS = 250_000
#: A heatmap with more rows or columns than this may have to leave some out.
_ALWAYS_WHOLE = 100
#: The corners of a join's bracket, as the two ends of each of its three lines.
_BRACKET = [0, 1, 1, 2, 2, 3]


@dataclass(frozen=True)
class Scale:
    """The colours of values from ``low`` to ``high``; values beyond take the end colours."""

    name: str
    low: float
    high: float
    stops: Sequence[str]


def heatmap(
    canvas: Canvas,
    values: np.ndarray,
    scale: Scale,
    rows: Picks,
    columns: Picks,
    titles: tuple[str, str] = ("", ""),
) -> None:
    """Draw a matrix with its first row on top, and set the axes. NaN is grey.

    ``titles`` are those of the rows and the columns. Add class bars and dendrograms afterwards.
    """
    plot = canvas.plot
    canvas.axes(Axis(titles[1], names=columns.labels), Axis(titles[0], names=rows.labels))
    image = _Image(canvas, values, scale)
    plot.addItem(image)
    plot.updates.append(image.follow_zoom)
    if max(values.shape) > _ALWAYS_WHOLE:
        canvas.attach("bottom", image.paint_notice, 16)
    ends = (f"{end:.3g}".replace("-", "−") for end in (scale.low, scale.high))
    canvas.legend.add_scale(scale.name, scale.stops, *ends)

    def outline_selected(painter: QPainter) -> None:
        painter.setPen(pen(canvas.theme.ink, 1.2))
        height, width = np.subtract(values.shape, 0.5)
        for row in rows.selected(canvas.focus):
            painter.drawRect(plot.box(-0.5, row - 0.5, width, row + 0.5))
        for column in columns.selected(canvas.focus):
            painter.drawRect(plot.box(column - 0.5, -0.5, column + 0.5, height))

    def probe(at: QPointF) -> Hit | None:
        column, row = map(round, plot.values_at(at))
        if not (0 <= row < values.shape[0] and 0 <= column < values.shape[1]):
            return None
        value = values[row, column]
        cell = "missing" if np.isnan(value) else f"{scale.name}: {value:.3g}"
        lines = (rows.labels[row], columns.labels[column], cell)
        picked = {columns.subject: columns.ids[column], rows.subject: rows.ids[row]}
        return Hit("\n".join(filter(None, map(str, lines))), **picked)

    plot.draw(outline_selected)
    plot.probes.append(probe)


class _Image(pg.ImageItem):
    """Holds only the cells in view, and no more of them than there are pixels."""

    def __init__(self, canvas: Canvas, values: np.ndarray, scale: Scale) -> None:
        super().__init__(axisOrder="row-major")
        self._canvas, self._values, self._scale = canvas, values, scale
        self._shown: tuple[slice, ...] = ()
        colours = pg.ColorMap(None, scale.stops).getLookupTable(nPts=255, alpha=False)
        missing = list(bytes.fromhex(canvas.theme.border[1:]))
        self.setLookupTable(np.vstack((colours, missing)).astype(np.uint8))

    def follow_zoom(self) -> None:
        across, down = self._room()
        rows, columns = shown = self._in_view(1, down), self._in_view(0, across)
        if shown == self._shown or not self._values.size:
            return
        self._shown = shown
        low, high = self._scale.low, self._scale.high
        shares = (self._values[shown].astype(np.float32) - low) / (high - low or 1)
        codes = np.nan_to_num(shares.clip(0, 1) * 254 + 0.5, nan=255).astype(np.uint8)
        self.setImage(codes, levels=None, autoLevels=False)
        height, width = np.multiply(codes.shape, (rows.step, columns.step))
        self.setRect(QRectF(columns.start - 0.5, rows.start - 0.5, width, height))

    def _room(self) -> Floats:
        """Return how many columns and rows can be shown."""
        canvas = self._canvas
        pixels = np.array([canvas.plot.width(), canvas.plot.height()])
        if not canvas.on_paper:
            return pixels * canvas.devicePixelRatioF()
        wanted = np.minimum(pixels * _PRINT_DENSITY, self._values.shape[::-1])
        return wanted * min(1, math.sqrt(_PRINT_CELLS / max(wanted.prod(), 1)))

    def _in_view(self, direction: int, room: float) -> slice:
        count = self._values.shape[1 - direction]
        low, high = self._canvas.plot.viewRange()[direction]
        step = max(1, math.ceil(round(high - low) / max(room, _ALWAYS_WHOLE)))
        # Starting on a multiple of the step keeps the same cells in view during a drag.
        start = max(0, math.floor(low + 0.5)) // step * step
        return slice(start, min(count, math.ceil(high + 0.5)), step)

    def paint_notice(self, painter: QPainter, size: QSizeF) -> None:
        thinned = [
            f"1 {line} in {part.step:,}"
            for line, part in zip(("row", "column"), self._shown, strict=False)
            if part.step > 1
        ]
        notice = f"Showing {' and '.join(thinned)}. " * bool(thinned)
        hinted = [notice + hint for hint in ZOOM_HINTS if not self._canvas.on_paper]
        notice = next((text for text in hinted if text_width(text, 10) <= size.width()), notice)
        at = QPointF(size.width(), size.height() / 2 + 2)
        write(painter, at, elided(notice, size.width(), 10), self._canvas.theme.muted, 1, 10)


def class_bar(canvas: Canvas, side: Side, codes: ArrayLike, classes: Sequence[str]) -> None:
    """Colour the rows or the columns by class, along one side. ``codes`` index ``classes``."""
    pane, groups = canvas.strip(side, 12), np.asarray(codes)
    upright = side in ("left", "right")
    near, far = (0.2, 1) if side in ("top", "right") else (0, 0.8)
    starts = np.flatnonzero(np.r_[True, groups[1:] != groups[:-1]])
    runs = list(
        zip(starts - 0.5, np.r_[starts[1:], len(groups)] - 0.5, groups[starts], strict=True)
    )
    colours = [QColor(canvas.theme.colour(code)) for code in range(len(classes))]

    def paint(painter: QPainter) -> None:
        for start, stop, code in runs:
            box = pane.box(near, start, far, stop) if upright else pane.box(start, near, stop, far)
            painter.fillRect(box, colours[code])

    def probe(at: QPointF) -> Hit:
        place = round(pane.values_at(at)[upright])
        return Hit(classes[groups[min(max(place, 0), len(groups) - 1)]])

    for name, colour in zip(classes, colours, strict=True):
        canvas.legend.add(name, colour)
    pane.draw(paint)
    pane.probes.append(probe)


def dendrogram(canvas: Canvas, side: Side, places: ArrayLike, heights: ArrayLike) -> None:
    """Draw a tree on the top or the right. Both arrays have one line of corners for each join.

    The leaves stand at 0, 1, 2 and so on.
    """
    corners, levels = np.asarray(places, float), np.asarray(heights, float)
    if not corners.size:
        return
    pane = canvas.strip(side, 44)
    along, away = corners[:, _BRACKET], 0.04 + 0.92 * levels[:, _BRACKET] / (levels.max() or 1)
    x, y = (along, away) if side == "top" else (away, along)

    def paint(painter: QPainter) -> None:
        ends = np.stack((pane.pixels(x, 0), pane.pixels(y, 1)), axis=-1).reshape(-1, 4)
        # One path of thousands of joins would take the better part of a second to stroke.
        painter.setPen(QPen(QColor(canvas.theme.muted), 0.8))
        painter.drawLines([QLineF(*line) for line in ends.tolist()])

    pane.draw(paint)
