import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import digamma
from sklearn.feature_selection import mutual_info_classif

from analysis.selection.information import mutual_information

CLASS_SIZES = st.lists(st.integers(2, 25), min_size=2, max_size=4)


def by_definition(values, y):
    distances = np.abs(values[:, None] - values) + np.diag(np.full(len(y), np.inf))
    terms = []
    for row, label in zip(distances, y, strict=True):
        size = np.sum(y == label)
        near = row <= np.sort(row[y == label])[min(3, size - 1) - 1]
        terms.append(digamma(near[y == label].sum()) - digamma(near.sum()) - digamma(size))
    return max(0, digamma(len(y)) + np.mean(terms))


@pytest.mark.parametrize("sizes", [(30, 170), (40, 40, 40), (1, 30, 30)])
@pytest.mark.parametrize("unit", [1e-6, 1, 1e9])
def test_it_equals_scikit_learn_without_ties(sizes, unit):
    random = np.random.default_rng(0)
    y = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    X = unit * (random.normal(size=(len(y), 15)) + y[:, None] * np.linspace(0, 3, 15))
    expected = mutual_info_classif(X, y, random_state=0)
    assert mutual_information(X, y) == pytest.approx(expected, abs=1e-9)


@given(sizes=CLASS_SIZES, levels=st.sampled_from([2, 5, 30, 10**6]), seed=st.integers(0, 99))
def test_it_follows_its_definition_with_ties_in_any_row_order(sizes, levels, seed):
    random = np.random.default_rng(seed)
    y = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    X = (random.integers(-levels, levels, (len(y), 3)) + y[:, None]).astype(np.float32)
    assert mutual_information(X, y) == pytest.approx([by_definition(gene, y) for gene in X.T])


def test_zeros_earn_nothing_unless_they_follow_the_class():
    random, y = np.random.default_rng(0), np.repeat([0, 1], [30, 270])
    noise = random.lognormal(size=(300, 300))
    sparse = noise * (random.random(noise.shape) < 0.05)
    assert mutual_information(sparse, y).mean() < mutual_information(noise, y).mean()
    assert mutual_information(sparse, y).max() < 0.02
    assert mutual_information(np.zeros((300, 1)), y) == 0
    entropy = -(0.1 * np.log(0.1) + 0.9 * np.log(0.9))
    assert mutual_information(noise[:, :1] * y[:, None], y) == pytest.approx(entropy, abs=0.01)
