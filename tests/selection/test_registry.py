"""What every registered selector must do."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from analysis.errors import Cancelled
from analysis.progress import watching
from analysis.selection.prior import Prior
from analysis.selection.registry import SELECTORS, make_selector, method_labels

SIZED = [name for name in SELECTORS if name != "none"]
SUPERVISED = ["consensus", "mi", "rfe", "forest", "limma", "barabasi"]


def planted(sizes=(20, 30), genes=60, shift=5.0):
    """Gene c is raised in class c, for each class but the first."""
    y = np.repeat(np.arange(len(sizes)), sizes)
    X = np.random.default_rng(1).normal(size=(len(y), genes)).astype(np.float32)
    X[np.flatnonzero(y), y[y > 0]] += shift
    return X, y, np.arange(len(y))


@parametrize_with_checks([selector(k=2) for selector in SELECTORS.values()])
def test_scikit_learn_accepts_it(estimator, check):
    check(estimator)


def test_a_selector_gets_only_the_arguments_it_takes():
    assert make_selector("limma", k=3, seed=7, folds=5).get_params() == {"k": 3, "prior": None}
    assert make_selector("forest", k=3, seed=7).seed == 7
    assert len(set(method_labels().values())) == len(SELECTORS)


@pytest.mark.parametrize("name", SELECTORS)
def test_its_description_needs_only_its_parameters(name):
    selector = make_selector(name)
    assert selector.description.format(**selector.get_params()).endswith(".")


@pytest.mark.parametrize("name", SUPERVISED)
def test_it_finds_the_marker_first(name):
    assert make_selector(name, k=3).fit(*planted()).order_[0] == 1


@pytest.mark.parametrize("name", SUPERVISED)
@pytest.mark.parametrize("has_control", [True, False])
def test_it_finds_a_marker_for_each_of_several_classes(name, has_control):
    selector = make_selector(name, k=6, has_control=has_control)
    assert {1, 2, 3} <= set(selector.fit(*planted((20, 20, 20, 20))).order_)


@pytest.mark.parametrize("name", SIZED)
@given(
    sizes=st.lists(st.integers(1, 4), min_size=2, max_size=3),
    genes=st.integers(1, 12),
    k=st.integers(1, 15),
    levels=st.sampled_from([1, 2, 1000]),
    has_control=st.booleans(),
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_tiny_tied_or_constant_data_still_give_k_genes(name, sizes, genes, k, levels, has_control):
    y = np.repeat(np.arange(len(sizes)), sizes)
    X = np.random.default_rng(k).integers(levels, size=(len(y), genes)).astype(np.float32)
    selector = make_selector(name, k=k, has_control=has_control).fit(X, y)
    assert len(set(selector.order_)) == len(selector.order_) == min(k, genes)
    assert all(len(figures) == min(k, genes) for figures in selector.details_.values())


@pytest.mark.parametrize("name", SIZED)
def test_panels_are_what_a_fit_of_that_size_gives(name):
    data, sizes = planted(shift=2), [1, 4, 9]
    for size, panel in zip(sizes, make_selector(name).panels(*data, sizes), strict=True):
        assert panel.tolist() == make_selector(name, k=size).fit(*data).order_.tolist()


@pytest.mark.parametrize("name", SIZED)
def test_it_obeys_the_prior(name):
    prior = Prior(required=(40,), families={column: frozenset({0}) for column in range(30)})
    order = make_selector(name, k=8, prior=prior).fit(*planted()).order_
    assert (order[0], len(order)) == (40, 8)
    assert np.sum(order < 30) <= 1


@pytest.mark.parametrize("name", SELECTORS)
def test_noise_scores_near_chance_inside_the_folds(name):
    X, y, _ = planted((60, 60), genes=400, shift=0)
    pipeline = make_pipeline(make_selector(name, k=10), SVC(kernel="linear"))
    scores = cross_val_predict(pipeline, X, y, cv=StratifiedKFold(3), method="decision_function")
    assert roc_auc_score(y, scores) == pytest.approx(0.5, abs=0.15)


@pytest.mark.parametrize("name", SIZED)
def test_it_can_be_cancelled(name):
    with watching(cancel=lambda: True), pytest.raises(Cancelled):
        make_selector(name).fit(*planted())
