"""Search and sort the rows of a table. Arrow does the work, since it releases the GIL."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analysis.arrays import Integers


def _texts(column: pd.Series) -> pa.Array:
    try:
        return pa.array(column.to_numpy(), pa.string(), from_pandas=True)
    except pa.ArrowException:
        return pa.array(map(str, column), pa.string())


def _matching(frame: pd.DataFrame, search: str) -> Integers:
    found = np.zeros(len(frame), bool)
    for place, kind in enumerate(frame.dtypes):
        if kind.kind == "O":
            hits = pc.match_substring(_texts(frame.iloc[:, place]), search, ignore_case=True)
            found |= hits.fill_null(False).to_numpy(zero_copy_only=False)
    return np.flatnonzero(found)


def _sort_keys(column: pd.Series) -> pa.Array:
    if column.dtype.kind != "O":
        return pa.array(column, from_pandas=True)
    texts = pc.utf8_lower(_texts(column))
    texts = pc.if_else(pc.equal(texts, ""), None, texts)
    # Sample columns are text even where they hold ages, and 9 comes before 10.
    with suppress(pa.ArrowInvalid):
        return texts.cast(pa.float64())
    return texts


def arrange_rows(frame: pd.DataFrame, search: str, column: int, descending: bool) -> Integers:
    """Return the rows whose text holds ``search``, sorted by a column unless that is negative.

    Missing values come last either way, and ties keep their order.
    """
    rows = _matching(frame, search) if search else np.arange(len(frame))
    if column < 0:
        return rows
    keys = _sort_keys(frame.iloc[:, column]).take(rows)
    return rows[pc.array_sort_indices(keys, "descending" if descending else "ascending").to_numpy()]
