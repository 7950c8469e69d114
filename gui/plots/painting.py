"""Pens, plain text and symbols, in pixels."""

import math
import threading
from functools import cache
from typing import Literal

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPaintEngine, QPainter, QPen

from analysis.arrays import Floats
from gui.theme import font

TEXT_SIZE = 12
LINE_HEIGHT = 16
_FEW_DOTS = 1000

Symbol = Literal["dot", "ring", "diamond", "cross", "plus", "box", "line", "dashes"]


class _Fonts(threading.local):
    """Qt ties a font's glyphs to the thread that first used it, and workers lay out reports."""

    def __init__(self) -> None:
        self.font = cache(font)
        self.metrics = cache(lambda size, bold: QFontMetricsF(font(size, bold)))


_fonts = _Fonts()


def pen(colour: str | QColor, width: float = 1.0, dashed: bool = False) -> QPen:
    """Return a pen with round ends."""
    result = QPen(QColor(colour), width)
    result.setCapStyle(Qt.PenCapStyle.RoundCap)
    result.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if dashed:
        result.setDashPattern([3.5, 3.5])
    return result


def text_width(text: str, size: int = TEXT_SIZE, bold: bool = False) -> float:
    """Return the width of one line of text."""
    return _fonts.metrics(size, bold).horizontalAdvance(text)


def elided(text: str, width: float, size: int = TEXT_SIZE, bold: bool = False) -> str:
    """Return text shortened in the middle to fit, since ids often differ only at their ends."""
    return _fonts.metrics(size, bold).elidedText(text, Qt.TextElideMode.ElideMiddle, width + 1)


def wrapped(text: str, width: float, size: int = TEXT_SIZE, bold: bool = False) -> list[str]:
    """Return text as lines that fit a width. A word that is too long for a line is broken."""
    lines: list[str] = []
    for paragraph in text.splitlines() or [""]:
        line = ""
        for word in paragraph.split():
            if line and text_width(f"{line} {word}", size, bold) <= width:
                line = f"{line} {word}"
                continue
            lines += [line] * bool(line)
            while len(word) > 1 and (whole := text_width(word, size, bold)) > width:
                cut = max(1, int(0.95 * len(word) * width / whole))
                lines.append(word[:cut])
                word = word[cut:]
            line = word
        lines.append(line)
    return lines


def write(
    painter: QPainter,
    at: QPointF,
    text: str,
    colour: str,
    align: float = 0.5,
    size: int = TEXT_SIZE,
    bold: bool = False,
    angle: float = 0.0,
) -> None:
    """Draw one line of text, never as markup, centred in height on a point.

    The point is the text's start if ``align`` is 0, its middle if 0.5 and its end if 1.
    ``angle`` turns the text anticlockwise, in degrees.
    """
    start = QPointF(-align * text_width(text, size, bold) if align else 0, 0.36 * size)
    painter.setFont(_fonts.font(size, bold))
    painter.setPen(QColor(colour))
    if angle:
        painter.save()
        painter.translate(at)
        painter.rotate(-angle)
        painter.drawText(start, text)
        painter.restore()
    else:
        painter.drawText(at + start, text)


def draw_dots(painter: QPainter, pixels: Floats, colour: str | QColor, size: float) -> None:
    """Draw a dot at each row of points × 2."""
    if len(pixels) > _FEW_DOTS and painter.paintEngine().type() == QPaintEngine.Type.Raster:
        _stamp_dots(painter, pixels, colour, size)
    elif len(pixels):
        polygon = pg.functions.create_qpolygonf(len(pixels))
        pg.functions.ndarray_from_qpolygonf(polygon)[:] = pixels
        painter.setPen(pen(colour, size))
        painter.drawPoints(polygon)


def _stamp_dots(painter: QPainter, pixels: Floats, colour: str | QColor, size: float) -> None:
    """Smooth the edge of one dot, and copy it to the device's nearest pixels."""
    density = painter.deviceTransform().m11()
    side = math.ceil(size * density) + 1
    stamp = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    stamp.fill(0)
    with QPainter(stamp) as brush:
        brush.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_symbol(brush, QPointF(side / 2, side / 2), "dot", colour, size * density)
    painter.save()
    painter.scale(1 / density, 1 / density)
    for x, y in (pixels * density - side / 2).round().astype(int).tolist():
        painter.drawImage(x, y, stamp)
    painter.restore()


def draw_symbol(
    painter: QPainter, at: QPointF, symbol: Symbol, colour: str | QColor, size: float
) -> None:
    """Draw one symbol, ``size`` pixels across."""
    half = size / 2
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if symbol == "box":
        painter.fillRect(QRectF(at.x() - half, at.y() - half, size, size), QColor(colour))
    elif symbol == "dot":
        painter.setPen(pen(colour, size))
        painter.drawPoint(at)
    elif symbol == "ring":
        painter.setPen(pen(colour, 1.5))
        painter.drawEllipse(at, half, half)
    elif symbol == "diamond":
        painter.setPen(pen(colour, 1.1))
        corners = (1, 0), (0, 1), (-1, 0), (0, -1)
        painter.drawPolygon([at + QPointF(x, y) * half for x, y in corners])
    else:
        painter.setPen(pen(colour, 1.6, dashed=symbol == "dashes"))
        arms = {"cross": [(1, 1), (1, -1)], "plus": [(1, 0), (0, 1)]}.get(symbol, [(1, 0)])
        for x, y in arms:
            painter.drawLine(at - QPointF(x, y) * half, at + QPointF(x, y) * half)
