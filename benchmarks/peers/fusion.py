"""Similarity network fusion beside snfpy."""

from collections.abc import Iterator
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
import snf
from sklearn.metrics import adjusted_rand_score
from sklearn.utils import check_array

from analysis.arrays import Floats, Matrix
from analysis.simulation import SUBTYPES, simulate_cohort, simulate_counts, simulate_methylation
from analysis.subtyping.clustering import partitions
from analysis.subtyping.fusion import ITERATIONS, NEIGHBOURS, SIGMA, fuse
from analysis.subtyping.geometry import distances
from benchmarks.timing import Race, timed


def races() -> Iterator[Race]:
    """Yield the races at 1,000 and 2,000 patients."""
    yield race(1000, goal=5)
    yield race(2000, goal=10)


def race(patients: int, goal: float) -> Race:
    """Time three simulated layers, from their features to the fused matrix.

    snfpy normalises differently from SNFtool, so the subtypes are compared and not the matrices.
    """
    cohort = simulate_cohort(patients, 0, seed=patients)
    layers = [
        np.log1p(simulate_counts(cohort, 500)),
        np.log1p(simulate_counts(cohort, 300, stream=2)),
        simulate_methylation(cohort, 400),
    ]
    ours = timed(lambda: fuse(map(distances, layers)), repeats=3)
    theirs = timed(partial(_snfpy, layers))
    count = len(SUBTYPES)
    agreement = adjusted_rand_score(*(partitions(t.result, [count])[count] for t in (ours, theirs)))
    if agreement < 0.9:
        raise AssertionError(f"The subtypes differ from snfpy's: adjusted Rand {agreement:.2f}.")
    work = f"fusion, {patients:,} patients × 3 layers"
    return Race(work, "snfpy", ours, theirs, goal, f"adjusted Rand index {agreement:.3f}")


def _snfpy(layers: list[Matrix]) -> Floats:
    def check(array: Any, force_all_finite: bool = True, **options: Any) -> Any:
        """Translate the one argument that scikit-learn has renamed since snfpy's last release."""
        return check_array(array, ensure_all_finite=force_all_finite, **options)

    with patch("snf.compute.check_array", check):
        affinities = snf.make_affinity(*layers, metric="euclidean", K=NEIGHBOURS, mu=SIGMA)
        return snf.snf(affinities, K=NEIGHBOURS, t=ITERATIONS)
