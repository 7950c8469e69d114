import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest
from PySide6.QtCore import QEvent, QObject, Qt, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QApplication, QWidget

from analysis.process import in_process
from gui import dialogs, preferences
from gui.cards import FigureCard
from gui.crashes import CrashDialog
from gui.pages import PAGES
from gui.theme import DARK, LIGHT
from tests.simulated import planted_dataset


def start_long_validation(user):
    page = user.go("Validation")
    page.form.fields["permutations"].control.setValue(10_000)
    user.press(page.run_button, wait=False)
    user.qtbot.waitUntil(lambda: user.session.jobs.active["validate"].fraction > 0, timeout=60_000)
    return page


def test_cancel_leaves_the_earlier_result(studying):
    studying.press(studying.go("Validation").run_button)
    earlier = studying.results["validate"]
    page = start_long_validation(studying)
    studying.press(studying.window.status.cancel_button)
    assert page.result is earlier and not page.problem.isVisible()


def test_closing_in_mid_job_leaves_no_thread_or_process(studying):
    start_long_validation(studying)
    jobs = studying.session.jobs
    jobs.start("child", lambda: in_process(stay_busy))
    studying.qtbot.waitUntil(lambda: bool(psutil.Process().children()))
    studying.window.close()
    assert jobs.idle and not psutil.Process().children()
    assert not [t for t in threading.enumerate() if t.name.startswith("ThreadPool")]


def stay_busy() -> int:
    time.sleep(60)
    return 0


def test_closing_can_be_refused(user):
    user.session.may_discard = lambda: False
    assert not user.window.close() and user.window.isVisible()


def test_a_refused_run_is_explained_on_its_page(studying):
    studying.session.change_study(where=("group=tumour",))
    page = studying.go("Validation")
    studying.press(page.run_button)
    assert "only one class" in page.problem.text() and page.problem.isVisible()


def test_an_unexpected_error_is_shown_in_full_but_logged_without_data(studying, monkeypatch):
    dialog = CrashDialog(studying.window)
    monkeypatch.setattr(sys, "excepthook", dialog.report)
    before = studying.session.project
    studying.session.change(lambda _: {}["patient-0042"], "Failing")
    studying.wait()
    assert dialog.isVisible() and studying.session.project is before
    studying.press("Copy details")
    assert "patient-0042" in QApplication.clipboard().text()
    log = preferences.log_file().read_text()
    assert "KeyError" in log and "test_shell.py" in log and "patient-0042" not in log


def test_the_theme_can_be_chosen_and_figures_follow(studying):
    for name, theme in (("dark", DARK), ("light", LIGHT)):
        studying.window.set_appearance(name)
        assert studying.visible(FigureCard)[0].canvas.theme is theme
        assert preferences.preference("appearance") == name


def test_the_keyboard_reaches_pages_and_runs_them(studying, qtbot):
    studying.window.activateWindow()
    qtbot.waitUntil(studying.window.isActiveWindow)
    for key in (Qt.Key.Key_3, Qt.Key.Key_R):
        qtbot.keyClick(studying.window, key, Qt.KeyboardModifier.ControlModifier)
        studying.wait()
    assert studying.window.title == "Panel" and "select" in studying.results
    reached = set()
    for _ in range(40):
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    page = studying.page
    assert {page.run_button, page.next_button, page.view.tabs, studying.table().view} <= reached


def test_help_opens_at_each_page_and_tab(studying):
    manual, opened = studying.window.manual, {}
    for title in PAGES:
        studying.go(title)
        page = studying.window.page
        for place in range(page.tabs.count() if page.tab else 1):
            if page.tab:
                page.tabs.setCurrentIndex(place)
            studying.window.show_help()
            file, anchor = manual._trail[-1]
            opened[page.tab or title] = file.name
            assert not anchor or f'name="{anchor}"' in manual.browser.toHtml()
    assert opened["Review"] == "review.md" and opened["Layers"] == "subtypes.md"
    assert opened["Network"] == "network.md" and opened["Score patient"] == "window.md"
    manual.show_topic("Panel")
    top = manual.browser.cursorForPosition(manual.browser.rect().topLeft()).block()
    assert "Panel" in (top.text(), top.next().text())


