"""Drive the real window as a user does. Import the fixtures ``window`` and ``user`` to use them."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QPushButton

from analysis.project import Project
from gui import preferences
from gui.app import open_window
from gui.tables import TableCard


class User:
    """Clicks, drops files and answers file dialogs, and waits for the window after each."""

    def __init__(self, window, qtbot, monkeypatch):
        self.window, self.session = window, window.session
        self.qtbot, self.monkeypatch = qtbot, monkeypatch
        self.clicks = 0

    @property
    def page(self):
        """The page or tab in view."""
        return getattr(self.window.page, "current", self.window.page)

    @property
    def results(self):
        return self.session.project.results

    def wait(self):
        def settled():
            QApplication.processEvents()
            return self.session.jobs.idle

        self.qtbot.waitUntil(settled, timeout=120_000)

    def open(self, dataset):
        self.session.open(lambda: Project(dataset=dataset), "Opening")
        self.wait()

    def go(self, title, tab=None):
        self.window.sidebar.pages.setCurrentItem(
            self.window.sidebar.pages.findItems(title, Qt.MatchFlag.MatchExactly)[0]
        )
        self.wait()
        if tab:
            self.window.page.show_tab(tab)
            self.wait()
        return self.page

    def visible(self, kind):
        return [widget for widget in self.window.findChildren(kind) if widget.isVisible()]

    def press(self, target, wait=True):
        """Click a button, given as a widget or by the start of its text."""
        if isinstance(target, str):
            [target] = [b for b in self.visible(QPushButton) if b.text().startswith(target)]
        assert target.isVisible() and target.isEnabled()
        self.clicks += 1
        self.qtbot.mouseClick(target, Qt.MouseButton.LeftButton)
        if wait:
            self.wait()

    def choose(self, field, text):
        """Pick an item of a combo box."""
        place = field.control.findText(text)
        assert place >= 0
        field.control.setCurrentIndex(place)
        field.control.activated.emit(place)
        self.wait()

    def type(self, line, text):
        line.selectAll()
        self.qtbot.keyClicks(line, text)
        self.qtbot.keyClick(line, Qt.Key.Key_Return)
        self.wait()

    def section(self, title):
        tabs = self.page.view.tabs
        [place] = [n for n in range(tabs.count()) if tabs.tabText(n).startswith(title)]
        tabs.setCurrentIndex(place)
        self.wait()

    def table(self, title=""):
        return next(card for card in self.visible(TableCard) if card.title.text().startswith(title))

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0)
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window, kind(QPointF(600, 300), *how))
        self.wait()

    def will_pick(self, *paths):
        """Answer the next file dialogs with these paths."""
        names = [str(path) for path in paths]
        answers = {
            "getOpenFileNames": (names, ""),
            "getOpenFileName": (names[0], ""),
            "getSaveFileName": (names[0], ""),
            "getExistingDirectory": names[0],
        }
        for name, answer in answers.items():
            self.monkeypatch.setattr(QFileDialog, name, lambda *_, answer=answer: answer)


@pytest.fixture
def window(qapp, tmp_path):
    """The main window at 1366 × 768, with its per-user folders under ``tmp_path``."""
    preferences.keep_in(tmp_path / "user")
    window = open_window()
    window.resize(1366, 700)
    window.session.may_discard = lambda: True
    yield window
    window.session.may_discard = lambda: True
    window.close()
    assert window.session.jobs.idle
    window.deleteLater()


@pytest.fixture
def user(window, qtbot, monkeypatch):
    user = User(window, qtbot, monkeypatch)
    user.wait()
    return user
