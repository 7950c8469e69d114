import numpy as np
import pytest
from scipy.stats import rankdata
from sklearn.metrics import adjusted_rand_score

from analysis import threads
from analysis.catalogue import ANALYSES
from analysis.example import example_project, write_example
from analysis.io.reading import read_dataset
from analysis.simulation import simulate_cohort, simulate_counts
from tests.simulated import as_dataset
from tests.subtyping.cohorts import quickly


@pytest.fixture(scope="module")
def example():
    return example_project()


def test_the_seed_fixes_the_files(tmp_path):
    first, again, other = (
        [path.read_bytes() for path in write_example(tmp_path / name, seed)]
        for name, seed in (("first", 1), ("again", 1), ("other", 2))
    )
    assert first == again
    assert first[0] != other[0]
    assert b"simulated" in first[-1]
    assert read_dataset(tmp_path / "first" / "new_patient.tsv").values.shape == (1, 3000)


def test_it_is_simulated_counts_that_no_single_gene_separates(example):
    study = example.study
    assert [layer.scale for layer in example.layers.values()] == ["counts", "beta", "counts"]
    assert all(layer.simulated for layer in example.layers.values())
    assert (study.classes, study.summary.class_sizes) == (("normal", "tumour"), (36, 120))
    assert study.summary.patients == 120
    auc = (rankdata(study.values, axis=0)[study.is_case].mean(axis=0) - 60.5) / 36
    assert 0.95 < np.maximum(auc, 1 - auc).max() < 1


def test_its_subtypes_survival_and_biology_are_found(example):
    result = quickly(example.layers)
    assert adjusted_rand_score(result.patients["planted_subtype"], result.labels) > 0.9
    assert result.survival.curves.p_value < 0.001
    assert len(result.missing) == 3
    assert "simulated" in result.methods
    markers = ANALYSES["markers"]
    found = markers.run(example.with_result("subtype", result), markers.settings_type())
    assert "T cell activation" in set(found.terms.query("adjusted_p < 0.001")["term"])


def test_a_gradient_of_purity_within_subtypes_does_not_split_them():
    cohort = simulate_cohort(200, 0)
    layer = as_dataset(simulate_counts(cohort, 3000), "counts")
    assert adjusted_rand_score(cohort.subtype, quickly({"mRNA": layer}).labels) > 0.9


def test_the_simulator_gives_the_same_counts_on_any_number_of_threads(monkeypatch):
    cohort = simulate_cohort(30, 10)
    counts = simulate_counts(cohort, 30_000)
    monkeypatch.setattr(threads, "thread_count", lambda: 1)
    np.testing.assert_array_equal(simulate_counts(cohort, 30_000), counts)
