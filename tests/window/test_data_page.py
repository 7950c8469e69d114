import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from gui.cards import FigureCard
from gui.pages import files_tab
from tests.simulated import planted_dataset


def study(user):
    return user.session.project.study


def test_a_click_on_the_map_excludes_a_sample_and_another_restores_it(studying, qtbot):
    for size in (59, 60):
        canvas = studying.visible(FigureCard)[0].canvas
        row = studying.results["overview"].samples.set_index("sample").loc["S007"]
        point = canvas.plot.pos() + canvas.plot.point(row["pc1"], row["pc2"])
        qtbot.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=point.toPoint())
        studying.wait()
        assert len(study(studying).samples) == size
        assert studying.page.form.fields["exclude"].value() == ("S007",) * (size == 59)


def test_outcome_control_and_filters_are_picked(studying):
    fields = studying.page.form.fields
    assert fields["outcome"].control.face == "group"
    studying.choose(fields["outcome"], "site")
    studying.choose(fields["control"], "b")
    assert study(studying).classes == ("b", "a", "c")
    menu = fields["where"].menu
    menu.aboutToShow.emit()
    values = menu.actions()[0].menu()
    values.aboutToShow.emit()
    values.actions()[1].trigger()
    studying.wait()
    assert set(study(studying).samples["group"]) == {"tumour"}
    studying.press("Remove")
    assert len(study(studying).samples) == 60


def test_a_refused_setting_is_explained_and_undone(studying):
    form, before = studying.page.form, study(studying)
    studying.choose(form.fields["normalisation"], "log2(per-million + 1)")
    assert "already logged" in form.problem.text() and form.problem.isVisible()
    assert study(studying) is before and form.fields["normalisation"].value() == "auto"


@pytest.mark.parametrize(
    ("content", "words"),
    [("", "empty"), ("gene,A,B,C\nTP53,1,2,3\nEGFR,4,oops,6\nKRAS,7,8,9\nMYC,1,5,3\n", "oops")],
)
def test_a_bad_file_is_explained_and_the_work_survives(studying, tmp_path, content, words):
    studying.press("Next: select")
    before = studying.session.project
    (tmp_path / "bad.csv").write_text(content)
    studying.drop(tmp_path / "bad.csv")
    message = studying.window.problem.text()
    assert "bad.csv" in message and words in message
    assert studying.session.project is before


def test_a_sample_table_can_come_before_or_after_the_matrix(user, files):
    user.drop(files[1])
    assert "No expression values" in user.window.problem.text()
    user.drop(files[0])
    assert study(user).classes == ("normal", "tumour") and not user.window.problem.isVisible()
    user.will_pick(files[0])
    user.window.choose_files()
    user.wait()
    assert "No outcome" in user.page.view.notes.banner.text()
    user.drop(files[1])
    assert study(user).classes == ("normal", "tumour")


def test_a_table_is_added_to_data_whose_files_are_gone(studying, tmp_path):
    ids = study(studying).samples.index
    pd.DataFrame({"sample": ids, "sex": ["f", "m"] * 30}).to_csv(tmp_path / "s.csv", index=False)
    studying.drop(tmp_path / "s.csv")
    assert {"sex", "group"} <= set(study(studying).samples)


def test_roles_orientation_and_sheet_are_corrected(user, files, tmp_path):
    matrix = pd.read_csv(files[0], index_col=0)
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        matrix[:120].to_excel(book, sheet_name="some")
        matrix.to_excel(book, sheet_name="all")
    user.drop(tmp_path / "book.xlsx", files[1])
    assert study(user).values.shape == (60, 120)
    page = user.go("Data", "Files")
    user.choose(page.sheet, "all")
    user.choose(page.role_fields[files[1]], "Not used")
    page.orientation.set_value("genes-in-columns")
    page.orientation.edited.emit()
    user.press("Read the files")
    assert study(user).values.shape == (200, 60) and not study(user).classes


def test_a_second_cohort_is_merged_on_request(user, files, tmp_path, monkeypatch):
    pd.read_csv(files[0], index_col=0).add_prefix("B").to_csv(tmp_path / "second.csv")
    user.drop(files[0])
    monkeypatch.setattr(files_tab, "ask", lambda *_: "Merge cohorts")
    user.drop(tmp_path / "second.csv")
    assert study(user).samples["cohort"].value_counts().tolist() == [60, 60]


def test_previews_show_the_users_text_as_it_is(user):
    dataset = planted_dataset()
    dataset.samples["group"] = dataset.samples["group"].replace("tumour", "<b>R&D</b>")
    dataset.samples["my_column"] = "x"
    dataset.values[0, 0] = 12
    user.open(dataset)
    user.section("Sample table")
    assert user.table().model.headerData(2, Qt.Orientation.Horizontal) == "my_column"
    user.section("Expression")
    assert user.table().model.text(0, 2) == "12"
    quoting = [label for label in user.window.findChildren(QLabel) if "<b>" in label.text()]
    assert quoting and all(label.textFormat() == Qt.TextFormat.PlainText for label in quoting)


def test_a_missing_outcome_leads_to_where_it_is_chosen(studying):
    studying.session.change_study(outcome="")
    studying.wait()
    assert studying.page.next_button.text() == "Next: choose the outcome"
    panel = studying.go("Panel")
    studying.press("Select panel")
    studying.press("Choose the outcome")
    outcome = studying.page.form.fields["outcome"]
    assert studying.window.focusWidget() is outcome.control
    studying.choose(outcome, "group")
    assert studying.page.next_button.text() == "Next: select a panel"
    studying.go("Panel")
    assert not panel.problem.isVisible() and not panel.outcome_button.isVisible()
