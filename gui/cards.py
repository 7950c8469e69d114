"""The frame that a figure or a table stands in, and the card of a figure."""

from typing import Literal

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy, QWidget

from gui.content import Figure
from gui.dialogs import choose_target
from gui.plots.canvas import Canvas
from gui.plots.export import figure_bytes
from gui.saving import save_bytes
from gui.session import Session
from gui.theme import LIGHT
from gui.widgets import button, column, label, row

#: In a card narrower than this, the tools stand below the title.
_NARROW = 460


class _Snug(QWidget):
    """Asks only for its body's least height, so that spare room alone makes a card taller."""

    def __init__(self, body: QWidget) -> None:
        super().__init__()
        body.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        layout = column(spacing=0)
        layout.addWidget(body, 1)
        layout.addStretch(0)
        self.setLayout(layout)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()


class Card(QFrame):
    """A body under a title, with its tools and an Export button, and a caption below."""

    def __init__(self, body: QWidget, *tools: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.body = body
        self.title, self.caption = label(role="subheading"), label(role="small")
        self.export_button = button("Export…", self.export, "link")
        self._tools = tools
        head = self._head = row(self.title, row(*tools, self.export_button, spacing=10), spacing=6)
        head.setStretch(0, 1)
        layout = column(head, _Snug(body), self.caption, spacing=4)
        layout.setStretch(1, 1)
        layout.setContentsMargins(12, 8, 12, 8)
        self.setLayout(layout)

    def set_titles(self, title: str, caption: str) -> None:
        """Set the text above and below."""
        self.title.setText(title)
        self.caption.setText(caption)
        self.caption.setVisible(bool(caption))
        self.body.setAccessibleName(title)
        self.export_button.setAccessibleName(f"Export {title}")

    def resizeEvent(self, event: QResizeEvent) -> None:
        crowded = self.width() < _NARROW and not all(tool.isHidden() for tool in self._tools)
        way = QBoxLayout.Direction
        self._head.setDirection(way.TopToBottom if crowded else way.LeftToRight)

    def export(self) -> None:
        """Ask for a file and write the body to it."""
        raise NotImplementedError


class FigureCard(Card):
    """A figure that follows the theme and shares its clicks with every page."""

    def __init__(self, session: Session, figure: Figure) -> None:
        self.canvas = Canvas(session.theme)
        super().__init__(self.canvas)
        self.session = session
        self.canvas.picked.connect(self._pick)
        session.focus_changed.connect(self._follow_focus)
        session.theme_changed.connect(self._follow_theme)
        self._follow_focus()
        self.show_block(figure)

    def show_block(self, figure: Figure) -> None:
        """Draw another figure."""
        self.figure = figure
        self.set_titles(figure.title, figure.caption)
        self.canvas.setMinimumHeight(figure.height)
        self.canvas.show_figure(figure)

    def export(self) -> None:
        """Write the figure as PDF or PNG, in the colours for paper."""
        kinds = {".pdf": "PDF drawing", ".png": "PNG image"}
        if path := choose_target(self, "Export the figure", self.figure.title, kinds):
            kind: Literal["pdf", "png"] = "pdf" if path.suffix.lower() == ".pdf" else "png"
            content = figure_bytes(self.figure, kind, LIGHT, self.session.focus)
            save_bytes(self.session, path, content)

    def _pick(self, subject: str, name: str) -> None:
        self.session.set_focus(**{subject: name})
        if self.figure.excludes and subject == "sample" and name:
            self.session.toggle_excluded(name)

    def _follow_focus(self) -> None:
        self.canvas.set_focus(self.session.focus)

    def _follow_theme(self) -> None:
        self.canvas.set_theme(self.session.theme)
