import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from analysis.selection.baselines import pool_cut
from analysis.selection.column_subsets import iter_fs
from analysis.selection.registry import make_selector

Y = np.repeat([0, 1], [20, 40])


def noise(genes=100):
    return np.random.default_rng(0).normal(size=(len(Y), genes))


def test_limma_ranks_lowered_and_raised_genes_together():
    X = noise()
    X[Y == 1, :3] += [2, -6, 4]
    selector = make_selector("limma", k=3).fit(X, Y)
    assert selector.order_.tolist() == [1, 2, 0]
    assert np.sign(selector.details_["statistic"]).tolist() == [-1, 1, 1]


def test_variance_is_that_of_numpy():
    X = noise()
    selector = make_selector("variance", k=5).fit(X, Y)
    variance = X.var(axis=0, ddof=1)
    assert selector.order_.tolist() == np.argsort(-variance)[:5].tolist()
    assert selector.details_["variance"] == pytest.approx(variance[selector.order_])


def test_no_selection_keeps_every_gene():
    assert make_selector("none", k=2).fit_transform(noise(), Y).shape == (60, 100)
    assert [len(p) for p in make_selector("none").panels(noise(), Y, Y, [1, 5])] == [100, 100]


def test_the_published_barabasi_pool_follows_its_definition():
    X = noise()
    X[20:50, 7] += 9
    X[30:50, 3] -= 9
    perturbed = np.abs((X - X[:20].mean(axis=0)) / X[:20].std(axis=0, ddof=1)) > 2.5
    counts, chance = perturbed[20:].sum(axis=0), perturbed[:20].mean()
    least = next(i for i in range(41) if 100 * stats.binom.sf(i, 40, chance) < 1)
    assert pool_cut(40, 100, chance) == least + 1
    selector = make_selector("barabasi", k=100, published=True).fit(X, Y)
    assert selector.order_[:2].tolist() == [7, 3]
    assert selector.details_["perturbed_share"] == pytest.approx(np.sort(counts)[::-1] / 40)
    assert (selector.details_["in_pool"] == (counts[selector.order_] > least + 1)).all()


def test_the_default_pool_holds_the_markers_and_little_noise():
    X = noise(1000)
    X[20:, :5] += 9
    selector = make_selector("barabasi", k=1000).fit(X, Y)
    pool = selector.order_[selector.details_["in_pool"] == 1]
    assert set(range(5)) <= set(pool) and len(pool) < 20


@pytest.mark.parametrize("name", ["two-phase", "iterfs"])
def test_column_subsets_take_one_gene_from_each_block_of_cases(name):
    X = noise(80).clip(-1, 1)
    for block in range(4):
        X[20 + 10 * block : 30 + 10 * block, 10 * block : 10 * block + 10] += 20
    assert sorted(make_selector(name, k=4).fit(X, Y).order_ // 10) == [0, 1, 2, 3]


@given(size=st.integers(1, 10), seed=st.integers(0, 99))
def test_no_single_swap_improves_on_iter_fs(size, seed):
    random = np.random.default_rng(seed)
    A = (random.random((8, 15)) < 0.4).astype(float)

    def projection(columns):
        return np.sum((A[:, columns] @ np.linalg.lstsq(A[:, columns], A)[0]) ** 2)

    chosen = iter_fs(A, A @ A.T, random.permutation(15), size).tolist()
    assert len(chosen) == min(size, np.linalg.matrix_rank(A))
    swaps = [[*set(chosen) - {out}, new] for out in chosen for new in range(15)]
    assert max(map(projection, swaps)) <= projection(chosen) + 1e-3
