"""Pages that are laid out and ready to paint.

A document holds no widget, so a worker can make it. Painting needs the main thread, so it comes in
small steps between which the window stays live.
"""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPagedPaintDevice, QPageSize, QPainter
from PySide6.QtWidgets import QApplication

from analysis.io.atomic import atomic_write
from analysis.progress import report, stage
from gui.plots.export import CREATOR, PIXELS_PER_INCH, blank_image, pdf_writer
from gui.plots.painting import elided, text_width, write
from gui.report.bands import Band, height_of, paint_bands
from gui.theme import LIGHT

RESEARCH_USE = "Research use only. Not for diagnosis or treatment."
SIMULATED = "Made from simulated data"

_MARGINS = QMarginsF(60, 64, 60, 64)
_SMALL = 10


@dataclass(frozen=True)
class Paper:
    """A size of paper, ``a4`` or ``letter``."""

    name: str

    @property
    def page_size(self) -> QPageSize:
        """The size as Qt's printers take it."""
        return QPageSize(getattr(QPageSize.PageSizeId, self.name.title()))

    @property
    def size(self) -> QSizeF:
        """The whole sheet, in pixels."""
        return self.page_size.size(QPageSize.Unit.Inch) * PIXELS_PER_INCH

    @property
    def body(self) -> QRectF:
        """The part inside the margins."""
        return QRectF(QPointF(), self.size).marginsRemoved(_MARGINS)


@dataclass(frozen=True)
class Document:
    """A report. A page that holds too much is printed smaller, so nothing is ever cut off."""

    title: str
    paper: Paper
    pages: list[list[Band]]
    simulated: bool

    def pdf_steps(self) -> Generator[float, None, bytes]:
        """Yield the share that is done after each page, then return the PDF."""
        buffer = QBuffer()
        yield from self.print_steps(pdf_writer(buffer, self.paper.page_size, self.title))
        return bytes(buffer.data().data())

    def print_steps(self, device: QPagedPaintDevice) -> Generator[float]:
        """Paint every page on a printer or a PDF writer, yielding the share that is done."""
        size = self.paper.size
        scale = min(device.width() / size.width(), device.height() / size.height())
        with QPainter(device) as painter:
            for number in range(len(self.pages)):
                if number:
                    device.newPage()
                self._paint(painter, number, scale)
                yield (number + 1) / len(self.pages)

    def page_image(self, number: int, width: int) -> QImage:
        """Return a picture of one page, counting from 0, that is so many dots wide."""
        scale = width / self.paper.size.width()
        image = blank_image(self.paper.size, scale, LIGHT.paper)
        with QPainter(image) as painter:
            self._paint(painter, number, scale)
        return image

    def _paint(self, painter: QPainter, number: int, scale: float) -> None:
        body, bands = self.paper.body, self.pages[number]
        painter.resetTransform()
        painter.scale(scale, scale)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_margins(painter, number)
        shrink = body.height() / max(body.height(), height_of(bands))
        painter.translate(body.topLeft())
        painter.scale(shrink, shrink)
        paint_bands(painter, bands)

    def _paint_margins(self, painter: QPainter, number: int) -> None:
        body, muted = self.paper.body, LIGHT.muted
        top, bottom = body.top() - 28, body.bottom() + 28
        room = body.width() - text_width(SIMULATED, _SMALL, bold=True) - 20
        running = elided(f"{CREATOR} · {self.title}", room, _SMALL)
        write(painter, QPointF(body.left(), top), running, muted, 0, _SMALL)
        if self.simulated:
            write(painter, QPointF(body.right(), top), SIMULATED, LIGHT.danger, 1, _SMALL, True)
        write(painter, QPointF(body.left(), bottom), RESEARCH_USE, LIGHT.ink, 0, _SMALL, True)
        page = f"Page {number + 1:,} of {len(self.pages):,}"
        write(painter, QPointF(body.right(), bottom), page, muted, 1, _SMALL)


def write_document(lay_out: Callable[[], Document], path: str | Path) -> None:
    """Make a PDF in one go, for callers with no window. Qt is started if it is not running."""
    if QApplication.instance() is None:
        QApplication(["panelsmith", "-platform", "offscreen"])
    with stage("Laying out the report", 0, 0.3):
        document = lay_out()
    buffer = QBuffer()
    writer = pdf_writer(buffer, document.paper.page_size, document.title)
    with stage("Writing the report", 0.3, 1), closing(document.print_steps(writer)) as pages:
        for done in pages:
            report(done)
    with atomic_write(path) as temporary:
        temporary.write_bytes(buffer.data().data())
