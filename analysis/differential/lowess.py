"""Robust locally weighted regression.

Cleveland (1979), Journal of the American Statistical Association 74:829-836. As in R's ``lowess``,
the curve is fitted at knots a hundredth of the range apart and is straight between them.
"""

import numpy as np

from analysis.arrays import Floats
from analysis.progress import checkpoint

ROBUST_ROUNDS = 3


def lowess(x: Floats, y: Floats, span: float) -> tuple[Floats, Floats]:
    """Return the knots of the smooth curve of ``y`` on ``x``, and its height at each."""
    order = np.argsort(x, kind="stable")
    x, y = x[order], y[order]
    knots = _knots(x)
    neighbours = min(len(x), max(2, int(span * len(x) + 1e-7)))
    windows = [_window(x, knot, neighbours) for knot in knots]
    trust: Floats = np.ones(len(x))
    for _ in range(ROBUST_ROUNDS + 1):
        checkpoint()
        heights = np.array(
            [
                _local_line(x[near] - knot, y[near], closeness * trust[near], x[-1] - x[0])
                for knot, (near, closeness) in zip(knots, windows, strict=True)
            ]
        )
        heights = np.where(np.isnan(heights), y[x.searchsorted(knots)], heights)
        misses = np.abs(y - np.interp(x, knots, heights))
        limit = 6 * np.median(misses)
        if limit <= 1e-7 * misses.mean():
            break
        trust = (1 - np.minimum(misses / limit, 1) ** 2) ** 2
    return knots, heights


def _knots(x: Floats) -> Floats:
    distinct = np.unique(x)
    gap, places = (x[-1] - x[0]) / 100, [0]
    while places[-1] < len(distinct) - 1:
        furthest = int(distinct.searchsorted(distinct[places[-1]] + gap, "right")) - 1
        places.append(max(furthest, places[-1] + 1))
    return distinct[places]


def _window(x: Floats, knot: float, neighbours: int) -> tuple[slice, Floats]:
    """Return the run of points nearest to a knot, and their tricube weights."""
    distances = np.abs(x - knot)
    radius = np.partition(distances, neighbours - 1)[neighbours - 1]
    inside = np.flatnonzero(distances <= radius)
    near = slice(inside[0], inside[-1] + 1)
    scaled = distances[near] / (radius or 1)
    falling = 1 - scaled * scaled * scaled
    return near, falling * falling * falling


def _local_line(offsets: Floats, y: Floats, weights: Floats, extent: float) -> float:
    """Return the height at offset 0 of the weighted line, which is level if the points bunch."""
    if not weights.any():
        return np.nan
    weights = weights / weights.sum()
    centre = (weights * offsets).sum()
    leaning = weights * (offsets - centre)
    spread = (leaning * offsets).sum()
    slope = (leaning * y).sum() / spread if spread > (extent / 1000) ** 2 else 0.0
    return float((weights * y).sum() - slope * centre)