def test_help_starts_with_the_tutorial_and_never_leaves_the_manual(user):
    manual = user.window.manual
    user.window.show_help()
    assert manual.page.name == "tutorial.md"
    kind = QTextDocument.ResourceType.ImageResource
    picture = manual.browser.document().resource(kind, QUrl("images/data.png"))
    assert 500 < picture.width() < manual.browser.width()
    for link in ("https://example.invalid/a.md", "../README.md", "file:///absent.md"):
        manual.follow(QUrl(link))
        assert manual.page.name == "tutorial.md"
    manual.follow(QUrl("reports.md"))
    assert manual.page.name == "reports.md"


def test_repeated_runs_leave_no_widgets_behind(studying):
    page, counts = studying.go("Panel"), []
    for size in (5, 15) * 4:
        page.form.fields["size"].control.setValue(size)
        studying.press(page.run_button)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        counts.append(len(studying.window.findChildren(QWidget)))
    assert counts[-1] == counts[1]


def test_the_first_screen_needs_no_analysis_library(tmp_path):
    script = (
        "import sys, gui.app, gui.preferences as p, gui.window as w;"
        f"p.keep_in(p.Path({str(tmp_path)!r}));"
        "w.MainWindow.load_libraries = lambda self: None;"
        "assert gui.app.open_window().welcome.isVisible();"
        "print({'pandas', 'scipy', 'sklearn', 'pyarrow'} & set(sys.modules))"
    )
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True)
    assert done.stdout.strip() == "set()", done.stderr


def test_the_window_survives_a_page_that_fails_as_it_appears(studying, monkeypatch):
    errors = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, *_: errors.append(kind))
    monkeypatch.setattr("gui.pages.report.choices", lambda _: 1 / 0)
    studying.press("Next: select")
    studying.press("Next: validate")
    studying.press("Next: write the report")
    assert set(errors) == {ZeroDivisionError}
    assert studying.go("Panel").view.isVisible()


def test_no_widget_flashes_up_as_a_window_of_its_own(user, files, qapp):
    strays = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                strays.append(type(watched).__name__)
            return False

    watcher = Watcher()
    qapp.installEventFilter(watcher)
    user.drop(*files)
    for title in PAGES:
        user.go(title)
    qapp.removeEventFilter(watcher)
    assert not strays


@pytest.mark.parametrize(
    ("answer", "closes", "writes"),
    [("Finish, then quit", True, True), ("Quit now", True, False), ("", False, True)],
)
def test_closing_during_an_export_asks_first(
    studying, tmp_path, monkeypatch, answer, closes, writes
):
    studying.go("Report")
    studying.will_pick(tmp_path / "report.pdf")
    monkeypatch.setattr(dialogs, "ask", lambda *_: answer)
    studying.press("Save PDF", wait=False)
    assert studying.window.close() == closes
    studying.wait()
    assert (tmp_path / "report.pdf").exists() == writes


def test_any_result_of_a_page_marks_it_as_done(studying):
    studying.go("Profiles", "Differential expression")
    studying.press("Test every gene")
    assert studying.window.sidebar.state("Profiles") == "done"


def test_the_panel_table_needs_no_sideways_scrolling(user):
    dataset = planted_dataset()
    dataset.genes["gene_type"] = "protein_coding"
    dataset.genes["symbol"] = "ASHGA5P0" + dataset.genes["symbol"]
    user.open(dataset)
    user.go("Panel")
    user.press("Select panel")
    view = user.table("Panel genes").view
    assert view.horizontalHeader().length() <= view.viewport().width()
