"""AnnData ``.h5ad`` files, read with h5py alone."""

from typing import Any

import numpy as np
import pandas as pd

from analysis.arrays import Matrix, blocks
from analysis.errors import InputError
from analysis.io.files import InputFile
from analysis.io.limits import check_size
from analysis.io.raw_matrix import RawMatrix, annotations, as_text
from analysis.progress import steps


def is_anndata(file: InputFile) -> bool:
    """Tell an HDF5 file by its first bytes."""
    return file.first_bytes(8) == b"\x89HDF\r\n\x1a\n"


def read_anndata(file: InputFile, *, with_values: bool = True) -> RawMatrix:
    """Return ``X``, dense or sparse, with ``obs`` as the samples and ``var`` as the genes."""
    import h5py

    with file.open() as (content, _):
        try:
            with h5py.File(content) as store:
                matrix = store["X"]
                shape = tuple(matrix.attrs["shape"] if hasattr(matrix, "keys") else matrix.shape)
                check_size(file.label, *map(int, shape))
                samples, genes = _table(store["obs"]), _table(store["var"])
                if shape != (len(samples), len(genes)):
                    raise ValueError("X does not fit obs and var")
                values = _values(matrix, shape) if with_values else np.empty((0, 0), np.float32)
        except InputError:
            raise
        except (OSError, KeyError, ValueError, TypeError, IndexError, AttributeError) as error:
            raise InputError(
                f"{file.label} is cut off, or is no AnnData file with X, obs and var ({error}). "
                "Write it again with anndata 0.8 or later, or export the matrix as CSV."
            ) from error
    return RawMatrix(file.label, values, samples, genes)


def _values(matrix: Any, shape: tuple[int, ...]) -> Matrix:
    values = np.zeros(shape, np.float32)
    if not hasattr(matrix, "keys"):
        for rows in steps(blocks(*shape)):
            values[rows] = matrix[rows]
        return values
    target = values.T if matrix.attrs["encoding-type"] == "csc_matrix" else values
    starts = matrix["indptr"][:]
    for rows in steps(blocks(*target.shape)):
        edges = starts[rows.start : rows.stop + 1]
        stored = slice(edges[0], edges[-1])
        lines = np.repeat(np.arange(rows.start, rows.stop), np.diff(edges))
        target[lines, matrix["indices"][stored]] = matrix["data"][stored]
    return values


def _table(group: Any) -> pd.DataFrame:
    columns = [(str(name), _column(group, name)) for name in group.attrs["column-order"]]
    return annotations(_column(group, group.attrs["_index"]), columns)


def _column(group: Any, name: str) -> list[str]:
    item = group[name]
    if not hasattr(item, "keys"):
        if "categories" in item.attrs:
            return _named(item[:], _texts(group.file[item.attrs["categories"]]))
        return _texts(item)
    if "codes" in item:
        return _named(item["codes"][:], _column(item, "categories"))
    cells = zip(_texts(item["values"]), item["mask"][:], strict=True)
    return ["" if is_missing else cell for cell, is_missing in cells]


def _named(codes: np.ndarray, categories: list[str]) -> list[str]:
    return [categories[code] if code >= 0 else "" for code in codes]


def _texts(stored: Any) -> list[str]:
    if stored.dtype.kind in "OS":
        return as_text(stored.asstr(errors="replace")[:])
    return as_text(stored[:])
