import pandas as pd
import pytest
from pypdf import PdfReader
from PySide6.QtGui import QImage

from analysis.model import load_model
from analysis.panel import select
from analysis.selection.settings import SelectionSettings
from gui.cards import FigureCard
from gui.pages import PAGES
from gui.result_view import BlockView


def pdf_text(path):
    return " ".join(page.extract_text() for page in PdfReader(path).pages)


def test_dropped_files_become_a_validated_panel_a_model_and_a_report(user, files, tmp_path):
    user.drop(*files)
    assert "20 normal and 40 tumour" in user.page.view.headline.text()
    user.press("Next: select")
    user.press("Next: validate")
    assert user.clicks == 2
    assert "held-out patients" in user.page.view.headline.text()
    direct = select(user.session.project.study, SelectionSettings())
    pd.testing.assert_frame_equal(user.results["select"].genes, direct.genes)

    user.will_pick(tmp_path / "model.json")
    user.press("Lock model")
    assert load_model(tmp_path / "model.json") == user.results["validate"].model
    user.will_pick(tmp_path / "assay.csv")
    user.press("Gene list")
    assert pd.read_csv(tmp_path / "assay.csv")["gene"].tolist() == direct.genes["gene"].tolist()

    user.press("Next: write the report")
    user.page.parts["methods"].click()
    user.choose(user.page.form.fields["paper"], "US Letter")
    user.will_pick(tmp_path / "report.pdf")
    user.press("Save PDF")
    text = pdf_text(tmp_path / "report.pdf")
    assert "held-out patients" in text and "Methods and references" not in text
    assert PdfReader(tmp_path / "report.pdf").pages[0].mediabox.height == 792


def test_the_example_opens_and_is_called_simulated(user):
    user.press("Open example")
    assert "simulated" in user.page.view.headline.text()


def test_every_empty_page_says_what_it_needs_and_fits_a_small_screen(user):
    for title in list(PAGES)[1:]:
        page = user.go(title)
        assert page.empty.isVisible() and page.empty.text.text()
        assert user.page.minimumSizeHint().width() <= user.page.width()
        assert user.page.minimumSizeHint().height() <= user.page.height()


@pytest.mark.parametrize(
    ("title", "tab"),
    [
        ("Profiles", "Perturbed genes"),
        ("Profiles", "Differential expression"),
        ("Panel", "Network"),
        ("Validation", "This panel"),
        ("Validation", "Compare methods"),
    ],
)
def test_each_analysis_runs_and_every_section_draws(studying, title, tab):
    page = studying.go(title, tab)
    if tab == "Compare methods":
        page.form.fields["methods"].set_value(("dta", "limma"))
        studying.type(page.form.fields["sizes"].control, "1-3")
    if tab == "Network":
        page.form.fields["variable_genes"].control.setValue(20)
    studying.press(page.run_button)
    assert page.view.headline.text() == f"Simulated data. {page.result.headline}"
    assert not page.stale.isVisible()
    for place in range(page.view.tabs.count()):
        page.view.tabs.setCurrentIndex(place)
        studying.wait()
        assert len(studying.visible(BlockView)) == 1
        assert not studying.window.grab().isNull()


def test_validation_takes_method_and_size_from_the_panel_page(studying):
    page = studying.go("Panel")
    page.form.fields["size"].control.setValue(3)
    page = studying.go("Validation")
    assert "3 genes" in page.selection.text()
    studying.press(page.run_button)
    assert len(page.result.panel.genes) == 3
    studying.go("Panel").form.fields["size"].control.setValue(4)
    page = studying.go("Validation")
    assert "settings have changed" in page.stale.text() and not page.lock_button.isEnabled()


def test_results_go_out_of_date_with_the_data_and_come_back_with_it(studying):
    studying.press("Next: select")
    for state in ("out of date", "done"):
        studying.session.toggle_excluded("S003")
        studying.wait()
        assert studying.window.sidebar.state("Panel") == state
        assert ("data have changed" in studying.page.stale.text()) == (state != "done")


def test_the_panel_page_limits_genes_to_those_of_another_file(studying, tmp_path):
    (tmp_path / "assay.txt").write_text("".join(f"G{n:05d}\n" for n in range(3, 40)))
    page = studying.go("Panel")
    studying.will_pick(tmp_path / "assay.txt")
    studying.press(page.limits.fields["candidates"].browse)
    studying.press(page.run_button)
    assert page.result.genes["gene"].between("G00003", "G00039").all()


def test_gene_lists_follow_the_panel(studying):
    studying.press("Next: select")
    genes = tuple(studying.results["select"].genes["gene"])
    assert studying.go("Panel", "Enrichment").form.settings().panel == genes
    assert studying.go("Profiles", "Differential expression").form.settings().panel == genes


def test_selecting_a_gene_in_the_table_redraws_its_figures(studying):
    studying.press("Next: select")
    studying.table().view.selectRow(2)
    studying.wait()
    gene = studying.results["select"].genes["gene"][2]
    cards = studying.visible(FigureCard)
    assert cards and all(gene in card.title.text() for card in cards)


def test_a_figure_exports_as_pdf_and_png(studying, tmp_path):
    card = studying.visible(FigureCard)[0]
    for name in ("map.pdf", "map.png"):
        studying.will_pick(tmp_path / name)
        studying.press(card.export_button)
    assert card.title.text() in pdf_text(tmp_path / "map.pdf")
    assert QImage(str(tmp_path / "map.png")).width() > 500


def test_the_gene_table_and_the_selected_genes_figures_are_in_view_together(studying):
    studying.press("Next: select")
    table, [blocks] = studying.table(), studying.visible(BlockView)
    assert table.view.horizontalScrollBar().maximum() == 0
    assert table.view.isColumnHidden(list(table.model.frame).index("gene"))
    for card in (table, *studying.visible(FigureCard)):
        assert blocks.rect().contains(card.mapTo(blocks, card.rect().bottomRight()))


def test_a_patients_genes_come_and_go_beside_the_profiles(studying):
    studying.press(studying.go("Profiles").run_button)
    heatmap = studying.visible(FigureCard)[0]
    whole = heatmap.width()
    for sample in ("S050", "S051", ""):
        studying.session.set_focus(sample=sample)
        studying.wait()
        studying.qtbot.waitUntil(lambda sample=sample: (heatmap.width() < whole) == bool(sample))
        assert not sample or studying.table(sample).parentWidget().y() == heatmap.y()


def test_the_reference_of_the_profiles_goes_on_to_the_panel(studying):
    page = studying.go("Profiles")
    studying.choose(page.form.fields["reference"], "the cases themselves")
    studying.press(page.run_button)
    studying.press("Next: select")
    assert studying.results["select"].settings.reference == "cohort"
