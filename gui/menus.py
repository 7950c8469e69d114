"""The menu bar and the keyboard shortcuts."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from gui.pages import PAGES
from gui.preferences import preference, recent_projects
from gui.style import APPEARANCES
from gui.widgets import literal

if TYPE_CHECKING:
    from gui.window import MainWindow


def add_action(menu: QMenu, text: str, act: Callable[[], object], keys: str = "") -> QAction:
    """Add an entry that calls ``act()``."""
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: act())
    return action


def _add_project_entries(file: QMenu, window: MainWindow) -> None:
    keeper, session = window.keeper, window.session
    add_action(file, "Open &project…", keeper.choose, "Ctrl+Shift+O")
    recent = file.addMenu("&Recent projects")
    saving = [
        add_action(file, "&Save project", keeper.save, "Ctrl+S"),
        add_action(file, "Save project &as…", keeper.save_as, "Ctrl+Shift+S"),
    ]

    def list_recent() -> None:
        recent.clear()
        for path in recent_projects():
            add_action(recent, literal(str(path)), partial(keeper.open, path))
        recent.setEnabled(not recent.isEmpty())

    def allow_saving() -> None:
        project = session.project if session.is_open else None
        for action in saving:
            action.setEnabled(
                bool(project and (project.dataset or project.layers or project.model))
            )

    file.aboutToShow.connect(list_recent)
    session.changed.connect(allow_saving)
    allow_saving()


def build_menus(window: MainWindow) -> None:
    """Fill the window's menu bar."""
    bar = window.menuBar()
    file = bar.addMenu("&File")
    add_action(file, "&Open files…", window.choose_files, "Ctrl+O")
    add_action(file, "Open &folder…", window.choose_folder)
    add_action(file, "Open &example", window.open_example)
    add_action(file, "Score a patient with a locked &model…", window.score_patient, "Ctrl+M")
    file.addSeparator()
    _add_project_entries(file, window)
    file.addSeparator()
    add_action(file, "&Quit", window.close, "Ctrl+Q")

    run = bar.addMenu("&Run")
    add_action(run, "&Run this page", window.run_page, "Ctrl+R")
    add_action(run, "&Cancel", window.status.cancel, "Esc")

    view = bar.addMenu("&View")
    for number, title in enumerate(PAGES, 1):
        add_action(view, title, partial(window.show_page, title), f"Ctrl+{number}")
    view.addSeparator()
    appearances = QActionGroup(view)
    for name, text in APPEARANCES.items():
        action = add_action(view, text, partial(window.set_appearance, name))
        action.setCheckable(True)
        action.setChecked(name == preference("appearance", "system"))
        appearances.addAction(action)

    manual = bar.addMenu("&Help")
    add_action(manual, "&Manual", window.show_help, "F1")
    add_action(manual, "&About Panelsmith", window.show_about)
