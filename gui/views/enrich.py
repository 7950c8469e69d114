"""Enrichment: a dot plot of the leading gene sets, and their table."""

from functools import partial

import pandas as pd

from analysis.enrichment import EnrichmentResult
from gui.content import Figure, Section, Table, Text
from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.dots import term_dots

_MOST_TERMS = 15
_PRINTED_COLUMNS = (
    "subtype",
    "term",
    "overlap",
    "size",
    "fold_enrichment",
    "p_value",
    "adjusted_p",
)


def sections(result: EnrichmentResult) -> list[Section]:
    """Return the sets that hold any of the listed genes."""
    terms = result.terms[result.terms["overlap"] > 0]
    if terms.empty:
        return [Section("Enrichment", [Text("No tested set holds any of the listed genes.")])]
    leading = terms.head(_MOST_TERMS)
    figure = Figure(
        "Leading gene sets",
        partial(_draw, leading, result.settings.fdr),
        "The most significant set is on top. Related sets share genes, so they are not separate "
        "findings.",
        wide=True,
        height=dots_height(len(leading)),
    )
    return [Section("Enrichment", [figure, terms_table(terms)])]


def dots_height(rows: int) -> int:
    """Return the height that a dot plot needs."""
    return 100 + 22 * rows


def terms_table(terms: pd.DataFrame, report_rows: int = 25) -> Table:
    """Return the table of tested sets."""
    caption = (
        "Overlap counts the listed genes in a set, and size counts its genes in the background."
    )
    printed = tuple(column for column in _PRINTED_COLUMNS if column in terms)
    shown = terms if terms["id"].any() else terms.drop(columns="id")
    return Table("Gene sets", shown, caption, report_rows, printed, tuple(terms.columns.drop("id")))


def _draw(terms: pd.DataFrame, fdr: float, canvas: Canvas) -> None:
    folds = terms["fold_enrichment"]
    canvas.axes(
        Axis("Fold enrichment (listed genes found, over those expected)", (0, 1.08 * folds.max())),
        Axis(names=list(terms["term"])),
    )
    term_dots(canvas, folds, range(len(terms)), terms, fdr)
