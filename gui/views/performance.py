"""Figures of how well a classifier works, on held-out or on new samples."""

from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd

from analysis.validation.metrics import Performance
from analysis.wording import counted, rate
from gui.content import Block, Figure, Table
from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.counts import count_matrix
from gui.plots.curves import curve, diagonal, intervals
from gui.plots.points import label_points, scatter
from gui.theme import mixed

#: The names of more classes than this need a figure of the full width.
MOST_NARROW_CLASSES = 6
SIZE_AXIS = Axis("Genes in the panel", style="whole")

_MEANINGS = {
    "balanced_accuracy": "The share called rightly, with each class counting equally",
    "auc": "The chance that {positive} scores above {negative}, in a random pair",
    "sensitivity": "Of the {positive} samples, the share called {positive}",
    "specificity": "Of the {negative} samples, the share called {negative}",
    "precision": "Of the samples called {positive}, the share that are",
    "f1": "The harmonic mean of sensitivity and precision",
    "false_positive_rate": "Of the {negative} samples, the share called {positive}",
    "false_negative_rate": "Of the {positive} samples, the share called {negative}",
    "accuracy": "The share called rightly, which a large class dominates",
    "stability": "The share of genes that two resamples choose in common, beyond chance",
    "permutation_p": "The chance of so high an AUC on random labels",
}
_CLASS_COLUMNS = ["class", "samples", "patients", "auc", "sensitivity", "specificity", "precision"]


def performance_blocks(found: Performance, folds: Sequence[pd.DataFrame] = ()) -> list[Block]:
    """Return the ROC, the confusion matrix and the metrics. ``folds`` holds each fold's ROC."""
    classes, areas = found.classes, found.by_class.set_index("class").auc
    curves = {
        classes.index(name) if len(classes) > 2 else 0: (f"{name}: AUC {rate(areas[name])}", points)
        for name, points in found.roc.groupby("class", sort=False)
    }
    roc_caption = "The nearer the top left corner, the better."
    wide = len(classes) > MOST_NARROW_CLASSES
    height = 480 if wide else 320
    blocks: list[Block] = [
        Figure(
            "ROC curve" if len(classes) == 2 else "ROC curves, each class against the rest",
            partial(draw_roc, curves, folds=folds),
            roc_caption + " The bold curve pools all folds." * bool(folds),
            wide=wide,
            height=height,
        ),
        Figure(
            "Confusion matrix",
            partial(count_matrix, counts=found.confusion, rows=classes, columns=classes),
            "Numbers of samples, shaded by their share of the true class.",
            wide=wide,
            height=height,
        ),
        _metrics_table(found),
    ]
    if len(classes) > 2:
        blocks.append(
            Table("Each class against the rest", found.by_class[_CLASS_COLUMNS], "", None)
        )
    return blocks


def _metrics_table(found: Performance) -> Table:
    order = {name: place for place, name in enumerate(_MEANINGS)}
    metrics = found.metrics.sort_values("metric", key=lambda names: names.map(order))
    if len(found.classes) > 2:
        caption = "Each class is taken against the rest, and the classes are averaged."
    else:
        negative, positive = found.classes
        words = {
            n: text.format(positive=positive, negative=negative) for n, text in _MEANINGS.items()
        }
        metrics = metrics.assign(meaning=metrics.metric.map(words))
        caption = f"The positive class is {positive}."
    caption += " The 95% intervals count patients."
    return Table("Metrics", metrics.reset_index(drop=True), caption, report_rows=None)


def probability_figures(found: Performance) -> list[Figure]:
    """Return the calibration and the precision-recall plots."""
    return [
        Figure(
            "Calibration",
            partial(_draw_calibration, found),
            "Points on the diagonal mean that probabilities can be taken at their word. Classes "
            "weigh equally; bars are 95% intervals, and numbers count samples.",
        ),
        Figure(
            "Precision and recall",
            partial(_draw_precision, found),
            "Precision depends on how common a class is, so it holds only for a cohort like this.",
            wide=len(found.classes) > MOST_NARROW_CLASSES,
        ),
    ]


def draw_roc(
    curves: Mapping[int, tuple[str, pd.DataFrame]],
    canvas: Canvas,
    folds: Sequence[pd.DataFrame] = (),
) -> None:
    """Draw named ROC curves, given by colour number, over the fainter ones of single folds."""
    theme = canvas.theme
    canvas.axes(Axis("False-positive rate", (0, 1)), Axis("Sensitivity", (0, 1)))
    for code, (name, _) in curves.items():
        canvas.legend.add(name, theme.colour(code), "line")
    faint = mixed(theme.colour(0), theme.paper, 0.55)
    for points in folds:
        curve(canvas, points.false_positive_rate, points.sensitivity, faint, "each fold", width=1.2)
    diagonal(canvas, "chance")
    for code, (name, points) in curves.items():
        curve(canvas, points.false_positive_rate, points.sensitivity, theme.colour(code), name)


def _draw_calibration(found: Performance, canvas: Canvas) -> None:
    what = found.classes[1] if len(found.classes) == 2 else "the class called"
    canvas.axes(Axis(f"Probability of {what}", (0, 1)), Axis("Observed share", (0, 1)))
    bins, colour = found.calibration, canvas.theme.colour(0)
    intervals(canvas, bins.probability, bins.low, bins.high, colour)
    sizes = [counted(size, "sample") for size in bins.samples]
    scatter(
        canvas, bins.probability, bins.observed, colour, "observed", labels=sizes, opacity=1, size=8
    )
    label_points(canvas, bins.probability, bins.observed, [f"{size:,}" for size in bins.samples])
    diagonal(canvas, "perfect")


def _draw_precision(found: Performance, canvas: Canvas) -> None:
    canvas.axes(Axis("Recall (sensitivity)", (0, 1)), Axis("Precision", (0, 1)))
    for name, points in found.precision_recall.groupby("class", sort=False):
        colour = canvas.theme.colour(found.classes.index(name) if len(found.classes) > 2 else 0)
        curve(canvas, points.sensitivity, points.precision, colour, name)


def metric_band(rows: pd.DataFrame, metric: str) -> tuple[pd.Series, pd.Series] | None:
    """Return the ends of a metric's interval on each row, if the table has them."""
    return (rows[f"{metric}_low"], rows[f"{metric}_high"]) if f"{metric}_low" in rows else None
