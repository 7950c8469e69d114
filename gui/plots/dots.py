"""Dot plots of gene sets: a dot's area is a count of genes, and its shade their significance."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from analysis.wording import listed
from gui.formats import number
from gui.plots.canvas import Canvas
from gui.plots.painting import draw_symbol
from gui.plots.pane import Hit
from gui.plots.points import nearest
from gui.theme import mixed

_SMALLEST, _LARGEST = 5, 18
_NAMED_GENES = 12


def term_dots(canvas: Canvas, x: ArrayLike, y: ArrayLike, terms: pd.DataFrame, fdr: float) -> None:
    """Draw one dot for each row of a table of tested sets; a ring if it is not significant."""
    plot, theme = canvas.plot, canvas.theme
    xs, ys = np.asarray(x, float), np.asarray(y, float)
    overlaps, p_values = terms["overlap"].to_numpy(), terms["adjusted_p"].to_numpy()
    sizes = np.maximum(_LARGEST * np.sqrt(overlaps / overlaps.max()), _SMALLEST)
    strongest = float(np.clip(p_values.min(), 1e-300, fdr / 10))
    depths = np.log(p_values.clip(strongest, fdr) / fdr) / np.log(strongest / fdr)
    stops = mixed(theme.paper, theme.accent, 0.4), mixed(theme.accent, theme.ink, 0.4)

    def paint(painter: QPainter) -> None:
        for row in np.unique(ys):
            painter.fillRect(0, round(plot.point(0, row).y()), round(plot.width()), 1, theme.grid)
        for across, down, size, depth, p in zip(xs, ys, sizes, depths, p_values, strict=True):
            if p < fdr:
                draw_symbol(painter, plot.point(across, down), "dot", mixed(*stops, depth), size)
            else:
                draw_symbol(painter, plot.point(across, down), "ring", theme.muted, size)

    def probe(at: QPointF) -> Hit | None:
        index, distance = nearest(plot, xs, ys, at, _LARGEST / 2 + 2)
        return None if index is None else Hit(_tooltip(terms.iloc[index]), distance=distance)

    if (p_values < fdr).any():
        canvas.legend.add_scale("adjusted p", stops, f"{fdr:g}", f"{strongest:.1g}")
    if (p_values >= fdr).any():
        canvas.legend.add("not significant", theme.muted, "ring")
    canvas.legend.add(f"area: genes of the list, at most {overlaps.max():,}", theme.muted, "dot")
    plot.draw(paint)
    plot.probes.append(probe)


def _tooltip(term: pd.Series) -> str:
    genes = listed(term["genes"].split(", "), _NAMED_GENES)
    return (
        f"{term['term']}\n{term['overlap']:,} of its {term['size']:,} genes, "
        f"{number(term['fold_enrichment'])} times as many as by chance\n"
        f"adjusted p: {number(term['adjusted_p'])}\n{genes}"
    )
