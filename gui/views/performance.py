"""Figures of how well a classifier works, on held-out or on new samples."""

from collections.abc import Mapping, Sequence

import pandas as pd

from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.curves import curve, diagonal
from gui.theme import mixed


def draw_roc(
    curves: Mapping[str, pd.DataFrame], canvas: Canvas, folds: Sequence[pd.DataFrame] = ()
) -> None:
    """Draw named ROC curves, over the fainter ones of single folds."""
    theme = canvas.theme
    canvas.axes(Axis("False-positive rate", (0, 1)), Axis("Sensitivity", (0, 1)))
    faint = mixed(theme.colour(0), theme.paper, 0.55)
    for points in folds:
        curve(canvas, points.false_positive_rate, points.sensitivity, faint, "each fold", width=1.2)
    for code, (name, points) in enumerate(curves.items()):
        curve(canvas, points.false_positive_rate, points.sensitivity, theme.colour(code), name)
    diagonal(canvas, "chance")
