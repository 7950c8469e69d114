import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from analysis.classifier import calls, fit_rule, fit_slope, threshold_for
from analysis.confounding import associations
from analysis.validation.curves import auc, precision_recall_curve, roc_curve
from analysis.validation.folds import assign_folds
from analysis.validation.intervals import auc_estimate, wilson
from analysis.validation.metrics import estimates
from analysis.validation.permutation import shuffled_labels

seeds = st.integers(0, 10**6)


@given(seeds, st.integers(2, 4))
def test_metrics_equal_scikit_learn(seed, classes):
    random = np.random.default_rng(seed)
    labels = np.append(np.arange(classes), random.integers(classes, size=40))
    scores = (random.normal(size=(len(labels), classes)) + np.eye(classes)[labels] - 0.5).round(1)
    columns = [1] if classes == 2 else list(range(classes))
    called = calls(scores[:, columns])
    found = estimates(scores[:, columns], called, labels, np.arange(len(labels)))
    how = {"average": "binary" if classes == 2 else "macro", "zero_division": 0}
    expected = {
        "auc": np.mean([metrics.roc_auc_score(labels == k, scores[:, k]) for k in columns]),
        "balanced_accuracy": metrics.balanced_accuracy_score(labels, called),
        "accuracy": metrics.accuracy_score(labels, called),
        "sensitivity": metrics.recall_score(labels, called, **how),
        "precision": metrics.precision_score(labels, called, **how),
        "f1": metrics.f1_score(labels, called, **how),
        "false_positive_rate": np.mean([np.mean(called[labels != k] == k) for k in columns]),
    }
    assert {name: found[name].value for name in expected} == pytest.approx(expected)
    assert all(
        -1e-9 <= low <= value <= high <= 1 + 1e-9 and low < high
        for value, low, high in found.values()
    )


@given(seeds)
def test_curves_equal_scikit_learn(seed):
    random = np.random.default_rng(seed)
    positive, scores = np.arange(30) < 12, random.normal(size=30).round(1)
    curve = roc_curve(scores, positive)
    false, true, _ = metrics.roc_curve(positive, scores)
    np.testing.assert_allclose(curve[["false_positive_rate", "sensitivity"]].T, [false, true])
    curve = precision_recall_curve(scores, positive)
    area = np.diff(curve["sensitivity"], prepend=0) @ curve["precision"]
    assert area == pytest.approx(metrics.average_precision_score(positive, scores))


@pytest.mark.parametrize(("hits", "count"), [(9, 9), (0, 5), (17, 40)])
def test_wilson_equals_scipy(hits, count):
    expected = stats.binomtest(hits, count).proportion_ci(method="wilson")
    assert wilson(hits / count, count)[1:] == pytest.approx(expected)


@pytest.mark.parametrize(("shift", "spread"), [(0, 1), (1.5, 1), (3, 1), (3, 4)])
def test_the_auc_interval_covers_the_truth(shift, spread):
    random, positive = np.random.default_rng(0), np.arange(60) < 20
    truth, hits = stats.norm.cdf(shift / np.hypot(1, spread)), 0
    for _ in range(300):
        scores = random.normal(shift * positive, np.where(positive, spread, 1))
        _, low, high = auc_estimate(scores, positive, np.arange(60))
        hits += low <= truth <= high
    assert hits / 300 >= 0.92


def test_repeated_samples_do_not_narrow_an_interval():
    labels, patients = np.arange(20) % 2, np.arange(20)
    scores = np.random.default_rng(0).normal(labels - 0.5)[:, None]
    once = estimates(scores, calls(scores), labels, patients)
    thrice = estimates(
        *(each.repeat(3, axis=0) for each in (scores, calls(scores), labels, patients))
    )
    np.testing.assert_allclose(list(once.values()), list(thrice.values()), atol=1e-6)


@given(seeds, st.integers(2, 5))
def test_folds_keep_patients_whole_and_hold_every_class(seed, folds):
    patients = np.array([*range(40), *range(5), 7, 7])
    labels = np.array([1] * 40 + [0] * 5 + [1, 1])
    fold = assign_folds(labels, patients, folds, seed)
    assert pd.Series(fold).groupby(patients).nunique().max() == 1
    assert (pd.crosstab(fold, labels).to_numpy() > 0).all() and fold.max() == folds - 1


@given(seeds)
def test_shuffling_keeps_pairs_and_replicates(seed):
    patients = np.array([0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 6])
    labels = np.array([0, 1, 0, 1, 1, 1, 0, 0, 0, 1, 1])
    new = shuffled_labels(labels, patients, np.zeros(11, int), np.random.default_rng(seed))
    assert sorted(new[:8].reshape(4, 2).sum(axis=1)) == [0, 1, 1, 2]
    assert sorted(new[8:]) == [0, 1, 1]


def test_a_wide_matrix_gives_the_same_rule_as_the_plain_solver():
    from sklearn.svm import LinearSVC

    random, labels = np.random.default_rng(0), np.arange(30) % 2
    values = random.normal(size=(30, 80)) + labels[:, None] * 0.4
    centred = values - values.mean(axis=0)
    centred /= centred.std()
    plain = LinearSVC(C=0.1, dual=False, intercept_scaling=10, tol=1e-8).fit(centred, labels)
    expected = plain.decision_function(centred)
    found = fit_rule(values, labels).scores(values)[:, 0]
    np.testing.assert_allclose(found, expected / np.sqrt(np.mean(expected**2)), atol=1e-3)


def test_the_slope_is_the_true_log_odds_whatever_the_class_sizes():
    labels = (np.arange(20_000) % 10 > 0).astype(int)
    scores = np.random.default_rng(0).normal(2 * labels - 1.0)[:, None]
    assert fit_slope(scores, labels) == pytest.approx(2, rel=0.05)


@given(seeds, st.floats(0.5, 1))
def test_a_threshold_meets_the_wanted_rate(seed, wanted):
    labels = np.arange(60) % 2
    scores = np.random.default_rng(seed).normal(labels - 0.5)[:, None]
    assert calls(scores, threshold_for(scores, labels, wanted, None))[labels == 1].mean() >= wanted
    assert (
        calls(scores, threshold_for(scores, labels, None, wanted))[labels == 0].mean()
        <= 1 - wanted + 1e-9
    )


def test_only_a_column_that_follows_the_outcome_coincides():
    labels = np.arange(60) // 30
    samples = pd.DataFrame({"plate": (np.arange(60) // 11).astype(str), "sex": ["f", "m"] * 30})
    found = associations(labels, samples).set_index("column")
    assert found["coincides"].to_dict() == {"plate": True, "sex": False}
    expected = stats.chi2_contingency(pd.crosstab(labels, samples["plate"]), correction=False)
    assert found["p_value"]["plate"] == pytest.approx(expected.pvalue)


def test_the_auc_of_one_class_is_undefined():
    assert np.isnan(auc(np.arange(3.0), np.ones(3, bool)))
