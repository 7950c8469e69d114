"""Subtype markers: their heatmap and table, and the gene sets of each subtype."""

from dataclasses import replace
from functools import partial

import pandas as pd

from analysis.subtyping.markers import MarkerResult
from gui.content import Block, Figure, Section, Table, Text
from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.dots import term_dots
from gui.plots.heatmap import Scale, class_bar, heatmap
from gui.plots.picks import Picks
from gui.views.enrich import dots_height, terms_table

_MOST_TERMS = 24
_PRINTED_MARKERS = 5


def sections(result: MarkerResult) -> list[Section]:
    """Return the marker genes and their biology."""
    return [Section("Marker genes", _genes(result)), Section("Subtype biology", _biology(result))]


def _genes(result: MarkerResult) -> list[Block]:
    caption = f"A positive fold change means higher in the subtype than in {result.baseline}."
    everything = Table("All markers", result.genes, caption, report_rows=0)
    if result.shown.empty:
        return [Text("No gene is clearly raised in any subtype."), everything]
    figure = Figure(
        "The most clearly raised markers",
        partial(_draw_heatmap, result),
        "Each gene is standardised over the patients, who are ordered by subtype.",
        wide=True,
        height=min(130 + 14 * len(result.shown), 640),
    )
    leading = result.raised.groupby("subtype", sort=False).head(_PRINTED_MARKERS)
    return [figure, Table("Leading markers", leading, caption, report_rows=None), everything]


def _draw_heatmap(result: MarkerResult, canvas: Canvas) -> None:
    heatmap(
        canvas,
        result.z.T,
        Scale("standard deviations from the gene's mean", -3, 3, canvas.theme.diverging),
        Picks.of(genes=result.shown["gene"], labels=result.shown["symbol"]),
        Picks.of(samples=result.samples),
        ("", f"{len(result.samples):,} patients"),
    )
    class_bar(canvas, "top", result.labels, result.names)


def _biology(result: MarkerResult) -> list[Block]:
    if result.terms.empty:
        return [Text("No gene set holds any of the raised markers.")]
    each = max(1, min(4, _MOST_TERMS // len(result.names)))
    leading = result.terms.groupby("subtype", sort=False).head(each)
    names = list(dict.fromkeys(leading["term"]))
    figure = Figure(
        "Gene sets by subtype",
        partial(_draw_terms, result, result.terms[result.terms["term"].isin(names)], names),
        "The leading sets among each subtype's raised markers. Only a filled dot is more than "
        "chance, and related sets share genes.",
        wide=True,
        height=dots_height(len(names)),
    )
    everything = replace(terms_table(result.terms, report_rows=0), title="All gene sets")
    return [figure, terms_table(leading, _MOST_TERMS), everything]


def _draw_terms(
    result: MarkerResult, terms: pd.DataFrame, names: list[str], canvas: Canvas
) -> None:
    canvas.axes(Axis(names=result.names), Axis(names=names))
    columns = pd.Index(result.names).get_indexer(terms["subtype"])
    rows = pd.Index(names).get_indexer(terms["term"])
    term_dots(canvas, columns, rows, terms, result.settings.fdr)
