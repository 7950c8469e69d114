"""Reviewed panels: their figures side by side, and every decision with its note."""

from functools import partial

import pandas as pd

from analysis.review.result import HONEST, OPTIMISTIC, Review, tally
from analysis.wording import with_interval
from gui.content import Block, Figure, Section, Table, Text
from gui.formats import column_title
from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.curves import intervals
from gui.plots.points import scatter

_DECIDED = ("symbol", "decision", "origin", "marks")
_EVIDENCE = ("symbol", "auc", "log2_fold_change", "adjusted_p", "perturbed_share", "substitutes")
_LEGEND = {OPTIMISTIC: "its genes (optimistic)", HONEST: "its procedure (honest)"}


def sections(result: Review) -> list[Section]:
    """Return the comparison, the decisions and the evidence behind them."""
    decisions: list[Block] = []
    evidence: list[Block] = []
    table = result.decisions
    for panel in result.worksheet.panels:
        rows = table[table["panel"] == panel.name].drop(columns="panel").dropna(axis=1, how="all")
        verdicts = rows[[name for name in ("gene", *_DECIDED) if name in rows]]
        decisions.append(Table(f"{panel.name}: {tally(panel)}", verdicts, report_rows=None))
        decisions += [Text(f"Note on {e.symbol}: {e.note}") for e in panel.decisions if e.note]
        if "auc" in rows:
            figures = rows[[name for name in ("gene", *_EVIDENCE) if name in rows]]
            caption = "AUC is each gene's own, on all samples."
            evidence.append(Table(panel.name, figures, caption, 100, tuple(figures.columns[1:])))
    found = {"Panels": _compared(result), "Decisions": decisions, "Evidence": evidence}
    return [Section(title, blocks) for title, blocks in found.items() if blocks]


def _compared(result: Review) -> list[Block]:
    table = result.comparison
    if table.empty:
        return []
    metrics = ("balanced_accuracy", "auc")
    words = table[["panel", "estimate", "of"]].assign(
        **{
            name: [
                with_interval(*row)
                for row in table[[name, f"{name}_low", f"{name}_high"]].to_numpy()
            ]
            for name in metrics
        }
    )
    caption = (
        "All were measured on the same folds. Picking the best of several panels adds optimism of "
        "its own, so confirm the choice on an external cohort."
    )
    height = 130 + 40 * table["panel"].nunique()
    figures = [Figure(column_title(n), partial(_draw, table, n), height=height) for n in metrics]
    return [Table("Figures of each panel", words, caption, report_rows=None), *figures]


def _draw(table: pd.DataFrame, metric: str, canvas: Canvas) -> None:
    names = list(table["panel"].unique())
    canvas.axes(f"{column_title(metric)}, with its 95% interval", Axis(names=names))
    for code, (kind, legend) in enumerate(_LEGEND.items()):
        rows, colour = table[table["estimate"] == kind], canvas.theme.colour(1 - code)
        if len(rows):
            places = rows["panel"].map(names.index) + 0.3 * code - 0.15
            low, high = rows[f"{metric}_low"], rows[f"{metric}_high"]
            intervals(canvas, places, low, high, colour, horizontal=True)
            scatter(canvas, rows[metric], places, colour, legend, size=8, opacity=1)
