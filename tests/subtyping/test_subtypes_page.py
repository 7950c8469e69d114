from dataclasses import replace

import pandas as pd
import pytest
from pypdf import PdfReader

from analysis.project import Project
from analysis.subtyping.naming import COLUMN
from cli.commands import run_command
from gui import dialogs
from gui.cards import FigureCard
from gui.pages import files_tab
from gui.pages.subtype_tab import NamesDialog
from gui.plots.export import figure_bytes
from gui.views.subtype_evidence import count_blocks
from tests.figures.reading import pages_of
from tests.subtyping.cohorts import planted_layers, quickly
from tests.window.driving import user, window  # noqa: F401

# ruff: noqa: F811

LAYERS = planted_layers(45, features=60, shift=2)


@pytest.fixture
def files(tmp_path):
    """Three simulated layers, of which the last lacks a patient, and their clinical table."""
    folder = tmp_path / "cohort"
    folder.mkdir()
    for name, layer in LAYERS.items():
        table = pd.DataFrame(layer.values.T, layer.genes.index, layer.samples.index)
        table.iloc[:, int(name == "c") :].to_csv(folder / f"{name}.csv")
    LAYERS["a"].samples.assign(site=["x", "y", "z"] * 15).to_csv(folder / "clinical.csv")
    return sorted(folder.iterdir())


@pytest.fixture
def subtyped(user):
    project = Project(layers=LAYERS).with_result("subtype", quickly(LAYERS))
    user.session.open(lambda: project, "Opening")
    user.wait()
    user.go("Subtypes", "Subtypes")
    return user


def figure_titles(user):
    return [card.title.text() for card in user.visible(FigureCard)]


def test_dropped_files_give_subtypes_and_survival_in_two_clicks(user, files):
    user.press("Find subtypes")
    user.drop(*files)
    assert (
        user.page.view.headline.text()
        == "The 3 layers share 44 patients; 1 more cannot be clustered."
    )
    assert user.table("Who is missing where")
    user.press("Next")
    assert user.clicks == 2
    assert "3 stable subtypes" in user.page.view.headline.text()
    assert "the event is '1'" in user.page.coding.text()
    wanted = {
        "Subtypes": "Fused similarity",
        "Survival": "Survival by subtype",
        "Stability": "The four selections of features",
        "Layers": "Features of c",
        "Clinical": "Subtypes by truth",
    }
    for section, figure in wanted.items():
        user.section(section)
        assert figure in figure_titles(user)
    user.section("Patients")
    user.choose(user.page.cross, "site")
    assert "Subtypes by site" in figure_titles(user)


def test_layers_and_tables_come_and_go_in_any_order(user, files, monkeypatch):
    a, b, _, clinical = files
    page = user.go("Subtypes")
    user.will_pick(clinical)
    user.press("Add a clinical table")
    page.add_files([a])
    user.drop(b, a)
    layers = user.session.project.layers
    assert list(layers) == ["a", "b"]
    assert all("time" in layer.samples for layer in layers.values())
    user.choose(page.scales["a"], "sequencing counts")
    assert user.session.settings("subtype").layer_scale == ("a=counts",)
    user.press(next(b for b in user.visible(type(page.next_button)) if b.text() == "Remove"))
    assert list(user.session.project.layers) == ["b"]
    assert user.session.settings("subtype").layer_scale == ()
    monkeypatch.setattr(dialogs, "ask", lambda *_: "Remove")
    user.press("Remove the clinical columns")
    assert "time" not in user.session.project.layers["b"].samples


def test_a_folder_of_layers_opens_and_a_bad_file_loses_nothing(user, files, tmp_path):
    user.go("Subtypes")
    user.drop(files[0].parent)
    (tmp_path / "empty.csv").touch()
    user.drop(tmp_path / "empty.csv")
    assert "empty.csv" in user.window.problem.text()
    assert list(user.session.project.layers) == ["a", "b", "c"]


def test_an_unclear_event_is_asked_about_before_the_run(user):
    dataset = LAYERS["a"]
    user.open(replace(dataset, samples=dataset.samples.replace({"event": {"0": "A", "1": "B"}})))
    user.go("Subtypes")
    user.press("Use the open expression data")
    user.press("Next")
    assert "not clear which" in user.page.question.text()
    assert "subtype" not in user.results
    user.choose(user.page.form.fields["event_value"], "B")
    user.press("Find subtypes")
    assert user.results["subtype"].survival.event_values == ("B",)
    user.go("Subtypes", "Survival by any group")
    user.press("Compare survival")
    assert user.results["survival"].event_values == ("B",)


