"""ROC and precision-recall curves, and the area under the ROC curve."""

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers, Mask


def placements(scores: Floats, positive: Mask) -> Floats:
    """Return, for each sample, the share of the other class that it is ranked rightly against."""
    result = np.empty(len(scores))
    for side in (positive, ~positive):
        others = np.sort(scores[~side])
        below = np.searchsorted(others, scores[side]) + np.searchsorted(
            others, scores[side], "right"
        )
        result[side] = below / (2 * len(others))
    return np.where(positive, result, 1 - result)


def auc(scores: Floats, positive: Mask) -> float:
    """Return the area under the ROC curve, or NaN if only one class is present."""
    if positive.all() or not positive.any():
        return float("nan")
    return float(placements(scores, positive)[positive].mean())


def _counts(scores: Floats, positive: Mask) -> tuple[Floats, Integers, Integers]:
    """Return each distinct score, from the top, with the true and false calls down to it."""
    order = np.argsort(-scores, kind="stable")
    last = np.flatnonzero(np.diff(scores[order], append=-np.inf))
    true = np.cumsum(positive[order], dtype=np.intp)[last]
    return scores[order][last], true, last + 1 - true


def roc_curve(scores: Floats, positive: Mask) -> pd.DataFrame:
    """Return the ROC's corners: ``false_positive_rate``, ``sensitivity``, ``threshold``."""
    thresholds, true, false = _counts(scores, positive)
    corner = np.ones(len(true), bool)
    corner[1:-1] = (np.diff(true, 2) != 0) | (np.diff(false, 2) != 0)
    return pd.DataFrame(
        {
            "false_positive_rate": np.r_[0, false[corner]] / max(false[-1], 1),
            "sensitivity": np.r_[0, true[corner]] / max(true[-1], 1),
            "threshold": np.r_[np.nan, thresholds[corner]],
        }
    )


def precision_recall_curve(scores: Floats, positive: Mask) -> pd.DataFrame:
    """Return ``sensitivity``, ``precision`` and ``threshold`` at each distinct score."""
    thresholds, true, false = _counts(scores, positive)
    return pd.DataFrame(
        {
            "sensitivity": true / max(true[-1], 1),
            "precision": true / (true + false),
            "threshold": thresholds,
        }
    )
