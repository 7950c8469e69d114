"""Perturbation profiles: all patients at once, one patient's genes, and each gene's share."""

from functools import partial

import numpy as np
import pandas as pd

from analysis.profiles import Profiles
from analysis.wording import counted
from gui.content import Block, Figure, Focused, Section, Table, Text
from gui.plots.axis import Axis
from gui.plots.bars import bars
from gui.plots.canvas import Canvas
from gui.plots.curves import curve
from gui.plots.heatmap import Scale, class_bar, heatmap
from gui.plots.picks import Picks
from gui.plots.points import class_scatter

_TOP_GENES = 16
_CURVE_POINTS = 400


def sections(result: Profiles) -> list[Section]:
    """Return a section by patient and a section by gene."""
    by_patient: list[Block] = [
        Text("Click a row of the heatmap to list that sample's up and down genes.", "hint"),
        Figure(
            "Perturbed genes in each sample",
            partial(_draw_heatmap, result),
            f"A value is coloured if it lies beyond ±{result.cut:.2f} standard deviations of the "
            "reference. The genes that are perturbed most often are on the left.",
            wide=True,
            height=350,
        ),
        Focused("sample", partial(_sample_blocks, result), aside=True),
        Figure(
            "Genes up and down in each sample",
            partial(_draw_counts, result),
            "Each point is a sample. Even a healthy one has some genes beyond the cut by chance.",
        ),
        Table("Samples", result.samples, report_rows=0),
    ]
    by_gene: list[Block] = [
        Figure("Most often perturbed genes", partial(_draw_top_genes, result)),
        Figure(
            "Share of cases, for every gene",
            partial(_draw_shares, result),
            "Where few genes reach a high share, patients differ in which genes are perturbed.",
        ),
        Table(
            "Genes",
            result.genes,
            "Up and down count the cases in which the gene is perturbed.",
            report_rows=15,
        ),
    ]
    return [Section("Patients", by_patient), Section("Genes", by_gene)]


def _classes(result: Profiles) -> tuple[str, ...]:
    return result.study.classes if result.study else ()


def _draw_heatmap(result: Profiles, canvas: Canvas) -> None:
    limit = 2 * max(2, round(result.cut))
    heatmap(
        canvas,
        result.z,
        Scale("z-score", -limit, limit, canvas.theme.diverging),
        Picks.of(samples=result.samples["sample"]),
        Picks.of(genes=result.genes.gene, labels=result.genes.symbol),
        (counted(len(result.samples), "sample"), counted(len(result.genes), "gene")),
    )
    if classes := _classes(result):
        class_bar(canvas, "right", pd.Index(classes).get_indexer(result.samples["class"]), classes)


def _sample_blocks(result: Profiles, sample: str) -> list[Table]:
    rows = result.samples[result.samples["sample"] == sample]
    if rows.empty:
        return []
    up, down = rows.iloc[0][["up", "down"]]
    title = f"{sample}: {counted(up, 'gene')} up and {down:,} down"
    caption = "The strongest come first. Share is that of all cases in which the gene is perturbed."
    genes = result.genes_of(sample)
    return [Table(title, genes, caption, screen_columns=tuple(genes.columns.drop("gene")))]


def _draw_counts(result: Profiles, canvas: Canvas) -> None:
    canvas.axes(Axis("Genes up", style="whole"), Axis("Genes down", style="whole"))
    canvas.include([0], [0])
    class_scatter(canvas, result.samples, "up", "down", _classes(result))


def _draw_top_genes(result: Profiles, canvas: Canvas) -> None:
    top, theme = result.genes[:_TOP_GENES], canvas.theme
    canvas.axes(Axis("Cases in which it is perturbed", style="whole"), Axis(names=list(top.symbol)))
    draw = partial(
        bars, canvas, range(len(top)), horizontal=True, genes=top.gene, labels=top.symbol
    )
    draw(top.up, theme.up, "up")
    draw(top.down, theme.down, "down", base=top.up)


def _draw_shares(result: Profiles, canvas: Canvas) -> None:
    canvas.axes(
        Axis("Rank of the gene", style="whole"),
        Axis("Cases in which it is perturbed", (0, 1), style="percent"),
    )
    places = np.unique(np.geomspace(1, len(result.genes), _CURVE_POINTS).round().astype(int))
    curve(canvas, places, result.genes.share.to_numpy()[places - 1], canvas.theme.colour(0))
