"""Agreement with R's limma, edgeR and DESeq2. data/make_references.R made the small files."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from analysis.differential.limma import moderated_statistic
from analysis.differential.lowess import lowess
from analysis.differential.testing import DifferentialSettings, differential_expression
from analysis.differential.tmm import tmm_factors
from analysis.study import make_study
from analysis.study_settings import StudySettings
from tests.simulated import as_dataset

PAPER = StudySettings(where=("in_abdelwahab_2022=yes",))


def saved(name):
    return pd.read_csv(Path(__file__).parent / "data" / f"{name}.csv.gz")


def genes_of(study, **settings):
    return differential_expression(study, DifferentialSettings(**settings)).genes.set_index("gene")


@pytest.mark.parametrize(
    ("values", "reference", "settings"),
    [
        ("counts", "voom_published", {"published": True}),
        ("counts", "voom_tmm", {"block": ""}),
        ("counts", "voom_paired", {}),
        ("logs", "limma_missing", {"block": ""}),
        ("logs", "limma_missing_paired", {}),
    ],
)
def test_limma_and_voom(values, reference, settings):
    dataset = as_dataset(
        saved(values).to_numpy().T,
        "counts" if values == "counts" else "log",
        group=["normal"] * 6 + ["tumour"] * 6,
        patient=[*"abcdef"] * 2,
    )
    ours, theirs = genes_of(make_study(dataset), **settings).sort_index(), saved(reference).dropna()
    assert_allclose(ours["log2_fold_change"], theirs["logFC"], atol=1e-5)
    assert_allclose(ours["statistic"], theirs["t"], atol=1e-4)
    assert_allclose(ours["p_value"], theirs["P.Value"], rtol=1e-3)
    assert_allclose(ours["adjusted_p"], theirs["adj.P.Val"], rtol=1e-3)


def test_tmm():
    counts = saved("counts").to_numpy().T.astype(np.float32)
    sizes, kept = counts.sum(axis=1, dtype=float), (counts >= 10).sum(axis=0) >= 6
    assert_allclose(tmm_factors(counts, sizes), saved("tmm")["all"], rtol=1e-9)
    assert_allclose(tmm_factors(counts[:, kept], sizes), saved("tmm")["filtered"], rtol=1e-9)


def test_moderated_f():
    values = saved("logs").dropna().to_numpy().T
    assert_allclose(moderated_statistic(values, np.arange(12) % 3), saved("limma_f")["F"], 1e-6)


def test_lowess():
    values, theirs = saved("logs").dropna(), saved("lowess")
    curve = lowess(values.mean(axis=1).to_numpy(), values.std(axis=1).to_numpy(), 0.5)
    assert_allclose(np.interp(theirs["x"], *curve), theirs["y"], atol=1e-5)


@pytest.mark.parametrize(
    ("name", "study", "reference", "settings"),
    [
        ("brca_paired", None, "brca_paired_limma", {"published": True}),
        ("brca_paired", None, "brca_paired_limma_blocked", {}),
        ("luad", PAPER, "luad_limma_voom", {"published": True, "min_samples": 54}),
    ],
)
def test_limma_on_public_cohorts(shared, cohort, name, study, reference, settings):
    theirs = pd.read_csv(shared / "reference" / f"{reference}.csv.gz", index_col=0).sort_index()
    ours = genes_of(make_study(cohort(name), study), **settings).sort_index()
    assert list(ours.index) == list(theirs.index)
    assert_allclose(ours["statistic"], theirs["t"], atol=1e-4)
    assert_allclose(ours["log2_fold_change"], theirs["logFC"], atol=1e-5)


def test_deseq2_on_luad(shared, cohort):
    theirs = pd.read_csv(shared / "reference" / "luad_deseq2.csv.gz", index_col=0)
    ours = genes_of(make_study(cohort("luad"), PAPER), method="deseq2", published=True)
    ours = ours.loc[theirs.index]
    called, expected = ours["adjusted_p"] < 0.05, theirs["padj"] < 0.05
    assert (called & expected).sum() / (called | expected).sum() > 0.999
    assert (ours["statistic"] - theirs["stat"]).abs().quantile(0.99) < 0.01
