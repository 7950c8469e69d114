"""What the mouse and the keyboard do on a canvas."""

import html
from typing import TYPE_CHECKING, cast, get_args

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from gui.content import Subject
from gui.plots.pane import Hit

if TYPE_CHECKING:
    from gui.plots.canvas import Canvas

ZOOM_HINT = "Ctrl + wheel zooms, a drag moves, and a double click shows all."

_ZOOM_KEYS = {Qt.Key.Key_Plus: 0.7, Qt.Key.Key_Equal: 0.7, Qt.Key.Key_Minus: 1 / 0.7}
_MOVE_KEYS = {
    Qt.Key.Key_Left: QPointF(-40, 0),
    Qt.Key.Key_Right: QPointF(40, 0),
    Qt.Key.Key_Up: QPointF(0, -40),
    Qt.Key.Key_Down: QPointF(0, 40),
}


def _picks(hit: Hit | None) -> dict[str, str]:
    return {name: getattr(hit, name) for name in get_args(Subject) if getattr(hit, name, "")}


class Interaction(QObject):
    """Tooltips, picks and zoom. The plain wheel is left to scroll the page."""

    def __init__(self, canvas: "Canvas") -> None:
        super().__init__(canvas)
        self._pressed_at: QPointF | None = None
        canvas.installEventFilter(self)
        canvas.viewport().installEventFilter(self)

    @property
    def _canvas(self) -> "Canvas":
        return cast("Canvas", self.parent())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):
            event.ignore()
            return not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self._press_key(Qt.Key(event.key()))
        if isinstance(event, QMouseEvent) and watched is not self._canvas:
            self._use_mouse(event)
        return False

    def _use_mouse(self, event: QMouseEvent) -> None:
        if event.type() == QEvent.Type.MouseMove and not event.buttons():
            self._hover(event)
        elif event.button() != Qt.MouseButton.LeftButton:
            return
        elif event.type() == QEvent.Type.MouseButtonPress:
            self._pressed_at = event.position()
        elif event.type() == QEvent.Type.MouseButtonDblClick:
            self._canvas.reset_zoom()
        elif self._pressed_at is not None:
            moved, self._pressed_at = (event.position() - self._pressed_at).manhattanLength(), None
            if moved < QApplication.startDragDistance():
                for subject, name in _picks(self._canvas.hit_at(event.position())).items():
                    self._canvas.picked.emit(subject, name)

    def _hover(self, event: QMouseEvent) -> None:
        canvas = self._canvas
        hit = canvas.hit_at(event.position())
        shape = Qt.CursorShape.PointingHandCursor if _picks(hit) else Qt.CursorShape.ArrowCursor
        canvas.viewport().setCursor(shape)
        tip = f"<p style='white-space:pre'>{html.escape(hit.text)}</p>" if hit else ""
        QToolTip.showText(event.globalPosition().toPoint(), tip, canvas)

    def _press_key(self, key: Qt.Key) -> bool:
        plot = self._canvas.plot
        if key in _ZOOM_KEYS:
            plot.scaleBy((_ZOOM_KEYS[key],) * 2)
        elif key in _MOVE_KEYS:
            (x0, y0), (x1, y1) = plot.values_at(QPointF()), plot.values_at(_MOVE_KEYS[key])
            plot.translateBy((x1 - x0, y1 - y0))
        elif key == Qt.Key.Key_0:
            self._canvas.reset_zoom()
        else:
            return False
        return True
