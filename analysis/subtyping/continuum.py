"""Tell separate groups from slices of one cloud of patients.

Co-regulated genes stretch a single cloud along a few axes, and every resample cuts it in the same
place, so stability alone would call the slices subtypes. Mixing the patients by a random rotation
keeps every covariance between features, within and across layers, and dissolves any groups.
"""

from collections.abc import Sequence

import numpy as np

from analysis.arrays import Floats
from analysis.progress import silently
from analysis.subtyping.clustering import partitions, silhouettes
from analysis.subtyping.features import Features, Selection
from analysis.subtyping.fusion import fuse
from analysis.subtyping.geometry import distances, principal_coordinates
from analysis.subtyping.stability import MOST_RESAMPLED, Plan
from analysis.threads import thread_map

ROTATIONS = 12
#: Groups are distinct from this separation. A single cloud seldom reaches 3.
DISTINCT = 3.5


def separation(layers: Sequence[Features], selection: Selection, count: int, plan: Plan) -> float:
    """Return by how many standard deviations the mean silhouette exceeds that of rotated data."""
    patients = len(layers[0].values)
    rows = np.sort(np.random.default_rng(plan.seed).permutation(patients)[:MOST_RESAMPLED])

    def coordinates(layer: Features) -> Floats:
        return principal_coordinates(layer.distances(selection, rows) ** 2, len(rows))

    def silhouette(rotation: int) -> float:
        turn = np.eye(len(rows))
        if rotation:
            noise = np.random.default_rng([plan.seed, rotation]).normal(size=turn.shape)
            turn, triangle = np.linalg.qr(noise)
            turn *= np.sign(triangle.diagonal())
        fused = fuse((distances(turn @ each, False) for each in points), plan.neighbours)
        return float(silhouettes(fused, partitions(fused, [count])[count]).mean())

    with silently():
        points = thread_map(coordinates, layers)
    found, *rotated = thread_map(silhouette, range(ROTATIONS + 1), "Comparing with a single cloud")
    return float((found - np.mean(rotated)) / max(np.std(rotated, ddof=1), 1e-6))
