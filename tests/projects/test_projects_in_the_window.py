import pytest

from analysis.project_file import load_project
from gui import dialogs
from gui.app import open_window
from gui.preferences import recent_projects, recovery_folder
from gui.projects.recovery import abandoned_copies
from tests.simulated import planted_dataset
from tests.window.driving import User, user, window  # noqa: F401


@pytest.fixture
def worker(user):  # noqa: F811
    """A user with an unsaved panel."""
    user.session.may_discard = user.window.keeper.may_discard
    user.open(planted_dataset())
    assert not user.window.isWindowModified()
    user.go("Panel").form.fields["size"].control.setValue(3)
    user.press("Select panel")
    assert user.window.isWindowModified()
    return user


def answer(user, text):  # noqa: F811
    user.monkeypatch.setattr(dialogs, "ask", lambda *_: text)


def test_a_saved_project_opens_with_its_settings_and_results(worker, tmp_path):
    path, keeper = tmp_path / "lung.panelsmith", worker.window.keeper
    headline = worker.results["select"].headline
    worker.will_pick(path)
    keeper.save()
    worker.wait()
    assert not worker.window.isWindowModified() and "lung" in worker.window.windowTitle()
    assert recent_projects() == [path]
    worker.open(planted_dataset(seed=1))
    assert keeper.path is None
    worker.monkeypatch.setattr("analysis.panel._rank", None)
    worker.drop(path)
    page = worker.go("Panel")
    assert page.view.headline.text().endswith(headline) and not page.stale.text()
    assert page.form.settings().size == 3 and keeper.path == path


def test_closing_asks_first_and_saves_if_told_to(worker, tmp_path):
    answer(worker, "")
    assert not worker.window.close()
    answer(worker, "Save")
    (tmp_path / "file").touch()
    worker.will_pick(tmp_path / "file" / "a.panelsmith")
    assert not worker.window.close() and "Could not write" in worker.window.problem.text()
    worker.will_pick(tmp_path / "a.panelsmith")
    assert worker.window.close()
    assert len(load_project(tmp_path / "a.panelsmith").results["select"].genes) == 3
    assert not list(recovery_folder().glob("*"))


def test_a_damaged_project_leaves_the_open_one_alone(worker, tmp_path):
    (tmp_path / "cut.panelsmith").write_bytes(b"PK\3\4")
    answer(worker, "Don't save")
    worker.drop(tmp_path / "cut.panelsmith")
    assert "damaged" in worker.window.problem.text()
    assert "select" in worker.results and worker.window.isWindowModified()


def test_work_is_recovered_after_a_crash_but_not_from_a_running_window(worker, qtbot, monkeypatch):
    keeper = worker.window.keeper
    qtbot.waitUntil(
        lambda: keeper.copy.holds_work and not keeper.autosave.isActive(), timeout=30_000
    )
    worker.wait()
    assert abandoned_copies() == []
    keeper.copy.release()
    second = User(open_window(), qtbot, monkeypatch)
    second.wait()
    second.press("Recover")
    assert second.results["select"].headline == worker.results["select"].headline
    assert second.window.isWindowModified() and not second.window.recovery.isVisible()
    answer(second, "Don't save")
    assert second.window.close() and not list(recovery_folder().glob("*"))
    second.window.deleteLater()


def test_a_project_reopens_where_the_window_was_closed(worker, tmp_path, qtbot, monkeypatch):
    worker.go("Panel", "Review")
    answer(worker, "Save")
    worker.will_pick(tmp_path / "lung.panelsmith")
    assert worker.window.close()
    again = User(open_window(), qtbot, monkeypatch)
    again.press("lung")
    assert (again.window.title, again.window.page.tab) == ("Panel", "Review")
    assert not again.window.isWindowModified() and again.window.close()
