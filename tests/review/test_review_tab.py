import pandas as pd
import pytest
from PySide6.QtCore import Qt

from analysis.model import load_model
from gui.content import Text
from gui.views import sections_of
from tests.simulated import planted_dataset
from tests.window.driving import user, window  # noqa: F401


@pytest.fixture
def reviewer(user, qtbot):  # noqa: F811
    user.open(planted_dataset())
    user.go("Panel").form.fields["size"].control.setValue(3)
    user.press("Select panel")
    user.go("Panel", "Review")
    user.window.activateWindow()
    qtbot.waitUntil(user.window.isActiveWindow)
    return user


def key(reviewer, letter, modifier=Qt.KeyboardModifier.NoModifier):
    reviewer.qtbot.keyClick(reviewer.page.list.genes, letter, modifier)
    reviewer.wait()


def verdicts(reviewer):
    return [each.verdict for each in reviewer.session.project.worksheet.panel.decisions]


def test_a_panel_is_reviewed_by_keyboard_then_exported_and_locked(reviewer, tmp_path):
    tab = reviewer.page
    for letter in (Qt.Key.Key_A, Qt.Key.Key_Down, Qt.Key.Key_R):
        key(reviewer, letter)
    reviewer.type(tab.note, "no probe")
    assert verdicts(reviewer) == ["accepted", "rejected", "open"]
    assert "2 genes" in tab.estimates.titles[0].text() and "AUC" in tab.estimates.figures[0].text()
    for _ in range(2):
        key(reviewer, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert verdicts(reviewer) == ["accepted", "open", "open"] and not tab.note.text()
    reviewer.press("Redo")
    reviewer.press("Redo")
    reviewer.press("Add next best")
    reviewer.type(tab.list.adder, "nonesuch")
    assert "No gene" in tab.problem.text()
    reviewer.type(tab.list.adder, "g00100")
    assert tab.card.gene == "G00100" and not tab.problem.text()
    for name, control in {"model.json": tab.lock_button, "notes.csv": tab.export_button}.items():
        reviewer.will_pick(tmp_path / name)
        reviewer.press(control)
    model, table = load_model(tmp_path / "model.json"), pd.read_csv(tmp_path / "notes.csv")
    assert len(model.genes) == 4 and "optimistic" in model.caveats[0]
    assert table["note"][1] == "no probe"
    assert list(table["origin"][3:]) == ["next best", "added by hand"]
    printed = [b for s in sections_of("review", reviewer.results["review"]) for b in s.blocks]
    assert any(isinstance(block, Text) and "no probe" in block.text for block in printed)


def test_decisions_survive_a_change_of_study_and_panels_are_compared(reviewer):
    tab = reviewer.page
    reviewer.press("Reject")
    reviewer.session.change_study(exclude=("S001",))
    reviewer.wait()
    assert verdicts(reviewer)[0] == "rejected" and reviewer.results["review"].study.samples == 59
    reviewer.press("Ask other methods")
    assert len(tab.card.votes) == 6
    tab.list.menu.actions()[1].trigger()
    reviewer.press("Accept")
    reviewer.go("Panel", "Compare panels")
    compared = reviewer.table("Figures").model.frame
    assert list(compared["of"][::2]) == ["its 2 genes", "its 3 genes"]


def test_the_review_follows_a_new_selection_until_it_holds_a_decision(reviewer):
    def select(size):
        reviewer.go("Panel", "Selection").form.fields["size"].control.setValue(size)
        reviewer.press("Select panel")
        return reviewer.go("Panel", "Review")

    select(4)
    assert verdicts(reviewer) == ["open"] * 4
    reviewer.press("Reject")
    tab = select(2)
    assert verdicts(reviewer) == ["rejected", *["open"] * 3] and tab.newer_button.isVisible()


def test_the_panel_that_was_locked_is_the_one_that_scores(reviewer, tmp_path):
    reviewer.press(reviewer.go("Validation").run_button)
    reviewer.go("Panel", "Review")
    reviewer.press("Reject")
    reviewer.will_pick(tmp_path / "model.json")
    reviewer.press("Lock model")
    locked = load_model(tmp_path / "model.json")
    assert len(locked.genes) == 2
    assert locked.identity in reviewer.go("Score patient").model_text.text()


def test_the_blue_button_is_the_next_step_and_not_a_verdict(reviewer):
    tab = reviewer.page
    blue = [b for b in reviewer.visible(type(tab.next_button)) if b.property("role") == "primary"]
    assert blue == [tab.next_button] and tab.verdicts["open"].property("role") == "chosen"
    reviewer.press(tab.next_button)
    assert reviewer.window.title == "Report"
