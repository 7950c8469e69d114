"""An axis whose labels never overlap: they thin out, turn or shorten to fit."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QSizeF
from PySide6.QtGui import QPainter

from analysis.arrays import Floats
from gui.plots.painting import LINE_HEIGHT, elided, pen, text_width, wrapped, write
from gui.plots.pane import Drawing, Pane, Range
from gui.theme import Theme

MOST_NAMES = 50
_GAP = 6
_TITLE = LINE_HEIGHT + 4
_LABEL_SIZE = 11
_LABEL_HEIGHT = 13
#: Names below a plot are turned on end where they would have less room than this, unless
#: they fit whole on a few lines.
_NARROWEST_SLOT = 68


@dataclass(frozen=True)
class Axis:
    """What an axis shows.

    Attributes
    ----------
    range
        The values to show; by default, all that were drawn.
    names
        Makes it an axis of categories at 0, 1, 2 and so on, from the left or from the top.
    style
        ``whole`` has no ticks between whole numbers, and ``percent`` shows shares. ``log`` is for
        values that are given as their log10, and ``bare`` has no ticks at all.
    """

    title: str = ""
    range: Range | None = None
    names: Sequence[str] | np.ndarray | None = None
    style: Literal["plain", "whole", "percent", "log", "bare"] = "plain"

    def text(self, value: float) -> str:
        """Return a value on this axis as a tooltip gives it."""
        if self.names is not None:
            return str(self.names[min(max(round(value), 0), len(self.names) - 1)])
        if self.style == "percent":
            return f"{value:.1%}"
        value = 10**value if self.style == "log" else value
        return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.4g}"

    def shows_names(self, low: float, high: float) -> bool:
        """Tell whether a range is labelled by name. One with too many is numbered from 1."""
        return self.names is not None and self.style != "bare" and high - low <= MOST_NAMES

    def ticks(self, low: float, high: float, most: int) -> tuple[Floats, list[str]]:
        """Return no more than about ``most`` round values in a range, with their labels."""
        if self.style == "bare":
            return np.empty(0), []
        if self.shows_names(low, high):
            assert self.names is not None
            first, last = max(math.ceil(low), 0), min(math.floor(high), len(self.names) - 1)
            kept = range(first, last + 1, max(1, math.ceil((last - first + 1) / most)))
            return np.array(kept, float), [str(self.names[place]) for place in kept]
        if self.names is not None:
            places = _round_values(low + 1, high + 1, most, 1)
            return places - 1, [f"{place:,.0f}" for place in places]
        if self.style == "log":
            values = _log_ticks(low, high, most)
            return np.log10(values), [f"{value:,.10g}" for value in values]
        values = _round_values(low, high, most, 1 if self.style == "whole" else 0)
        shown, unit = (values * 100, "%") if self.style == "percent" else (values, "")
        digits = max(map(_decimals, shown.tolist()), default=0)
        return values, [f"{value:,.{digits}f}{unit}".replace("-", "−") for value in shown]


def _decimals(value: float) -> int:
    return next((n for n in range(9) if math.isclose(round(value, n), value, rel_tol=1e-13)), 9)


def _round_values(low: float, high: float, most: int, least_step: float) -> Floats:
    rough = max((high - low) / most, least_step, 1e-12)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
    return np.arange(math.ceil(low / step), math.floor(high / step) + 1, dtype=float) * step


def _log_ticks(low: float, high: float, most: int) -> Floats:
    if high - low < 0.7:
        return _round_values(10**low, 10**high, most, 0)
    if 3 * (high - low) > most:
        return np.float_power(10, _round_values(low, high, most, 1))
    powers = range(math.floor(low), math.ceil(high) + 1)
    values = np.array([factor * 10.0**power for power in powers for factor in (1, 2, 5)])
    return values[(values >= 10**low) & (values <= 10**high)]


def _lines(name: str, width: float) -> list[str]:
    """Return a name on up to three lines."""
    lines = wrapped(name, width, _LABEL_SIZE) if " " in name else [name]
    lines[2:] = [" ".join(lines[2:])] * (len(lines) > 2)
    return [elided(line, width, _LABEL_SIZE) for line in lines]


def _fits(name: str, width: float) -> bool:
    return " ".join(_lines(name, width)) == name


def shortened(name: str, width: float) -> str:
    """Return a name on one line. A count in brackets goes before any of the name itself."""
    if text_width(name, _LABEL_SIZE) > width + 1:
        name = re.sub(r" \([\d,]+\)$", "", name)
    return elided(name, width, _LABEL_SIZE)


class AxisItem(Drawing):
    """Draws an :class:`Axis` below a pane (``direction`` 0) or to its left (1)."""

    def __init__(self, axis: Axis, pane: Pane, direction: int, theme: Theme) -> None:
        super().__init__()
        self.axis, self._pane, self._direction, self._theme = axis, pane, direction, theme
        self._turned, self._widest = False, 0.0
        self.layers.append(self._paint_left if direction else self._paint_below)

    @property
    def _range(self) -> Range:
        return self._pane.viewRange()[self._direction]

    @property
    def _named(self) -> bool:
        return self.axis.shows_names(*self._range)

    def _typical_labels(self) -> Sequence[str]:
        """Return labels to size the axis by, which a drag along many names does not change."""
        if self._named and self.axis.names is not None:
            return [str(name) for name in self.axis.names[:: len(self.axis.names) // 200 + 1]]
        return self.axis.ticks(*self._range, 12)[1]

    def depth(self, room: QSizeF) -> float:
        """Return how far the axis reaches from its pane, when the plot has this much room."""
        labels, base = self._typical_labels(), _GAP + _TITLE * bool(self.axis.title)
        self._widest = max((text_width(label, _LABEL_SIZE) for label in labels), default=0)
        if self._direction:
            return base + min(self._widest + 2, 0.35 * room.width())
        slot = room.width() / max(self._range[1] - self._range[0], 1) - 4
        narrow = self._named and slot < min(self._widest, _NARROWEST_SLOT)
        self._turned = narrow and not all(_fits(label, slot) for label in labels)
        if self._turned:
            return base + min(self._widest + 2, 0.3 * room.height())
        lines = (len(_lines(label, slot)) if self._named else 1 for label in labels)
        return base + _LABEL_HEIGHT * max(lines, default=0)

    def ticks(self) -> tuple[Floats, list[str]]:
        """Return the pixels and labels of the ticks that fit."""
        length = self._pane.height() if self._direction else self._pane.width()
        if self._named:
            spacing = _LABEL_HEIGHT if self._direction or self._turned else 1.0
        else:
            spacing = 26 if self._direction else max(44, self._widest + 14)
        values, labels = self.axis.ticks(*self._range, max(2, int(length / spacing)))
        return self._pane.pixels(values, self._direction), labels

    def paint_grid(self, painter: QPainter) -> None:
        """Draw a faint line across the pane at each tick of a numeric axis."""
        if self.axis.names is not None:
            return
        painter.setPen(pen(self._theme.grid))
        width, height = self._pane.width(), self._pane.height()
        for at in self.ticks()[0]:
            ends = (0, at, width, at) if self._direction else (at, 0, at, height)
            painter.drawLine(QLineF(*ends))

    def _paint_left(self, painter: QPainter) -> None:
        room = self._label_room(self.width())
        for at, label in zip(*self.ticks(), strict=True):
            self._label(painter, QPointF(self.width() - _GAP, at), self._cut(label, room), 1)
        self._title(painter, QPointF(LINE_HEIGHT / 2, self.height() / 2), self.height(), 90)

    def _paint_below(self, painter: QPainter) -> None:
        (pixels, labels), room = self.ticks(), self._label_room(self.height())
        for at, label in zip(pixels, labels, strict=True):
            if self._turned:
                self._label(painter, QPointF(at, _GAP), self._cut(label, room), 1, angle=90)
                continue
            slot = self.width() / len(labels) - 4
            for row, line in enumerate(_lines(label, slot) if self._named else [label]):
                self._label(painter, QPointF(at, _GAP + (row + 0.5) * _LABEL_HEIGHT), line, 0.5)
        self._title(painter, QPointF(self.width() / 2, self.height() - 8), self.width(), 0)

    def _label_room(self, depth: float) -> float:
        return depth - _GAP - _TITLE * bool(self.axis.title)

    def _cut(self, label: str, room: float) -> str:
        return shortened(label, room) if self._named else label

    def _label(
        self, painter: QPainter, at: QPointF, text: str, align: float, angle: float = 0
    ) -> None:
        colour = self._theme.ink if self._named else self._theme.muted
        write(painter, at, text, colour, align, _LABEL_SIZE, angle=angle)

    def _title(self, painter: QPainter, at: QPointF, length: float, angle: float) -> None:
        if self.axis.title:
            write(painter, at, elided(self.axis.title, length + 24), self._theme.ink, angle=angle)
