from dataclasses import replace

import numpy as np
import pandas as pd
import psutil
import pytest
from numpy.testing import assert_allclose

from analysis.differential import counts as counts_module
from analysis.differential.deseq2 import deseq2_table
from analysis.differential.testing import DifferentialSettings, differential_expression
from analysis.errors import Cancelled, InputError
from analysis.progress import watching
from analysis.study import make_study
from analysis.study_settings import StudySettings
from tests.simulated import as_dataset, planted_dataset

GROUP = ["normal"] * 8 + ["tumour"] * 8


def run(dataset, study=None, **settings):
    return differential_expression(make_study(dataset, study), DifferentialSettings(**settings))


def said(result, words):
    return any(words in note for note in result.notes)


def simulated_counts(genes=150, seed=0):
    """Negative binomial counts whose first ten genes are eight times as high in tumours."""
    random = np.random.default_rng(seed)
    means = np.exp(random.normal(5, 1.2, genes)) * random.uniform(0.6, 1.6, (16, 1))
    means[8:, :10] *= 8
    shapes = 1 / (0.08 + 3 / means.mean(axis=0)) * np.exp(random.normal(0, 0.4, genes))
    return random.negative_binomial(shapes, shapes / (shapes + means)).astype(np.float32)


def test_planted_genes_lead_and_the_direction_is_stated():
    result = run(planted_dataset(), panel=("G00001", "nothing"))
    table = result.tables()["genes"]
    assert list(table)[:6] == [
        *("gene", "symbol", "log2_fold_change", "statistic", "p_value", "adjusted_p")
    ]
    assert sorted(table["gene"][:5]) == [f"G0000{n}" for n in range(5)]
    assert_allclose(table["log2_fold_change"][:5], 4, atol=0.8)
    assert list(table.loc[table["in_panel"], "gene"]) == ["G00001"]
    assert said(result, "nothing")
    assert "tumour over normal" in result.methods
    assert run(planted_dataset(), case="Normal").genes["log2_fold_change"][0] < 0


def test_order_of_rows_and_columns_changes_nothing():
    dataset = as_dataset(simulated_counts(), "counts", group=GROUP)
    turned = replace(
        dataset,
        values=dataset.values[::-1, ::-1],
        samples=dataset.samples[::-1],
        genes=dataset.genes[::-1],
    )
    pd.testing.assert_frame_equal(run(dataset).genes, run(turned).genes, check_exact=True)


@pytest.mark.parametrize("scale", ["log", "counts"])
def test_repeated_samples_of_a_patient_count_once(scale):
    values = simulated_counts() if scale == "counts" else np.log2(simulated_counts() + 1)
    thrice = as_dataset(
        values.repeat(3, axis=0), scale, group=np.repeat(GROUP, 3), patient=np.arange(48) // 3
    )
    once = as_dataset(values * (3 if scale == "counts" else 1), scale, group=GROUP)
    merged, apart = run(thrice), run(thrice, keep_repeats=True)
    assert_allclose(merged.genes["statistic"], run(once).genes["statistic"], atol=1e-4)
    assert said(merged, "were merged")
    assert said(apart, "counted as independent")
    assert (apart.calls != 0).sum() > (merged.calls != 0).sum()


def test_pairs_are_used_only_when_all_samples_have_one():
    values = np.log2(simulated_counts() + 1)
    paired = run(as_dataset(values, group=GROUP, patient=[*"abcdefgh"] * 2))
    assert "blocked by patient" in paired.methods
    assert not said(paired, "independent")
    partly = as_dataset(values, group=GROUP, patient=[*"abcdefgh", *"abcdefyz"])
    assert said(run(partly), "6 patients in both groups were counted as independent")
    assert said(run(partly, block="patient"), "Only 12 of 16 samples")


def test_blocking_removes_a_batch_effect():
    batch = np.array([0] * 6 + [1] * 2 + [0] * 2 + [1] * 6)
    values = np.random.default_rng(0).normal(size=(16, 200)) + 6 * batch[:, None]
    dataset = as_dataset(values, group=GROUP, batch=["", *batch[1:]])
    blocked = run(dataset, block="Batch")
    assert abs(blocked.genes["log2_fold_change"].mean()) < 0.15
    assert run(dataset).genes["log2_fold_change"].mean() > 2.5
    assert said(blocked, "1 sample with no batch")


