"""The key above a plot. It has rows of its own, so it never covers data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from gui.plots.painting import Symbol, draw_symbol, elided, pen, text_width, write
from gui.plots.pane import Drawing
from gui.theme import Theme

_SIZE = 11
_ROW = 17
_SPACE = 14
_BAR = 70


@dataclass(frozen=True)
class _Entry:
    text: str
    key_width: float = 0.0
    paint_key: Callable[[QPainter, QPointF], None] | None = None


class Legend(Drawing):
    """Entries that flow from left to right and wrap."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._entries: dict[str, _Entry] = {}
        self._placed: list[tuple[QPointF, str, _Entry]] = []
        self.layers.append(self._paint)

    def add(self, name: str, colour: str | QColor, symbol: Symbol = "box") -> None:
        """Explain a colour and symbol. An empty or repeated name adds nothing."""
        size = 17 if symbol in ("line", "dashes") else 10 if symbol == "box" else 8

        def paint(painter: QPainter, at: QPointF) -> None:
            draw_symbol(painter, at + QPointF(size / 2 + 1, 0), symbol, colour, size)

        if name:
            self._entries.setdefault(name, _Entry(name, size + 7, paint))

    def add_scale(self, name: str, stops: Sequence[str], low: str, high: str) -> None:
        """Explain a colour scale, with the labels of its two ends."""
        start = text_width(low, _SIZE) + 4

        def paint(painter: QPainter, at: QPointF) -> None:
            bar = QRectF(at.x() + start, at.y() - 5, _BAR, 10)
            gradient = QLinearGradient(bar.topLeft(), bar.topRight())
            for place, colour in enumerate(stops):
                gradient.setColorAt(place / (len(stops) - 1), QColor(colour))
            painter.setPen(pen(self._theme.border, 0.5))
            painter.setBrush(gradient)
            painter.drawRect(bar)
            write(painter, at, low, self._theme.muted, 0, _SIZE)
            write(painter, QPointF(bar.right() + 4, at.y()), high, self._theme.muted, 0, _SIZE)

        self._entries[name] = _Entry(name, start + _BAR + text_width(high, _SIZE) + 11, paint)

    def depth(self, room: QSizeF) -> float:
        """Place the entries in at most a third of the height, and return the height they take."""
        self._placed = []
        most_rows = max(2, int(room.height() / 3 / _ROW))
        x, row = 0.0, 0
        for done, entry in enumerate(self._entries.values()):
            text = elided(entry.text, room.width() - entry.key_width, _SIZE)
            width = entry.key_width + text_width(text, _SIZE)
            if x and x + width > room.width():
                x, row = 0.0, row + 1
            at, left = QPointF(x, (row + 0.5) * _ROW), len(self._entries) - done
            if row == most_rows and left > 1:
                self._placed.append((at, f"and {left} more", _Entry("")))
                break
            self._placed.append((at, text, entry))
            x += width + _SPACE
        return (row + 1) * _ROW + 5 if self._placed else 0

    def _paint(self, painter: QPainter) -> None:
        for at, text, entry in self._placed:
            if entry.paint_key:
                entry.paint_key(painter, at)
            write(painter, at + QPointF(entry.key_width, 0), text, self._theme.ink, 0, _SIZE)
