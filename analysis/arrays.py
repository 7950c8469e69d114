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


def gather(matrix: Matrix, rows: Integers, columns: Integers) -> Matrix:
    """Return a copy of some rows and columns. Whole rows are the quicker way to many columns."""
    if 16 * len(columns) < matrix.shape[1]:
        return matrix[rows[:, None], columns]
    return matrix[rows].take(columns, axis=1)
