import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from analysis.selection.evidence import ConsensusEvidence, VoterEvidence
from gui.content import Figure, Focus, Table, Text, resolved
from gui.plots.canvas import Canvas
from gui.plots.export import figure_bytes
from gui.views.consensus import sections

CHOICES = {"A": [0, 1, 2], "B": [0, 1, 3, 4], "C": [0, 5], "D": [0, 3, 4]}


def shown(names, resamples=5, figures=None):
    curve = {"unit": "genes", "sizes": np.array([2, 5]), "scores": np.array([0.8, 0.9]), "peak": 5}
    voters = tuple(VoterEvidence(label=n, columns=np.array(CHOICES[n]), **curve) for n in names)
    evidence = ConsensusEvidence(voters=voters, metric="Accuracy", resamples=resamples)
    ids = [f"G{column}" for column in evidence.columns]
    return sections(evidence, pd.DataFrame({"gene": ids, "symbol": ids}), figures)


def genes_listed(section, group):
    blocks = resolved(section.blocks, Focus(group=group))
    return [gene for block in blocks if isinstance(block, Table) for gene in block.frame.gene]


@pytest.mark.parametrize(
    ("names", "place", "group", "genes"),
    [
        ("AB", (0, 0), "A and B", ["G0", "G1"]),
        ("AB", (1, 0), "B only", ["G3", "G4"]),
        ("ABC", (0, 0), "A, B and C", ["G0"]),
        ("ABC", (0, 0.72), "A and B only", ["G1"]),
        ("ABC", (0.62, -0.36), "B and C only", []),
        ("ABCD", (0, 0.5), "A, B, C and D", ["G0"]),
        ("ABCD", (1, 0.5), "B and D only", ["G3", "G4"]),
    ],
)
def test_a_click_on_a_region_lists_its_genes(qtbot, names, place, group, genes):
    agreement, canvas = shown(names)[0], Canvas()
    qtbot.addWidget(canvas)
    canvas.resize(700, 360)
    canvas.show_figure(agreement.blocks[1])
    with qtbot.waitExposed(canvas):
        canvas.show()
    pixel = (canvas.plot.pos() + canvas.plot.point(*place)).toPoint()
    with qtbot.waitSignal(canvas.picked) as picked:
        qtbot.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=pixel)
    assert picked.args == ["group", group]
    assert genes_listed(agreement, group) == genes
    unmarked = canvas.grab().toImage()
    canvas.set_focus(Focus(group=group))
    assert canvas.grab().toImage() != unmarked


def test_it_opens_on_the_genes_found_by_all_and_by_two():
    agreement = shown("ABC")[0]
    assert agreement.blocks[0].text == "Every method found 1 gene: G0. At least two found 2 genes."
    assert genes_listed(agreement, "") == ["G0", "G1"]


def test_one_published_voter_shows_an_optimistic_curve_and_no_diagram(qapp):
    (curves,) = shown("A", resamples=0, figures=pd.DataFrame({"method": ["A"], "accuracy": [0.9]}))
    assert [type(block) for block in curves.blocks] == [Text, Figure, Table]
    assert "optimistic" in curves.blocks[0].text
    assert curves.blocks[1].caption == "Accuracy peaks at 0.90 with 5 genes."
    assert figure_bytes(curves.blocks[1], "pdf").startswith(b"%PDF")
