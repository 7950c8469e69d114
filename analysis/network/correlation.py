"""Pearson, Spearman and Kendall correlations of all pairs of columns, as matrix products."""

from functools import reduce

import numpy as np
from scipy.stats import rankdata

from analysis.arrays import Integers, Matrix, blocks
from analysis.progress import steps
from analysis.threads import thread_map

#: Kendall's tau compares every pair of samples up to this many pairs (1,000 samples).
MAX_SAMPLE_PAIRS = 500_000
#: The pairs are summed in this many parts, so that few genes × genes totals exist at once.
_PARTS = 8


def cosines(products: Matrix) -> Matrix:
    """Scale inner products to a unit diagonal. A column of zeros is unrelated to all."""
    lengths = np.sqrt(np.diag(products), dtype=np.float64)
    lengths[lengths == 0] = np.inf
    return np.clip(products / np.outer(lengths, lengths), -1, 1)


def pearson(values: Matrix) -> Matrix:
    """Return genes × genes for samples × genes."""
    centred = values - values.mean(axis=0, dtype=np.float64)
    runs = blocks(values.shape[1], values.size, 1 << 29)
    return cosines(np.vstack(thread_map(lambda run: centred[:, run].T @ centred, runs)))


def ranks_of(values: Matrix) -> Matrix:
    """Return each sample's rank, from 1, within each gene. Ties share their mean rank."""
    runs = blocks(values.shape[1], len(values), 1 << 17)
    ranks = thread_map(lambda run: rankdata(values[:, run], axis=0).astype(np.float32), runs)
    return np.ascontiguousarray(np.hstack(ranks))


def kendall(ranks: Matrix, seed: int) -> Matrix:
    """Return tau-b: the cosine between two genes' signs of change over pairs of samples.

    Past ``MAX_SAMPLE_PAIRS``, each sample is compared with an equal number of random others.
    """
    count = len(ranks)
    # Doubled ranks differ by whole numbers, so clipping a difference gives its sign.
    doubled = 2 * ranks[np.random.default_rng(seed).permutation(count)]
    gaps = np.arange(1, min(count // 2, max(1, MAX_SAMPLE_PAIRS // count)) + 1)

    def products(part: Integers) -> Matrix:
        total = np.zeros((ranks.shape[1],) * 2, np.float32)
        for run in steps(blocks(len(part), count, 2048)):
            # Round a circle of samples, the gap of half a turn meets each pair twice.
            signs = np.vstack(
                [
                    (np.roll(doubled, gap, axis=0) - doubled)[: gap if 2 * gap == count else count]
                    for gap in part[run]
                ]
            )
            np.clip(signs, -1, 1, out=signs)
            total += signs.T @ signs
        return total

    return cosines(reduce(np.add, thread_map(products, np.array_split(gaps, _PARTS))))
