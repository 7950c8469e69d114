"""Selection methods side by side, at each panel size."""

from functools import partial

import pandas as pd

from analysis.validation.comparison import Comparison
from gui.content import Figure, Section, Table
from gui.formats import column_title
from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.curves import guide, intervals
from gui.plots.points import scatter
from gui.views.performance import SIZE_AXIS, metric_curve

_MOST_BANDS = 4
_COLUMNS = [
    *("label", "size", "auc", "auc_low", "auc_high", "balanced_accuracy"),
    *("false_positive_rate", "false_negative_rate", "mean_correlation", "recommended"),
]
_CURVES = {
    "auc": "Higher is better.",
    "false_positive_rate": "Lower is better.",
    "false_negative_rate": "Lower is better.",
    "mean_correlation": "Between the genes of a panel, ignoring sign. Lower is less redundant.",
}


def sections(result: Comparison) -> list[Section]:
    """Return the curves, then the figures at the recommended size and at every size."""
    table = result.table
    size = table["size"][table.recommended].iloc[0]
    at_size = table[(table["size"] == size) | (table.method == "none")]
    named = table[_COLUMNS].rename(columns={"label": "method"})
    banded, bands = _with_readable_bands(table)
    curves = [
        Figure(
            f"{column_title(metric)} by size",
            partial(_draw_curves, banded, metric),
            f"{caption} {bands}" if f"{metric}_low" in table else caption,
            height=380,
        )
        for metric, caption in _CURVES.items()
        if table[metric].notna().any()
    ]
    caption = "Bars are 95% intervals. Methods whose bars overlap widely cannot be told apart here."
    spans = [
        Figure(
            f"{column_title(metric)} at the recommended size, {size:,}",
            partial(_draw_intervals, at_size, metric),
            caption * (metric == "auc"),
            height=100 + 22 * len(at_size),
        )
        for metric in ("auc", "balanced_accuracy", "false_positive_rate", "false_negative_rate")
    ]
    tables = [
        Table("At the recommended size", named.loc[at_size.index], report_rows=None),
        Table("Every method and size", named, report_rows=0),
    ]
    return [Section("Curves", curves), Section("Intervals", spans), Section("Tables", tables)]


def _with_readable_bands(table: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Return the table without the intervals that would hide each other, and what is left."""
    if table.method.nunique() <= _MOST_BANDS:
        return table, "Bands are 95% intervals."
    pick = table[table.recommended].iloc[0]
    ends = [name for name in table if name.endswith(("_low", "_high"))]
    banded = table.assign(**{end: table[end].where(table.method == pick.method) for end in ends})
    return banded, f"The band is the 95% interval of {pick.label}."


def _draw_curves(table: pd.DataFrame, metric: str, canvas: Canvas) -> None:
    canvas.axes(SIZE_AXIS, column_title(metric))
    sized = table[table.method != "none"]
    for code, (label, rows) in enumerate(table.groupby("label", sort=False)):
        colour = canvas.theme.colour(code)
        if rows.method.iloc[0] == "none":
            guide(canvas, label, y=rows[metric].iloc[0], colour=colour)
        else:
            metric_curve(canvas, rows, metric, colour, label)
    pick = sized[sized.recommended].dropna(subset=metric)
    scatter(
        canvas,
        pick["size"],
        pick[metric],
        canvas.theme.ink,
        "recommended",
        symbol="diamond",
        size=14,
    )


def _draw_intervals(rows: pd.DataFrame, metric: str, canvas: Canvas) -> None:
    canvas.axes(column_title(metric), Axis(names=list(rows.label)))
    for place, row in enumerate(rows.to_dict("records")):
        colour = canvas.theme.colour(place)
        intervals(
            canvas,
            [place],
            [row[f"{metric}_low"]],
            [row[f"{metric}_high"]],
            colour,
            horizontal=True,
        )
        scatter(canvas, [row[metric]], [place], colour, size=8, opacity=1)
