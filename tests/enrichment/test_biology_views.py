"""The four biology results, saved and read back, then drawn and clicked."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt

from analysis.archive import read_value, write_value
from analysis.catalogue import ANALYSES
from analysis.project import Project
from analysis.subtyping.settings import SubtypeSettings
from gui.content import Figure
from gui.plots.canvas import Canvas
from gui.plots.export import figure_bytes
from gui.views import sections_of
from tests.simulated import as_dataset, planted_dataset

PANEL = ("G00000", "G00001", "G00030")
SETS = {"<b>raised</b>": tuple(f"G{n:05d}" for n in range(6)), "other": ("G00040", "G00041")}


def project_of(dataset):
    project = Project(dataset=dataset, layers={"mRNA": dataset})
    settings = SubtypeSettings(outcome="", clusters=2, select="all", compare=False, resamples=5)
    return project.with_result("subtype", ANALYSES["subtype"].run(project, settings))


@pytest.fixture(scope="module")
def planted():
    return project_of(planted_dataset(genes=60, markers=6))


def saved_result(project, name, **settings):
    analysis = ANALYSES[name]
    result = analysis.run(project, analysis.settings_type(**settings))
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        write_value(archive, "result", result)
        copy = read_value(archive, "result", analysis.result_type)
    assert (copy.headline, copy.methods) == (result.headline, result.methods)
    for key, table in result.tables().items():
        pd.testing.assert_frame_equal(copy.tables()[key], table)
    return copy


def figures_of(name, result):
    blocks = [block for section in sections_of(name, result) for block in section.blocks]
    return [block for block in blocks if isinstance(block, Figure)]


def printed(figures):
    pages = [PdfReader(io.BytesIO(figure_bytes(each, "pdf"))).pages[0] for each in figures]
    return " ".join(" ".join(page.extract_text().split()) for page in pages)


@pytest.mark.parametrize(
    ("name", "settings", "words"),
    [
        ("de", {"panel": PANEL}, ["tumour over normal", "G00030", "panel gene"]),
        ("de", {}, ["higher in tumour", "G00001"]),
        ("enrich", {"panel": PANEL, "sets": SETS}, ["<b>raised</b>"]),
        ("network", {"panel": PANEL, "trees": 2}, ["module 1", "G00030", "correlation"]),
        ("network", {"trees": 2}, ["module 1"]),
        ("markers", {"sets": SETS}, ["Subtype 2", "G00001", "<b>raised</b>"]),
    ],
)
def test_saved_results_print(qapp, planted, name, settings, words):
    text = printed(figures_of(name, saved_result(planted, name, **settings)))
    assert [word for word in words if word not in text] == []


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("enrich", {"panel": ("G00020",), "sets": SETS}),
        ("network", {"trees": 1, "fdr": 1e-9}),
        ("markers", {"fdr": 1e-12}),
    ],
)
def test_empty_findings_draw_no_figure(name, settings):
    noise = project_of(as_dataset(np.random.default_rng(0).normal(size=(30, 50))))
    assert figures_of(name, saved_result(noise, name, **settings)) == []


@pytest.mark.parametrize("name", ["de", "network"])
def test_a_click_selects_the_gene(qtbot, planted, name):
    result, canvas = saved_result(planted, name), Canvas()
    qtbot.addWidget(canvas)
    canvas.resize(800, 500)
    canvas.show_figure(figures_of(name, result)[0])
    with qtbot.waitExposed(canvas):
        canvas.show()
    first = result.genes.iloc[0]
    place = (
        (first["log2_fold_change"], result.significance[0]) if name == "de" else result.positions[0]
    )
    pixel = (canvas.plot.point(*place) + canvas.plot.pos()).toPoint()
    with qtbot.waitSignal(canvas.picked) as picked:
        qtbot.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=pixel)
    assert picked.args == ["gene", first["gene"]]
