"""Survival: Kaplan-Meier curves, log-rank tests and hazard ratios."""

from functools import partial

import numpy as np
import pandas as pd

from analysis.subtyping.survival_result import SurvivalResult
from gui.content import Block, Figure, Section, Table, Text
from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.curves import curve, guide
from gui.plots.kaplan_meier import ROW_HEIGHT, kaplan_meier
from gui.plots.points import scatter


def sections(result: SurvivalResult) -> list[Section]:
    """Return the curves, the hazard ratios and the patients behind them."""
    patients = Table("Patients", result.patients, report_rows=0)
    return [
        Section("Curves", curve_blocks(result)),
        Section("Hazard ratios", hazard_blocks(result)),
        Section("Patients", [patients, *left_out_blocks(result)]),
    ]


def curve_blocks(result: SurvivalResult) -> list[Block]:
    """Return the curves with their medians and tests."""
    curves = result.curves
    figure = Figure(
        f"Survival by {result.grouping}",
        partial(kaplan_meier, curves=curves),
        f"Kaplan-Meier curves with 95% bands. {result.coding}",
        wide=True,
        height=310 + ROW_HEIGHT * len(curves.groups),
    )
    medians = Table(
        "Median survival",
        curves.summary(),
        "An empty cell means that the curve, or that edge of its band, never falls to a half.",
    )
    pairs = Table(
        "Log-rank test of each pair",
        result.pairwise,
        "The adjusted p-values allow for the number of pairs.",
    )
    steps = Table("Every step of the curves", curves.points(), report_rows=0)
    return [figure, medians, *[pairs] * (len(result.pairwise) > 1), steps]


def hazard_blocks(result: SurvivalResult) -> list[Block]:
    """Return the Cox model, or why there is none."""
    hazards = result.cox.hazards
    if hazards.empty:
        return [Text("No hazard ratio can be estimated: it takes two groups with events.")]
    main = tuple(hazards.columns[:6])
    return [
        Figure(
            "Hazard ratios",
            partial(_draw_hazards, hazards),
            f"Cox model of {result.cox.patients:,} patients, with 95% intervals. Above 1, the "
            "event comes sooner.",
            wide=True,
            height=90 + 24 * len(hazards),
        ),
        Table("Cox model", hazards, report_rows=None, report_columns=main, screen_columns=main),
        Table(
            "Proportional hazards",
            result.cox.proportionality,
            "A p-value below 0.05 means that the hazard ratio changes over time.",
        ),
    ]


def left_out_blocks(result: SurvivalResult) -> list[Block]:
    """Return the patients whose survival could not be used, if there are any."""
    return [Table("Left out of survival", result.left_out)] if len(result.left_out) else []


def _draw_hazards(hazards: pd.DataFrame, canvas: Canvas) -> None:
    names = hazards["comparison"]
    if hazards["term"].nunique() > 1:
        names = names.where(hazards["term"] == hazards["term"][0], hazards["term"] + ": " + names)
    canvas.axes(Axis("Hazard ratio", style="log"), Axis(names=list(names)))
    ends = np.log10(hazards[["hazard_ratio", "low", "high"]].to_numpy().clip(1e-6, 1e6))
    guide(canvas, x=0)
    for row, (_, low, high) in enumerate(ends):
        curve(canvas, [low, high], [row, row], canvas.theme.accent)
    scatter(canvas, ends[:, 0], np.arange(len(ends)), canvas.theme.accent, size=9, opacity=1)
