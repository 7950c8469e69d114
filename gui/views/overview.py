"""The samples at a glance: their map, their library sizes and those that stand out."""

from functools import partial

import numpy as np
import pandas as pd

from analysis.overview import MAP_GENES, Overview
from gui.content import Block, Figure, Section, Table
from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.points import class_scatter, label_points, scatter


def sections(result: Overview) -> list[Section]:
    """Return the one section of the Data page."""
    samples = result.samples.dropna(axis=1, how="all")
    marked = samples[samples.outlier | samples.excluded]
    counted = "library_size" in samples
    blocks: list[Block] = [
        Figure(
            "Map of the samples",
            partial(_draw_map, result),
            f"Principal components of up to {MAP_GENES:,} most variable genes. Samples that lie "
            "close together have similar expression.",
            excludes=True,
        ),
        Figure(
            "Library sizes" if counted else "Typical value of each sample",
            partial(_draw_sizes, result, counted),
            "A sample far below the rest may have failed in the laboratory.",
        ),
        *[Table("Outlying and excluded samples", marked)] * bool(len(marked)),
        Table("All samples", samples, report_rows=0),
    ]
    return [Section("Samples", blocks)]


def _draw_map(result: Overview, canvas: Canvas) -> None:
    first, second = result.explained
    canvas.axes(f"PC1 ({first:.0%} of variance)", f"PC2 ({second:.0%} of variance)")
    _draw_samples(canvas, result, result.samples, "pc1", "pc2")


def _draw_sizes(result: Overview, counted: bool, canvas: Canvas) -> None:
    samples = result.samples.sort_values("library_size" if counted else "median")
    if not counted:
        values, axis = samples["median"], Axis("Median value")
    else:
        millions = bool(samples.library_size.max() >= 2e6)
        values = samples.library_size / (1e6 if millions else 1)
        axis = Axis("Total over all genes" + " (millions)" * millions, (0, values.max()))
    canvas.axes(Axis("Rank of the sample, from the lowest", style="whole"), axis)
    ranked = samples.assign(rank=np.arange(len(samples)) + 1, value=values)
    _draw_samples(canvas, result, ranked, "rank", "value")


def _draw_samples(canvas: Canvas, result: Overview, samples: pd.DataFrame, x: str, y: str) -> None:
    assert result.study is not None
    theme = canvas.theme
    kept, excluded = samples[~samples.excluded], samples[samples.excluded]
    outlying = kept[kept.outlier]
    class_scatter(canvas, kept, x, y, result.study.classes)
    mark = partial(scatter, canvas, colour=theme.ink)
    mark(
        outlying[x],
        outlying[y],
        name="outlying",
        samples=outlying["sample"],
        symbol="diamond",
        size=14,
    )
    mark(
        excluded[x],
        excluded[y],
        name="excluded",
        samples=excluded["sample"],
        symbol="cross",
        size=8,
    )
    label_points(canvas, outlying[x][:4], outlying[y][:4], list(outlying["sample"][:4]))
