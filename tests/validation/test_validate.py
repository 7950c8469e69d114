from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from analysis.errors import InputError
from analysis.selection.registry import SELECTORS
from analysis.study import make_study
from analysis.study_settings import StudySettings
from analysis.validation.comparison import compare
from analysis.validation.settings import ComparisonSettings, ValidationSettings
from analysis.validation.validate import validate
from tests.simulated import as_dataset, planted_dataset, planted_study, shuffled


def run(data, **settings):
    return validate(make_study(data), ValidationSettings(**settings))


def value(result, metric):
    return result.performance.estimate(metric).value


def test_planted_markers_are_found_and_every_metric_has_an_interval():
    result = run(planted_dataset(), size=3)
    metrics = result.tables()["metrics"]
    assert metrics["metric"].tolist() == [
        *("auc", "balanced_accuracy", "accuracy", "sensitivity", "specificity", "precision", "f1"),
        *("false_positive_rate", "false_negative_rate", "stability"),
    ]
    assert (metrics["low"] < metrics["high"]).all()
    assert value(result, "auc") > 0.98
    assert result.by_size["size"].tolist() == list(range(1, 21))
    assert result.by_size["auc"][2] == value(result, "auc")
    assert result.headline.startswith("3 genes separate tumour from normal")


def test_noise_gives_chance_with_near_identical_replicates():
    areas = []
    for seed in range(6):
        random = np.random.default_rng(seed)
        values = random.normal(size=(50, 1500)).repeat(2, axis=0) + random.normal(
            0, 0.01, (100, 1500)
        )
        patients = np.arange(100) // 2
        data = as_dataset(
            values, group=np.where(patients % 2, "tumour", "normal"), patient=patients
        )
        result = run(data)
        assert result.predictions.groupby("patient")["fold"].nunique().max() == 1
        areas.append(value(result, "auc"))
    assert np.mean(areas) == pytest.approx(0.5, abs=0.08)


def test_the_auc_interval_on_noise_covers_chance():
    settings = ComparisonSettings(methods=("limma",), sizes=(10,))
    studies = (planted_study(controls=30, cases=30, markers=0, seed=seed) for seed in range(40))
    rows = [compare(study, settings).table.iloc[0] for study in studies]
    assert np.mean([row["auc_low"] <= 0.5 <= row["auc_high"] for row in rows]) >= 0.9


def test_every_method_gives_chance_on_noise():
    settings = ComparisonSettings(sizes=(5,))
    tables = [
        compare(planted_study(controls=40, markers=0, seed=s), settings).table for s in range(3)
    ]
    assert tables[0]["method"].tolist() == list(SELECTORS)
    areas = np.mean([table["auc"] for table in tables], axis=0)
    assert np.abs(areas - 0.5).max() < 0.15


@pytest.mark.parametrize("settings", [{}, {"method": "limma", "assay": True, "specificity": 0.9}])
def test_a_held_out_patient_is_untouched_by_the_rest_of_the_fold(settings):
    data = planted_dataset(shift=2)
    data.values[np.random.default_rng(0).random(data.values.shape) < 0.002] = np.nan
    before = run(data, **settings).predictions
    kept, *others = np.flatnonzero(before["fold"] == 2)
    values = data.values.copy()
    values[others] = np.random.default_rng(1).normal(40, 9, (len(others), 200))
    after = run(replace(data, values=values), **settings).predictions
    assert after.loc[kept].equals(before.loc[kept])


def test_file_order_and_thread_count_do_not_matter(monkeypatch):
    data = planted_dataset(shift=1.5)
    one = run(data, permutations=3)
    monkeypatch.setattr("analysis.threads.thread_count", lambda: 1)
    other = run(shuffled(data), permutations=3)
    assert all(table.equals(other.tables()[name]) for name, table in one.tables().items())
    assert one.model == other.model


def test_a_change_of_size_reuses_the_rankings(monkeypatch):
    study = planted_study()
    ten = validate(study, ValidationSettings(size=10))
    monkeypatch.setattr(SELECTORS["dta"], "_rank", lambda *_: pytest.fail("selected again"))
    assert value(validate(study, ValidationSettings(size=4)), "auc") == ten.by_size["auc"][3]


def test_a_small_class_gets_fewer_folds_and_says_so():
    result = run(planted_dataset(controls=3, shift=8))
    assert len(result.folds) == 3
    assert "3 folds, not 5" in result.notes[0]
    assert result.performance.estimate("specificity").low < 0.5


@pytest.mark.parametrize("controls", [8, 24])
def test_random_label_p_values_are_uniform_on_noise_and_small_on_signal(controls):
    def p(markers, seed):
        data = planted_dataset(controls, 24, genes=20, markers=markers, seed=seed)
        return value(run(data, size=2, folds=3, permutations=19, seed=seed), "permutation_p")

    assert stats.kstest([p(0, seed) - 0.025 for seed in range(15)], "uniform").pvalue > 0.01
    assert p(3, 0) == 1 / 20


