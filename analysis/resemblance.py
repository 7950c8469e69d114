"""How far a sample lies from a model's training data.

Deviations are widened by an *allowance*, since another laboratory or platform moves every gene a
little. Each distance concerns one sample alone:

shift    how far the landmark genes lie above or below their usual levels, as a median
scatter  the root mean square of the landmark genes' z-scores
panel    the largest z-score of a panel gene, in the class where that is smallest
pattern  the slope of the landmark genes' values on their usual levels
"""

import numpy as np

from analysis.arrays import Floats, Mask, Matrix
from analysis.model import Landmark, PanelGene

#: The pattern is 1 in a sample like the training ones, and 0 if its genes are mixed up.
_LEAST_PATTERN = 0.4
#: It is told from noise only with this many landmarks, whose levels differ by this share of the
#: variance within a gene.
_PATTERN_LANDMARKS, _PATTERN_VARIANCE = 100, 0.5


def _usual(landmarks: tuple[Landmark, ...]) -> Floats:
    return np.array([(gene.mean, gene.deviation) for gene in landmarks]).reshape(-1, 2).T


def landmark_distances(
    values: Matrix, landmarks: tuple[Landmark, ...], allowance: float
) -> tuple[Floats, Floats]:
    """Return each sample's shift and scatter. Landmarks that were not measured do not count."""
    means, deviations = _usual(landmarks)
    away = np.ma.masked_invalid(values - means)
    if not away.count():
        return np.zeros(len(values)), np.zeros(len(values))
    scatter = np.sqrt(np.square(away / np.hypot(deviations, allowance)).mean(axis=1))
    return np.abs(np.ma.median(away, axis=1)).filled(0), scatter.filled(0)


def lacks_pattern(values: Matrix, landmarks: tuple[Landmark, ...]) -> Mask:
    """Tell in which samples the usually high genes are not the high ones, or all are equal."""
    means, deviations = _usual(landmarks)
    seen = np.ma.masked_invalid(values)
    enough = seen.count(axis=1) >= _PATTERN_LANDMARKS
    if not enough.any():
        return enough
    lacking = np.ma.ptp(seen, axis=1) == 0
    if means.var() >= _PATTERN_VARIANCE * np.square(deviations).mean():
        levels = np.ma.array(np.tile(means, (len(values), 1)), mask=seen.mask)
        levels -= levels.mean(axis=1, keepdims=True)
        lacking |= (seen * levels).sum(axis=1) < _LEAST_PATTERN * np.square(levels).sum(axis=1)
    return enough & lacking.filled(False)


def panel_distances(values: Matrix, genes: tuple[PanelGene, ...], allowance: float) -> Floats:
    """Return each sample's panel distance."""
    means = np.array([gene.means for gene in genes]).T
    spreads = np.hypot(np.array([gene.deviations for gene in genes]).T, allowance)
    by_class = [
        np.nan_to_num(np.abs(values - mean) / spread).max(axis=1)
        for mean, spread in zip(means, spreads, strict=True)
    ]
    return np.min(by_class, axis=0)
