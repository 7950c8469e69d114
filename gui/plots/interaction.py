"""What the mouse and the keyboard do on a canvas."""

import html
from typing import get_args

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from gui.content import Subject
from gui.plots.pane import Hit, Pane

#: For wide figures, and for narrow ones.
ZOOM_HINTS = (
    "Ctrl + wheel zooms, a drag moves, and a double click shows all.",
    "Ctrl + wheel zooms.",
)

_ZOOM_KEYS = {Qt.Key.Key_Plus: 0.7, Qt.Key.Key_Equal: 0.7, Qt.Key.Key_Minus: 1 / 0.7}
_MOVE_KEYS = {
    Qt.Key.Key_Left: QPointF(-40, 0),
    Qt.Key.Key_Right: QPointF(40, 0),
    Qt.Key.Key_Up: QPointF(0, -40),
    Qt.Key.Key_Down: QPointF(0, 40),
}


def _picks(hit: Hit | None) -> dict[str, str]:
    return {name: getattr(hit, name) for name in get_args(Subject) if getattr(hit, name, "")}


class InteractiveView(pg.GraphicsView):
    """Tooltips, picks and zoom. The plain wheel is left to scroll the page.

    Attributes
    ----------
    picked
        Emitted on a click, with a field of :class:`~gui.content.Focus` and the id for it.
    plot, panes
        The pane that zooms, and every pane that the pointer can probe.
    """

    picked = Signal(str, str)
    plot: Pane
    panes: list[Pane]
    _pressed_at: QPointF | None = None

    def hit_at(self, position: QPointF) -> Hit | None:
        """Return what lies at a pixel of the widget."""
        hits = [
            probe(position - pane.pos())
            for pane in self.panes
            if pane.geometry().contains(position)
            for probe in reversed(pane.probes)
        ]
        return min(filter(None, hits), key=lambda hit: hit.distance, default=None)

    def reset_zoom(self) -> None:
        """Show all that the plot's limits allow."""
        limits = self.plot.state["limits"]
        self.plot.setRange(xRange=limits["xLimits"], yRange=limits["yLimits"], padding=0)

    def close(self) -> bool:
        """Close as any widget does. pyqtgraph's own way crashes if the pointer is on the view."""
        return QWidget.close(self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._pressed_at = event.position() if event.button() == Qt.MouseButton.LeftButton else None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        at, start, self._pressed_at = event.position(), self._pressed_at, None
        if start is not None and (at - start).manhattanLength() < QApplication.startDragDistance():
            for subject, name in _picks(self.hit_at(at)).items():
                self.picked.emit(subject, name)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset_zoom()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        hit = None if event.buttons() else self.hit_at(event.position())
        shape = Qt.CursorShape.PointingHandCursor if _picks(hit) else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)
        tip = f"<p style='white-space:pre'>{html.escape(hit.text)}</p>" if hit else ""
        QToolTip.showText(event.globalPosition().toPoint(), tip, self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, plot = Qt.Key(event.key()), self.plot
        if key in _ZOOM_KEYS:
            plot.scaleBy((_ZOOM_KEYS[key],) * 2)
        elif key in _MOVE_KEYS:
            (x0, y0), (x1, y1) = plot.values_at(QPointF()), plot.values_at(_MOVE_KEYS[key])
            plot.translateBy((x1 - x0, y1 - y0))
        elif key == Qt.Key.Key_0:
            self.reset_zoom()
        else:
            event.ignore()
