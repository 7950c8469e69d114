"""What the window expects of a page, and the layouts that pages share."""

from collections.abc import Callable, Generator, Mapping
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gui.guard import guarded
from gui.session import Session
from gui.widgets import Banner, Stack, Tabs, column, frame, order_tab_stops, row, scrolling

_SIDE_WIDTH = 268


class Page(QWidget):
    """A page, or a tab of one. It keeps up with the session only while it can be seen."""

    #: The catalogue entries whose modules must be loaded before the page is built.
    analyses: ClassVar[tuple[str, ...]] = ()
    #: The user went to another of its tabs.
    tab_chosen = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.changed.connect(self._refresh_if_seen)
        session.settings_changed.connect(self._refresh_if_seen)

    @property
    def tab(self) -> str:
        """The title of the chosen tab, if the page has tabs."""
        return ""

    def prepare(self, whole: bool = False) -> Generator[float]:
        """Build and style in short steps what is seen first, or the ``whole`` page."""
        self.ensurePolished()
        yield 0

    def refresh(self) -> None:
        """Show the session as it now stands."""

    def run(self) -> None:
        """Do the page's main action."""

    def arrive(self) -> None:
        """Do what the user came for by a "Next" button."""

    def resume(self, tab: str) -> None:
        """Go back to a tab, if the page has it."""

    def take_files(self, paths: list[Path]) -> bool:
        """Use files that were dropped on the page, or return ``False`` to have them opened."""
        return False

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _refresh_if_seen(self) -> None:
        if self.isVisible():
            self.refresh()


class SplitPage(Page):
    """Settings at the left with their buttons below, and results at the right.

    Attributes
    ----------
    side, buttons, main
        The three layouts to fill. Only ``side`` scrolls.
    problem
        Says why the last job failed.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.side, self.buttons, self.main = column(spacing=10), column(spacing=6), column()
        self.problem = Banner("error")
        self.main.addWidget(self.problem)
        scrolled = column(self.side, None)
        scrolled.setContentsMargins(14, 12, 14, 4)
        self.buttons.setContentsMargins(14, 0, 14, 12)
        controls = column(scrolling(scrolled), self.buttons)
        card = frame(controls, "card")
        card.setFixedWidth(_SIDE_WIDTH)
        layout = row(card, self.main, spacing=14)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        # By then the subclass has filled the layouts.
        QTimer.singleShot(0, self, lambda: order_tab_stops(controls))


class TabbedPage(Page):
    """Several pages under one entry of the sidebar, each built when it is first needed."""

    def __init__(self, session: Session, tabs: Mapping[str, Callable[[Session], Page]]) -> None:
        super().__init__(session)
        self._makers = tabs
        self._pages: dict[str, Page] = {}
        self.tabs, self._stack = Tabs("pages"), Stack()
        self.tabs.currentChanged.connect(self.refresh)
        self.tabs.currentChanged.connect(self.tab_chosen)
        self.setLayout(column(self.tabs, self._stack, spacing=10))
        self.tabs.set_titles(list(tabs))

    @property
    def tab(self) -> str:
        return list(self._makers)[self.tabs.currentIndex()]

    @property
    def current(self) -> Page:
        """The page of the chosen tab."""
        return self.page_of(self.tab)

    def page_of(self, title: str) -> Page:
        """Return the page of any tab."""
        if title not in self._pages:
            self._pages[title] = self._makers[title](self.session)
            self._stack.addWidget(self._pages[title])
        return self._pages[title]

    def prepare(self, whole: bool = False) -> Generator[float]:
        for title in self._makers if whole else [self.tab]:
            page = self.page_of(title)
            yield 0
            yield from page.prepare()

    def show_tab(self, title: str) -> Page:
        """Go to a tab, and return its page."""
        with QSignalBlocker(self):
            self.tabs.setCurrentIndex(list(self._makers).index(title))
        return self.current

    def run(self) -> None:
        self.current.run()

    def arrive(self) -> None:
        self.show_tab(next(iter(self._makers))).arrive()

    def resume(self, tab: str) -> None:
        if tab in self._makers:
            self.show_tab(tab)

    def take_files(self, paths: list[Path]) -> bool:
        return self.current.take_files(paths)

    def refresh(self) -> None:
        self._stack.setCurrentWidget(self.current)
