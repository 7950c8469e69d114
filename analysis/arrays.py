"""Names for array types, and the block size that keeps big matrices in the CPU cache."""

import numpy as np
from numpy.typing import NDArray

#: Samples in rows and genes in columns, float32 unless said otherwise.
Matrix = NDArray[np.floating]
Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
Mask = NDArray[np.bool_]

BLOCK_CELLS = 1 << 20


def blocks(count: int, width: int, cells: int = BLOCK_CELLS) -> list[slice]:
    """Split ``count`` lines of ``width`` cells into slices of about ``cells`` cells.

    The split depends on the shape alone, so sums over blocks do not vary with the thread count.
    """
    step = max(1, cells // max(1, width))
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def gather(matrix: np.ndarray, rows: Integers, columns: Integers) -> np.ndarray:
    """Return a copy of some rows and columns. With many columns, row by row is the quicker way."""
    if len(columns) < 1_000:
        return matrix[rows[:, None], columns]
    result = np.empty((len(rows), len(columns)), matrix.dtype)
    for row, target in zip(rows, result, strict=True):
        matrix[row].take(columns, out=target, mode="wrap")
    return result
