"""Open the real window with no display, and draw every tab of every page."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QEventLoop, QLoggingCategory, QTimer
from PySide6.QtGui import QFontInfo
from PySide6.QtWidgets import QApplication, QTabBar, QWidget

from analysis.progress import checkpoint
from analysis.project_file import load_project
from cli.checks import expect
from gui import preferences, theme
from gui.app import open_window
from gui.pages import PAGES
from gui.window import MainWindow


def check_window(project: Path, settings_folder: Path) -> str:
    """Open a project that holds every result. The user's own settings are left alone."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    # The offscreen platform warns of every window hint that it has no use for.
    QLoggingCategory.setFilterRules("default.warning=false")
    preferences.keep_in(settings_folder)
    problems: list[str] = []
    usual_hook, sys.excepthook = sys.excepthook, lambda _, error, __: problems.append(repr(error))
    window = open_window()
    window.session.failed.connect(lambda _, message: problems.append(message))
    window.session.jobs.failed.connect(problems.append)
    try:
        window.session.open(lambda: load_project(project), "Opening the example")
        settle(window)
        expect(window.session.has_dataset, " ".join(["the project did not open.", *problems]))
        views = 0
        for title in PAGES:
            window.show_page(title)
            settle(window)
            expect(window.page, " ".join([f"the {title} page did not open.", *problems]))
            views += _draw_tabs(window, window.pages[title], ())
        _check_resources(window)
    finally:
        window.session.may_discard = lambda: True
        window.close()
        sys.excepthook = usual_hook
    expect(not any(problems), " ".join(filter(None, problems)))
    return f"{views} views drawn on {len(PAGES)} pages; font, icon and manual found"


def settle(window: MainWindow) -> None:
    """Let the window work until it has no job left."""
    loop = QEventLoop()
    while True:
        QTimer.singleShot(20, loop, loop.quit)
        loop.exec()
        checkpoint()
        if window.session.jobs.idle:
            return


def _draw_tabs(window: MainWindow, page: QWidget, chosen: tuple[QTabBar, ...]) -> int:
    """Draw the page once for each tab, and for each tab within that. Return how many times."""
    bars = [bar for bar in page.findChildren(QTabBar) if bar.isVisible() and bar not in chosen]
    if not bars:
        page.grab()
        return 1
    views = 0
    for tab in range(bars[0].count()):
        bars[0].setCurrentIndex(tab)
        settle(window)
        views += _draw_tabs(window, page, (*chosen, bars[0]))
    return views


def _check_resources(window: MainWindow) -> None:
    expect(QFontInfo(theme.font()).family() == theme.font_family(), "the font did not load")
    expect(not QApplication.windowIcon().pixmap(32).isNull(), "the icon did not load")
    window.show_help()
    expect(window.manual.browser.toPlainText(), "the manual is missing")
    window.manual.close()
