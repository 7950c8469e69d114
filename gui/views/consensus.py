"""What a vote among selectors shows: where they agree, and each one's incremental curve."""

from functools import partial

import numpy as np
import pandas as pd

from analysis.selection.evidence import ConsensusEvidence, VoterEvidence
from analysis.wording import counted, listed, rate
from gui.content import Block, Figure, Focused, Section, Table, Text
from gui.plots import upset, venn
from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.curves import curve, guide
from gui.plots.overlap import Overlap


def sections(
    evidence: ConsensusEvidence, genes: pd.DataFrame, figures: pd.DataFrame | None = None
) -> list[Section]:
    """Return the sections, given the gene table of the evidence's columns.

    ``figures`` are the test-set figures of the published recipe.
    """
    curves = Section("Size curves", _curves(evidence, figures))
    if len(evidence.voters) == 1:
        return [curves]
    return [Section("Consensus", _agreement(evidence, genes)), curves]


def _agreement(evidence: ConsensusEvidence, genes: pd.DataFrame) -> list[Block]:
    table, regions = evidence.tables(genes)["overlap"], evidence.regions()
    symbols = table["symbol"].where(table["symbol"] != "", table["gene"]).to_numpy()
    overlap = Overlap(
        [voter.label for voter in evidence.voters],
        {region: symbols[rows].tolist() for region, rows in regions.items()},
    )
    rows_by_title = {overlap.title(region): rows for region, rows in regions.items()}
    empty = {overlap.title(region) for region in venn.regions(overlap)} - rows_by_title.keys()

    listing = partial(Table, screen_columns=("symbol", "methods"))

    def region_genes(title: str) -> list[Table | Text]:
        if title in rows_by_title:
            return [listing(f"Found by {title}", table.iloc[rows_by_title[title]])]
        if title in empty:
            return [Text(f"No gene was found by {title}.")]
        return [listing("Found by at least two methods", table[table["methods"] > 1])]

    common = symbols[: len(evidence.found_by_all)]
    finding = (
        f"Every method found {counted(len(common), 'gene')}: {listed(common, 12)}."
        if len(common)
        else "No gene was found by every method."
    )
    shared = f" At least two found {counted(len(evidence.found_by(2)), 'gene')}."
    return [
        Text(finding + shared * (len(evidence.voters) > 2), "lead"),
        _overlap_figure(overlap, evidence.resamples),
        Focused("group", region_genes, aside=len(overlap.names) <= venn.MOST_SETS),
    ]


def _overlap_figure(overlap: Overlap, resamples: int) -> Figure:
    caption = (
        "For each method, the genes that it chose most often over the inner folds, as many as at "
        "the peak of its curve. The panel itself is ranked by the votes of all methods."
        if resamples
        else "For each method, its genes at the peak of its curve."
    )
    title, sets = "Where the methods agree", len(overlap.names)
    if sets <= venn.MOST_SETS:
        return Figure(title, partial(venn.venn, overlap=overlap), caption, wide=True)
    if len(overlap.regions) > upset.MOST_BARS:
        caption += f" Only the {upset.MOST_BARS} largest overlaps are drawn."
    height = 220 + upset.ROW_HEIGHT * sets
    return Figure(title, partial(upset.upset, overlap=overlap), caption, wide=True, height=height)


def _curves(evidence: ConsensusEvidence, figures: pd.DataFrame | None) -> list[Block]:
    source = (
        f"Scores are from {counted(evidence.resamples, 'inner fold')}. A peak is the best of "
        "several sizes, so it runs high: only validation says how well the panel works."
        if evidence.resamples
        else "As published, each peak is chosen on the same test set that scores it, so these "
        "figures are optimistic."
    )
    blocks: list[Block] = [Text(source, "body" if evidence.resamples else "note")]
    for place, voter in enumerate(evidence.voters):
        draw = partial(_draw_curve, voter=voter, metric=evidence.metric, place=place)
        caption = f"{evidence.metric} peaks at {rate(voter.peak_score)} with {_peak_size(voter)}"
        used = f", which use {counted(len(voter.columns), 'gene')}" * (voter.unit == "trees")
        blocks.append(Figure(voter.label, draw, f"{caption}{used}.", height=240))
    if figures is not None:
        blocks.append(Table("Each method on the test set (optimistic)", figures))
    return blocks


def _peak_size(voter: VoterEvidence) -> str:
    return counted(voter.peak, voter.unit.removesuffix("s"))


def _draw_curve(canvas: Canvas, voter: VoterEvidence, metric: str, place: int) -> None:
    # Near-perfect scores keep a span of 0.05, so that one sample does not look like a cliff.
    scores = Axis(metric, (min(float(voter.scores.min()), 0.95), 1.0))
    canvas.axes(Axis(voter.unit.capitalize(), style="log"), scores)
    curve(canvas, np.log10(voter.sizes), voter.scores, canvas.theme.colour(place), markers=True)
    guide(canvas, f"Chosen: {_peak_size(voter)}", x=float(np.log10(voter.peak)))
