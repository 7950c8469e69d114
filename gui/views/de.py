"""Differential expression: the volcano plot and the table of genes."""

from functools import partial
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, taken
from analysis.differential.result import DifferentialResult
from gui.content import Block, Figure, Section, Table
from gui.plots.canvas import Canvas
from gui.plots.points import dot_size, label_points, scatter

_NAMED_EACH_WAY = 6


class _Cloud(NamedTuple):
    x: Floats
    y: Floats
    ids: np.ndarray
    symbols: np.ndarray


def sections(result: DifferentialResult) -> list[Section]:
    """Return the volcano plot, the panel's genes and all genes."""
    direction = (
        f"A positive {result.effect} means higher in {result.case} than in {result.baseline}."
    )
    panel = result.genes[result.genes["in_panel"]].drop(columns="in_panel")
    draw = partial(_draw_volcano, result, _clouds(result))
    blocks: list[Block] = [Figure("Volcano plot", draw, direction, wide=True, height=420)]
    genes = result.genes.copy(deep=False)
    if len(panel):
        blocks.append(Table("The panel's genes", panel, report_rows=100))
    else:
        del genes["in_panel"]
    blocks.append(Table("Tested genes", genes, f"The most significant first. {direction}"))
    return [Section("Differential expression", blocks)]


def _clouds(result: DifferentialResult) -> dict[int | None, _Cloud]:
    """Return the genes of each call, and under ``None`` the panel's, ready to be drawn."""
    genes, calls, heights = result.genes, result.calls, result.significance
    x, ids, symbols = (genes[name].to_numpy() for name in ("log2_fold_change", "gene", "symbol"))
    chosen = {None: genes["in_panel"].to_numpy()} | {call: calls == call for call in (0, -1, 1)}
    places = {call: np.flatnonzero(rows) for call, rows in chosen.items()}
    return {
        call: _Cloud(x[at], heights[at], taken(ids, at), taken(symbols, at))
        for call, at in places.items()
    }


def _draw_volcano(
    result: DifferentialResult, clouds: dict[int | None, _Cloud], canvas: Canvas
) -> None:
    theme, size = canvas.theme, dot_size(len(result.genes))
    canvas.axes(f"{result.effect}, {result.case} over {result.baseline}", "−log10 p-value")
    for call, colour, name in (
        (0, theme.muted, "not significant"),
        (-1, theme.down, f"lower in {result.case}"),
        (1, theme.up, f"higher in {result.case}"),
    ):
        x, y, ids, symbols = clouds[call]
        title = f"{name} ({len(x):,})"
        scatter(canvas, x, y, colour, title, genes=ids, labels=symbols, size=size, opacity=0.55)
    x, y, ids, symbols = clouds[None]
    points = x, y, theme.ink, "panel gene"
    scatter(canvas, *points, genes=ids, labels=symbols, symbol="diamond", size=10)
    if not len(x):
        leaders = zip(clouds[-1], clouds[1], strict=True)
        x, y, _, symbols = (np.r_[a[:_NAMED_EACH_WAY], b[:_NAMED_EACH_WAY]] for a, b in leaders)
    label_points(canvas, x, y, list(symbols))
