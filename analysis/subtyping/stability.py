"""Cluster a cohort into each number of subtypes, and see which survive resampling."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import adjusted_rand_score

from analysis.arrays import Floats, Integers, Matrix
from analysis.progress import stage
from analysis.subtyping.clustering import partitions
from analysis.subtyping.features import Features, Selection
from analysis.subtyping.fusion import fuse
from analysis.threads import thread_map

#: A resample holds this share of the patients, and links each to this share of the neighbours.
SHARE = 0.7
#: It holds no more patients than this, which is plenty to find a subtype of a twentieth of them.
MOST_RESAMPLED = 500
#: A subtype is stable if resamples recover it with at least this mean Jaccard index.
STABLE = 0.8
#: Slices of a gradient within true subtypes can pass as stable, but lag behind by more than this.
_MARGIN = 0.1


@dataclass(frozen=True)
class Plan:
    """What every trial shares: the numbers of subtypes to try, and how to resample."""

    counts: list[int]
    neighbours: int
    resamples: int
    seed: int


@dataclass(frozen=True, eq=False)
class Partition:
    """The patients in some number of subtypes.

    Attributes
    ----------
    agreement
        The adjusted Rand index of each resample's subtypes with these.
    recovery
        For each subtype, its mean Jaccard index with the closest subtype of each resample
        (Hennig 2007).
    """

    labels: Integers
    agreement: Floats
    recovery: Floats

    @property
    def is_stable(self) -> bool:
        """Whether every subtype is stable."""
        return bool(self.recovery.min() >= STABLE)


@dataclass(frozen=True, eq=False)
class Trial:
    """The fused similarities from one selection of features, and their partitions by size."""

    selection: Selection
    fused: Matrix
    partitions: dict[int, Partition]


def best_partition(trials: Sequence[Trial], count: int | None = None) -> tuple[Trial, int]:
    """Return the most subtypes that are stable, and nearly as stable as any, with their trial.

    Failing that, return the most nearly stable. On a tie, the earlier trial wins.
    """
    weakest = {
        (trial, size): float(found.recovery.min())
        for trial in trials
        for size, found in trial.partitions.items()
        if count in (None, size)
    }
    closest = max(weakest, key=weakest.__getitem__)
    enough = max(STABLE, weakest[closest] - _MARGIN)
    good = [choice for choice, recovery in weakest.items() if recovery >= enough]
    return max(good, key=lambda choice: choice[1], default=closest)


def run_trial(layers: Sequence[Features], selection: Selection, plan: Plan) -> Trial:
    """Select, fuse and cluster; then do it all again on parts of the cohort."""
    patients = len(layers[0].values)
    size = min(round(SHARE * patients), MOST_RESAMPLED)
    neighbours = min(max(round(SHARE * plan.neighbours), 2), size - 1)
    random = np.random.default_rng(plan.seed)
    draws = [np.sort(random.permutation(patients)[:size]) for _ in range(plan.resamples)]

    def resample(rows: Integers) -> dict[int, Integers]:
        found = (layer.distances(selection, rows) for layer in layers)
        return partitions(fuse(found, neighbours), plan.counts)

    whole = patients**2 / (patients**2 + plan.resamples * size**2)
    with stage("Fusing the layers", 0, whole):
        fused = fuse((layer.distances(selection) for layer in layers), plan.neighbours)
        labels = partitions(fused, plan.counts)
    with stage("Checking stability", whole, 1):
        again = thread_map(resample, draws)
    judged = {
        count: _judge(labels[count], count, draws, [each[count] for each in again])
        for count in plan.counts
    }
    return Trial(selection, fused, judged)


def _judge(
    labels: Integers, count: int, draws: Sequence[Integers], again: Sequence[Integers]
) -> Partition:
    agreement, jaccard, drawn = [], np.zeros(count), np.zeros(count)
    for rows, found in zip(draws, again, strict=True):
        both = np.bincount(labels[rows] * count + found, minlength=count**2).reshape(count, count)
        either = both.sum(axis=0) + both.sum(axis=1, keepdims=True) - both
        jaccard += (both / np.maximum(either, 1)).max(axis=1)
        drawn += both.any(axis=1)
        agreement.append(adjusted_rand_score(labels[rows], found))
    return Partition(labels, np.array(agreement), jaccard / np.maximum(drawn, 1))
