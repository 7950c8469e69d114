"""Solve a linear SVM: on the genes, or on the samples' inner products where those are fewer."""

from itertools import combinations_with_replacement
from math import isqrt

import numpy as np

from analysis.arrays import Floats, Integers, Matrix, blocks
from analysis.process import in_process
from analysis.progress import checkpoint

#: A soft margin. A hard one hugs the tighter class, and then fails on another platform.
PENALTY = 0.1
#: With more samples than this, the solver takes longer than Cancel may wait.
_MOST_SAMPLES_IN_THREAD = 1_500
_PRODUCTS_A_STEP = 10**10


def fit_svm(x: Matrix, labels: Integers, shares: Floats, published: bool) -> tuple[Floats, Floats]:
    """Return the weights, as genes × sides, and the intercepts.

    ``shares`` weigh the samples, but not in the ``published`` classifier.
    """
    if x.shape[1] <= len(x):
        return _solve(x, labels, shares, published, x.dtype)
    products = np.zeros((len(x), len(x)), x.dtype)
    strips = blocks(len(x), 1, isqrt(_PRODUCTS_A_STEP // x.shape[1]))
    for earlier, later in combinations_with_replacement(strips, 2):
        checkpoint()
        products[later, earlier] = x[later] @ x[earlier].T
    if len(x) > _MOST_SAMPLES_IN_THREAD:
        duals, intercepts = in_process(_solve_products, products, labels, shares, published)
    else:
        duals, intercepts = _solve_products(products, labels, shares, published)
    return x.T @ duals.astype(x.dtype), intercepts


def _solve_products(
    products: Matrix, labels: Integers, shares: Floats, published: bool
) -> tuple[Floats, Floats]:
    """Return each sample's part in the weights, and the intercepts, from a lower triangle.

    The Cholesky factor is a set of few features that have these inner products.
    """
    from scipy.linalg import lapack, solve_triangular

    least = 1e-5 * products.diagonal().max()
    factor, pivots, rank, _ = lapack.dpstrf(products, tol=least, lower=1)
    factor, order = np.tril(factor)[:, : max(rank, 1)], pivots - 1
    weights, intercepts = _solve(factor, labels[order], shares[order], published, products.dtype)
    duals = np.zeros((len(order), len(intercepts)))
    duals[order[:rank]] = solve_triangular(factor[:rank, :rank].T, weights[:rank])
    return duals, intercepts


def _solve(
    features: Matrix, labels: Integers, shares: Floats, published: bool, precision: np.dtype
) -> tuple[Floats, Floats]:
    from sklearn import config_context
    from sklearn.svm import SVC, LinearSVC

    if published:
        sides = [1] if labels.max() == 1 else range(labels.max() + 1)
        machines = [SVC(kernel="linear").fit(features, labels == side) for side in sides]
    else:
        # With thousands of genes, rounding keeps the solver from reaching the finer tolerance.
        tol = 1e-6 if precision == np.float64 else 1e-4
        machine = LinearSVC(C=PENALTY, dual=False, intercept_scaling=10, tol=tol, random_state=0)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            machines = [machine.fit(features, labels, sample_weight=shares)]
    weights = np.concatenate([each.coef_ for each in machines]).T
    return weights, np.concatenate([each.intercept_ for each in machines])
