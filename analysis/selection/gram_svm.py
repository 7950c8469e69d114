"""A linear SVM on a Gram matrix, for fitting the same samples again and again with other genes."""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
from sklearn.svm import SVC

from analysis.arrays import Floats, Integers, Matrix, blocks
from analysis.progress import checkpoint

_WARM_STEPS = 8
_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class ZScores:
    """Each gene's mean and population deviation, in double precision as libsvm works."""

    mean: Floats
    scale: Floats

    @classmethod
    def fit(cls, X: Matrix) -> Self:
        """Learn them from all rows. A constant gene's z is 0."""
        mean, variance = X.mean(axis=0, dtype=np.float64), np.zeros(X.shape[1])
        for rows in blocks(*X.shape):
            checkpoint()
            centred = X[rows] - mean
            variance += np.einsum("ij,ij->j", centred, centred) / len(X)
        return cls(mean, np.where(variance > 1e-24 * mean**2, np.sqrt(variance), np.inf))

    def of(self, X: Matrix, columns: Integers) -> Matrix:
        """Return z for some genes of ``X``."""
        checkpoint()
        z = X.take(columns, axis=1).astype(np.float64, copy=False)
        z -= self.mean[columns]
        z /= self.scale[columns]
        return z


class GramSvm:
    """scikit-learn's ``SVC`` with C = 1: one machine for each pair of classes, which then vote.

    A refit starts from the support vectors of the last fit, and calls libsvm only when a few
    corrections to them do not reach the optimum.

    Attributes
    ----------
    duals
        Pairs × samples. A pair's gene weights are its row times the samples' values.
    """

    def __init__(self, y: Integers, balanced: bool) -> None:
        counts = np.bincount(y)
        pairs = list(combinations(np.flatnonzero(counts), 2))
        # Pairs × classes: −1 for a pair's first class and 1 for its second.
        self._sides = np.zeros((len(pairs), len(counts)))
        for side, pair in zip(self._sides, pairs, strict=True):
            side[list(pair)] = -1, 1
        self._targets = self._sides[:, y]
        self._costs = len(y) / np.count_nonzero(counts) / counts[y] if balanced else np.ones(len(y))
        self.duals, self._offsets = np.zeros((len(pairs), len(y))), np.zeros(len(pairs))

    def fit(self, gram: Matrix) -> Self:
        """Fit to the products of the training samples with each other."""
        for pair, targets in enumerate(self._targets):
            checkpoint()
            solution = _corrected(gram, targets, self._costs, self.duals[pair], self._offsets[pair])
            self.duals[pair], self._offsets[pair] = solution or _solved(gram, targets, self._costs)
        return self

    def margins(self, products: Matrix) -> Floats:
        """Return samples × pairs, from the products of new samples with the training samples."""
        return products @ self.duals.T + self._offsets

    def calls(self, margins: Floats) -> Integers:
        """Return the class that wins most pairs."""
        return (np.where(margins >= 0, 1.0, -1.0) @ self._sides).argmax(axis=-1)

    def class_scores(self, margins: Floats) -> Floats:
        """Return samples × classes: each class's summed margin."""
        return margins @ self._sides


def _solved(gram: Matrix, targets: Floats, costs: Floats) -> tuple[Floats, float]:
    rows = np.flatnonzero(targets)
    own = gram if len(rows) == len(gram) else gram[np.ix_(rows, rows)]
    # A seed of its own keeps libsvm from drawing on NumPy's global generator.
    machine = SVC(kernel="precomputed", random_state=0)
    machine.fit(own, targets[rows].astype(np.intp), sample_weight=costs[rows])
    duals = np.zeros(len(gram))
    duals[rows[machine.support_]] = machine.dual_coef_[0]
    return duals, machine.intercept_[0]


def _corrected(
    gram: Matrix, targets: Floats, costs: Floats, duals: Floats, offset: float
) -> tuple[Floats, float] | None:
    """Return the optimum if primal-dual active-set steps reach it from a nearby solution."""
    low, high = np.minimum(targets, 0) * costs, np.maximum(targets, 0) * costs
    free = np.flatnonzero((low < duals) & (duals < high))
    stride = len(gram) / max(gram.trace(), _TOLERANCE)
    for _ in range(_WARM_STEPS):
        if not len(free):
            break
        duals = duals.copy()
        duals[free] = 0
        system = np.ones((len(free) + 1, len(free) + 1))
        products = gram[free]
        system[:-1, :-1], system[-1, -1] = products[:, free], 0
        try:
            solution = np.linalg.solve(
                system, np.append(targets[free] - products @ duals, -duals.sum())
            )
        except np.linalg.LinAlgError:
            break
        duals[free], offset = solution[:-1], solution[-1]
        support = np.flatnonzero(duals)
        wanted = duals + stride * (targets - offset - duals[support] @ gram[support])
        allowed = np.minimum(np.maximum(wanted, low), high)
        error = np.abs(allowed - duals).max() + abs(duals.sum())
        if error < _TOLERANCE * stride:
            return duals, offset
        if error > 10 * costs.max():
            break
        duals, free = allowed, np.flatnonzero((low < wanted) & (wanted < high))
    return None


def elimination_order(X: Matrix, y: Integers, z: ZScores, published: bool = False) -> Integers:
    """Return the genes in the reverse of the order in which SVM-RFE drops them.

    Guyon et al. (2002), Machine Learning 46:389-422. Each step of a class-balanced SVM drops half
    of the genes that are left. ``published`` follows scikit-learn's ``RFE(step=0.5)`` on an
    unweighted SVM, whose every step drops half of the *first* count: its choice for any size is
    the start of this order.
    """
    order, left = np.arange(X.shape[1]), X.shape[1]
    svm = GramSvm(y, balanced=True)
    while left > 1:
        genes = np.sort(order[:left])
        parts = [genes[block] for block in blocks(left, len(X))]
        gram = np.zeros((len(X), len(X)))
        for part in parts:
            values = z.of(X, part)
            gram += values @ values.T
        # A fresh machine stops where libsvm stops, and so orders near ties as scikit-learn does.
        duals = (GramSvm(y, balanced=False) if published else svm).fit(gram).duals
        support = duals.any(axis=0)
        vectors, duals = X[support], duals[:, support]
        weights = np.concatenate([((duals @ z.of(vectors, p)) ** 2).sum(axis=0) for p in parts])
        order[:left] = genes[np.argsort(weights, kind="stable")[::-1]]
        left -= (len(order) if published else left) // 2
    return order
