"""Names for array types, and the block size that keeps big matrices in the CPU cache."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.progress import checkpoint

#: Samples in rows and genes in columns, float32 unless said otherwise.
Matrix = NDArray[np.floating]
Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
Mask = NDArray[np.bool_]

BLOCK_CELLS = 1 << 20
#: Work on Python objects holds the GIL, so long columns of text are handled in parts.
TEXT_CELLS = 10_000


def blocks(count: int, width: int, cells: int = BLOCK_CELLS) -> list[slice]:
    """Split ``count`` lines of ``width`` cells into slices of about ``cells`` cells.

    The split depends on the shape alone, so sums over blocks do not vary with the thread count.
    """
    step = max(1, cells // max(1, width))
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


class Submatrix:
    """Some rows and ascending columns of a matrix, for a reader that takes them a block at a time.

    Nothing is copied until it is indexed: by rows, or by arrays of rows and of columns.
    """

    def __init__(self, matrix: Matrix, rows: Integers, columns: Integers) -> None:
        self._matrix, self._rows, self._columns = matrix, rows, columns
        self.shape, self.dtype = (len(rows), len(columns)), matrix.dtype

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Matrix:
        if isinstance(index, tuple):
            return self._matrix[self._rows[index[0]], self._columns[index[1]]]
        part = self._matrix[self._rows[index]]
        return part.take(self._columns, axis=-1, mode="wrap") if self._is_narrower else part

    @property
    def _is_narrower(self) -> bool:
        return len(self._columns) < self._matrix.shape[1]


def gather(matrix: np.ndarray, rows: Integers, columns: Integers) -> np.ndarray:
    """Return a copy of some rows and columns. With many columns, row by row is the quicker way."""
    if len(columns) < 1_000:
        return matrix[rows[:, None], columns]
    result = np.empty((len(rows), len(columns)), matrix.dtype)
    for block in blocks(*result.shape):
        checkpoint()
        for row, target in zip(rows[block], result[block], strict=True):
            matrix[row].take(columns, out=target, mode="wrap")
    return result


def taken(texts: np.ndarray, places: Integers) -> np.ndarray:
    """Return ``texts[places]`` without holding the GIL for long."""
    result = np.empty(len(places), texts.dtype)
    for part in blocks(len(places), 1, TEXT_CELLS):
        result[part] = texts[places[part]]
    return result
