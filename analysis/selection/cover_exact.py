"""Exact lazy greedy cover of pairs of samples."""

import numpy as np

from analysis.arrays import BLOCK_CELLS, Floats, Integers
from analysis.selection.peep import Perturbations

_FIRST_BATCH = 64
#: A round ends when no gene adds this much of one pair.
_LEAST_GAIN = 0.5


class ExactCover:
    """The pairs that the genes added so far leave uncovered.

    A gene covers a pair by the product of its two entries. Samples with equal entries in every
    added gene are interchangeable, so what is open is kept between such groups, and a gene's gain
    is a quadratic form in its sums over them. No table of pairs × genes ever exists.
    """

    def __init__(self, perturbations: Perturbations) -> None:
        self._profile = perturbations
        self._count = len(perturbations.rows)
        self._pairs = max(1, self._count * (self._count - 1) // 2)
        self._by_mass = np.argsort(-perturbations.mass)
        self._mass = perturbations.mass[self._by_mass].astype(np.float64)
        self.restart()

    def restart(self) -> None:
        """Uncover every pair."""
        self._group: Integers = np.zeros(self._count, np.intp)
        self._open: Floats = np.ones((1, 1))
        self._bound = self._profile.most_pairs(self._mass)

    def add(self, column: int) -> float:
        """Cover with one more gene, and return the share of all pairs that it adds."""
        entries = self._profile.of_genes(np.array([column]))[:, 0].astype(np.float64)
        before = self._degrees().sum()
        levels = np.unique(entries, return_inverse=True)[1]
        _, first, group = np.unique(
            self._group * self._count + levels, return_index=True, return_inverse=True
        )
        parent, level = self._group[first], entries[first]
        self._open = self._open[np.ix_(parent, parent)] * (1 - np.outer(level, level))
        self._group = group
        return float(before - self._degrees().sum()) / 2 / self._pairs

    def best(self, weights: Floats) -> int | None:
        """Return the gene with the highest weighted gain, or nothing if no gene adds a pair.

        Ties go to the gene perturbed in more samples, then to the larger mean |z|.
        """
        degrees = self._degrees()
        active = np.flatnonzero(degrees > 0)
        if not len(active):
            return None
        active = active[np.argsort(self._group[active], kind="stable")]
        # A product is at most the mean of the two squares, so a gene gains at most half the open
        # pairs of the busiest samples that its mass can reach. Gains also never grow.
        reach = np.concatenate([[0], np.cumsum(np.sort(degrees)[::-1])])
        ceiling = np.interp(self._mass, np.arange(len(reach)), reach) / 2
        np.minimum(self._bound, ceiling, out=self._bound)
        tied = self._search(weights[self._by_mass], active)
        if len(tied) < 2:
            return int(tied[0]) if len(tied) else None
        return int(tied[np.argmax(self._profile.strength(tied))])

    def _search(self, weights: Floats, active: Integers) -> Integers:
        """Return the genes with the top gain and, among those, the top mass.

        Genes are tried by falling mass in growing batches, passing over any that cannot win.
        """
        hope = self._bound * weights
        queue = np.flatnonzero(hope >= _LEAST_GAIN)
        leaders, top, size = queue[:0], _LEAST_GAIN, _FIRST_BATCH
        while len(queue):
            batch, queue = queue[:size], queue[size:]
            self._bound[batch] = self._gains(self._by_mass[batch], active)
            tried = np.concatenate([leaders, batch])
            gains = self._bound[tried] * weights[tried]
            top = max(top, gains.max())
            leaders = tried[gains == top]
            if len(leaders):
                mass = self._mass[leaders[0]]
                leaders = leaders[self._mass[leaders] == mass]
                queue = queue[
                    (hope[queue] > top) | (hope[queue] == top) & (self._mass[queue] == mass)
                ]
            size = max(_FIRST_BATCH, min(2 * size, BLOCK_CELLS // len(active)))
        return np.sort(self._by_mass[leaders])

    def _degrees(self) -> Floats:
        """Return how many open pairs each sample is in."""
        sizes = np.bincount(self._group)
        return (self._open @ sizes - self._open.diagonal())[self._group]

    def _gains(self, columns: Integers, active: Integers) -> Floats:
        entries = self._profile.of_genes(columns, active).astype(np.float64)
        own = self._group[active]
        groups, starts = np.unique(own, return_index=True)
        sums = entries if len(groups) == len(own) else np.add.reduceat(entries, starts, axis=0)
        between = (
            self._open if len(groups) == len(self._open) else self._open[np.ix_(groups, groups)]
        )
        with_itself = self._open.diagonal()[own] @ np.square(entries)
        return (np.einsum("ij,ij->j", between @ sums, sums) - with_itself) / 2
