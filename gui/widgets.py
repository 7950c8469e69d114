"""Small building blocks. Text given to any of them stays plain text, whatever it holds."""

import html
import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QWidget,
)

#: In a row or a column, ``None`` is a stretch.
Item = QWidget | QLayout | None


def tooltip(text: str) -> str:
    """Return text as a tooltip that wraps and shows any markup literally."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def literal(text: str) -> str:
    """Return text for a button, tab or menu, where a lone ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def without_options(message: str) -> str:
    """Return a message without its hints at command options, such as ``(--genes)``."""
    return re.sub(r" \(--[a-z][^()]*\)", "", message)


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    """Return a label. ``role`` picks its look in :mod:`gui.style`."""
    widget = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setText(text)
    widget.setProperty("role", role)
    if wrap:
        # A long id with no spaces must not widen the window.
        widget.setMinimumWidth(1)
    return widget


def button(text: str, action: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    """Return a button that calls ``action()``. The roles are ``primary`` and ``link``."""
    widget = QPushButton(literal(text), autoDefault=True)
    widget.setProperty("role", role)
    widget.setToolTip(tooltip(tip))
    widget.clicked.connect(lambda: action())
    if role == "link":
        widget.setCursor(Qt.CursorShape.PointingHandCursor)
    return widget


def set_role(widget: QWidget, role: str) -> None:
    """Change the look of a widget that is already on the screen."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def _box(
    direction: QBoxLayout.Direction, items: tuple[Item, ...], spacing: int, margin: int
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def row(*items: Item, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    """Lay items out from left to right."""
    return _box(QBoxLayout.Direction.LeftToRight, items, spacing, margin)


def column(*items: Item, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    """Lay items out from top to bottom."""
    return _box(QBoxLayout.Direction.TopToBottom, items, spacing, margin)


def frame(layout: QLayout, role: str = "") -> QFrame:
    """Return a widget that holds a layout. The role ``card`` gives it a border."""
    widget = QFrame()
    widget.setProperty("role", role)
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    """Return a layout that scrolls up and down when it does not fit."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(frame(layout))
    return area


def _controls(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        widget = item.widget()
        inner = widget.widget() if isinstance(widget, QScrollArea) else widget
        if (nested := (inner or item).layout()) is not None:
            yield from _controls(nested)
        elif inner is not None and inner.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield inner


def order_tab_stops(layout: QLayout) -> None:
    """Make the Tab key follow the layout, not the order in which its widgets were made."""
    for first, second in pairwise(_controls(layout)):
        QWidget.setTabOrder(first, second)


def clear(layout: QLayout) -> None:
    """Delete the widgets of a layout."""
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()


class Banner(QLabel):
    """A message that takes no room while it is empty. The roles are ``error`` and ``warning``."""

    def __init__(self, role: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", role)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setMinimumWidth(1)
        self.hide()

    def say(self, message: str) -> None:
        """Show a message, or hide if it is empty."""
        self.setText(without_options(message))
        self.setVisible(bool(message))


class Tabs(QTabBar):
    """A row of tabs that hides when it has only one. The roles are ``sections`` and ``pages``."""

    def __init__(self, role: str) -> None:
        super().__init__(drawBase=False, expanding=False, autoHide=True)
        self.setProperty("role", role)

    def set_titles(self, titles: list[str], current: str = "") -> None:
        """Replace the tabs, staying on the one whose text is ``current`` if there is one."""
        texts = [literal(title) for title in titles]
        if texts != [self.tabText(place) for place in range(self.count())]:
            with QSignalBlocker(self):
                while self.count():
                    self.removeTab(0)
                for text in texts:
                    self.addTab(text)
                self.setCurrentIndex(texts.index(current) if current in texts else 0)


class Stack(QStackedWidget):
    """Pages that take the room they are given.

    A plain stack measures the wrapped text of every page at each change, which stalls the window.
    """

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def hasHeightForWidth(self) -> bool:
        return False

    def sizeHint(self) -> QSize:
        return QSize(0, 0)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)


class EmptyState(QWidget):
    """What a page shows until it has results: what it does, and what it needs."""

    def __init__(self, *actions: QWidget) -> None:
        super().__init__()
        self.title, self.text = label(role="headline"), label(role="muted")
        for each in (self.title, self.text):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(
            column(None, self.title, self.text, row(None, *actions, None), None, spacing=12)
        )
        self.setContentsMargins(110, 0, 110, 60)

    def say(self, title: str, text: str) -> None:
        """Set both lines."""
        self.title.setText(title)
        self.text.setText(text)


class Fold(QWidget):
    """A title that unfolds the widgets of its ``content`` layout."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title
        self.content = column(spacing=10)
        self._body = frame(self.content)
        self.toggle = button(title, self._follow, "link")
        self.toggle.setCheckable(True)
        self.setLayout(column(row(self.toggle, None), self._body, spacing=6))
        self._follow()

    def _follow(self) -> None:
        unfolded = self.toggle.isChecked()
        self.toggle.setText(f"{'−' if unfolded else '+'}  {self._title}")
        self._body.setVisible(unfolded)
