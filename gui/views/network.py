"""The gene network: its modules, where the panel's genes fall, and how they correlate."""

from functools import partial

import numpy as np

from analysis.network.layout import DRAWN_LINKS
from analysis.network.result import NetworkResult
from gui.content import Block, Figure, Section, Table
from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.heatmap import Scale, heatmap
from gui.plots.network import links
from gui.plots.picks import Picks
from gui.plots.points import dot_size, label_points, scatter

_NO_MODULE = "A gene that belongs to no module is listed under module 0."


def sections(result: NetworkResult) -> list[Section]:
    """Return the drawing with the panel's correlations, then the tables."""
    blocks: list[Block] = []
    if len(result.drawn):
        caption = (
            f"Each gene's {DRAWN_LINKS} strongest links are drawn. Panel genes in different "
            "modules carry different information."
            if len(result.panel)
            else f"Each gene's {DRAWN_LINKS} strongest links are drawn, and each module's "
            "best-linked gene is named."
        )
        draw = partial(_draw_network, result)
        blocks.append(Figure("Consensus network", draw, caption, wide=True, height=520))
    if len(result.panel) > 1:
        caption = (
            "Pearson's r, with the genes ordered by module. The mean absolute correlation is "
            f"{result.mean_correlation:.2f}."
        )
        draw = partial(_draw_correlations, result)
        blocks.append(Figure("Correlations between panel genes", draw, caption, True, 380))
    if len(result.panel):
        panel = result.panel.drop(columns="in_panel")
        blocks.append(Table("Modules of the panel's genes", panel, _NO_MODULE, 100))
    modules = result.modules if len(result.panel) else result.modules.drop(columns="panel_genes")
    blocks.append(Table("Modules", modules, "Hub genes are those with the most links."))
    details = [
        Table("Genes", result.genes, _NO_MODULE, report_rows=0),
        Table(
            "Links",
            result.edges,
            "The score is the mean rank over the six methods, from 0 to 1.",
            10,
            ("source_symbol", "target_symbol", "score", "correlation", "adjusted_p"),
        ),
    ]
    return [Section("Network", blocks), Section("Genes and links", details)]


def _draw_network(result: NetworkResult, canvas: Canvas) -> None:
    theme, genes = canvas.theme, result.genes
    (x, y), modules = result.positions.T, genes["module"].to_numpy()
    ids, marked = genes["gene"].to_numpy(), genes["in_panel"].to_numpy()
    labels = np.array(
        [
            f"{name}, module {code}" if code else name
            for name, code in zip(genes["symbol"], modules, strict=True)
        ]
    )
    canvas.axes(Axis(style="bare"), Axis(style="bare"), equal=True)
    links(canvas, result.positions, result.drawn, ids)
    coloured = min(modules.max(), len(theme.series))
    layers = [
        (modules == code, theme.colour(code - 1), f"module {code}")
        for code in range(1, coloured + 1)
    ]
    layers.append((modules > coloured, theme.muted, "smaller modules"))
    for rows, colour, name in layers:
        points = x[rows], y[rows], colour, name
        size = dot_size(len(genes)) + 1
        scatter(canvas, *points, genes=ids[rows], labels=labels[rows], size=size, opacity=0.9)
    points = x[marked], y[marked], theme.ink, "panel gene"
    scatter(canvas, *points, genes=ids[marked], labels=labels[marked], symbol="diamond", size=12)
    hubs = (modules > 0) & ~genes["module"].duplicated().to_numpy()
    named = marked if marked.any() else hubs
    label_points(canvas, x[named], y[named], list(genes["symbol"][named]))


def _draw_correlations(result: NetworkResult, canvas: Canvas) -> None:
    picks = Picks.of(genes=result.panel["gene"], labels=result.panel["symbol"])
    scale = Scale("correlation", -1, 1, canvas.theme.diverging)
    heatmap(canvas, result.correlations, scale, picks, picks)
