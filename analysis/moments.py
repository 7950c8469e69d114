"""Per-gene means and deviations of big matrices, in blocks, with missing values allowed."""

import numpy as np

from analysis.arrays import Floats, Integers, Matrix, blocks, gather
from analysis.progress import checkpoint
from analysis.study import Study


def column_moments(values: Matrix, rows: Integers) -> tuple[Floats, Floats, Integers]:
    """Return each gene's mean, standard deviation and count of measured values over some rows."""
    width = values.shape[1]
    # Offsets from one sample keep float32 sums accurate, and a constant gene's exactly zero.
    origin = np.nan_to_num(values[rows[0]])
    total, squares, count = np.zeros(width), np.zeros(width), np.full(width, len(rows))
    for block in blocks(len(rows), width):
        checkpoint()
        part = values[rows[block]]
        part -= origin
        sums = part.sum(axis=0)
        if np.isnan(sums).any():
            missing = np.isnan(part)
            count -= missing.sum(axis=0)
            part[missing] = 0
            sums = part.sum(axis=0)
        total += sums
        squares += np.einsum("ij,ij->j", part, part)
    offset = total / np.maximum(count, 1)
    variance = np.maximum(squares - offset * total, 0) / np.maximum(count - 1, 1)
    return origin + offset, np.sqrt(variance), count


def filled(study: Study, rows: Integers, columns: Integers) -> Matrix:
    """Return a copy of some rows and columns, each missing value set to its gene's mean there."""
    matrix = gather(study.values, rows, columns)
    if study.has_missing:
        means = column_moments(matrix, np.arange(len(rows)))[0].astype(np.float32)
        for block in blocks(*matrix.shape):
            np.copyto(matrix[block], means, where=np.isnan(matrix[block]))
    return matrix


def standardised(matrix: Matrix, ddof: int = 0) -> Floats:
    """Return z-scores of each column, in float64. A constant column becomes zeros."""
    centred = matrix - matrix.mean(axis=0, dtype=np.float64)
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / (len(matrix) - ddof))
    centred /= np.where(spread > 0, spread, 1)
    return centred
