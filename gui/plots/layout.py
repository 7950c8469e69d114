"""Places a plot, and what stands along its sides, in a rectangle."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtWidgets import QGraphicsScene

from gui.plots.axis import AxisItem
from gui.plots.legend import Legend
from gui.plots.pane import Pane

Side = Literal["left", "right", "top", "bottom"]

#: The last tick label of an axis may overhang the plot, at the right and at the top.
_MARGINS = QMarginsF(4, 6, 14, 4)


@dataclass(frozen=True)
class _Edge:
    side: Side
    item: pg.GraphicsWidget
    depth: Callable[[QSizeF], float]
    axis: AxisItem | None


class Layout:
    """Unlike Qt's layouts it acts at once, so a figure can be printed without being shown."""

    def __init__(self, scene: QGraphicsScene) -> None:
        self._scene = scene
        self._edges: list[_Edge] = []
        self._items: list[pg.GraphicsWidget] = []

    def start(self, plot: Pane, legend: Legend) -> None:
        """Drop every item, and begin again with a plot and its legend."""
        for item in self._items:
            self._scene.removeItem(item)
            shiboken6.delete(item)
        self._plot, self._legend, self._edges, self._items = plot, legend, [], []
        self._add(plot, legend)

    def attach(
        self,
        side: Side,
        item: pg.GraphicsWidget,
        depth: Callable[[QSizeF], float],
        axis: AxisItem | None = None,
    ) -> None:
        """Put an item outermost on one side, perhaps with an axis of its own at its left."""
        self._edges.append(_Edge(side, item, depth, axis))
        self._add(item, *([axis] if axis else []))

    def _add(self, *items: pg.GraphicsWidget) -> None:
        for item in items:
            self._scene.addItem(item)
            self._items.append(item)

    def arrange(self, size: QSizeF, aspect: float | None) -> None:
        """Fill a size, keeping the plot's ratio of width to height if one is given."""
        whole = QRectF(QPointF(), size).marginsRemoved(_MARGINS)
        axes = max((e.axis.depth(whole.size()) for e in self._edges if e.axis), default=0)
        beside = self._depths(("left", "right"), whole.size())
        left = max(axes, self._total("left", beside))
        plot = whole.adjusted(left, 0, -self._total("right", beside), 0)
        depths = beside | self._depths(("top", "bottom"), plot.size())
        indent = left if left < 0.2 * whole.width() else 0
        key = self._legend.depth(whole.adjusted(indent, 0, 0, 0).size())
        self._legend.setGeometry(whole.left() + indent, whole.top(), whole.width() - indent, key)
        plot.adjust(0, key + self._total("top", depths), 0, -self._total("bottom", depths))
        plot.setSize(plot.size().expandedTo(QSizeF(10, 10)))
        if aspect:
            width = min(plot.width(), plot.height() * aspect)
            plot = QRectF(plot.center().x() - width / 2, plot.top(), width, width / aspect)
        self._plot.setGeometry(plot)
        self._surround(plot, depths, left)

    def _depths(self, sides: tuple[Side, Side], room: QSizeF) -> dict[_Edge, float]:
        return {edge: edge.depth(room) for edge in self._edges if edge.side in sides}

    @staticmethod
    def _total(side: Side, depths: dict[_Edge, float]) -> float:
        return sum(depth for edge, depth in depths.items() if edge.side == side)

    def _surround(self, plot: QRectF, depths: dict[_Edge, float], left: float) -> None:
        reach = dict.fromkeys(("left", "right", "top", "bottom"), 0.0)
        for edge in self._edges:
            depth, near = depths[edge], reach[edge.side]
            reach[edge.side] += depth
            rect = {
                "left": QRectF(plot.left() - near - depth, plot.top(), depth, plot.height()),
                "right": QRectF(plot.right() + near, plot.top(), depth, plot.height()),
                "top": QRectF(plot.left(), plot.top() - near - depth, plot.width(), depth),
                "bottom": QRectF(plot.left(), plot.bottom() + near, plot.width(), depth),
            }[edge.side]
            edge.item.setGeometry(rect)
            if edge.axis:
                edge.axis.setGeometry(rect.left() - left, rect.top(), left, depth)
