"""The evidence for subtypes: their number, the selection of features and the clinical columns."""

from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF

from analysis.errors import InputError
from analysis.subtyping.continuum import DISTINCT
from analysis.subtyping.result import SubtypeResult
from analysis.subtyping.settings import SELECTIONS
from analysis.subtyping.stability import STABLE
from gui.content import Block, Figure, Focused, Table, Text
from gui.plots.axis import Axis
from gui.plots.bars import bars
from gui.plots.canvas import Canvas
from gui.plots.counts import count_matrix
from gui.plots.curves import curve, guide
from gui.plots.pane import Hit

#: A focused group that starts so names a clinical column.
COLUMN = "clinical column: "
_MOST_COLUMNS = 12


def count_blocks(result: SubtypeResult) -> list[Block]:
    """Return the two suggestions for the number of subtypes."""
    counts = result.counts
    by_gap = counts["subtypes"][counts["eigengap"].idxmax()]
    stable = counts["subtypes"][counts["stable"] & counts["suggested"]]
    by_stability = f"suggests {stable.max()}" if len(stable) else "supports no number"
    verdict = "are distinct, not" if result.separation >= DISTINCT else "may be only"
    return [
        Text(f"The eigengap suggests {by_gap} subtypes, and resampling {by_stability}.", "lead"),
        Text(
            f"The groups {verdict} slices of one gradual trend: their separation score is "
            f"{result.separation:.1f}, and {DISTINCT} or more counts as distinct."
        ),
        Figure(
            "Eigengap",
            partial(_draw_gaps, result),
            "A large gap marks a natural cut of the network. It tends to favour two groups.",
            height=230,
        ),
        Figure(
            "Stability under resampling",
            partial(_draw_stability, result),
            "How fully the weakest subtype is found again in random parts of the cohort.",
            height=230,
        ),
        Table(
            "Each number of subtypes",
            counts,
            f"A number is stable if its weakest subtype has a recovery of {STABLE} or more. The "
            "largest that is stable and near the best is suggested. The headline's stability is "
            "another measure: how well the whole grouping repeats.",
            report_rows=0,
            screen_columns=("subtypes", "eigengap", "least_recovery", "stable", "suggested"),
        ),
    ]


def selection_blocks(result: SubtypeResult) -> list[Block]:
    """Return the selections of features side by side."""
    table = result.selections.assign(selection=result.selections["selection"].map(SELECTIONS))
    if len(table) < 2:
        return []
    quality = Figure(
        "The four selections of features",
        partial(_draw_quality, table),
        f"Each with {result.settings.clusters} subtypes. The result uses {result.selection_title}.",
        wide=result.survival is None,
        height=230,
    )
    if result.survival is None:
        return [quality, Table("Selections", table.drop(columns="logrank_p"))]
    tests = Figure(
        "Their survival differences",
        partial(_draw_tests, table),
        "Choosing a selection by its p-value would make that p-value too small.",
        height=230,
    )
    return [quality, tests, Table("Selections", table)]


def clinical_blocks(result: SubtypeResult) -> list[Block]:
    """Return the subtypes crossed with one clinical column, and how each column goes with them."""
    links = result.associations
    crossing = Focused("group", partial(_crossing, result))
    if links.empty:
        return [crossing]
    figure = Figure(
        "How closely each column goes with the subtypes",
        partial(_draw_links, links[:_MOST_COLUMNS]),
        "0 is unrelated, and 1 is the same grouping.",
        wide=True,
        height=70 + 22 * min(len(links), _MOST_COLUMNS),
    )
    return [crossing, figure, Table("Clinical columns", links, report_rows=_MOST_COLUMNS)]


def _crossing(result: SubtypeResult, group: str) -> list[Text | Figure | Table]:
    column = group.removeprefix(COLUMN)
    if not group.startswith(COLUMN) or column not in result.patients:
        if result.associations.empty:
            return [Text("No clinical column groups these patients. Add a clinical table.")]
        column = result.associations["column"][0]
    try:
        counts = result.crossed(column)
    except InputError as error:
        return [Text(str(error), "note")]
    if counts.empty:
        return [Text(f"Column {column!r} is empty for these patients.", "note")]
    draw = partial(
        count_matrix,
        counts=counts.to_numpy(),
        rows=result.titles,
        columns=list(counts.columns),
        titles=("", column),
    )
    title, height = f"Subtypes by {column}", min(80 + 52 * len(counts), 420)
    table = counts.rename(columns=lambda value: f"{column} = {value}")
    return [
        Figure(title, draw, "Patients, and their share of the subtype.", True, height),
        Table(f"Counts by {column}", table.reset_index(names="subtype"), report_rows=0),
    ]


def _draw_gaps(result: SubtypeResult, canvas: Canvas) -> None:
    counts = result.counts
    canvas.axes(Axis("Number of subtypes", style="whole"), "Eigengap")
    used = counts["subtypes"] == result.settings.clusters
    for part, colour, name in (
        (used, canvas.theme.accent, "used"),
        (~used, canvas.theme.border, ""),
    ):
        bars(canvas, counts["subtypes"][part], counts["eigengap"][part], colour, name)


def _draw_stability(result: SubtypeResult, canvas: Canvas) -> None:
    counts = result.counts
    canvas.axes(Axis("Number of subtypes", style="whole"), Axis("Recovery", (0, 1)))
    recovery, colour = counts["least_recovery"], canvas.theme.accent
    curve(canvas, counts["subtypes"], recovery, colour, "weakest subtype", markers=True)
    guide(canvas, f"stable from {STABLE}", y=STABLE)


def _draw_quality(table: pd.DataFrame, canvas: Canvas) -> None:
    canvas.axes(Axis(names=list(table["selection"])), "Higher is better")
    canvas.include(y=[1])
    for place, column in enumerate(("silhouette", "stability")):
        places = np.arange(len(table)) + 0.36 * (place - 0.5)
        bars(canvas, places, table[column], canvas.theme.colour(place), column, width=0.34)


def _draw_tests(table: pd.DataFrame, canvas: Canvas) -> None:
    canvas.axes(Axis(names=list(table["selection"])), "−log10 of the log-rank p")
    heights = -np.log10(table["logrank_p"].clip(lower=1e-300))
    bars(canvas, range(len(table)), heights, canvas.theme.accent, width=0.55)
    guide(canvas, "p = 0.05", y=-np.log10(0.05))


def _draw_links(links: pd.DataFrame, canvas: Canvas) -> None:
    names = list(links["column"])
    canvas.axes(Axis("Strength (Cramér's V)", (0, 1)), Axis(names=names))
    bars(canvas, range(len(names)), links["cramers_v"], canvas.theme.accent, horizontal=True)

    def probe(at: QPointF) -> Hit:
        row = min(max(round(canvas.plot.values_at(at)[1]), 0), len(names) - 1)
        text = canvas.describe(links["cramers_v"][row], row)
        return Hit(f"{text}\nClick to cross it with the subtypes.", group=COLUMN + names[row])

    canvas.plot.probes.append(probe)
