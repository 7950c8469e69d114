"""A panel: its genes, what each adds, and their expression."""

from functools import partial

import numpy as np
import pandas as pd

from analysis.gene_evidence import GeneValues
from analysis.gene_names import is_non_coding
from analysis.panel import Panel
from gui.content import Block, Figure, Focused, Section, Table
from gui.plots.axis import MOST_NAMES, Axis
from gui.plots.bars import bars
from gui.plots.canvas import Canvas
from gui.plots.curves import curve
from gui.plots.heatmap import Scale, class_bar, dendrogram, heatmap
from gui.plots.picks import Picks
from gui.views import consensus
from gui.views.gene import gene_blocks

#: No more than fit beside the gene's figures on a small screen.
_MAIN_COLUMNS = ("rank", "symbol", "auc", "direction", "class")
_PRINTED_COLUMNS = (
    *("rank", "symbol", "gene", "gene_type", "auc", "direction", "class", "mean_difference"),
    *("perturbed_share", "vote_share", "fold_share"),
)


def sections(result: Panel) -> list[Section]:
    """Return the genes, their expression and the evidence of any vote."""
    caption = (
        "AUC is each gene's own, on all samples and not on held-out ones. Perturbed share is that "
        "of the cases in which the gene lies far from the reference."
    )
    # Other platforms often lack a gene that codes for no protein, so that is seen first.
    main = (*_MAIN_COLUMNS, "gene_type" if is_non_coding(result.genes).any() else "perturbed_share")
    details = "Mean difference is in normalised units."
    if "fold_share" in result.genes:
        details += " Fold share is that of the resamples which also chose the gene."
    rest = tuple(name for name in result.genes if name == "symbol" or name not in main)
    genes: list[Block] = [
        Table("Panel genes", result.genes, caption, 100, _PRINTED_COLUMNS, main),
        Focused("gene", partial(gene_blocks, result.values), aside=True),
        Table("More about each gene", result.genes, details, 0, screen_columns=rest),
    ]
    found = [Section("Genes", genes), Section("Heatmap", [_heatmap(result)])]
    if "coverage" in result.genes:
        caption = (
            "A pair of cases is covered once a panel gene is perturbed in both of them. "
            "When no gene can add more, a fresh round starts among the genes not yet chosen."
        )
        draw = partial(_draw_coverage, result.genes[:MOST_NAMES], result.values.classes)
        found.append(Section("Coverage", [Figure("What each gene adds", draw, caption, wide=True)]))
    if votes := result.votes:
        found += consensus.sections(votes.evidence, votes.genes, votes.figures)
    return found


def _heatmap(result: Panel) -> Figure:
    count = len(result.values.genes)
    caption = "Each gene is standardised, and genes and samples are clustered by Ward's method."
    if count > 1:
        caption += f" The mean absolute correlation between genes is {result.mean_correlation:.2f}."
    if count < len(result.genes):
        caption += f" These are the first {count:,} genes."
    sample_names = 110 * (len(result.values.samples) <= MOST_NAMES)
    height = int(np.clip(190 + 15 * count, 270, 640)) + sample_names
    draw = partial(_draw_heatmap, result.values)
    return Figure("Expression of the panel", draw, caption, wide=True, height=height)


def _draw_heatmap(values: GeneValues, canvas: Canvas) -> None:
    rows, columns = values.gene_tree.order, values.sample_tree.order
    heatmap(
        canvas,
        values.z.take(columns, axis=0).take(rows, axis=1).T,
        Scale("standard deviations from the gene's mean", -3, 3, canvas.theme.diverging),
        Picks.of(genes=np.take(values.genes, rows), labels=np.take(values.symbols, rows)),
        Picks.of(samples=np.take(values.samples, columns)),
        ("", f"{len(columns):,} samples"),
    )
    if values.classes:
        class_bar(canvas, "top", values.labels[columns], values.classes)
    dendrogram(canvas, "top", values.sample_tree.places, values.sample_tree.heights)
    dendrogram(canvas, "right", values.gene_tree.places, values.gene_tree.heights)


def _draw_coverage(genes: pd.DataFrame, classes: tuple[str, ...], canvas: Canvas) -> None:
    """Draw the cover; where classes pick in turn, each has a cover and a colour of its own."""
    canvas.axes(
        Axis("Genes in the order chosen", names=list(genes.symbol)),
        Axis("Pairs of cases covered", (0, 1), style="percent"),
    )
    covers = genes.groupby("for_class") if "for_class" in genes else [("", genes)]
    for name, rows in covers:
        colour = canvas.theme.colour(classes.index(name) if name else 0)
        added = f"added for {name}" if name else "added by the gene"
        picks = {"genes": rows.gene, "labels": rows.symbol}
        bars(canvas, rows.index, rows.added_coverage, colour, added, opacity=0.55, **picks)
        for _, part in rows.groupby("round"):
            curve(canvas, part.index, part.coverage, colour, markers=True)
    canvas.legend.add(
        "so far in the round", canvas.theme.muted if len(covers) > 1 else colour, "line"
    )