def test_named_subtypes_become_the_outcome_of_a_panel(subtyped):
    user, page = subtyped, subtyped.page
    user.press("Name")
    dialog = page.findChild(NamesDialog)
    dialog.lines[0].setText("<b>hot</b>")
    dialog.accept()
    user.wait()
    assert user.results["subtype"].titles == ["<b>hot</b>", "Subtype 2", "Subtype 3"]
    assert not page.stale.isVisible()
    page.sources.aboutToShow.emit()
    page.sources.actions()[0].trigger()
    user.wait()
    assert user.window.title == "Panel"
    assert user.session.project.study.settings.outcome == COLUMN
    assert any("same patients" in note for note in user.results["select"].notes)
    assert user.session.project.is_current("subtype")


def test_survival_follows_the_selected_gene_and_markers_the_chosen_layer(subtyped):
    user = subtyped
    page = user.go("Subtypes", "Survival by any group")
    user.session.set_focus(gene="G00003")
    user.choose(page.form.fields["by"], "a gene, split at its median")
    user.press("Compare survival")
    assert figure_titles(user) == ["Survival by G00003"]
    page = user.go("Subtypes", "Markers and biology")
    user.choose(page.layer, "b")
    user.press("Find markers")
    assert user.results["markers"].settings.marker_layer == "b"


def test_removing_a_layer_marks_the_subtypes_out_of_date(subtyped):
    page = subtyped.go("Subtypes", "Layers")
    subtyped.press(
        next(b for b in subtyped.visible(type(page.next_button)) if b.text() == "Remove")
    )
    page = subtyped.go("Subtypes", "Subtypes")
    assert "the data have changed" in page.stale.text()
    assert not page.panel_button.isEnabled()


def test_the_command_writes_its_tables_and_report(qapp, files, tmp_path):
    *layers, clinical = files
    typed = [f"--layer={path.stem}={path}" for path in layers]
    typed += [f"--samples={clinical}", "--time=time", "--event=event", f"--out={tmp_path}"]
    assert run_command(["subtype", *typed, "--select=pca", "--clusters=3", "--no-compare"]) == 0
    subtypes, fused = (pd.read_csv(tmp_path / f"{name}.csv") for name in ("subtypes", "fused"))
    assert list(fused.columns) == ["sample", *subtypes["sample"]]
    assert list(pd.read_csv(tmp_path / "metrics.csv")["metric"]) == [
        *("patients", "clusters", "silhouette", "stability"),
        *("events", "logrank_chi2", "logrank_p", "separation"),
    ]
    text = " ".join(page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages)
    assert all(part in text for part in ("At risk", "Who is missing where", "Hazard ratio"))


def test_matrices_that_cannot_be_merged_are_offered_as_layers(user, files):
    user.drop(*files)
    assert user.page.layers_button.property("role") == "primary"
    user.press(user.page.layers_button)
    assert user.window.title == "Subtypes" and not user.window.problem.text()
    assert list(user.session.project.layers) == list(LAYERS)


@pytest.mark.parametrize("as_folder", [True, False])
def test_dropped_layers_are_all_read_and_lead_to_subtypes(user, files, monkeypatch, as_folder):
    folder, errors = files[0].parent, []
    files[1].rename(folder / "methylation.csv")
    files[2].rename(folder / "mrna.csv")
    paths = [folder] if as_folder else sorted(folder.iterdir())
    user.session.failed.connect(lambda _, message: errors.append(message))
    user.drop(*paths)
    project = user.session.project
    assert user.window.title == "Subtypes" and list(project.layers) == ["mrna", "a", "methylation"]
    assert "time" in project.layers["a"].samples and project.dataset.sources[0].name == "mrna.csv"
    user.open(LAYERS["a"])
    monkeypatch.setattr(files_tab, "ask", lambda *_: "Add layers")
    user.drop(*paths)
    assert user.window.title == "Subtypes" and len(user.session.project.layers) == 3
    assert user.session.project.dataset is LAYERS["a"] and not any(errors)


def test_the_stability_tab_shows_only_the_measure_that_its_threshold_judges(subtyped):
    subtyped.section("Stability")
    table = subtyped.table("Each number")
    hidden = [name for at, name in enumerate(table.model.frame) if table.view.isColumnHidden(at)]
    assert hidden == ["stability"]
    _, words, _, figure, _ = count_blocks(subtyped.results["subtype"])
    assert "The groups are distinct" in words.text
    [text] = pages_of(figure_bytes(figure, "pdf"))
    assert "weakest subtype" in text and "stable from 0.8" in text and "all patients" not in text


def test_an_error_goes_with_the_next_tab_or_the_next_run(subtyped, tmp_path):
    (tmp_path / "empty.csv").touch()
    subtyped.go("Subtypes", "Survival by any group")
    subtyped.drop(tmp_path / "empty.csv")
    assert subtyped.window.problem.isVisible()
    subtyped.window.page.tabs.setCurrentIndex(2)
    assert not subtyped.window.problem.isVisible()
    subtyped.window.problem.say("An earlier error.")
    subtyped.press("Compare survival")
    assert "survival" in subtyped.results and not subtyped.window.problem.isVisible()
