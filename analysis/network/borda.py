"""Score every pair of genes by six methods, and average their ranks."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.stats import rankdata

from analysis.arrays import Matrix
from analysis.network.correlation import kendall, pearson, ranks_of
from analysis.network.forest import genie3
from analysis.network.information import binned_information, clr, equal_bins, mrnetb
from analysis.progress import stage


def method_scores(values: Matrix, trees: int, seed: int) -> Iterator[tuple[str, Matrix]]:
    """Yield each method's name and its genes × genes scores, for complete samples × genes."""
    with stage("Correlating the genes", 0, 0.1):
        ranks, correlations = ranks_of(values), pearson(values)
        yield "pearson", np.abs(correlations)
        yield "spearman", np.abs(pearson(ranks))
        yield "kendall", np.abs(kendall(ranks, seed))
    with stage("Measuring mutual information", 0.1, 0.15):
        yield "clr", clr(binned_information(equal_bins(ranks)))
    with stage("Removing redundant links", 0.15, 0.25):
        yield "mrnetb", mrnetb(correlations)
    with stage("Growing the forests", 0.25, 1):
        yield "genie3", genie3(values, ranks, trees, seed)


def borda(scores: Iterable[Matrix]) -> Matrix:
    """Return the mean rank of each pair, from 0 to 1, in the higher of its two directions."""
    total, count = np.zeros(()), 0
    for matrix in scores:
        np.fill_diagonal(matrix, 0)
        # Single precision joins the two halves of a symmetric matrix, whatever their last digits.
        total = total + rankdata(matrix.astype(np.float32)).reshape(matrix.shape)
        count += 1
    mean = (total / count - 1) / (total.size - 1)
    np.fill_diagonal(mean, 0)
    return np.maximum(mean, mean.T)
