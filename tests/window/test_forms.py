import pandas as pd
import pytest
from PySide6.QtGui import QTextDocumentFragment

from analysis.catalogue import ANALYSES
from analysis.study_settings import StudySettings
from gui.forms.fields import Field
from gui.forms.form import SettingsForm
from gui.pages import PAGES


@pytest.fixture
def form_of(user, qtbot):
    def make(settings, **choices):
        form = SettingsForm(user.session.jobs, settings, **choices)
        qtbot.addWidget(form)
        form.show()
        return form

    return make


def defaults(name):
    return ANALYSES[name].settings_type()


def test_every_analysis_gets_a_form_that_gives_its_defaults_back(form_of):
    for name in ANALYSES:
        form = form_of(defaults(name))
        assert form.settings() == defaults(name)


def test_every_setting_on_every_page_has_a_tooltip_of_one_sentence(studying):
    for title in PAGES:
        studying.go(title)
        page = studying.window.page
        for place in range(page.tabs.count() if page.tab else 0):
            page.tabs.setCurrentIndex(place)
            studying.wait()
    fields = studying.window.findChildren(Field)
    assert len(fields) > 90
    for field in fields:
        tip = field.toolTip() or field.parentWidget().toolTip()
        text = QTextDocumentFragment.fromHtml(tip).toPlainText()
        assert text.endswith(".") and ". " not in text and "--" not in text, text


def test_the_panel_page_shows_the_settings_that_its_method_uses(studying):
    page = studying.go("Panel")

    def shown():
        return {name for name, field in page.form.fields.items() if field.isVisible()}

    assert shown() == {"method", "size", "reference"}
    studying.choose(page.form.fields["method"], "Consensus")
    assert shown() == {"method", "size", "voters"} and "several" in page.method_note.text()
    page.form.fields["voters"].control.menu.actions()[0].trigger()
    assert shown() == {"method", "size", "voters", "reference"}


def test_advanced_settings_start_folded(user, form_of):
    form = form_of(defaults("select"))
    assert form.fields["size"].isVisible() and not form.fields["seed"].isVisible()
    user.press(form.advanced.toggle)
    assert form.fields["seed"].isVisible()


def test_typed_values_are_read_and_bad_ones_are_explained(user, form_of):
    form = form_of(defaults("compare"))
    user.type(form.fields["sizes"].control, "3,5-7")
    user.type(form.fields["threshold"].control, "3,5")
    user.type(form.fields["require"].control, "TP53, EGFR;KRAS")
    form.fields["methods"].control.menu.actions()[0].trigger()
    settings = form.settings()
    assert settings.sizes == (3, 5, 6, 7) and settings.threshold == 3.5
    assert settings.require == ("TP53", "EGFR", "KRAS") and len(settings.methods) == 1
    for text, words in (("high", "not a number"), ("99", "out of range"), ("nan", "out of range")):
        user.type(form.fields["threshold"].control, text)
        assert words in form.problem.text()


def test_genes_and_gene_sets_come_from_files(user, form_of, tmp_path):
    form = form_of(defaults("select"), basic=("forbid", "one_per_set"))
    (tmp_path / "genes.txt").write_text("".join(f"G{n}\n" for n in range(500)))
    (tmp_path / "sets.gmt").write_text("first\tabout\tA\tB\n")
    for name, file in (("forbid", "genes.txt"), ("one_per_set", "sets.gmt")):
        user.will_pick(tmp_path / file)
        user.press(form.fields[name].browse)
    assert len(form.settings().forbid) == 500
    assert form.settings().one_per_set == {"first": ("A", "B")}
    user.will_pick(tmp_path / "absent.txt")
    user.press(form.fields["forbid"].browse)
    assert "absent.txt" in form.problem.text() and len(form.settings().forbid) == 500


def test_the_values_on_offer_follow_the_chosen_column(user, form_of):
    form = form_of(StudySettings(outcome="group", control="normal"))
    form.set_samples(pd.DataFrame({"group": ["normal", "tumour"], "sex": ["f", "m"]}))
    user.choose(form.fields["outcome"], "sex")
    assert form.settings().control is None
    user.choose(form.fields["control"], "m")
    assert form.settings() == StudySettings(outcome="sex", control="m")
