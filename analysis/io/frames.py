"""Data frames from the Python API, in the shapes that files are read into."""

import numpy as np
import pandas as pd

from analysis.errors import InputError
from analysis.io.gene_tables import GeneTable, gene_table
from analysis.io.limits import check_size
from analysis.io.numbers import is_number, read_number
from analysis.io.raw_matrix import RawMatrix, annotations, as_text
from analysis.io.sample_tables import SampleTable
from analysis.io.vocabulary import is_clinical, share

_LABEL = "The expression table"


def matrix_of_frame(frame: pd.DataFrame) -> RawMatrix:
    """Return a samples × genes frame as a matrix, with its clinical columns as annotations."""
    check_size(_LABEL, *frame.shape)
    ids, names = as_text(frame.index), as_text(frame.columns)
    described, parsed = [], {}
    for at, kind in enumerate(frame.dtypes):
        if kind.kind in "fiu" and not is_clinical(names[at]):
            continue
        cells = as_text(frame.iloc[:, at])
        if is_clinical(names[at]) or share(cells, is_number) < 0.5:
            described.append((at, cells))
            continue
        parsed[at] = [read_number(cell) for cell in cells]
        if None in parsed[at]:
            row = parsed[at].index(None)
            raise InputError(
                f"{_LABEL}, row {ids[row]!r}, column {names[at]!r}: {cells[row]!r} is not a "
                "number. Correct the cell, or make it NaN if the value is missing."
            )
    numbers = frame.copy(deep=False)
    for at, column in parsed.items():
        numbers.isetitem(at, column)
    genes = np.delete(np.arange(len(names)), [at for at, _ in described])
    numbers = numbers.iloc[:, genes] if described else numbers
    return RawMatrix(
        _LABEL,
        np.array(numbers.to_numpy(np.float32, na_value=np.nan), order="C"),
        annotations(ids, [(names[at], cells) for at, cells in described]),
        annotations([names[at] for at in genes], []),
    )


def _text_table(frame: pd.DataFrame, ids: str) -> pd.DataFrame:
    columns = [(str(name), as_text(cells)) for name, cells in frame.items()]
    if ids not in frame or not isinstance(frame.index, pd.RangeIndex):
        name = "" if isinstance(frame.index, pd.RangeIndex) else ids
        columns.insert(0, (str(frame.index.name or name), as_text(frame.index)))
    return annotations([""] * len(frame), columns).set_axis(range(1, len(frame) + 1))


def sample_table_of_frame(frame: pd.DataFrame) -> SampleTable:
    """Return a frame with sample ids in its index, or in a column, as a sample table."""
    return SampleTable("The sample table", _text_table(frame, "sample"))


def gene_table_of_frame(frame: pd.DataFrame) -> GeneTable:
    """Return a frame with gene ids in its index, or in its first column, as a gene table."""
    table = _text_table(frame, "gene")
    return gene_table("The gene table", table, list(range(min(2, table.shape[1]))))
