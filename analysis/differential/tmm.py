"""Trimmed mean of M values: Robinson and Oshlack (2010), with edgeR's default trimming."""

import numpy as np

from analysis.arrays import Floats, Mask, Matrix, blocks
from analysis.threads import thread_map

RATIO_TRIM = 0.3
ABUNDANCE_TRIM = 0.05


def tmm_factors(counts: Matrix, library_sizes: Floats) -> Floats:
    """Return the factor, with geometric mean 1, by which to multiply each sample's library size."""
    runs = blocks(*counts.shape)
    detected = np.fmax.reduce(counts, axis=0) > 0

    def upper_quartiles(run: slice) -> Floats:
        return np.quantile(np.fmax(counts[run].compress(detected, axis=1), 0), 0.75, axis=1)

    quartiles = np.concatenate(thread_map(upper_quartiles, runs)) / library_sizes
    if np.median(quartiles) > 0:
        typical = np.argmin(np.abs(quartiles - quartiles.mean()))
    else:
        typical = np.argmax([np.nansum(np.sqrt(sample)) for sample in counts])

    def log_ratios(run: slice) -> list[float]:
        return [
            _log_ratio(sample, size, counts[typical], library_sizes[typical])
            for sample, size in zip(counts[run], library_sizes[run], strict=True)
        ]

    logs = np.concatenate(thread_map(log_ratios, runs))
    return np.exp2(logs - logs.mean())


def _log_ratio(sample: Floats, size: float, reference: Floats, reference_size: float) -> float:
    """Return the precision-weighted, doubly trimmed mean of a sample's log2 ratios."""
    shared = (sample > 0) & (reference > 0)
    if not shared.any():
        return 0.0
    own, other = sample[shared].astype(np.float64), reference[shared].astype(np.float64)
    own_share, other_share = own / size, other / reference_size
    ratios = np.log2(own_share / other_share)
    abundances = np.log2(own_share) + np.log2(other_share)
    kept = _central(ratios, RATIO_TRIM) & _central(abundances, ABUNDANCE_TRIM)
    variances = (1 - own_share) / own + (1 - other_share) / other
    precisions = kept / np.maximum(variances, 1e-30)
    return float((precisions * ratios).sum() / precisions.sum()) if kept.any() else 0.0


def _central(values: Floats, trim: float) -> Mask:
    """Mark the values whose rank, averaged over ties, lies outside both trimmed tails."""
    ordered, cut = np.sort(values), int(len(values) * trim)
    low, high = edges = ordered[[cut, -1 - cut]]
    ranks = (ordered.searchsorted(edges, "left") + ordered.searchsorted(edges, "right") - 1) / 2
    above = values >= low if ranks[0] >= cut else values > low
    return above & (values <= high if ranks[1] <= len(values) - 1 - cut else values < high)
