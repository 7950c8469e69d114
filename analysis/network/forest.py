"""GENIE3 (Huynh-Thu et al. 2010): how much each gene helps a random forest to predict another.

Trees for many targets grow together, one level at a time. A sample's node, its rank in a candidate
gene and its target value are packed into one 32-bit key, so that one sort of plain integers puts
the targets of hundreds of nodes in the order in which their splits are tried.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from analysis.arrays import Floats, Integers, Matrix, blocks
from analysis.progress import checkpoint
from analysis.threads import thread_map

#: A tree sees the share of distinct samples that a bootstrap holds, and at most this many.
SAMPLE_SHARE, MAX_TREE_SAMPLES = 0.632, 1000
#: Smaller nodes are leaves, as in R's randomForest.
MIN_SPLIT = 6

_NODE_BITS, _RANK_BITS, _TARGET_BITS = 8, 10, 14
_TARGET_MASK = (1 << _TARGET_BITS) - 1
_TREES_AT_ONCE = 125
_SAMPLES_A_SORT = 4096


@dataclass(frozen=True)
class _Level:
    """The open nodes of all trees, with their samples laid out node by node."""

    targets: Integers
    sizes: Integers
    samples: Integers
    responses: Integers


def genie3(values: Matrix, ranks: Matrix, trees: int, seed: int) -> Matrix:
    """Return targets × predictors: each predictor's share of the explained variance."""
    samples, genes = values.shape
    lowest = values.min(axis=0)
    spans = np.maximum(values.max(axis=0) - lowest, np.finfo(np.float32).tiny)
    responses = np.rint((values - lowest) / spans * _TARGET_MASK).astype(np.int32)
    levels = (ranks - 1) * min(1, (1 << _RANK_BITS) / samples)
    keys = levels.astype(np.uint32) << _TARGET_BITS
    drawn = min(samples, max(MIN_SPLIT, round(SAMPLE_SHARE * samples)), MAX_TREE_SAMPLES)

    def forests(run: slice) -> Matrix:
        random, targets = np.random.default_rng([seed, run.start]), np.arange(genes)[run]
        totals = np.zeros((len(targets), genes))
        for _ in range(trees):
            rows = np.concatenate([random.choice(samples, drawn, replace=False) for _ in targets])
            own = responses[rows, targets.repeat(drawn)]
            level = _Level(targets, np.full(len(targets), drawn), rows, own)
            for target, predictor, gain in _Grower(keys, random).grow(level):
                np.add.at(totals, (target - run.start, predictor), gain)
        return totals / np.maximum(totals.sum(axis=1, keepdims=True), 1)

    return np.vstack(thread_map(forests, blocks(genes, 1, _TREES_AT_ONCE)))


class _Grower:
    """Grows one tree for each target. A node tries √genes neighbours in a random ring of genes."""

    def __init__(self, keys: Integers, random: np.random.Generator) -> None:
        self._random, self._genes = random, keys.shape[1]
        self._tried = max(2, round(np.sqrt(self._genes)))
        self._ring = np.resize(random.permutation(self._genes), self._genes + self._tried - 1)
        self._place_of = np.argsort(self._ring[: self._genes])
        self._keys = keys.take(self._ring, axis=1)
        self._windows = sliding_window_view(self._keys, self._tried, axis=1)

    def grow(self, level: _Level) -> Iterator[tuple[Integers, Integers, Floats]]:
        """Yield, level by level, each split's target, predictor and fall in squared error."""
        while len(level.sizes):
            checkpoint()
            places, cuts, gains = self._best_splits(level)
            yield level.targets, self._ring[places], gains
            node = np.arange(len(level.sizes)).repeat(level.sizes)
            child = 2 * node + (self._keys[level.samples, places[node]] > cuts[node])
            sizes = np.bincount(child, minlength=2 * len(level.sizes))
            opened = (sizes >= MIN_SPLIT) & (gains > 0).repeat(2)
            order = np.flatnonzero(opened[child])
            order = order[np.argsort(child[order].astype(np.uint16), kind="stable")]
            level = _Level(
                level.targets.repeat(2)[opened],
                sizes[opened],
                level.samples[order],
                level.responses[order],
            )

    def _best_splits(self, level: _Level) -> tuple[Integers, Integers, Floats]:
        """Return each node's best place in the ring, the last key to go left, and the gain."""
        sizes, ends = level.sizes, np.cumsum(level.sizes)
        starts, node = ends - sizes, np.arange(len(sizes)).repeat(sizes)
        offsets = self._random.integers(self._genes, size=len(sizes))
        own_slot = (self._place_of[level.targets] - offsets) % self._genes
        left, size = np.arange(1, ends[-1] + 1) - starts[node], sizes[node]
        # A cut gains (sum on the left − its share of the node's sum)² × n / (left × right).
        scales = np.sqrt(size / (left * np.where(left < size, size - left, np.inf)), dtype="f4")
        sums = np.add.reduceat(level.responses, starts, dtype=np.int64)
        shares = (np.cumsum(sums) - sums)[node] + np.rint((sums / sizes)[node] * left).astype(int)
        tags = node.astype(np.uint32) << (32 - _NODE_BITS)
        found, first = [], 0
        while first < len(sizes):
            # Node numbers wrap round, so a sort stops at each multiple of their range.
            last = int(ends.searchsorted(starts[first] + _SAMPLES_A_SORT)) + 1
            last = min(last, len(sizes), ((first >> _NODE_BITS) + 1) << _NODE_BITS)
            nodes, span = slice(first, last), slice(starts[first], ends[last - 1])
            keys = np.bitwise_or(
                self._windows[level.samples[span], offsets[node[span]]].T,
                tags[span] | level.responses[span].view(np.uint32),
                order="C",
            )
            before = shares[span.start - 1] if first else 0
            scores = _cut_scores(keys, (shares[span] - before).astype(np.int32), scales[span])
            slots = own_slot[node[span]]
            itself = np.flatnonzero(slots < self._tried)
            scores[slots[itself], itself] = 0
            found.append(_highest(scores, keys, starts[nodes] - span.start, sizes[nodes]))
            first = last
        slots, cuts, gains = map(np.concatenate, zip(*found, strict=True))
        return offsets + slots, cuts, gains


def _cut_scores(keys: Integers, shares: Integers, scales: Floats) -> Floats:
    """Sort candidates × samples in place; return the root of the gain of a cut after each."""
    keys.sort(axis=1)
    excess = (keys & _TARGET_MASK).view(np.int32)
    np.cumsum(excess, axis=1, out=excess)
    excess -= shares
    scores = np.abs(excess, out=excess).astype(np.float32)
    scores *= scales
    flat = keys.ravel()
    scores.ravel()[:-1] *= (flat[:-1] ^ flat[1:]) > _TARGET_MASK  # No cut between equal values.
    return scores


def _highest(
    scores: Floats, keys: Integers, starts: Integers, sizes: Integers
) -> tuple[Integers, Integers, Floats]:
    """Return each node's best candidate, its rank key at the cut, and the gain."""
    by_cut = scores.max(axis=0)
    best = np.maximum.reduceat(by_cut, starts)
    winners = np.flatnonzero(by_cut == best.repeat(sizes))
    cuts = winners[winners.searchsorted(starts)]
    slots = scores[:, cuts].argmax(axis=0)
    rank_mask = ((1 << _RANK_BITS) - 1) << _TARGET_BITS
    return slots, keys[slots, cuts] & rank_mask, best.astype(np.float64) ** 2
