"""Infer what kind of numbers a matrix holds."""

import re
from collections.abc import Callable

import numpy as np

from analysis.arrays import Floats, Matrix, blocks
from analysis.dataset import Scale
from analysis.study_settings import SCALES
from analysis.threads import thread_map

#: Logged counts and intensities stay below the first. Ct values and logged FPKM-UQ stay below the
#: second, but their bulk lies high, whereas most values on a linear scale are small.
_USUAL_LOG, _HIGHEST_LOG = 25, 50
_MANY_GENES = 100
_READS = re.compile(r"(raw|expected|est|read)_?counts?|numreads", re.IGNORECASE)
_PER_MILLION = re.compile(r"[ct]pm|[fr]pkm", re.IGNORECASE)


def scale_in_words(scale: Scale) -> str:
    """Return a scale's name, as ``--scale`` takes it, with its meaning."""
    return SCALES[scale] if SCALES[scale].startswith(scale) else f"{scale} ({SCALES[scale]})"


def infer_scale(values: Matrix, *, is_array: bool = False, measure: str = "") -> Scale:
    """Return the scale of a samples × genes matrix, whatever its order and even for one sample.

    ``is_array`` says that the genes are microarray probes, whose whole numbers are no counts.
    ``measure`` is the heading of the values, which settles it where a counting program wrote it.
    """
    parts = blocks(*values.shape)

    def each(measure: Callable[[Matrix], object]) -> Floats:
        return np.array(thread_map(lambda rows: measure(values[rows]), parts))

    def count(test: Callable[[Matrix], np.ndarray]) -> int:
        return int(each(lambda block: np.count_nonzero(test(block))).sum())

    ends = each(lambda block: (np.fmin.reduce(block, None), np.fmax.reduce(block, None)))
    low, high = np.fmin.reduce(ends[:, 0]), np.fmax.reduce(ends[:, 1])
    # A whole transcriptome of small values was logged, whatever its heading still says.
    if low >= 0 and (high > _USUAL_LOG or values.shape[1] < _MANY_GENES):
        if _READS.fullmatch(measure):
            return "counts"
        if _PER_MILLION.fullmatch(measure):
            return "linear"
    if low >= 0 and high <= 1:
        return "beta"
    if low >= 0 and not (np.floor(values[:1]) < values[:1]).any():
        is_whole = not count(lambda block: np.floor(block) < block)
        if is_whole and not is_array:
            return "counts"
    if high <= _USUAL_LOG:
        return "log"
    positive = count(lambda block: block > 0)
    # A few wild values, as z-scores of nearly constant genes are, say nothing of the scale.
    if low < 0:
        above = count(lambda block: block > _HIGHEST_LOG)
        is_centred = count(lambda block: block < -_HIGHEST_LOG) > 0.7 * above
        return "linear" if above > 0.02 * positive and not is_centred else "log"
    if count(lambda block: block > _USUAL_LOG) <= 0.0005 * positive:
        return "log"
    if high <= _HIGHEST_LOG and count(lambda block: block > high / 4) > positive / 2:
        return "log"
    if is_array:
        return "linear"
    # Estimated counts are whole wherever no read was shared between genes.
    small = count(lambda block: (block > 0) & (block < 100))
    whole = count(lambda block: (block > 0) & (block < 100) & (np.floor(block) == block))
    is_estimated = small >= 10 and whole > 0.3 * small
    return "counts" if is_estimated or (low < 1 and _varies_in_depth(values)) else "linear"


def _varies_in_depth(values: Matrix) -> bool:
    """Tell whether whole samples are larger than others, as only raw counts are."""
    if len(values) < 2 or values.shape[1] < _MANY_GENES:
        return False

    def depth(rows: slice) -> Floats:
        known = np.fmax(values[rows], 0)
        return np.column_stack([known.mean(1, np.float64), np.sqrt(known).mean(1, np.float64) ** 2])

    means, robust_means = np.concatenate(thread_map(depth, blocks(*values.shape))).T
    low, high = np.percentile(robust_means, [10, 90])
    return bool(100 < np.median(means) < 20_000 and high > 1.4 * low and np.ptp(means) > 0.1 * low)