@pytest.mark.parametrize(
    ("control", "settings", "case", "baseline", "change"),
    [
        ("a", {}, "b and c", "a", 15),
        ("a", {"case": "b"}, "b", "a", 10),
        ("a", {"case": "c", "against": "rest"}, "c", "a and b", 15),
        ("", {}, "c", "a and b", 15),
        ("", {"case": "a"}, "a", "b and c", -15),
    ],
)
def test_three_classes(control, settings, case, baseline, change):
    values = np.random.default_rng(0).normal(0, 0.1, (12, 20)) + 10 * (np.arange(12) // 4)[:, None]
    dataset = as_dataset(values, group=np.repeat([*"abc"], 4))
    result = run(dataset, StudySettings(control=control), **settings)
    assert (result.case, result.baseline) == (case, baseline)
    assert_allclose(result.genes["log2_fold_change"], change, atol=0.3)


def test_untestable_genes_are_left_out_and_named():
    dataset = planted_dataset(genes=20)
    dataset.values[:, 6], dataset.values[:20, 7], dataset.values[::7, 8] = 3.3, np.nan, np.nan
    result = run(dataset, panel=("G00006",))
    assert len(result.genes) == 18
    assert not result.genes.isna().any().any()
    assert said(result, "G00006 and G00007")
    assert said(result, "were not tested: G00006")


def test_candidates_do_not_disturb_the_normalisation():
    dataset, names = as_dataset(simulated_counts(), "counts", group=GROUP), ("G00000", "G00001")
    few = run(dataset, StudySettings(candidates=names)).genes.set_index("gene")
    assert sorted(few.index) == list(names)
    whole = run(dataset).genes.set_index("gene").loc[few.index]
    assert_allclose(few["statistic"], whole["statistic"])


def test_noise_gives_uniform_p_values():
    result = run(as_dataset(simulated_counts(2000)[:, 10:], "counts", group=GROUP))
    assert 0.03 < (result.genes["p_value"] < 0.05).mean() < 0.07


@pytest.mark.parametrize(
    ("scale", "columns", "settings", "message"),
    [
        ("log", {}, {"method": "deseq2"}, "needs raw sequencing counts"),
        ("counts", {}, {"min_count": 1e9}, "No gene has a count"),
        ("counts", {"site": GROUP}, {"block": "site"}, "cannot be told"),
        ("counts", {"patient": ["x"] * 8 + [*"abcdefgh"]}, {}, "has one patient"),
        ("counts", {"lane": [*"abcdefgh", *"aijklmno"]}, {"block": "lane"}, "no replicates"),
        ("counts", {}, {"case": "other"}, "no class of column 'group' called 'other'"),
    ],
)
def test_refusals(scale, columns, settings, message):
    with pytest.raises(InputError, match=message):
        run(as_dataset(simulated_counts(), scale, group=GROUP, **columns), **settings)


def test_deseq2_refuses_more_counts_than_it_can_hold(monkeypatch):
    monkeypatch.setattr(counts_module, "MAX_COUNTS", 100)
    with pytest.raises(InputError, match="Use limma"):
        run(as_dataset(simulated_counts(), "counts", group=GROUP), method="deseq2")


def test_deseq2_rounds_estimates_and_leaves_no_process():
    counts = simulated_counts() + 0.25
    counts[0, 20] = np.nan
    before = psutil.Process().children(recursive=True)
    result = run(as_dataset(counts, "counts", group=GROUP), method="deseq2")
    assert sorted(result.genes["gene"][:10]) == [f"G0000{n}" for n in range(10)]
    assert said(result, "rounded")
    assert said(result, "G00020")
    assert psutil.Process().children(recursive=True) == before


def test_cancelling_deseq2_ends_its_process():
    study = make_study(as_dataset(simulated_counts(), "counts", group=GROUP))
    before = psutil.Process().children()
    with pytest.raises(Cancelled), watching(cancel=lambda: psutil.Process().children() != before):
        differential_expression(study, DifferentialSettings(method="deseq2"))
    assert psutil.Process().children() == before


@pytest.mark.parametrize("design", ["~group", "~block + group"])
def test_vectorised_fits_equal_plain_pydeseq2(design):
    from pydeseq2.dds import DeseqDataSet
    from pydeseq2.ds import DeseqStats

    counts, labels = simulated_counts(100), np.arange(16) // 8
    counts[3, 50] *= 200
    blocks = np.arange(16) % 8 * ("block" in design)
    samples = pd.DataFrame({"group": GROUP, "block": blocks.astype(str)}).rename(index=str)
    frame = pd.DataFrame(counts, samples.index).rename(columns=str)
    model = DeseqDataSet(counts=frame, metadata=samples, design=design, n_cpus=1, quiet=True)
    model.deseq2()
    theirs = DeseqStats(model, ["group", "tumour", "normal"], n_cpus=1, quiet=True)
    theirs.summary()
    ours = deseq2_table(counts, labels, blocks, 0.05)
    assert_allclose(ours["log2_fold_change"], theirs.results_df["log2FoldChange"], atol=0.005)
    assert_allclose(ours["statistic"], theirs.results_df["stat"], rtol=0.01, atol=0.01)
