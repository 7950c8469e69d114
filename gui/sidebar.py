"""The list of pages, in the order of work."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QListWidget

from gui.pages import PAGES
from gui.session import Session
from gui.theme import font
from gui.widgets import column, label, row, tooltip

_BADGE = 22
#: The first of these results that the project holds speaks for the page.
_RESULTS = {
    "Profiles": ("profile", "de"),
    "Panel": ("select", "enrich", "network"),
    "Validation": ("validate", "compare"),
    "Subtypes": ("subtype", "survival"),
    "Score patient": ("predict",),
}


class Sidebar(QFrame):
    """Numbers the pages, and marks those that are done and those that are out of date."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setProperty("role", "sidebar")
        self.setFixedWidth(178)
        self.pages = QListWidget()
        self.pages.setAccessibleName("Pages")
        self.pages.setIconSize(QSize(_BADGE + 6, _BADGE))
        self.pages.setProperty("role", "pages")
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.pages.addItems(list(PAGES))
        logo = QLabel(pixmap=QApplication.windowIcon().pixmap(26))
        brand = row(logo, label("Panelsmith", "brand", wrap=False), None, margin=6)
        foot = row(label("For research use only", "small"), margin=6)
        self.setLayout(column(brand, self.pages, foot, margin=10))
        session.changed.connect(self._mark)
        session.theme_changed.connect(self._mark)
        self._mark()

    def state(self, title: str) -> str:
        """Return ``done``, ``out of date`` or ``""`` for a page."""
        if title == "Data":
            return "done" * self.session.has_dataset
        results = self.session.project.results if self.session.is_open else {}
        name = next((name for name in _RESULTS.get(title, ()) if name in results), "")
        if not name:
            return ""
        return "done" if self.session.project.is_current(name) else "out of date"

    def _mark(self) -> None:
        for place, title in enumerate(PAGES):
            item, state = self.pages.item(place), self.state(title)
            item.setIcon(self._badge(place + 1, state))
            item.setToolTip(tooltip(f"{title}{f': {state}' * bool(state)} (Ctrl+{place + 1})"))

    def _badge(self, number: int, state: str) -> QIcon:
        theme = self.session.theme
        fill, ink, text = {
            "": (theme.grid, theme.muted, str(number)),
            "done": (theme.accent, theme.paper, str(number)),
            "out of date": (theme.warning_paper, theme.warning, "!"),
        }[state]
        picture = QPixmap(2 * (_BADGE + 6), 2 * _BADGE)
        picture.setDevicePixelRatio(2)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(fill))
            painter.drawEllipse(0, 0, _BADGE, _BADGE)
            painter.setPen(QColor(ink))
            painter.setFont(font(12, bold=True))
            painter.drawText(0, 0, _BADGE, _BADGE, Qt.AlignmentFlag.AlignCenter, text)
        icon = QIcon(picture)
        icon.addPixmap(picture, QIcon.Mode.Selected)
        return icon
