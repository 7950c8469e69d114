import pandas as pd
import pytest
from pypdf import PdfReader
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QFileDialog

from analysis.model import save_model
from analysis.validation.settings import ValidationSettings
from analysis.validation.validate import validate
from tests.simulated import planted_dataset, planted_study


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("locked") / "model.json"
    save_model(validate(planted_study(), ValidationSettings(size=3)).model, path)
    return path


@pytest.fixture
def cohort():
    dataset = planted_dataset(seed=1)
    return pd.DataFrame(dataset.values.T, dataset.genes.index, dataset.samples.index)


@pytest.fixture
def patient(cohort, tmp_path):
    cohort[["S050"]].to_csv(tmp_path / "patient.csv")
    return tmp_path / "patient.csv"


def test_from_launch_to_a_printed_page(user, model, patient, tmp_path, monkeypatch):
    def accept(dialog):
        dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        return 1

    user.will_pick(patient)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(model), ""))
    monkeypatch.setattr(QPrintDialog, "exec", accept)
    user.press("Score a patient")
    assert "S050: tumour" in user.page.view.headline.text()
    user.press("Print")
    [page] = PdfReader(tmp_path / "printed.pdf").pages
    assert "S050" in page.extract_text()
    assert user.clicks == 2  # and one in each of the three dialogs


def test_a_dropped_model_and_file_give_a_pdf(user, model, patient, tmp_path):
    user.drop(model, patient)
    user.will_pick(tmp_path / "patient.pdf")
    user.press("Save PDF")
    assert len(PdfReader(tmp_path / "patient.pdf").pages) == 1


def test_the_last_call_never_stands_beside_a_file_that_failed(user, model, patient, tmp_path):
    user.drop(model, patient)
    (tmp_path / "next.csv").write_text("")
    user.drop(tmp_path / "next.csv")
    assert "next.csv" in user.page.problem.text()
    assert not user.page.view.isVisible() and not user.page.print_button.isEnabled()
    assert not user.page.run_button.isEnabled()


def test_a_labelled_cohort_gives_an_external_validation(user, model, cohort, tmp_path):
    cohort.to_csv(tmp_path / "cohort.csv")
    planted_dataset().samples.to_csv(tmp_path / "labels.csv")
    user.drop(model, tmp_path / "cohort.csv", tmp_path / "labels.csv")
    assert user.page.result.performance.estimate("auc").value > 0.95
    assert user.page.view.tabs.tabText(0) == "External validation"


def test_a_missing_gene_is_named_and_the_open_project_can_refit(studying, cohort, tmp_path):
    studying.go("Panel").form.fields["size"].control.setValue(3)
    studying.press(studying.go("Validation").run_button)
    validation = studying.results["validate"]
    first, *others = (gene.gene for gene in validation.model.genes)
    cohort[["S050"]].drop(first).to_csv(tmp_path / "patient.csv")
    page = studying.go("Score patient")
    studying.drop(tmp_path / "patient.csv")
    assert first in page.problem.text() and page.result is None
    studying.press(f"Refit the model without {first}")
    assert [gene.gene for gene in page.result.model.genes] == others
    assert page.result.model.caveats and studying.results["validate"] is validation


def test_the_validated_model_is_ready_and_a_new_prevalence_needs_no_click(studying, patient):
    studying.press(studying.go("Validation").run_button)
    page, model = studying.go("Score patient"), studying.results["validate"].model
    assert model.identity in page.model_text.text() and "model.json" not in page.empty.text.text()
    studying.drop(patient)
    studying.type(page.form.fields["prevalence"].control, "0.1")
    assert page.result.settings.prevalence == 0.1 and page.print_button.isEnabled()


def test_one_click_after_typing_a_prevalence_saves_a_page_with_it(user, model, patient, tmp_path):
    user.drop(model, patient)
    line = user.page.form.fields["prevalence"].control
    line.setText("5%")
    line.editingFinished.emit()
    user.will_pick(tmp_path / "patient.pdf")
    user.press("Save PDF")
    assert "prevalence of 5%" in PdfReader(tmp_path / "patient.pdf").pages[0].extract_text()
