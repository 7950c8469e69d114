"""Scored samples: the calls, one sample in detail, and any external validation."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from analysis.prediction import Prediction
from gui.content import Block, Figure, Focused, Section, Table, Text
from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.curves import guide
from gui.plots.points import class_scatter
from gui.views.inputs import notes_blocks, sources_blocks
from gui.views.patient import call_blocks, model_blocks
from gui.views.performance import performance_blocks, probability_figures

_PRINTED_COLUMNS = ("sample", "predicted", "label", "score", "probability", "flags")


def sections(result: Prediction) -> list[Section]:
    """Return the calls, any external validation, the model and the data."""
    rows, found = result.predictions, result.performance
    model = model_blocks(result.model, result.settings.prevalence)
    parts: dict[str, Sequence[Block]]
    if len(rows) == 1:
        parts = {"Patient": [*call_blocks(result, rows["sample"].iloc[0]), *model]}
    else:
        measured = "Fit to training" if result.is_of_training_samples else "External validation"
        parts = {
            measured: [*performance_blocks(found), *probability_figures(found)] if found else [],
            "Calls": _cohort_blocks(result),
            "Model": model,
        }
    parts["Data"] = [*notes_blocks(result.data_notes), *sources_blocks(result.sources)]
    return [Section(title, blocks) for title, blocks in parts.items() if blocks]


def _cohort_blocks(result: Prediction) -> list[Block]:
    rows = result.predictions
    caption = "With no call, the flags give the reason."
    if len(result.model.classes) == 2:
        caption = f"Score and probability concern {result.model.classes[1]}. {caption}"
    colours = "true" if "label" in rows else "predicted"
    figure = Figure(
        "Scores",
        partial(_draw_scores, result),
        f"Each point is a sample that got a call, coloured by its {colours} class.",
        wide=True,
        height=260,
    )
    return [
        Table("Each sample", rows, caption, 2000, _PRINTED_COLUMNS),
        Focused("sample", partial(_sample_blocks, result)),
        *[figure] * bool(rows.score.notna().any()),
    ]


def _sample_blocks(result: Prediction, sample: str) -> list[Text | Figure | Table]:
    if not (result.predictions["sample"] == sample).any():
        return [Text("Select a sample to see why it got its call.", "hint")]
    return [Text(f"{sample}: {result.verdict(sample)}", "lead"), *call_blocks(result, sample)]


def _draw_scores(result: Prediction, canvas: Canvas) -> None:
    model, rows = result.model, result.predictions.dropna(subset="score").sort_values("score")
    groups = rows.get("label", rows.predicted).replace("", "not known")
    classes = [*model.classes, *["not known"] * bool((groups == "not known").any())]
    canvas.axes(Axis("Rank of the sample, from the lowest score", style="whole"), "Score")
    ranked = rows.assign(rank=np.arange(len(rows)) + 1, group=groups)
    class_scatter(canvas, ranked, "rank", "score", classes, by="group")
    if len(model.classes) == 2:
        guide(canvas, "threshold", y=model.threshold)
