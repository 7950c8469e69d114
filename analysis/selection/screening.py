"""Cut a large study down, inside the training samples, to what a slow selector can take."""

import numpy as np

from analysis.arrays import Floats, Integers, Matrix
from analysis.moments import column_moments

#: The most samples that an SVM or a tree is fitted to while genes are ranked.
MOST_SAMPLES = 1_000


class Screen:
    """Ranks genes by how well their means separate the classes, leaving out any one fold.

    With two classes this is the order of the F-test. With more, the classes take turns to name
    their best gene against the rest, so that one distinct class cannot take every place. The data
    are read once, however many folds there are.
    """

    def __init__(self, X: Matrix, y: Integers, folds: Integers | None = None) -> None:
        folds = np.zeros_like(y) if folds is None else folds
        cells, cell_of = np.unique(np.column_stack([folds, y]), axis=0, return_inverse=True)
        self._folds, self._classes = cells.T
        self._sizes = np.bincount(cell_of)
        self._means, self._squares = np.empty((2, len(cells), X.shape[1]), X.dtype)
        for cell, size in enumerate(self._sizes):
            mean, deviation, _ = column_moments(X, np.flatnonzero(cell_of == cell))
            self._means[cell], self._squares[cell] = mean, deviation**2 * (size - 1)

    def ranking(self, without: int = -1) -> Integers:
        """Return every column, best first, judged on all samples but those of one fold."""
        orders = np.argsort(-self._separation(self._folds != without), axis=1, kind="stable")
        return first_of_each(orders.T.ravel()) if len(orders) > 1 else orders[0]

    def _separation(self, kept: np.ndarray) -> Floats:
        sizes, classes = self._sizes[kept], self._classes[kept]
        offsets = self._means[kept] - self._means[kept.argmax()]
        offsets = offsets - np.average(offsets, axis=0, weights=sizes)
        total = self._squares[kept].sum(axis=0) + sizes @ offsets**2
        present = np.unique(classes)
        members = classes == present[: 1 if len(present) == 2 else None, None]
        return ((members * sizes) @ offsets) ** 2 / np.where(total > 0, total, np.inf)


def first_of_each(*rankings: Integers) -> Integers:
    """Join rankings end to end, keeping each column's first place."""
    joined = np.concatenate(rankings)
    return joined[np.sort(np.unique(joined, return_index=True)[1])]


def thinned(y: Integers, seed: int, most: int = MOST_SAMPLES) -> Integers:
    """Return at most ``most`` rows, dropping at random from the largest classes."""
    shuffled = np.random.default_rng(seed).permutation(len(y))
    by_class = shuffled[np.argsort(y[shuffled], kind="stable")]
    place_in_class = np.arange(len(y)) - np.searchsorted(y[by_class], y[by_class])
    return np.sort(by_class[np.argsort(place_in_class, kind="stable")[:most]])