def test_a_fixed_list_is_called_optimistic_and_unknown_names_are_reported():
    result = run(planted_dataset(), panel=("g00001", "G00002", "NOPE"))
    assert result.panel.genes["gene"].tolist() == ["G00001", "G00002"]
    assert result.optimistic and "optimistic" in result.headline
    assert any("NOPE" in note for note in result.notes)
    assert "optimistic" in result.model.caveats[0]


def test_the_published_consensus_is_called_optimistic():
    result = run(planted_dataset(), method="consensus", published=True)
    assert result.optimistic and "published" in result.tables()


def test_holding_out_batches_exposes_a_batch_effect():
    random, batch = np.random.default_rng(0), np.arange(120) // 10
    values = random.normal(size=(120, 300)) + 4 * random.normal(size=(12, 300))[batch]
    group, source = (
        np.where(batch % 2, *p) for p in (["tumour", "normal"], ["GBM", "Normal brain"])
    )
    data = as_dataset(values, group=group, plate=batch, source=source)
    mixed, apart = run(data, method="limma"), run(data, method="limma", leave_out="plate")
    assert "coincides with 'plate'. If" in mixed.notes[-1]
    assert value(mixed, "auc") > 0.95 > 0.75 > value(apart, "auc")
    assert len(apart.folds) == 12


def test_a_batch_that_holds_a_whole_class_is_refused():
    data = planted_dataset()
    data.samples["site"] = data.samples["group"]
    with pytest.raises(InputError, match="With site 'normal' held out"):
        run(data, leave_out="site")


def test_a_wanted_sensitivity_moves_the_validated_threshold():
    data = planted_dataset(60, 60, shift=0.8)
    plain, moved = run(data, method="limma"), run(data, method="limma", sensitivity=0.97)
    assert moved.model.threshold < 0
    assert value(moved, "sensitivity") >= 0.9 > value(plain, "sensitivity")
    assert value(moved, "specificity") < value(plain, "specificity")


def test_several_classes_without_a_control():
    values = np.random.default_rng(0).normal(size=(90, 100))
    for label in range(3):
        values[label::3, 2 * label : 2 * label + 2] += 4
    result = run(as_dataset(values, group=list("abc") * 30), size=6)
    assert value(result, "balanced_accuracy") > 0.95
    assert result.performance.confusion.sum(axis=1).tolist() == [30, 30, 30]
    assert set(result.performance.roc["class"]) == set("abc")


def test_compare_uses_the_folds_of_validate_and_recommends_a_small_panel():
    study = planted_study(shift=2)
    table = compare(study, ComparisonSettings(methods=("dta", "limma"))).table
    dta = table[table["method"] == "dta"]
    assert dta["auc"].tolist() == validate(study, ValidationSettings()).by_size["auc"].tolist()
    assert table["size"][table["recommended"]].item() <= 4


@pytest.mark.parametrize(
    ("name", "least"),
    [("lusc", 0.98), ("brca_paired", 0.98), ("coad_paired", 0.98), ("prad_paired", 0.95)],
)
def test_public_cohorts(cohort, name, least):
    assert value(run(cohort(name)), "auc") >= least


@pytest.mark.parametrize(
    ("settings", "area", "accuracy"),
    [({"size": 3}, 0.99, 0.96), ({"method": "consensus", "size": 12}, 0.995, 0.97)],
)
def test_the_samples_of_abdelwahab_2022(cohort, settings, area, accuracy):
    study = make_study(cohort("luad"), StudySettings(where=("in_abdelwahab_2022=yes",)))
    result = validate(study, ValidationSettings(**settings))
    assert value(result, "auc") >= area and value(result, "balanced_accuracy") >= accuracy


def test_the_genes_of_abdelwahab_2022(cohort):
    names = "ADRB2 AGER SDPR CLEC3B C10orf67 FABP4 FAM107A LOC105376453 RGCC SFTPC SLC6A4 STX11"
    result = run(cohort("luad"), panel=tuple(names.split()))
    assert result.panel.genes["direction"].tolist() == ["down"] * 11
    assert "CAVIN2" in result.panel.genes["symbol"].tolist()
    assert value(result, "auc") >= 0.99
    assert any("LOC105376453" in note for note in result.notes)


def test_a_listed_gene_brings_all_its_probes():
    data = planted_dataset()
    data.genes.loc[["G00001", "G00002"], "symbol"] = "AGER"
    result = run(data, panel=("G00004", "AGER"))
    assert result.panel.genes["gene"].tolist() == ["G00004", "G00001", "G00002"]


def test_a_study_that_was_validated_before_gives_the_same_results_as_a_new_one():
    data = planted_dataset()
    used = make_study(data)
    for changes in ({}, {"size": 4}, {"assay": True}, {"published": True}, {"sensitivity": 0.9}):
        settings = ValidationSettings(**changes)
        again, fresh = validate(used, settings), validate(make_study(data), settings)
        assert again.predictions.equals(fresh.predictions) and again.by_size.equals(fresh.by_size)
