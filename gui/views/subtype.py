"""Subtypes: the patients' similarities, their survival, the layers and the clinical columns."""

from functools import partial

import numpy as np
import pandas as pd

from analysis.subtyping.result import LayerResult, SubtypeResult, picture_starts
from analysis.subtyping.stability import STABLE
from gui.content import Block, Figure, Section, Table, Text
from gui.plots.axis import Axis
from gui.plots.bars import bars
from gui.plots.canvas import Canvas
from gui.plots.curves import guide
from gui.plots.heatmap import Scale, class_bar, heatmap
from gui.plots.picks import Picks
from gui.plots.points import scatter
from gui.views import survival
from gui.views.subtype_evidence import clinical_blocks, count_blocks, selection_blocks

CLINICAL = "Clinical"

#: The silhouette plot draws no more bars than this.
_MOST_BARS = 600


def sections(result: SubtypeResult) -> list[Section]:
    """Return the subtypes, then the evidence for them."""
    return [
        Section("Subtypes", _overview(result)),
        Section("Survival", _survival(result)),
        Section("Stability", [*count_blocks(result), *selection_blocks(result)]),
        Section("Layers", _layers(result)),
        Section(CLINICAL, clinical_blocks(result)),
        Section("Patients", _patients(result)),
    ]


def absence_blocks(missing: pd.DataFrame, left_out: pd.DataFrame) -> list[Block]:
    """Return the tables of patients whom a layer lacks and of samples that are not used."""
    tables = [
        Table("Who is missing where", missing, "Only patients in every layer are clustered."),
        Table(
            "Other samples",
            left_out,
            "Each patient counts once, by a primary tumour.",
            report_rows=0,
        ),
    ]
    return [table for table in tables if len(table.frame)]


def _overview(result: SubtypeResult) -> list[Block]:
    averaged = len(result.picture) < len(result.labels)
    return [
        Figure(
            "Fused similarity" if len(result.layers) > 1 else "Similarity",
            partial(_draw_similarity, result),
            "Strong blocks along the diagonal are patients who resemble each other."
            + " Each cell is the mean over a run of neighbouring patients." * averaged,
            height=370,
        ),
        Figure(
            "Map of the patients",
            partial(_draw_map, result),
            "Similar patients lie close. Subtypes that overlap here may part along further axes.",
            height=370,
        ),
        Figure(
            "Silhouettes",
            partial(_draw_silhouettes, result),
            "Near 1, a patient is like their own subtype alone; below 0, more like another.",
            wide=True,
            height=200,
        ),
        Table(
            "Subtypes",
            result.summary(),
            "Recovery is how much of a subtype is found again in resamples (Jaccard index); "
            f"{STABLE} or more is stable.",
        ),
    ]


def _survival(result: SubtypeResult) -> list[Block]:
    found = result.survival
    if found is None:
        return [Text("Survival was not compared. It needs a time column and an event column.")]
    *curves, steps = survival.curve_blocks(found)
    return [*curves, *survival.hazard_blocks(found), steps]


def _layers(result: SubtypeResult) -> list[Block]:
    agreement = Figure(
        "How far each layer agrees with the subtypes",
        partial(_draw_agreement, result),
        "Each layer was also clustered alone: 1 means the same subtypes, and 0 unrelated ones.",
        wide=True,
        height=70 + 26 * len(result.layers),
    )
    blocks: list[Block] = [agreement] if len(result.layers) > 1 else []
    blocks.append(Table("Layers", result.layer_table()))
    blocks += [
        Figure(
            f"Features of {layer.name}",
            partial(_draw_features, result, layer),
            "Of the features in use, those that set each subtype apart most.",
            wide=True,
            height=110 + 14 * len(layer.shown),
        )
        for layer in result.layers
    ]
    if len(chosen := result.features()):
        title = f"Features chosen by {result.selection_title}"
        blocks.append(Table(title, chosen, report_rows=None if len(chosen) <= 60 else 0))
    return blocks


def _patients(result: SubtypeResult) -> list[Block]:
    return [
        Table("Subtype of each patient", result.assignments(), report_rows=0),
        *absence_blocks(result.missing, result.left_out),
        *(survival.left_out_blocks(result.survival) if result.survival else []),
        Table("Similarity of each pair of patients", result.fused_table(), report_rows=0),
    ]


def _draw_similarity(result: SubtypeResult, canvas: Canvas) -> None:
    shown = result.order[picture_starts(len(result.labels))]
    patients = Picks.of(samples=result.patients.index[shown])
    top = float(f"{np.quantile(result.picture[::2, 1::2], 0.97):.2g}")
    scale = Scale("times the mean similarity", 0, top, canvas.theme.sequential)
    runs = f", in {len(shown)} runs" * (len(shown) < len(result.labels))
    title = f"{len(result.labels):,} patients{runs}"
    heatmap(canvas, result.picture, scale, patients, patients, (title, ""))
    class_bar(canvas, "top", result.labels[shown], result.titles)


def _draw_map(result: SubtypeResult, canvas: Canvas) -> None:
    canvas.axes("First axis", "Second axis")
    size = 7 if len(result.labels) < 1000 else 4
    for code, title in enumerate(result.titles):
        own = result.labels == code
        x, y = result.places[own].T
        ids = result.patients.index[own]
        scatter(canvas, x, y, canvas.theme.colour(code), title, samples=ids, size=size)


def _draw_silhouettes(result: SubtypeResult, canvas: Canvas) -> None:
    step = -(-len(result.labels) // _MOST_BARS)
    shown = result.order[::step]
    thinned = f" (1 in {step} shown)" * (step > 1)
    canvas.axes(Axis(f"Patients{thinned}", style="bare"), "Silhouette")
    canvas.include(y=[1])
    for code, title in enumerate(result.titles):
        places = np.flatnonzero(result.labels[shown] == code)
        widths, ids = result.silhouettes[shown[places]], result.patients.index[shown[places]]
        bars(canvas, places, widths, canvas.theme.colour(code), title, width=1.3, samples=ids)
    mean = float(result.silhouettes.mean())
    guide(canvas, f"mean {mean:.2f}", y=mean)


def _draw_agreement(result: SubtypeResult, canvas: Canvas) -> None:
    names = [layer.name for layer in result.layers]
    canvas.axes(Axis("Agreement (normalised mutual information)", (0, 1)), Axis(names=names))
    values = [layer.agreement for layer in result.layers]
    bars(canvas, range(len(names)), values, canvas.theme.accent, horizontal=True)


def _draw_features(result: SubtypeResult, layer: LayerResult, canvas: Canvas) -> None:
    order = result.order
    heatmap(
        canvas,
        layer.z_scores[:, order],
        Scale("standard deviations from the mean", -3, 3, canvas.theme.diverging),
        Picks.of(genes=layer.shown["gene"], labels=layer.shown["symbol"]),
        Picks.of(samples=result.patients.index[order]),
        ("", f"{len(order):,} patients"),
    )
    class_bar(canvas, "top", result.labels[order], result.titles)
