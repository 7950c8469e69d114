"""Differential expression: the volcano plot and the table of genes."""

from functools import partial

import numpy as np

from analysis.arrays import Floats, Integers
from analysis.differential.result import DifferentialResult
from gui.content import Block, Figure, Section, Table
from gui.plots.canvas import Canvas
from gui.plots.points import dot_size, label_points, scatter

_NAMED_EACH_WAY = 6


def sections(result: DifferentialResult) -> list[Section]:
    """Return the volcano plot, the panel's genes and all genes."""
    direction = (
        f"A positive {result.effect} means higher in {result.case} than in {result.baseline}."
    )
    panel = result.genes[result.genes["in_panel"]].drop(columns="in_panel")
    draw = partial(_draw_volcano, result, result.calls, result.significance)
    blocks: list[Block] = [Figure("Volcano plot", draw, direction, wide=True, height=420)]
    if len(panel):
        blocks.append(Table("The panel's genes", panel, report_rows=100))
    genes = result.genes if len(panel) else result.genes.drop(columns="in_panel")
    blocks.append(Table("Tested genes", genes, f"The most significant first. {direction}"))
    return [Section("Differential expression", blocks)]


def _draw_volcano(
    result: DifferentialResult, calls: Integers, heights: Floats, canvas: Canvas
) -> None:
    theme, genes = canvas.theme, result.genes
    x, marked = genes["log2_fold_change"].to_numpy(), genes["in_panel"].to_numpy()
    ids, symbols = genes["gene"].to_numpy(), genes["symbol"].to_numpy()
    canvas.axes(f"{result.effect}, {result.case} over {result.baseline}", "−log10 p-value")
    for call, colour, name in (
        (0, theme.muted, "not significant"),
        (-1, theme.down, f"lower in {result.case}"),
        (1, theme.up, f"higher in {result.case}"),
    ):
        rows = calls == call
        points = x[rows], heights[rows], colour, f"{name} ({rows.sum():,})"
        size = dot_size(len(genes))
        scatter(canvas, *points, genes=ids[rows], labels=symbols[rows], size=size, opacity=0.55)
    points = x[marked], heights[marked], theme.ink, "panel gene"
    scatter(canvas, *points, genes=ids[marked], labels=symbols[marked], symbol="diamond", size=10)
    leaders = [np.flatnonzero((calls == call) & ~marked)[:_NAMED_EACH_WAY] for call in (-1, 1)]
    named = np.flatnonzero(marked) if marked.any() else np.concatenate(leaders)
    label_points(canvas, x[named], heights[named], list(symbols[named]))
