"""How far a sample lies from a model's training data.

Deviations are widened by an *allowance*, since another laboratory or platform moves every gene a
little. Each distance concerns one sample alone:

shift    how far the landmark genes lie above or below their usual levels, as a median
scatter  the root mean square of the landmark genes' z-scores
panel    the largest z-score of a panel gene, in the class where that is smallest
pattern  the slope of the landmark genes' values on their usual levels
level    the shift, in a file that has little but the panel to show it
drift    the line and the scatter by which the landmark genes depart from their usual levels
"""

import numpy as np

from analysis.arrays import Floats, Integers, Mask, Matrix
from analysis.classifier import class_scores
from analysis.model import Landmark, Model, PanelGene

#: The pattern is 1 in a sample like the training ones, and 0 if its genes are mixed up.
_LEAST_PATTERN = 0.4
#: It is told from noise only with this many landmarks, whose levels differ by this share of the
#: variance within a gene.
_PATTERN_LANDMARKS, _PATTERN_VARIANCE = 100, 0.5
#: What lies within this many standard errors is put down to chance.
_ERRORS = 2
#: Samples like the training ones vary up to this many times as much as their average does.
_USUAL_VARIANCE = 1.5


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


def level_distances(values: Matrix, mark_values: Matrix, model: Model) -> Floats:
    """Return the shift of the panel and landmarks that chance leaves over, in the nearest class."""
    means, deviations = _usual(model.landmarks)
    seen = np.ma.masked_invalid(np.hstack([values, mark_values]))
    by_class = []
    for at in range(len(model.classes)):
        usual = np.array([*(gene.means[at] for gene in model.genes), *means])
        spreads = np.array([*(gene.deviations[at] for gene in model.genes), *deviations])
        weights = ~seen.mask / np.square(np.maximum(spreads, model.limits.allowance / 3))
        total = np.ma.masked_equal(weights.sum(axis=1), 0)
        shift = ((seen - usual) * weights).sum(axis=1) / total
        by_class.append((np.abs(shift) - _ERRORS / np.sqrt(total)).filled(0))
    return np.min(by_class, axis=0)


def _drift(values: Matrix, landmarks: tuple[Landmark, ...]) -> tuple[Floats, Floats, Floats]:
    """Fit each sample's landmarks as offset + slope × usual level, and measure the scatter left.

    Only scatter beyond the variation between the training samples counts.
    """
    means, deviations = _usual(landmarks)
    is_seen = np.isfinite(values)
    seen = np.where(is_seen, values, 0)
    weights = is_seen / np.square(np.maximum(deviations, np.median(deviations))).clip(1e-12)
    weights /= weights.sum(axis=1, keepdims=True).clip(1e-12)

    def mean(of: Floats | Matrix) -> Floats:
        return (of * weights).sum(axis=1, keepdims=True)

    levels = means - mean(means)
    has_slope = is_seen.sum(axis=1, keepdims=True) >= _PATTERN_LANDMARKS
    has_slope &= mean(np.square(levels)) > mean(np.square(deviations))
    slope = np.where(has_slope, mean(seen * levels) / mean(np.square(levels)).clip(1e-12), 1)
    offset = mean(seen - slope * means)
    excess = np.square(seen - offset - slope * means) - _USUAL_VARIANCE * np.square(deviations)
    return offset, slope.clip(_LEAST_PATTERN), np.sqrt(mean(excess).clip(0))


def is_within_drift(values: Matrix, mark_values: Matrix, called: Integers, model: Model) -> Mask:
    """Tell the samples whose call would not stand if the panel had moved as the landmarks have."""
    if not model.landmarks:
        return np.zeros(len(values), bool)
    offset, slope, scatter = _drift(mark_values, model.landmarks)
    scores = class_scores(model.rule.scores((values - offset) / slope) - model.threshold)
    leads = scores[np.arange(len(called)), called, None] - scores
    weights = class_scores(model.rule.weights)
    reach = np.linalg.norm(weights[:, :, None] - weights[:, None, :], axis=0)[called]
    return np.any(leads < _ERRORS * scatter / slope * reach, axis=1)


def panel_distances(values: Matrix, genes: tuple[PanelGene, ...], allowance: float) -> Floats:
    """Return each sample's panel distance."""
    means = np.array([gene.means for gene in genes]).T
    spreads = np.hypot(np.array([gene.deviations for gene in genes]).T, allowance)
    by_class = [
        np.nan_to_num(np.abs(values - mean) / spread).max(axis=1)
        for mean, spread in zip(means, spreads, strict=True)
    ]
    return np.min(by_class, axis=0)
