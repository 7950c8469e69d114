"""A validation: how well the panel works on held-out patients, and why to believe it."""

from functools import partial

import numpy as np
import pandas as pd

from analysis.validation.result import Validation
from analysis.wording import p_value
from gui.content import Block, Figure, Section, Table, Text
from gui.plots.axis import Axis
from gui.plots.bars import bars, histogram
from gui.plots.boxes import box_plot
from gui.plots.canvas import Canvas
from gui.plots.curves import curve, guide
from gui.views import select
from gui.views.performance import (
    SIZE_AXIS,
    metric_band,
    performance_blocks,
    probability_figures,
)

_MOST_BARS = 20
_PREDICTION_COLUMNS = ("sample", "fold", "label", "predicted", "score", "probability")
_SIZE_METRICS = ["balanced_accuracy", "auc", "false_positive_rate", "false_negative_rate"]


def sections(result: Validation) -> list[Section]:
    """Return the performance first, then what supports it, and last the panel itself."""
    folds = (
        [points for _, points in result.fold_roc.groupby("fold")] if len(result.fold_roc) else []
    )
    performance = [
        *performance_blocks(result.performance, folds),
        Table("Misclassified samples", result.misclassified, "", 30, _PREDICTION_COLUMNS),
    ]
    scores: list[Block] = [
        *_score_figures(result),
        *probability_figures(result.performance),
        Table("Held-out predictions", result.predictions, report_rows=0),
    ]
    panel = [block for section in select.sections(result.panel) for block in section.blocks]
    found: dict[str, list[Block]] = {
        "Performance": performance,
        "Panel size": _size_blocks(result) if len(result.by_size) > 1 else [],
        "Scores": scores,
        "Evidence": _evidence_blocks(result),
        "The panel": panel,
    }
    return [Section(title, blocks) for title, blocks in found.items() if blocks]


def _score_figures(result: Validation) -> list[Figure]:
    classes, rows = result.performance.classes, result.predictions
    if len(classes) > 2:
        return []

    def draw(canvas: Canvas) -> None:
        codes = pd.Index(classes).get_indexer(rows.label)
        box_plot(canvas, rows.score, codes, classes, "Score", rows["sample"])
        guide(canvas, "threshold of the final model", y=result.model.threshold)

    caption = f"Each sample was scored by a model that never saw it. High means {classes[1]}."
    return [Figure("Held-out scores", draw, caption, wide=True, height=280)]


def _size_blocks(result: Validation) -> list[Block]:
    table, size = result.by_size, len(result.panel.genes)
    # A panel far larger than the sizes that were tried would squeeze them into a corner.
    shown = table[table["size"] <= 3 * len(table)]

    def draw(title: str, metrics: dict[str, str], canvas: Canvas) -> None:
        canvas.axes(SIZE_AXIS, title)
        for code, (metric, name) in enumerate(metrics.items()):
            colour, band = canvas.theme.colour(code), metric_band(shown, metric)
            curve(canvas, shown["size"], shown[metric], colour, name, band=band, markers=True)
        if size <= shown["size"].max():
            guide(canvas, "this panel", x=size)

    success = {"auc": "AUC", "balanced_accuracy": "balanced accuracy"}
    errors = {"false_positive_rate": "false positives", "false_negative_rate": "false negatives"}
    return [
        Figure(
            "AUC and balanced accuracy by size",
            partial(draw, "On held-out patients", success),
            "Bands are 95% intervals. The figure of a size that you pick from these curves is a "
            "little optimistic.",
        ),
        Figure(
            "Error rates by size",
            partial(draw, "Rate on held-out patients", errors),
            "These use the classifier's own threshold, a score of 0.",
        ),
        Table("Each size", table[["size", *_SIZE_METRICS]], report_rows=0),
    ]


def _evidence_blocks(result: Validation) -> list[Block]:
    blocks: list[Block] = []
    if len(result.chosen):
        caption = "A gene that is seldom chosen has substitutes, or was chosen by luck."
        top = result.chosen[:_MOST_BARS]
        blocks.append(
            Figure("How often each gene is chosen", partial(_draw_shares, top), caption, height=380)
        )
    if len(result.null_aucs):
        p = p_value(result.performance.estimate("permutation_p").value)
        caption = (
            f"The whole procedure was repeated on {len(result.null_aucs):,} shuffles of the labels "
            f"({p}). A real panel stands well to the right of them. Shuffles keep each patient's "
            "samples together, so with a mix of paired and single samples they can lie above 0.5."
        )
        blocks.append(Figure("Random-label test", partial(_draw_null, result), caption, height=380))
    else:
        blocks.append(Text("To see what chance alone achieves, set Random-label repeats.", "hint"))
    blocks.append(
        Table(
            "Folds",
            result.folds,
            "Genes are those that the fold's training chose." * bool(len(result.chosen)),
            50,
        )
    )
    if len(result.confounders):
        caption = (
            "Cramér's V runs from 0, unrelated to the outcome, to 1, the same as the outcome. If a "
            "batch or a site coincides with it, the panel may detect that in place of the biology."
        )
        title = "Does the outcome coincide with another column?"
        blocks.append(Table(title, result.confounders, caption, 12))
    return blocks


def _draw_shares(top: pd.DataFrame, canvas: Canvas) -> None:
    theme = canvas.theme
    share = Axis("Resamples that chose it", (0, 1), style="percent")
    canvas.axes(share, Axis(names=list(top.symbol)))
    for rows, colour, name in (
        (top[top.in_panel], theme.colour(0), "in the final panel"),
        (top[~top.in_panel], theme.border, "not in it"),
    ):
        picks = {"genes": rows.gene, "labels": rows.symbol}
        bars(canvas, rows.index, rows.chosen_share, colour, name, horizontal=True, **picks)


def _draw_null(result: Validation, canvas: Canvas) -> None:
    canvas.axes(Axis("Held-out AUC", (0, 1)), Axis("Repeats", style="whole"))
    edges = np.linspace(0, 1, 41)
    histogram(canvas, result.null_aucs, canvas.theme.colour(0), "random labels", edges)
    real = result.performance.estimate("auc").value
    guide(canvas, "real labels", x=real, colour=canvas.theme.colour(1))
