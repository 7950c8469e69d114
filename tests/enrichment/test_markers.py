from dataclasses import replace

import numpy as np
import pytest

from analysis.errors import InputError
from analysis.project import Project
from analysis.subtyping.markers import MarkerSettings, markers
from analysis.subtyping.settings import SubtypeSettings
from analysis.subtyping.subtypes import subtype
from tests.simulated import as_dataset

PLANTED = np.repeat([0, 1, 2], [25, 20, 15])
SETS = {f"set {k}": tuple(f"G{n:05d}" for n in range(20 * k, 20 * k + 20)) for k in range(5)}


@pytest.fixture(scope="module")
def project():
    """Sixty tumours, where subtype k raises set k and all raise set 3, then ten normals."""
    values = np.random.default_rng(0).normal(size=(70, 120))
    values[:60, :60] += 3 * (PLANTED[:, None] == np.arange(60) // 20)
    values[:60, 60:80] += 3
    layers = {"mRNA": as_dataset(values, group=["tumour"] * 60 + ["normal"] * 10)}
    found = subtype(layers, SubtypeSettings(clusters=3, select="all", compare=False, resamples=5))
    return Project(layers=layers, results={"subtype": found})


def run(project, **settings):
    return markers(project.layers, project.subtypes, MarkerSettings(**settings))


def test_each_subtype_gets_its_own_genes_and_set(project):
    result = run(project, sets=SETS)
    for code, name in enumerate(result.names):
        genes = result.raised[result.raised["subtype"] == name]
        assert set(genes["gene"][:20]) == set(SETS[f"set {code}"])
    leading = result.terms.drop_duplicates("subtype")
    assert list(leading["term"]) == ["set 0", "set 1", "set 2"]
    values = project.layers["mRNA"].values[:60, 0]
    first = result.genes.set_index(["subtype", "gene"]).loc["Subtype 1", "G00000"]
    difference = values[PLANTED == 0].mean() - values[PLANTED != 0].mean()
    assert first["log2_fold_change"] == pytest.approx(difference, abs=1e-5)
    assert "same patients" in result.notes[0]


def test_against_normals_finds_what_all_tumours_share(project):
    shared = set(SETS["set 3"])
    assert len(shared & set(run(project).raised["gene"])) < 5
    assert run(project, against="normals").raised["gene"].isin(shared).sum() == 60


def test_features_that_are_not_genes_still_get_markers(project):
    result = run(project)
    assert len(result.genes)
    assert result.terms.empty
    assert "No gene set was tested" in result.notes[1]


def test_markers_go_out_of_date_with_their_subtypes(project):
    result, renamed = run(project), replace(project.subtypes, names=("a", "b", "c"))
    assert result.is_current(project)
    assert not result.is_current(project.with_result("subtype", renamed))
    with pytest.raises(InputError, match="layers have changed"):
        run(project.changed(layers={}))


def test_refusals(project):
    with pytest.raises(InputError, match="no layer called 'protein'"):
        run(project, marker_layer="protein")
    alone = replace(project.subtypes, layers=(replace(project.subtypes.layers[0], normals=()),))
    with pytest.raises(InputError, match="0 normal samples"):
        run(project.with_result("subtype", alone), against="normals")
