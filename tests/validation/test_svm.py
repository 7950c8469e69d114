import numpy as np
import pytest
from sklearn.svm import SVC, LinearSVC

from analysis import svm


def wide(classes):
    """Simulated samples, fewer than their genes, of which two are the same."""
    random, labels = np.random.default_rng(3), np.arange(36) % classes
    x = random.normal(size=(36, 90)) + np.eye(90)[labels] * 2
    x[classes] = x[0]
    return x - x.mean(axis=0), labels, random.uniform(0.5, 2, 36)


@pytest.mark.parametrize(("classes", "most_in_thread"), [(2, 100), (3, 100), (3, 10)])
def test_inner_products_give_the_weights_that_the_genes_give(classes, most_in_thread, monkeypatch):
    monkeypatch.setattr(svm, "_MOST_SAMPLES_IN_THREAD", most_in_thread)
    monkeypatch.setattr(svm, "_PRODUCTS_A_STEP", 20_000)
    x, labels, shares = wide(classes)
    plain = LinearSVC(C=svm.PENALTY, dual=False, intercept_scaling=10, tol=1e-9)
    plain.fit(x, labels, shares)
    weights, intercepts = svm.fit_svm(x, labels, shares, published=False)
    assert weights == pytest.approx(plain.coef_.T, abs=1e-4)
    assert intercepts == pytest.approx(plain.intercept_, abs=1e-4)


def test_so_they_do_for_the_published_classifier():
    x, labels, shares = wide(2)
    weights, _ = svm.fit_svm(x, labels, shares, published=True)
    assert weights == pytest.approx(SVC(kernel="linear").fit(x, labels).coef_.T, abs=1e-3)


def test_constant_genes_get_no_weight():
    weights, _ = svm.fit_svm(np.zeros((6, 9)), np.arange(6) % 2, np.ones(6), published=False)
    assert not weights.any()
