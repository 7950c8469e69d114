"""How well scores and calls agree with the true classes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers, Mask
from analysis.classifier import balancing_weights, class_scores
from analysis.validation.curves import precision_recall_curve, roc_curve
from analysis.validation.intervals import Estimate, auc_estimate, mean_of, share_of, wilson
from analysis.wording import with_interval

_CALIBRATION_BINS = 5


def _one_against_rest(
    label: int,
    scores: Floats,
    called: Integers,
    labels: Integers,
    patients: Integers,
    crossed: bool,
) -> dict[str, Estimate]:
    actual, claimed = labels == label, called == label
    overlap = share_of(actual & claimed, actual | claimed, patients)
    return {
        "auc": auc_estimate(class_scores(scores)[:, label], actual, patients, crossed),
        "sensitivity": share_of(claimed, actual, patients),
        "specificity": share_of(~claimed, ~actual, patients),
        "precision": share_of(actual, claimed, patients),
        "f1": Estimate(*(2 * each / (1 + each) for each in overlap)),
    }


def scored_classes(labels: Integers, scores: Floats) -> list[int]:
    """Return the positive class of two, or each class of several that is present."""
    return [1] if scores.shape[1] == 1 else np.unique(labels).tolist()


def estimates(
    scores: Floats, called: Integers, labels: Integers, patients: Integers, crossed: bool = True
) -> dict[str, Estimate]:
    """Return every metric: for the positive class of two, or the mean over several classes.

    ``crossed`` says that the scores come from cross-validation, not from an external cohort.
    """
    each = [
        _one_against_rest(label, scores, called, labels, patients, crossed)
        for label in scored_classes(labels, scores)
    ]
    mean = {name: mean_of([e[name] for e in each], name == "sensitivity") for name in each[0]}
    right = called == labels
    recalls = [share_of(right, labels == label, patients) for label in np.unique(labels)]
    return {
        "auc": mean.pop("auc"),
        "balanced_accuracy": mean_of(recalls, independent=True),
        "accuracy": share_of(right, np.ones(len(right), bool), patients),
        **mean,
        "false_positive_rate": mean["specificity"].complement(),
        "false_negative_rate": mean["sensitivity"].complement(),
    }


def metrics_table(found: dict[str, Estimate]) -> pd.DataFrame:
    """Return the rows of ``metrics.csv``."""
    rows = [(name, *estimate) for name, estimate in found.items()]
    return pd.DataFrame(rows, columns=["metric", "value", "low", "high"])


def as_columns(found: dict[str, Estimate]) -> dict[str, float]:
    """Return ``auc``, ``auc_low``, ``auc_high`` and so on, for one row of a table."""
    return {name: estimate.value for name, estimate in found.items()} | {
        f"{name}_{end}": getattr(estimate, end)
        for name, estimate in found.items()
        for end in ("low", "high")
    }


@dataclass(frozen=True, eq=False)
class Performance:
    """Metrics and finished curves, of cross-validation or of an external cohort.

    Attributes
    ----------
    metrics
        ``metric``, ``value``, ``low``, ``high``.
    by_class
        ``class``, ``samples``, ``patients``, then the metrics of that class against the rest.
    confusion
        Counts of true classes (rows) × called classes.
    roc, precision_recall
        The curves of :mod:`analysis.validation.curves`, stacked, with the ``class`` of each.
    calibration
        ``probability``, ``observed``, ``low``, ``high``, ``samples`` in bins, with the classes
        weighted equally: for the positive class of two, and else for the class that was called.
    """

    classes: tuple[str, ...]
    metrics: pd.DataFrame
    by_class: pd.DataFrame
    confusion: Integers
    roc: pd.DataFrame
    precision_recall: pd.DataFrame
    calibration: pd.DataFrame

    def estimate(self, metric: str) -> Estimate:
        """Return one row of :attr:`metrics`."""
        return Estimate(*self.metrics.set_index("metric").loc[metric])

    @property
    def in_words(self) -> str:
        """The two leading metrics with their intervals."""
        area = "AUC" if len(self.classes) == 2 else "mean AUC"
        return (
            f"balanced accuracy {with_interval(*self.estimate('balanced_accuracy'))}, "
            f"{area} {with_interval(*self.estimate('auc'))}"
        )


def performance(
    classes: tuple[str, ...],
    scores: Floats,
    chances: Floats,
    called: Integers,
    labels: Integers,
    patients: Integers,
    further: dict[str, Estimate] | None = None,
    crossed: bool = True,
) -> Performance:
    """Measure scores, their probabilities and the calls. ``further`` metrics are appended."""
    columns = class_scores(scores)

    def stacked(curve: Callable[[Floats, Mask], pd.DataFrame]) -> pd.DataFrame:
        parts = [
            curve(columns[:, label], labels == label).assign(**{"class": classes[label]})
            for label in scored_classes(labels, scores)
        ]
        return pd.concat(parts, ignore_index=True)

    by_class = [
        {
            "class": classes[label],
            "samples": np.sum(labels == label),
            "patients": len(np.unique(patients[labels == label])),
            **as_columns(_one_against_rest(int(label), scores, called, labels, patients, crossed)),
        }
        for label in np.unique(labels)
    ]
    confusion = np.zeros((len(classes), len(classes)), np.int64)
    np.add.at(confusion, (labels, called), 1)
    return Performance(
        classes=classes,
        metrics=metrics_table(
            estimates(scores, called, labels, patients, crossed) | (further or {})
        ),
        by_class=pd.DataFrame(by_class),
        confusion=confusion,
        roc=stacked(roc_curve),
        precision_recall=stacked(precision_recall_curve),
        calibration=_calibration(chances, labels, patients),
    )


def _calibration(chances: Floats, labels: Integers, patients: Integers) -> pd.DataFrame:
    claimed = np.ones(len(labels), int) if chances.shape[1] == 2 else chances.argmax(axis=1)
    chance, weights = chances[np.arange(len(labels)), claimed], balancing_weights(labels)
    bins = np.minimum((chance * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    rows = []
    for each in np.unique(bins):
        inside = bins == each
        share = weights[inside] / weights[inside].sum()
        effective = 1 / np.square(np.bincount(patients[inside], share)).sum()
        observed = wilson(min(1.0, share @ (claimed == labels)[inside]), effective)
        rows.append((share @ chance[inside], *observed, inside.sum()))
    return pd.DataFrame(rows, columns=["probability", "observed", "low", "high", "samples"])
