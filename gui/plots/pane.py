"""A rectangle of a canvas that maps values to pixels."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from analysis.arrays import Floats

Range = tuple[float, float]


@dataclass(frozen=True)
class Hit:
    """What lies under the pointer: its tooltip in plain text, and what a click would select.

    Of several hits, the one at the least ``distance`` in pixels wins.
    """

    text: str
    gene: str = ""
    sample: str = ""
    group: str = ""
    distance: float = 0.0


class Drawing(pg.GraphicsWidget):
    """An item that calls its layers in turn, each with a fresh painter state."""

    def __init__(self, parent: pg.GraphicsWidget | None = None) -> None:
        super().__init__(parent)
        self.layers: list[Callable[[QPainter], None]] = []

    def paint(self, painter: QPainter, *_: object) -> None:
        for layer in self.layers:
            painter.save()
            try:
                layer(painter)
            finally:
                painter.restore()


class Pane(pg.ViewBox):
    """A view box whose marks paint in pixels, so lines and text scale alike on screen and paper.

    Attributes
    ----------
    probes
        Functions that tell what lies at a pixel of the pane.
    updates
        Functions that bring pyqtgraph items up to date with the zoom, before each repaint.
    """

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0.0)
        self.disableAutoRange()
        self.probes: list[Callable[[QPointF], Hit | None]] = []
        self.updates: list[Callable[[], None]] = []
        self._drawing = Drawing(self)
        self._drawing.setZValue(1)

    def prepareForPaint(self) -> None:
        self._drawing.resize(self.size())
        for update in self.updates:
            update()
        super().prepareForPaint()

    def draw(self, layer: Callable[[QPainter], None]) -> None:
        """Add a layer on top. It is called on every repaint, and is clipped to the pane."""
        self._drawing.layers.append(layer)

    def _scale(self, axis: int) -> tuple[float, float]:
        """Return the value at pixel 0 of an axis, and the pixels for each unit."""
        low, high = self.state["viewRange"][axis]
        if axis and not self.yInverted():
            low, high = high, low
        return low, max(self.height() if axis else self.width(), 1) / (high - low)

    def pixels(self, values: ArrayLike, axis: int) -> Floats:
        """Return where values lie along x (axis 0) or y (axis 1)."""
        origin, scale = self._scale(axis)
        return (np.asarray(values, float) - origin) * scale

    def values_at(self, pixel: QPointF) -> tuple[float, float]:
        """Return the x and y at a pixel."""
        (left, across), (top, down) = self._scale(0), self._scale(1)
        return left + pixel.x() / across, top + pixel.y() / down

    def point(self, x: float, y: float) -> QPointF:
        """Return the pixel of one point."""
        (left, across), (top, down) = self._scale(0), self._scale(1)
        return QPointF((x - left) * across, (y - top) * down)

    def box(self, x0: float, y0: float, x1: float, y1: float) -> QRectF:
        """Return the pixels between two corners."""
        return QRectF(self.point(x0, y0), self.point(x1, y1)).normalized()

    def path(self, x: ArrayLike, y: ArrayLike, connect: str = "finite") -> QPainterPath:
        """Return a line through points, broken at NaN, or segments if ``connect`` is ``pairs``."""
        return pg.arrayToQPath(self.pixels(x, 0), self.pixels(y, 1), connect)
