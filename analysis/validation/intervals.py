"""95% intervals that count patients and never collapse to a point."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Integers, Mask
from analysis.validation.curves import placements

Z_95 = 1.959963984540054


class Estimate(NamedTuple):
    """A value with its interval."""

    value: float
    low: float
    high: float

    def complement(self) -> Estimate:
        """Return one minus the estimate."""
        return Estimate(1 - self.value, 1 - self.high, 1 - self.low)


def wilson(rate: float, count: float) -> Estimate:
    """Return Wilson's score interval for a rate among ``count`` independent trials."""
    pull = Z_95**2 / count
    middle, reach = rate + pull / 2, np.sqrt(pull * rate * (1 - rate) + pull**2 / 4)
    low, high = (middle - reach) / (1 + pull), (middle + reach) / (1 + pull)
    return Estimate(float(rate), float(np.clip(low, 0, rate)), float(np.clip(high, rate, 1)))


def share_of(hit: Mask, among: Mask, patients: Integers) -> Estimate:
    """Return the share of some samples that are hits, with the interval of their patients."""
    if not among.any():
        return Estimate(0.0, 0.0, 1.0)
    return wilson(float(hit[among].mean()), len(np.unique(patients[among])))


def mean_of(estimates: Sequence[Estimate], independent: bool) -> Estimate:
    """Return the mean. Margins add in squares for independent estimates, and else in full."""
    value, low, high = np.array(estimates).T
    order = 2 if independent else 1
    below, above = (np.linalg.norm(gap, order) / len(value) for gap in (value - low, high - value))
    return Estimate(*map(float, (value.mean(), value.mean() - below, value.mean() + above)))


def auc_estimate(
    scores: Floats, positive: Mask, patients: Integers, crossed: bool = False
) -> Estimate:
    """Return the AUC with Newcombe's (2006) score interval on the numbers of patients.

    His variance assumes a shape for the scores. Where DeLong's variance, summed within patients,
    is larger than that, the interval is widened to match.

    In cross-validation (``crossed``), two patients each help to train the model that scores the
    other. That doubles the variance at chance and adds nothing at a perfect AUC.
    """
    placed = placements(scores, positive)
    area = float(placed[positive].mean())
    m, n = (len(np.unique(patients[side])) for side in (positive, ~positive))

    def variance(a: Floats) -> Floats:
        return a * (1 - a) * (1 + ((m + n) / 2 - 1) * ((1 - a) / (2 - a) + a / (1 + a))) / (m * n)

    influence = (placed - area) / np.where(positive, positive.sum(), (~positive).sum())
    observed = np.square(np.bincount(patients, influence)).sum()
    widening = max(1.0, observed / max(float(variance(np.array(area))), 1e-12))
    widening *= 1 + crossed * 4 * area * (1 - area)
    inside, outside = np.full(2, area), np.array([0.0, 1.0])
    for _ in range(30):
        middle = (inside + outside) / 2
        plausible = (middle - area) ** 2 <= Z_95**2 * widening * variance(middle)
        inside, outside = np.where(plausible, middle, inside), np.where(plausible, outside, middle)
    return Estimate(area, float(inside[0]), float(inside[1]))
