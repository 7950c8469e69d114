"""Exact lazy greedy cover of pairs of samples."""

import numpy as np
from scipy import sparse

from analysis.arrays import BLOCK_CELLS, Floats, Integers, Mask, blocks
from analysis.selection.peep import Weights

_FIRST_BATCH = 64
_FEW_GROUPS, _MANY_GROUPS = 32, 300
#: With less than this share of a table open, a sparse product beats the dense one.
_SPARSE_SHARE = 0.1
#: A round ends when no gene adds this much of one pair.
_LEAST_GAIN = 0.5


class ExactCover:
    """The pairs that the genes added so far leave uncovered.

    A gene covers a pair by the product of its two entries. Samples with equal entries in every
    added gene are interchangeable, so what is open is kept between such groups, and a gene's gain
    is a quadratic form in its sums over them. No table of pairs × genes ever exists.
    """

    def __init__(self, perturbations: Weights) -> None:
        self._profile = perturbations
        self._count = len(perturbations.rows)
        self._pairs = max(1, self._count * (self._count - 1) // 2)
        self._by_mass = np.argsort(-perturbations.mass)
        self._mass = perturbations.mass[self._by_mass]
        self.restart()

    def restart(self) -> None:
        """Uncover every pair."""
        self._group: Integers = np.zeros(self._count, np.intp)
        self._open: Floats = np.ones((1, 1), np.float32)
        self._bound = self._profile.most_pairs()[self._by_mass]

    def add(self, column: int) -> float:
        """Cover with one more gene, and return the share of all pairs that it adds."""
        entries = self._profile.entries(np.arange(self._count), np.array([column]))[:, 0]
        before = self._degrees()
        # Samples with no open pair become one group, which is closed within itself too.
        entries[before <= 0] = 1
        levels = np.unique(entries, return_inverse=True)[1]
        kinds = np.where(before > 0, self._group * self._count + levels, -1)
        _, first, group = np.unique(kinds, return_index=True, return_inverse=True)
        parent, level = self._group[first], entries[first].astype(np.float32)
        still_open = np.empty((len(parent),) * 2, np.float32)
        for run in blocks(len(parent), len(parent)):
            still_open[run] = self._open[parent[run]].take(parent, axis=1)
            still_open[run] *= 1 - np.outer(level[run], level)
        self._open, self._group = still_open, group
        return float(before.sum() - self._degrees().sum()) / 2 / self._pairs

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
        groups, starts = np.unique(self._group[active], return_index=True)
        between = _form(self._open, groups)
        hope = self._bound * weights
        queue = np.flatnonzero(hope >= _LEAST_GAIN)
        leaders, top, size = queue[:0], _LEAST_GAIN, _FIRST_BATCH
        while len(queue):
            batch, queue = queue[:size], queue[size:]
            nearby = batch[np.argsort(self._by_mass[batch])]
            entries = self._profile.entries(active, self._by_mass[nearby])
            self._bound[nearby] = _gains(entries, starts, between)
            tried = np.concatenate([leaders, batch])
            gains = self._bound[tried] * weights[tried]
            top = max(top, float(gains.max()))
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
        sizes = np.bincount(self._group).astype(np.float32)
        return (self._open @ sizes - self._open.diagonal())[self._group].astype(np.float64)


def _form(table: Floats, groups: Integers) -> Floats | sparse.csr_array:
    """Return a matrix with the quadratic form of a symmetric table among some of its groups."""
    if len(groups) > _MANY_GROUPS:
        is_open = table > 0
        if np.count_nonzero(is_open) < _SPARSE_SHARE * table.size:
            rows, columns = np.divmod(np.flatnonzero(is_open), len(table))
            rows, columns = rows[rows <= columns], columns[rows <= columns]
            doubled = table[rows, columns] * np.where(rows < columns, 2, 1).astype(table.dtype)
            return sparse.csr_array((doubled, (rows, columns)), table.shape)[groups][:, groups]
    return table if len(groups) == len(table) else table[np.ix_(groups, groups)]


def _gains(entries: np.ndarray, starts: Integers, between: Floats | sparse.csr_array) -> Floats:
    """Return each gene's gain, from samples in order of group and what is open between groups."""
    if entries.dtype == bool:
        # Counts of samples are exact in single precision; only counts of pairs need double.
        sums = _group_counts(entries, starts)
        partners = between @ sums - between.diagonal()[:, None]
        return np.einsum("ij,ij->j", partners, sums, dtype=np.float64) / 2
    sums, squares = entries, np.square(entries)
    if len(starts) < len(entries):
        sums, squares = (np.add.reduceat(each, starts) for each in (sums, squares))
    return (np.einsum("ij,ij->j", between @ sums, sums) - between.diagonal() @ squares) / 2


def _group_counts(entries: Mask, starts: Integers) -> Floats:
    """Return groups × genes: how many of each run of rows are true."""
    if len(starts) <= _FEW_GROUPS:
        parts = np.split(entries.view(np.uint8), starts[1:])
        return np.array([part.sum(axis=0, dtype=np.uint16) for part in parts], np.float32)
    rows = len(entries)
    members = sparse.csr_array((np.ones(rows, np.float32), np.arange(rows), np.r_[starts, rows]))
    return members @ entries.astype(np.float32)
