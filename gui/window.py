"""The main window: the sidebar, the pages, and the ways in which files arrive."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMessageBox

from gui import dialogs
from gui.exports import may_quit
from gui.guard import guarded
from gui.help import HelpDialog
from gui.jobs import LIBRARIES
from gui.loading import load_libraries, load_page
from gui.menus import build_menus
from gui.pages import PAGES
from gui.preferences import last_place, remember, remember_place
from gui.projects.keeper import SUFFIX, ProjectKeeper
from gui.projects.offer import RecoveryOffer
from gui.session import DATA, Session
from gui.sidebar import Sidebar
from gui.status_bar import StatusBar
from gui.style import apply_theme, wanted_theme
from gui.welcome import Welcome
from gui.widgets import Banner, Stack, column, frame, label, row
from resources import program_version

if TYPE_CHECKING:
    from analysis.project import Project
    from gui.pages.page import Page


#: Room for the title bar and the borders that the system adds.
_FRAME = QSize(16, 40)


def _example() -> Project:
    from analysis.example import example_project

    return example_project()


class MainWindow(QMainWindow):
    """Shows one page at a time, or the first screen while there is no data."""

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Panelsmith")
        self.setAcceptDrops(True)
        self.session = session = Session(self)
        self._follow_theme()
        self.keeper = ProjectKeeper(self, session)
        self.recovery = RecoveryOffer(self.keeper)
        self.pages: dict[str, Page] = {}
        self.sidebar, self.status = Sidebar(session), StatusBar(session.jobs)
        self.welcome, self.problem = Welcome(self), Banner("error")
        self._stack, self._blank = Stack(), label("Loading…", "muted")
        self._blank.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack.addWidget(self.welcome)
        self._stack.addWidget(self._blank)
        content = column(self.recovery, self.problem, self._stack)
        content.setContentsMargins(16, 12, 14, 12)
        self.setCentralWidget(frame(row(self.sidebar, content, spacing=0)))
        self.setStatusBar(self.status)
        build_menus(self)
        self.sidebar.pages.setCurrentRow(0)
        self.sidebar.pages.currentTextChanged.connect(self.show_page)
        session.page_wanted.connect(self._go_on)
        session.files_passed.connect(self._pass_files)
        session.opened.connect(self._show_data)
        session.announced.connect(self.status.announce)
        session.failed.connect(self._show_failure)
        session.jobs.failed.connect(self.problem.say)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        room = self.screen().availableSize() - _FRAME
        self.setMinimumSize(room.boundedTo(QSize(1000, 560)))
        self.resize(room.boundedTo(QSize(1440, 900)))
        self.welcome.setFocus()

    def load_libraries(self) -> None:
        """Begin to import the analyses in the background."""
        self.session.jobs.start(LIBRARIES, load_libraries)

    @property
    def title(self) -> str:
        """The title of the current page."""
        return self.sidebar.pages.currentItem().text()

    @property
    def page(self) -> Page | None:
        """The current page, once it is built."""
        return self.pages.get(self.title)

    def show_page(self, title: str, then: Callable[[Any], object] | None = None) -> None:
        """Go to a page, building it first if need be, and then call ``then(page)``."""
        with QSignalBlocker(self.sidebar.pages):
            self.sidebar.pages.setCurrentRow(list(PAGES).index(title))
        self.problem.say("")
        if title in self.pages:
            self._stack.setCurrentWidget(self.pages[title])
            if then:
                then(self.pages[title])
        elif title == "Data" and not (then or self.session.has_dataset):
            self._stack.setCurrentWidget(self.welcome)
        else:
            self._stack.setCurrentWidget(self._blank)
            build = partial(self._build_page, title, then)
            self.session.jobs.start(f"page {title}", lambda: load_page(title), build)

    def _build_page(
        self, title: str, then: Callable[[Page], object] | None, page_type: type[Page]
    ) -> None:
        page = self.pages[title] = page_type(self.session)
        page.tab_chosen.connect(lambda: self.problem.say(""))
        self._stack.addWidget(page)

        def show(_: None) -> None:
            if title == self.title:
                self._stack.setCurrentWidget(page)
            if then:
                then(page)
            self.session.jobs.start_steps(f"tabs {title}", page.prepare(whole=True))

        self.session.jobs.start_steps(f"page {title}", page.prepare(), show)

    def _go_on(self, title: str, run: bool) -> None:
        self.show_page(title, (lambda page: page.arrive()) if run else None)

    def _pass_files(self, title: str, paths: list[Path]) -> None:
        self.show_page(title, lambda page: page.take_files(paths))

    def _show_data(self) -> None:
        project = self.session.project
        title, tab = last_place(self.keeper.path)
        if title in PAGES:
            self.show_page(title, lambda page: page.resume(tab))
            return
        holds = {
            "Data": project.dataset,
            "Subtypes": project.layers,
            "Score patient": project.model,
        }
        self.show_page(next((title for title in holds if holds[title]), "Data"))

    def _show_failure(self, key: str, message: str) -> None:
        """Show why the data could not be changed, until any other work starts."""
        if key == DATA or not message:
            self.problem.say(message)

    def run_page(self) -> None:
        """Do the current page's main action."""
        if self.page:
            self.page.run()

    def choose_files(self) -> None:
        """Ask for files, and open them."""
        self.open_files(dialogs.choose_files(self, "Open expression and sample files"))

    def choose_folder(self) -> None:
        """Ask for a download folder, and open it."""
        if folder := dialogs.choose_folder(self, "Open a download folder"):
            self.open_files([folder])

    def open_files(self, paths: list[Path], page: Page | None = None) -> None:
        """Open a project, or a model with any patient's files, or the files of a new study.

        The ``page`` that files were dropped on may take them instead.
        """
        by_suffix = {path.suffix.lower(): path for path in paths}
        if SUFFIX in by_suffix:
            self.open_project(by_suffix[SUFFIX])
        elif by_suffix.keys() == {".json"} or any(p.match("*model*.json") for p in paths):
            self._pass_files("Score patient", paths)
        elif paths and not (page and page.take_files(paths)):
            self.show_page("Data", lambda data: data.files.open_files(paths))

    def open_example(self) -> None:
        """Open the simulated study."""
        if self.session.may_discard():
            self.session.open(_example, "Simulating the example")

    def open_project(self, path: Path) -> None:
        """Open a saved project."""
        self.keeper.open(path)

    def score_patient(self) -> None:
        """Go to Score patient, and ask for the model."""
        self.show_page("Score patient", lambda page: page.choose_model())

    def set_appearance(self, name: str) -> None:
        """Keep to the light or dark theme, or follow the system's."""
        remember("appearance", name)
        self._follow_theme()

    def _follow_theme(self) -> None:
        theme = wanted_theme()
        apply_theme(self, theme)
        self.session.set_theme(theme)

    @cached_property
    def manual(self) -> HelpDialog:
        """The window of the manual."""
        return HelpDialog(self)

    def show_help(self) -> None:
        """Open the manual at the current page and tab. The first screen's is the tutorial."""
        if self._stack.currentWidget() is self.welcome:
            self.manual.show_topic()
        else:
            self.manual.show_topic(self.title, self.page.tab if self.page else "")

    def show_about(self) -> None:
        """Say which version this is."""
        text = (
            f"Panelsmith {program_version()}\n\nSmall gene panels, honest "
            "validation and patient subtypes. For research use only.\n\nMIT licence. Built with "
            "Qt for Python, which is under the LGPL."
        )
        QMessageBox.about(self, "About Panelsmith", text)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dialogs.dropped_paths(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        # A question asked in mid-drop would freeze the program that the files came from.
        paths = dialogs.dropped_paths(event.mimeData())
        QTimer.singleShot(0, self, partial(self.open_files, paths, self.page))

    @guarded
    def closeEvent(self, event: QCloseEvent) -> None:
        if not (may_quit(self, self.session.jobs) and self.session.may_discard()):
            event.ignore()
            return
        if self.keeper.path and self.page:
            remember_place(self.keeper.path, self.title, self.page.tab)
        self.hide()
        self.session.jobs.shut_down()
        self.keeper.close()
        self.recovery.release()
        event.accept()
