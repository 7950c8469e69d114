"""The signs of verdicts. They are drawn, since the bundled font has no tick."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap

from analysis.review.worksheet import Verdict
from gui.plots.painting import draw_symbol, pen
from gui.theme import Theme


def sign(verdict: Verdict, theme: Theme) -> QIcon:
    """Return a tick, a cross or a ring, 16 pixels square."""
    picture = QPixmap(32, 32)
    picture.setDevicePixelRatio(2)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if verdict == "accepted":
            painter.setPen(pen(theme.accent, 2))
            painter.drawPolyline([QPointF(3, 8.5), QPointF(6.5, 12), QPointF(13, 4)])
        elif verdict == "rejected":
            draw_symbol(painter, QPointF(8, 8), "cross", theme.danger, 8)
        else:
            draw_symbol(painter, QPointF(8, 8), "ring", theme.muted, 9)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)
    return icon
