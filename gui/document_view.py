"""The pages of a report on the screen."""

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from gui.guard import guarded
from gui.report.document import Document
from gui.session import Session

_GAP = 12
_WIDEST_PAGE = 820
_CACHED_PAGES = 6


class DocumentView(QAbstractScrollArea):
    """Draws only the pages in view, one at a time, so a long report scrolls at once."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Preview of the report")
        self.session = session
        self.document: Document | None = None
        self._images: dict[int, QImage] = {}
        self._renderer = QTimer(self, singleShot=True, interval=10)
        self._renderer.timeout.connect(self._render_next)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(40)

    def show_document(self, document: Document | None) -> None:
        """Show another report, or none."""
        self.document = document
        self._images.clear()
        self._fit()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(self.session.theme.window))
            painter.setPen(QColor(self.session.theme.border))
            for number in self._in_view():
                sheet = self._sheet(number)
                painter.fillRect(sheet, Qt.GlobalColor.white)
                if number in self._images:
                    painter.drawImage(sheet, self._images[number])
                painter.drawRect(sheet.adjusted(0, 0, -1, -1))
        self._renderer.start()

    def _sheet(self, number: int) -> QRect:
        assert self.document is not None
        paper, room = self.document.paper.size, self.viewport().width()
        width = min(room - 2, _WIDEST_PAGE)
        height = round(width * paper.height() / paper.width())
        top = number * (height + _GAP) - self.verticalScrollBar().value()
        return QRect((room - width) // 2, top, width, height)

    def _in_view(self) -> list[int]:
        if self.document is None:
            return []
        pitch, top = self._sheet(0).height() + _GAP, self.verticalScrollBar().value()
        last = min((top + self.viewport().height()) // pitch, len(self.document.pages) - 1)
        return list(range(top // pitch, last + 1))

    def _fit(self) -> None:
        pages = self.document.pages if self.document else []
        height = len(pages) and len(pages) * (self._sheet(0).height() + _GAP) - _GAP
        self.verticalScrollBar().setRange(0, max(0, height - self.viewport().height()))
        self.verticalScrollBar().setPageStep(self.viewport().height())
        self.viewport().update()

    def _render_next(self) -> None:
        for number in self._in_view():
            dots = round(self._sheet(number).width() * self.devicePixelRatioF())
            if self.document and abs(self._images.get(number, QImage()).width() - dots) > 1:
                self._images[number] = self.document.page_image(number, dots)
                nearest = sorted(self._images, key=lambda other: abs(other - number))
                self._images = {n: self._images[n] for n in nearest[:_CACHED_PAGES]}
                self.viewport().update()
                return
