import numpy as np
import pytest
from sklearn.feature_selection import RFE
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from analysis.selection.gram_svm import GramSvm, ZScores, elimination_order


def weak_signal(classes, genes, samples=60):
    random = np.random.default_rng(classes)
    y = np.minimum(np.arange(samples) % (classes + 1), classes - 1)
    return random.normal(size=(samples, genes)) + 0.4 * random.normal(size=(classes, genes))[y], y


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("balanced", [True, False])
def test_refits_match_libsvm_as_genes_are_added(classes, balanced):
    X, y = weak_signal(classes, genes=70, samples=100)
    svm = GramSvm(y[:50], balanced)
    weights = "balanced" if balanced else None
    reference = SVC(kernel="linear", class_weight=weights, tol=1e-6, decision_function_shape="ovo")
    for size in range(5, 70, 2):
        known, new = X[:50, :size], X[50:, :size]
        margins = svm.fit(known @ known.T).margins(new @ known.T)
        expected = reference.fit(known, y[:50]).decision_function(new).reshape(margins.shape)
        assert margins == pytest.approx(expected if classes == 2 else -expected, abs=0.03)
        clear = np.abs(margins).min(axis=1) > 0.03
        assert (svm.calls(margins) == reference.predict(new))[clear].all()


@pytest.mark.parametrize(("classes", "genes"), [(2, 3), (2, 80), (2, 81), (3, 80)])
def test_the_published_order_holds_every_choice_of_scikit_learn(classes, genes):
    X, y = weak_signal(classes, genes)
    order = elimination_order(X, y, ZScores.fit(X), published=True)
    for size in range(1, genes, 6):
        rfe = RFE(SVC(kernel="linear"), n_features_to_select=size, step=0.5).fit(scale(X), y)
        assert sorted(order[:size]) == rfe.get_support(indices=True).tolist()


def test_the_default_order_halves_what_is_left():
    X, y = weak_signal(2, genes=32)
    order, left = elimination_order(X, y, ZScores.fit(X)), np.arange(32)
    while len(left) > 1:
        svm = SVC(kernel="linear", class_weight="balanced").fit(scale(X)[:, left], y)
        left = left[np.argsort(svm.coef_[0] ** 2)[len(left) // 2 :]]
        assert set(order[: len(left)]) == set(left)


def test_a_constant_gene_has_z_of_zero():
    X = np.column_stack([np.full(7, 0.1), np.arange(7.0)])
    assert ZScores.fit(X).of(X, np.arange(2)) == pytest.approx(scale(X * [0, 1]))
