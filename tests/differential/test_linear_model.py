import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from analysis.differential.limma import moderated_statistic
from analysis.differential.linear_model import Design, Weighted


@given(st.integers(0, 10**6), st.integers(2, 4), st.integers(1, 8), st.sampled_from([0, 0.3]))
def test_absorbed_blocks_equal_dense_least_squares(seed, classes, block_count, missing):
    random = np.random.default_rng(seed)
    labels, blocks = np.arange(24) % classes, random.permutation(24) % block_count
    values, weights = random.normal(size=(24, 4)), random.uniform(0.2, 3, (24, 4))
    values[random.random(values.shape) < missing] = np.nan
    fit, _ = Design(labels, blocks).fit(values, weights)
    dense = np.column_stack([np.eye(block_count)[blocks], np.eye(classes)[labels][:, 1:]])
    for gene in range(4):
        rows = ~np.isnan(values[:, gene])
        roots = np.sqrt(weights[rows, gene])
        x, y = dense[rows] * roots[:, None], values[rows, gene] * roots
        inverse = np.linalg.pinv(x, 1e-9)
        known = np.isclose(np.diag(inverse @ x), 1)[block_count:]
        assert_allclose(fit.residual[gene], ((y - x @ inverse @ y) ** 2).sum(), atol=1e-9)
        assert fit.residual_df[gene] == rows.sum() - np.linalg.matrix_rank(x)
        estimates = np.where(known, (inverse @ y)[block_count:], np.nan)
        variances = np.where(known, (inverse**2).sum(axis=1)[block_count:], np.nan)
        assert_allclose(fit.estimates[:, gene], estimates, atol=1e-9)
        assert_allclose(fit.unscaled_variances[:, gene], variances, atol=1e-9)


def test_leverages_are_the_diagonal_of_the_hat_matrix():
    labels, blocks = np.arange(15) % 2, np.arange(15) // 4
    weights = np.random.default_rng(0).uniform(0.1, 5, (15, 1))
    x = np.column_stack([np.eye(4)[blocks], labels]) * np.sqrt(weights)
    leverages = Weighted(Design(labels, blocks), weights).leverages()
    assert_allclose(leverages[:, 0], np.diag(x @ np.linalg.pinv(x)))


def test_constant_and_empty_genes_score_zero_and_change_nothing():
    values, labels = np.random.default_rng(0).normal(size=(10, 30)), np.arange(10) % 2
    padded = np.column_stack([values, np.full((10, 50), 0.1), np.full(10, np.nan)])
    statistics = moderated_statistic(padded, labels)
    assert_allclose(statistics[:30], moderated_statistic(values, labels), rtol=1e-3)
    assert not statistics[30:].any()
