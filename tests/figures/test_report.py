import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from pypdf import PdfReader

from analysis.catalogue import ANALYSES
from analysis.dataset import Source
from analysis.errors import Cancelled
from analysis.progress import watching
from analysis.project import Project
from analysis.references import REFERENCES
from analysis.study_settings import StudySettings
from gui.content import Table, Text
from gui.report.bands import height_of
from gui.report.document import RESEARCH_USE, SIMULATED, Document, Paper
from gui.report.flow import block_bands, paginate
from gui.report.options import ReportOptions
from gui.report.settings import settings_table
from gui.report.study import OUT_OF_DATE, choices, study_document, write_report
from resources import program_version
from tests.figures.reading import pages_of, pdf_of
from tests.simulated import planted_dataset

CHECKSUM = "0123456789abcdef" * 4


@pytest.fixture(scope="module")
def project(qapp):
    project = Project(replace(planted_dataset(), sources=(Source("<b>lung.tsv", CHECKSUM),)))
    for name, values in (("overview", {}), ("select", {"size": 3, "seed": 4711})):
        analysis = ANALYSES[name]
        project = project.with_result(name, analysis.run(project, analysis.settings_type(**values)))
    return project


def text_of(project, **options):
    return " ".join(pages_of(pdf_of(study_document(project, ReportOptions(**options)))))


def laid_out(*blocks):
    paper = Paper("a4")
    pages = paginate(block_bands(blocks, paper.body.width()), paper.body.height())
    assert all(height_of(page) <= paper.body.height() for page in pages)
    return pages_of(pdf_of(Document("Test", paper, pages, simulated=False)))


def test_a_report_holds_all_that_is_needed_to_repeat_the_work(project):
    text = text_of(project, title="Lung <i>pilot</i>")
    panel = project.results["select"]
    wanted = [
        *("Lung <i>pilot</i>", panel.headline, panel.study.methods, panel.methods, "Seed 4711"),
        *(f"version {program_version()}", REFERENCES["Rana et al. 2021"], "<b>lung.tsv", CHECKSUM),
        "The control class is 'normal'.",
    ]
    assert [words for words in wanted if words not in text] == []
    assert OUT_OF_DATE not in text


def test_every_page_is_numbered_and_says_research_use_and_simulated(project):
    pages = pages_of(pdf_of(study_document(project, ReportOptions())))
    assert len(pages) > 1
    for number, page in enumerate(pages, 1):
        assert all(s in page for s in (RESEARCH_USE, SIMULATED, f"Page {number} of {len(pages)}"))
    assert SIMULATED not in text_of(Project(replace(project.dataset, simulated=False)))


@pytest.mark.parametrize(("paper", "points"), [("a4", [595, 842]), ("letter", [612, 792])])
def test_paper_sizes_and_an_embedded_font(project, paper, points):
    pdf = pdf_of(study_document(project, ReportOptions(paper=paper)))
    page = PdfReader(io.BytesIO(pdf)).pages[0]
    assert [round(side) for side in page.mediabox[2:]] == points
    assert all("PanelsmithSans" in f["/BaseFont"] for f in page["/Resources"]["/Font"].values())


def test_a_part_that_is_left_out_is_gone_from_the_summary_and_the_methods_too(project):
    assert "select" in choices(project)
    assert "validate" not in choices(project)
    text = text_of(project, omit=("select", "inputs"))
    assert not any(words in text for words in ("DTA", CHECKSUM))
    assert project.results["overview"].headline in text


@pytest.mark.parametrize("omit", [(), ("summary",)])
def test_stale_results_and_caveats_show_with_or_without_the_summary(project, omit):
    noted = replace(project.results["select"], notes=("Mind this caveat.",))
    stale = project.with_result("select", noted).changed(
        study_settings=StudySettings(exclude=("S001",))
    )
    text = text_of(stale, omit=omit)
    assert OUT_OF_DATE in text
    assert "Mind this caveat." in text


def test_a_long_table_repeats_its_header_and_loses_no_row(qapp):
    frame = pd.DataFrame({"sample": [f"row{n:03d}" for n in range(150)], "p_value": 0.5})
    pages = laid_out(Text("word " * 2000), Table("Long", frame, report_rows=140))
    assert all("p-value" in page for page in pages if "row0" in page or "row1" in page)
    text = " ".join(pages)
    assert [text.count(name) for name in frame["sample"]] == [1] * 140 + [0] * 10
    assert text.count("word") == 2000
    assert "first 140 of 150 rows" in text


def test_a_wide_table_names_the_columns_that_it_leaves_out(qapp):
    [page] = laid_out(Table("Wide", pd.DataFrame({f"Column{n}": ["x" * 300] for n in range(9)})))
    assert page.count("x") == 5 * 300
    assert "no room for Column5, Column6, Column7 and Column8" in page


def test_a_worker_lays_out_what_the_main_thread_then_paints(project):
    with ThreadPoolExecutor(1) as pool:
        document = pool.submit(study_document, project, ReportOptions()).result()
    assert " ".join(pages_of(pdf_of(document))) == text_of(project)
    image = document.page_image(0, 400)
    assert (image.width(), image.height()) == pytest.approx((400, 566), abs=1)
    assert not image.allGray()


def test_a_cancelled_report_leaves_the_earlier_file(project, tmp_path):
    path, seen = tmp_path / "report.pdf", [0.0]
    path.write_bytes(b"earlier")
    with (
        pytest.raises(Cancelled),
        watching(lambda done, _: seen.append(done), lambda: seen[-1] > 0.4),
    ):
        write_report(project, path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


def test_a_report_needs_no_display_and_no_installed_font(tmp_path):
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    environment["FONTCONFIG_FILE"] = str(tmp_path / "fonts.conf")
    script = (
        "import sys; from analysis.project import Project; "
        "from gui.report.study import write_report; write_report(Project(), sys.argv[1])"
    )
    command = [sys.executable, "-c", script, tmp_path / "report.pdf"]
    subprocess.run(command, env=environment, cwd=Path(__file__).parents[2], check=True)
    assert RESEARCH_USE in pages_of(tmp_path / "report.pdf")[0]


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ({}, ["Method", "Genes", "Folds", "Reference", "Threshold (z)", "Seed"]),
        ({"method": "consensus"}, ["Method", "Genes", "Folds", "Consensus voters", "Seed"]),
        ({"method": "mi", "leave_out": "site"}, ["Method", "Genes", "Hold out by", "Seed"]),
        ({"panel": ("A",), "assay": True}, ["Folds", "Small assay", "Fixed gene list", "Seed"]),
    ],
)
def test_the_settings_that_applied_are_listed_with_the_main_ones_first(values, labels):
    table = settings_table(ANALYSES["validate"].settings_type(**values))
    assert [label for label in table.iloc[:, ::2].to_numpy().T.flat if label] == labels


def test_the_methods_describe_a_validated_selection_once(project):
    analysis = ANALYSES["validate"]
    result = analysis.run(project, analysis.settings_type(size=3, seed=4711))
    text = text_of(project.with_result("validate", result))
    assert text.count(project.results["select"].methods) == 1


def test_a_note_is_printed_without_its_command_option(project):
    noted = replace(project.results["select"], notes=("Block by patient (--block patient).",))
    assert "Block by patient." in text_of(project.with_result("select", noted))
