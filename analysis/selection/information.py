"""Mutual information between every gene and the class, by nearest neighbours."""

import numpy as np
from scipy.special import digamma

from analysis.arrays import Floats, Integers, Matrix, blocks
from analysis.threads import thread_map

NEIGHBOURS = 3

# Values become whole numbers whose two lowest bits say what they stand for. One plain sort then
# puts each neighbourhood's two ends around the samples that lie in it, ties included.
_LOW_END, _OTHER_CLASS, _OWN_CLASS, _HIGH_END = range(4)
_VALUE_BITS = 58
_COUNT_BITS = 32
_TALLY = np.array([0, 1, 1 + (1 << _COUNT_BITS), 0])

_CACHED_CELLS = 1 << 15


def mutual_information(X: Matrix, y: Integers, neighbours: int = NEIGHBOURS) -> Floats:
    """Return each gene's mutual information with the class, in nats.

    Ross (2014), PLOS ONE 9:e87357; on tie-free data this is ``mutual_info_classif``. That breaks
    ties with random noise. Here all samples tied with the k-th neighbour count as neighbours, so
    the result is repeatable, and a run of zeros tells only what its mix of classes tells.
    """
    classes = [np.flatnonzero(y == label) for label in np.unique(y)]
    classes = [rows for rows in classes if len(rows) > 1]
    if len(classes) < 2:
        return np.zeros(X.shape[1])
    rows, sizes = np.concatenate(classes), np.array([len(each) for each in classes])
    psi = digamma(np.arange(len(rows) + 1))

    def score(genes: slice) -> Floats:
        values = np.ascontiguousarray(X[rows, genes].T)
        parts = blocks(len(values), len(rows), _CACHED_CELLS)
        return np.concatenate([_log_purity(values[part], sizes, neighbours, psi) for part in parts])

    purity = np.concatenate(thread_map(score, blocks(X.shape[1], len(rows))))
    return np.maximum(0, psi[len(rows)] + (purity - sizes @ psi[sizes]) / len(rows))


def _log_purity(values: Matrix, sizes: Integers, neighbours: int, psi: Floats) -> Floats:
    """Sum ψ(neighbours of a sample's own class) − ψ(all its neighbours) over the samples.

    ``values`` is genes × samples, with the classes side by side.
    """
    exponents = np.frexp(np.abs(values).max(axis=1, keepdims=True).astype(np.float64))[1]
    keys = (values * np.ldexp(1.0, _VALUE_BITS - exponents)).astype(np.int64) << 2
    total = np.zeros(len(values))
    for start, size in zip(sizes.cumsum() - sizes, sizes, strict=True):
        own = np.sort(keys[:, start : start + size])
        reach = _distance_to_neighbour(own, min(neighbours, size - 1))
        merged = np.concatenate([keys, own - reach, own + reach + _HIGH_END], axis=1)
        merged[:, : keys.shape[1]] += _OTHER_CLASS
        merged[:, start : start + size] = own + _OWN_CLASS
        merged.sort()
        kinds = merged.ravel() & 3
        passed = _TALLY.take(kinds).cumsum()
        # Both ends rise with the sample's value, so the i-th low and high ends belong together.
        inside = passed.take(np.flatnonzero(kinds == _HIGH_END))
        inside -= passed.take(np.flatnonzero(kinds == _LOW_END))
        inside -= _TALLY[_OWN_CLASS]
        terms = psi.take(inside >> _COUNT_BITS) - psi.take(inside & (1 << _COUNT_BITS) - 1)
        total += terms.reshape(own.shape).sum(axis=1)
    return total


def _distance_to_neighbour(ordered: Integers, k: int) -> Integers:
    """Return the distance to each value's k-th nearest neighbour in its sorted row."""
    reach = np.full_like(ordered, np.iinfo(ordered.dtype).max)
    first, last = ordered[:, :-k], ordered[:, k:]
    for place in range(k + 1):
        window = np.s_[:, place : place + first.shape[1]]
        furthest = np.maximum(ordered[window] - first, last - ordered[window])
        np.minimum(reach[window], furthest, out=reach[window])
    return reach
