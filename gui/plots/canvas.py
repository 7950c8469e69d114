"""The widget that a figure is drawn on, for the screen and for paper."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, QSize, QSizeF
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from gui.content import Figure, Focus
from gui.plots.axis import Axis, AxisItem
from gui.plots.interaction import InteractiveView
from gui.plots.layout import Layout, Side
from gui.plots.legend import Legend
from gui.plots.pane import Drawing, Pane, Range
from gui.theme import LIGHT, Theme

_PADDING = 0.03
#: Zoom stops here, so a wide heatmap keeps some rows in view while its columns open up.
_FEWEST_NAMES = 14


class Canvas(InteractiveView):
    """One plot with its axes, a legend above it and any strips beside it.

    A figure's ``draw`` calls :meth:`axes` and then the marks of this package, which paint on
    ``plot``. Marks read ``focus`` as they paint, so a new selection keeps the zoom.

    Attributes
    ----------
    on_paper
        Whether it is being painted for a file, where hints about the mouse make no sense.
    """

    def __init__(self, theme: Theme = LIGHT, parent: QWidget | None = None) -> None:
        super().__init__(parent, background=theme.paper)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.theme, self.focus = theme, Focus()
        self.figure: Figure | None = None
        self.on_paper = False
        self._layout = Layout(self.scene())
        self._start_afresh()

    def show_figure(self, figure: Figure) -> None:
        """Draw a figure in place of the last."""
        if self.figure:
            self._start_afresh()
        self.figure = figure
        self.setAccessibleName(figure.title)
        self.setAccessibleDescription(figure.caption)
        figure.draw(self)
        self._frame_data()
        self._arrange()
        self.plot.sigRangeChanged.connect(self._arrange)

    def set_theme(self, theme: Theme) -> None:
        """Draw the figure again in other colours."""
        self.theme = theme
        self.setBackground(theme.paper)
        if self.figure:
            self.show_figure(self.figure)

    def set_focus(self, focus: Focus) -> None:
        """Mark the selected gene and sample."""
        self.focus = focus
        self.viewport().update()

    def axes(self, x: Axis | str, y: Axis | str, equal: bool = False) -> None:
        """Set the two axes, by title alone or in full. ``equal`` gives both the same scale."""
        self.x_axis, self.y_axis = (Axis(a) if isinstance(a, str) else a for a in (x, y))
        self.plot.invertY(self.y_axis.names is not None)
        self._equal = equal
        for direction, axis in enumerate((self.x_axis, self.y_axis)):
            item = AxisItem(axis, self.plot, direction, self.theme)
            self._layout.attach("left" if direction else "bottom", item, item.depth)
            self.plot.draw(item.paint_grid)

    def include(self, x: ArrayLike = (), y: ArrayLike = ()) -> None:
        """Widen the first view to hold these values, on each axis that has no range of its own."""
        for ends, values in zip(self._extent, (x, y), strict=True):
            finite = np.asarray(values, float)[np.isfinite(np.asarray(values, float))]
            if finite.size:
                ends += [finite.min(), finite.max()]

    def strip(self, side: Side, depth: float, across: Axis | None = None) -> Pane:
        """Return a new pane along one side, beyond what is there, that zooms with the plot.

        Its other direction runs from 0 to 1, unless ``across`` gives a range or names; above or
        below the plot, that axis is then drawn at its left.
        """
        pane = Pane()
        pane.setMouseEnabled(False, False)
        along = int(side in ("left", "right"))
        named = across is not None and across.names is not None
        pane.invertY(self.plot.yInverted() if along else named)
        pane.setRange(**{"xRange" if along else "yRange": _first_view(across or Axis(), [])})
        follow = pane.setYRange if along else pane.setXRange
        self.plot.sigRangeChanged.connect(lambda _, ranges, *__: follow(*ranges[along], padding=0))
        follow(*self.plot.viewRange()[along], padding=0)
        axis = AxisItem(across, pane, 1, self.theme) if across and not along else None
        self._layout.attach(side, pane, lambda _: depth, axis)
        self.panes.append(pane)
        return pane

    def attach(self, side: Side, paint: Callable[[QPainter, QSizeF], None], depth: float) -> None:
        """Keep a band along one side for a note, which ``paint`` draws given the band's size."""
        item = Drawing()
        item.layers.append(lambda painter: paint(painter, item.size()))
        self._layout.attach(side, item, lambda _: depth)

    def describe(self, x: float, y: float) -> str:
        """Return a point's two values with their axis titles, for a tooltip."""
        pairs = ((self.x_axis, x), (self.y_axis, y))
        return "\n".join(
            f"{axis.title}: {axis.text(value)}" if axis.title else axis.text(value)
            for axis, value in pairs
            if axis.style != "bare"
        )

    def print_figure(self, figure: Figure, painter: QPainter, size: QSize) -> None:
        """Paint a figure at the painter's origin. This is for a canvas that is never shown."""
        self.on_paper = True
        self.resize(size)
        self.show_figure(figure)
        self.scene().prepareForPaint()
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering
        )
        self.scene().render(painter, QRectF(self.rect()), QRectF(self.rect()))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:
            self._arrange()

    def _start_afresh(self) -> None:
        self.plot, self.legend = Pane(), Legend(self.theme)
        self.x_axis = self.y_axis = Axis(style="bare")
        self._layout.start(self.plot, self.legend)
        self.panes = [self.plot]
        self._extent: tuple[list[float], list[float]] = [], []
        self._home: list[Range] = [(0, 1), (0, 1)]
        self._equal = False

    def _frame_data(self) -> None:
        self._home = list(map(_first_view, (self.x_axis, self.y_axis), self._extent, strict=True))
        (left, right), (bottom, top) = self._home
        self.plot.setLimits(
            xMin=left,
            xMax=right,
            yMin=bottom,
            yMax=top,
            minXRange=_closest_zoom(self.x_axis, right - left),
            minYRange=_closest_zoom(self.y_axis, top - bottom),
        )
        self.reset_zoom()

    def _arrange(self) -> None:
        (left, right), (bottom, top) = self._home
        aspect = (right - left) / (top - bottom) if self._equal else None
        self._layout.arrange(QSizeF(self.size()), aspect)


def _first_view(axis: Axis, extent: list[float]) -> Range:
    if axis.names is not None:
        return axis.range or (-0.5, max(len(axis.names), 1) - 0.5)
    if not axis.range and not extent:
        return 0, 1
    low, high = axis.range or (min(extent), max(extent))
    margin = _PADDING * (high - low) or max(0.5, abs(high) * _PADDING)
    return low - margin, high + margin


def _closest_zoom(axis: Axis, span: float) -> float:
    return span / 1000 if axis.names is None else min(span, _FEWEST_NAMES)
