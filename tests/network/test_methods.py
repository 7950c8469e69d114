import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse, stats
from sklearn.tree import DecisionTreeRegressor

from analysis.network import correlation, forest
from analysis.network.borda import borda
from analysis.network.correlation import kendall, pearson, ranks_of
from analysis.network.information import binned_information, clr, equal_bins, mrnetb
from analysis.network.modules import find_modules, modularity
from benchmarks.peers import plain_network as plain


def related(samples, genes, seed=0):
    random = np.random.default_rng(seed)
    factors = random.normal(size=(samples, 4)) @ random.normal(size=(4, genes))
    return (factors + random.normal(size=(samples, genes))).astype(np.float32)


@given(st.integers(0, 10**6), st.integers(10, 41), st.sampled_from([0, 4]))
def test_pairwise_methods_equal_scipy_and_scikit_learn(seed, samples, decimals):
    values, every = related(samples, 6, seed).round(decimals), np.arange(6)
    ranks = ranks_of(values)
    assert_allclose(pearson(values), np.corrcoef(values.T), atol=1e-6)
    assert_allclose(pearson(ranks), stats.spearmanr(values).statistic, atol=1e-9)
    assert_allclose(kendall(ranks, 0)[0], plain.kendall_row(values, 0, every), atol=1e-9)
    binned = equal_bins(ranks)
    information = np.array([plain.information_row(binned, gene, every) for gene in every])
    assert_allclose(binned_information(binned), information, atol=1e-9)


def test_clr():
    information = binned_information(equal_bins(ranks_of(related(80, 20))))
    assert_allclose(clr(information), plain.clr(information), atol=1e-9)


def test_kendall_of_a_large_cohort_is_close_on_a_share_of_the_pairs(monkeypatch):
    values = related(1200, 5)
    monkeypatch.setattr(correlation, "MAX_SAMPLE_PAIRS", 100_000)
    assert_allclose(
        kendall(ranks_of(values), 0)[0], plain.kendall_row(values, 0, range(5)), atol=0.01
    )


@given(st.integers(0, 10**6), st.integers(3, 30))
def test_mrnetb_equals_one_target_at_a_time(seed, genes):
    correlations = pearson(related(40, genes, seed))
    information = -0.5 * np.log(1 - (correlations - np.eye(genes)) ** 2)
    scores = np.array([plain.mrnetb_row(information, target) for target in range(genes)])
    assert_allclose(mrnetb(correlations), np.maximum(scores, scores.T), atol=1e-9)


def test_a_tree_that_sees_everything_equals_scikit_learns():
    # With three genes a node tries two of them; a twin makes every choice the same predictor.
    values = related(700, 2).round(1)[:, [0, 1, 1]]
    ranks = ranks_of(values)
    responses = np.rint(stats.rankdata(values[:, 0] + np.arange(700) / 1e4)).astype(np.int32) * 16
    grower = forest._Grower((ranks - 1).astype(np.uint32) << 14, np.random.default_rng(0))
    trees = 40  # Enough for their nodes to span several sorts.
    level = forest._Level(
        np.zeros(trees, int),
        np.full(trees, 700),
        np.tile(np.arange(700), trees),
        np.tile(responses, trees),
    )
    gains = [gain.sum() for _, _, gain in grower.grow(level)]
    tree = DecisionTreeRegressor(min_samples_split=forest.MIN_SPLIT).fit(values[:, 1:2], responses)
    explained = ((tree.predict(values[:, 1:2]) - responses.mean()) ** 2).sum()
    assert sum(gains) / trees == pytest.approx(explained, rel=1e-3)


def test_forest_importances_agree_with_scikit_learn():
    values = related(120, 25)
    ours = forest.genie3(values, ranks_of(values), 200, 0)
    theirs = np.array([plain.genie3_row(values, target, 200) for target in range(4)])
    assert np.corrcoef(ours[:4].ravel(), theirs.ravel())[0, 1] > 0.95
    assert_allclose(ours.sum(axis=1), 1)
    assert not ours.diagonal().any()


def test_borda_averages_ranks_and_shares_ties():
    first = np.array([[9, 1, 2], [1, 9, 3], [2, 3, 9.0]])
    second = np.array([[0, 0, 0], [0, 0, 0], [0, 5, 0.0]])
    expected = np.array([[0, 3.5, 4.5], [3.5, 0, 7.75], [4.5, 7.75, 0]]) / 8
    assert_allclose(borda([first, second]), expected)


def test_modules_of_cliques_joined_in_a_ring():
    cliques = np.repeat([0, 1, 2, 3], [7, 6, 5, 1])
    links = (cliques[:, None] == cliques) & ~np.eye(19, dtype=bool)
    links[[0, 7, 13], [8, 14, 1]] = True
    graph = sparse.csr_array((links | links.T).astype(float))
    modules = find_modules(graph, 0)
    assert list(modules) == [1] * 7 + [2] * 6 + [3] * 5 + [0]
    assert modularity(graph, modules) == pytest.approx(46 / 49 - (44**2 + 32**2 + 22**2) / 98**2)
