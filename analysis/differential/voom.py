"""Precision weights for sequencing counts: Law et al. (2014), Genome Biology 15:R29."""

import numpy as np

from analysis.arrays import Floats, Matrix
from analysis.differential.limma import gene_runs
from analysis.differential.linear_model import Design, Fit
from analysis.differential.lowess import lowess
from analysis.progress import stage
from analysis.threads import thread_map

TREND_SPAN = 0.5


def fit_counts(counts: Matrix, library_sizes: Floats, design: Design) -> Fit:
    """Fit the log2 counts per million of samples × genes, weighted by the mean-variance trend."""
    # In this order a gene's expected counts rise steadily, which speeds the search for knots.
    order = np.lexsort((library_sizes, design.labels))
    design = Design(design.labels[order], design.blocks[order], design.contrasts)
    offsets = np.log2((library_sizes[order, None] + 1) / 1e6)

    def logged(run: slice) -> Matrix:
        values = np.log2(np.add(counts[order, run], 0.5, dtype=np.float64))
        values -= offsets
        return values

    def unweighted(run: slice) -> tuple[Fit, Floats]:
        values = logged(run)
        return design.fit(values)[0], np.nanmean(values, axis=0)

    with stage("Fitting the mean-variance trend", 0, 0.4):
        fits, means = zip(*thread_map(unweighted, gene_runs(counts)), strict=True)
        first = Fit.joined(list(fits))
        usable = (first.residual_df > 0) & (np.fmax.reduce(counts, axis=0) > 0)
        if usable.sum() < 2 or not first.residual[usable].any():
            return first
        deviations = np.sqrt(first.residual[usable] / first.residual_df[usable])
        log_counts = np.concatenate(means)[usable] + offsets.mean()
        knots, heights = lowess(log_counts, np.sqrt(deviations), TREND_SPAN)

    def weighted(run: slice) -> Fit:
        values = logged(run)
        expected = design.per_sample(design.fit(values)[1]) + offsets
        trend = np.interp(expected.T, knots, np.maximum(heights, 1e-3)).T
        return design.fit(values, 1 / np.square(np.square(trend, order="C")))[0]

    with stage("Fitting each gene", 0.4, 1):
        return Fit.joined(thread_map(weighted, gene_runs(counts)))
