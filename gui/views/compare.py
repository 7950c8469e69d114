"""Selection methods side by side, at each panel size."""

from functools import partial

import pandas as pd

from analysis.validation.comparison import Comparison
from gui.content import Figure, Focused, Section, Table, Text
from gui.formats import column_title
from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.curves import curve, guide, intervals
from gui.plots.points import scatter
from gui.views.performance import SIZE_AXIS, metric_band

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
    curves = [Focused("group", partial(_curve_blocks, table))]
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
    table = partial(Table, screen_columns=tuple(named.columns.drop("recommended")))
    tables = [
        table("At the recommended size", named.loc[at_size.index], report_rows=None),
        table("Every method and size", named, report_rows=0),
    ]
    return [Section("Curves", curves), Section("Intervals", spans), Section("Tables", tables)]


def _curve_blocks(table: pd.DataFrame, chosen: str) -> list[Figure | Text]:
    """Return a figure for each metric. Of many methods, only the chosen one has its band."""
    banded, bands = list(table.label.unique()), "Bands are 95% intervals."
    hints = []
    if len(banded) > _MOST_BANDS:
        banded = [chosen if chosen in banded else table.label[table.recommended].iloc[0]]
        bands = f"The band is the 95% interval of {banded[0]}."
        hints.append(Text("Click a point of a curve to bring that method forward.", "hint"))
    figures = [
        Figure(
            f"{column_title(metric)} by size",
            partial(_draw_curves, table, metric, banded),
            f"{caption} {bands}" if metric_band(table, metric) else caption,
            height=380,
        )
        for metric, caption in _CURVES.items()
        if table[metric].notna().any()
    ]
    return [*hints, *figures]


def _draw_curves(table: pd.DataFrame, metric: str, banded: list[str], canvas: Canvas) -> None:
    canvas.axes(SIZE_AXIS, column_title(metric))
    for code, (label, rows) in enumerate(table.groupby("label", sort=False)):
        colour = canvas.theme.colour(code)
        if rows.method.iloc[0] == "none":
            guide(canvas, label, y=rows[metric].iloc[0], colour=colour)
            continue
        band, width = (metric_band(rows, metric), 2.5) if label in banded else (None, 1.2)
        points = rows["size"], rows[metric]
        curve(canvas, *points, colour, label, band=band, width=width, markers=True, group=label)
    pick = table[table.recommended & (table.method != "none")].dropna(subset=metric)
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
