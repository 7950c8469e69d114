"""The class-balanced linear SVM, its probabilities and its threshold.

Scores are samples × 1 for two classes, where higher means class 1, and samples × classes for more.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from analysis.arrays import Floats, Integers, Matrix

#: A soft margin. A hard one hugs the tighter class, and then fails on another platform.
PENALTY = 0.1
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
    from sklearn import config_context
    from sklearn.svm import SVC, LinearSVC

    share = balancing_weights(labels)
    measured = ~np.isnan(values)
    x: Matrix = np.where(measured, values, 0).astype(
        np.float64 if values.shape[1] < 5_000 else np.float32
    )
    weight = share.astype(x.dtype)
    centre = weight @ x / np.maximum(np.einsum("i,ij->j", weight, measured), 1e-12)
    x -= centre
    x *= measured
    spread = (
        x.std(axis=0) if published else np.sqrt(np.einsum("i,ij,ij->", weight, x, x) / len(x.T))
    )
    spread = np.where(spread > 0, spread, 1).astype(x.dtype)
    x /= spread
    features, back = _row_space(x) if x.shape[1] > len(x) else (x, None)
    if published:
        sides = [1] if labels.max() == 1 else range(labels.max() + 1)
        machines = [SVC(kernel="linear").fit(features, labels == side) for side in sides]
    else:
        # With thousands of genes, rounding keeps the solver from reaching the finer tolerance.
        tol = 1e-6 if x.dtype == np.float64 else 1e-4
        machine = LinearSVC(C=PENALTY, dual=False, intercept_scaling=10, tol=tol, random_state=0)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            machines = [machine.fit(features, labels, sample_weight=share * len(x))]
    weights = np.concatenate([each.coef_ for each in machines]).T
    intercepts = np.concatenate([each.intercept_ for each in machines])
    size = np.sqrt(share @ np.square(features @ weights + intercepts).mean(axis=1)) or 1.0
    if back is not None:
        weights = x.T @ (back @ weights).astype(x.dtype)
    weights = (weights.T / spread).T.astype(np.float64)
    return LinearRule(centre.astype(np.float64), weights / size, intercepts / size)


def _row_space(x: Matrix) -> tuple[Floats, Floats]:
    """Return few features with the inner products of ``x``, and the map back to sample weights."""
    lengths, directions = np.linalg.eigh((x @ x.T).astype(np.float64))
    kept = lengths >= 1e-7 * lengths[-1]
    roots = np.sqrt(lengths[kept].clip(1e-12))
    return directions[:, kept] * roots, directions[:, kept] / roots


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
