"""The class-balanced linear SVM, its probabilities and its threshold.

Scores are samples × 1 for two classes, where higher means class 1, and samples × classes for more.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from analysis.arrays import Floats, Integers, Matrix, blocks
from analysis.progress import checkpoint
from analysis.svm import fit_svm

_STEEPEST = 50.0


@dataclass(frozen=True, eq=False)
class LinearRule:
    """Scores as ``(values - centre) @ weights + intercepts``. A missing value adds nothing."""

    centre: Floats
    weights: Floats
    intercepts: Floats

    def scores(self, values: Matrix) -> Floats:
        """Return the scores of samples × genes."""
        return np.nan_to_num(values - self.centre) @ self.weights + self.intercepts


def balancing_weights(labels: Integers) -> Floats:
    """Return sample weights that sum to 1 and give each class the same share."""
    sizes = np.bincount(labels)
    return 1 / (np.count_nonzero(sizes) * sizes[labels])


def fit_rule(values: Matrix, labels: Integers, published: bool = False) -> LinearRule:
    """Train on samples × genes, which may have missing values.

    All genes share one scale, so that a large fold change, which survives a change of platform,
    outweighs a small one. Scores are divided by their root mean square in training: 0 is the
    boundary and the classes lie near ±1, which makes the scores of different folds comparable.
    ``published`` gives the papers' classifier instead: z-scores, C = 1 and no class weights.
    """
    share = balancing_weights(labels)
    weight: Floats = share.astype(np.float64 if values.shape[1] < 5_000 else np.float32)
    x, centre = _centred(values, weight)
    spread = (
        x.std(axis=0) if published else np.sqrt(np.einsum("i,ij,ij->", weight, x, x) / len(x.T))
    )
    spread = np.where(spread > 0, spread, 1).astype(x.dtype)
    x /= spread
    weights, intercepts = fit_svm(x, labels, share * len(x), published)
    size = np.sqrt(share @ np.square(x @ weights.astype(x.dtype) + intercepts).mean(axis=1)) or 1.0
    weights = (weights.T / spread).T.astype(np.float64)
    return LinearRule(centre.astype(np.float64), weights / size, intercepts / size)


def _centred(values: Matrix, weight: Floats) -> tuple[Matrix, Floats]:
    """Return the values less each gene's weighted mean, with 0 for missing ones, and the means."""
    x = np.empty(values.shape, weight.dtype)
    total, seen = np.zeros((2, values.shape[1]), weight.dtype)
    for rows in blocks(*values.shape):
        checkpoint()
        measured = ~np.isnan(values[rows])
        total += weight[rows] @ np.where(measured, values[rows], 0)
        seen += weight[rows] @ measured
    centre = total / np.maximum(seen, 1e-12)
    for rows in blocks(*values.shape):
        checkpoint()
        x[rows] = np.where(np.isnan(values[rows]), 0, values[rows] - centre)
    return x, centre


def class_scores(scores: Floats) -> Floats:
    """Return one column for each class, also where there are only two."""
    return np.hstack([-scores, scores]) if scores.shape[1] == 1 else scores


def calls(scores: Floats, threshold: float | Floats = 0.0) -> Integers:
    """Return the class of each sample. The threshold concerns two classes only."""
    if scores.shape[1] == 1:
        return (scores[:, 0] > threshold).astype(np.intp)
    return scores.argmax(axis=1)


def probabilities(scores: Floats, slope: float) -> Floats:
    """Return samples × classes, for classes that are equally likely before the test."""
    return special.softmax(slope / 2 * class_scores(scores), axis=1)


def score_columns(
    classes: tuple[str, ...], scores: Floats, chances: Floats, called: Integers
) -> dict[str, np.ndarray]:
    """Return ``score``, ``probability`` and ``predicted``, and each score of several classes.

    Score and probability concern the positive class of two, or the predicted one of several.
    """
    shown = np.arange(len(called)), np.ones_like(called) if len(classes) == 2 else called
    each = {f"score_{name}": scores[:, k] for k, name in enumerate(classes) if len(classes) > 2}
    return {
        "score": class_scores(scores)[shown],
        "probability": chances[shown],
        "predicted": np.array(classes, object)[called],
        **each,
    }


def fit_slope(scores: Floats, labels: Integers) -> float:
    """Return the log odds per unit of score that held-out scores bear out.

    This is Platt's scaling with balanced classes and no intercept, so that the likeliest class is
    the one that the SVM calls. Its softened targets keep a perfect separation finite.
    """
    from scipy.optimize import minimize_scalar

    sizes, columns = np.bincount(labels)[labels, None], class_scores(scores)
    own = labels[:, None] == np.arange(columns.shape[1])
    targets = np.where(own, sizes + 1, 1 / (columns.shape[1] - 1)) / (sizes + 2)
    targets *= balancing_weights(labels)[:, None]

    def loss(slope: float) -> float:
        return -float((targets * special.log_softmax(slope / 2 * columns, axis=1)).sum())

    return float(minimize_scalar(loss, bounds=(0, _STEEPEST), method="bounded").x)


def threshold_for(
    scores: Floats, labels: Integers, sensitivity: float | None, specificity: float | None
) -> float:
    """Return the threshold that just reaches the wanted rate on held-out scores; 0 for neither."""
    wanted = sensitivity or specificity
    if wanted is None:
        return 0.0
    sign = 1 if sensitivity else -1
    own = np.sort(sign * scores[labels == bool(sensitivity), 0])
    # A new patient is as likely to fall in any of the n + 1 gaps between these scores.
    lowest_kept = own[max(0, int((1 - wanted) * (len(own) + 1) + 1e-9) - 1)]
    return float(sign * (lowest_kept - 1e-9))
