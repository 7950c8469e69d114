"""Figures as vector PDF and as PNG. All of it runs on the main thread."""

from typing import Literal

import shiboken6
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter

from gui.content import Figure, Focus
from gui.plots.canvas import Canvas
from gui.plots.painting import elided, write
from gui.theme import LIGHT, Theme
from resources import program_version

CREATOR = f"Panelsmith {program_version()}"
#: Everything is laid out in screen pixels, of which an inch of paper holds this many.
PIXELS_PER_INCH = 96
#: Enough for 300 dots per inch in a journal's column, and quick to compress.
_PNG_DOTS = 2_200_000
_TITLE_HEIGHT = 30


def paint_figure(
    painter: QPainter, figure: Figure, size: QSize, theme: Theme = LIGHT, focus: Focus | None = None
) -> None:
    """Paint a figure, without its title, at the painter's origin."""
    canvas = Canvas(theme)
    try:
        canvas.set_focus(focus or Focus())
        canvas.print_figure(figure, painter, size)
    finally:
        # Left to the garbage collector, the widget could be destroyed on a worker's thread.
        shiboken6.delete(canvas)


def pdf_writer(buffer: QBuffer, page: QPageSize, title: str) -> QPdfWriter:
    """Return a writer into memory whose unit is the screen pixel, with no margins."""
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(PIXELS_PER_INCH)
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    writer.setTitle(title)
    writer.setCreator(CREATOR)
    return writer


def blank_image(size: QSizeF, density: float, colour: str) -> QImage:
    """Return an image to paint on, with ``density`` dots to each pixel of the size."""
    image = QImage((size * density).toSize(), QImage.Format.Format_RGB32)
    image.fill(QColor(colour))
    return image


def figure_bytes(
    figure: Figure, kind: Literal["pdf", "png"], theme: Theme = LIGHT, focus: Focus | None = None
) -> bytes:
    """Return the contents of a file that holds one figure under its title."""
    plot = QSize(900 if figure.wide else 560, int(figure.height * 1.2))
    size = QSizeF(plot.width(), plot.height() + _TITLE_HEIGHT)

    def paint(painter: QPainter) -> None:
        painter.fillRect(QRectF(QPointF(), size), QColor(theme.paper))
        title = elided(figure.title, size.width() - 16, 13, bold=True)
        write(painter, QPointF(8, _TITLE_HEIGHT / 2), title, theme.ink, 0, 13, bold=True)
        painter.translate(0, _TITLE_HEIGHT)
        paint_figure(painter, figure, plot, theme, focus)

    buffer = QBuffer()
    if kind == "pdf":
        page = QPageSize(
            size / PIXELS_PER_INCH, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch
        )
        writer = pdf_writer(buffer, page, figure.title)
        with QPainter(writer) as painter:
            paint(painter)
    else:
        density = (_PNG_DOTS / (size.width() * size.height())) ** 0.5
        image = blank_image(size, density, theme.paper)
        with QPainter(image) as painter:
            painter.scale(density, density)
            paint(painter)
        # For PNG, "quality" trades size for time only, and the window must not wait.
        image.save(buffer, "PNG", 80)  # type: ignore[call-overload]
    return bytes(buffer.data().data())
