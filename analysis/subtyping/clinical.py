"""Clinical columns, which are read as text, as numbers and as groups of patients."""

import re

import numpy as np
import pandas as pd

from analysis.errors import InputError
from analysis.io.numbers import AmbiguousNumber, decimal_mark, read_number
from analysis.outcome import class_names, known
from analysis.wording import listed

MAX_GROUPS = 20
#: A numeric column with more values than this is a measurement, not a set of codes.
_MOST_CODES = 8


def numbers(column: pd.Series) -> pd.Series:
    """Return a column's numbers, with NaN for any other cell."""
    try:
        mark = decimal_mark(column, "\t") or "."
    except AmbiguousNumber:
        mark = "."  # Cells such as 1,250 stand among whole numbers, as days do.
    values = {cell: read_number(cell, mark) for cell in set(column)}
    return column.map(values).astype(float).where(np.isfinite)


def is_numeric(column: pd.Series) -> bool:
    """Tell whether every known cell is a number."""
    return bool(numbers(column)[known(column) != ""].notna().all())


def is_measurement(column: pd.Series) -> bool:
    """Tell whether a column holds a quantity such as age."""
    return column.nunique() > _MOST_CODES and is_numeric(column)


def categories(column: pd.Series, most: int = MAX_GROUPS) -> pd.Series:
    """Return a column as categories in natural order, with NaN where it is unknown."""
    names = class_names(known(column))
    if len(names) > most:
        raise InputError(
            f"Column {column.name!r} has {len(names):,} different values ({listed(names, 4)}), "
            f"and at most {most} groups can be compared. Choose a column that groups the "
            "patients, or one that holds only numbers."
        )
    return column.astype(pd.CategoricalDtype(sorted(names, key=_natural)))


def median_split(values: pd.Series) -> pd.Series:
    """Return ``low`` up to and at the median, and ``high`` above it.

    Where the median is also the largest value, it counts as high.
    """
    median = values.median()
    high = values > median if values.max() > median else values >= median
    codes = np.where(values.isna(), -1, high)
    return pd.Series(pd.Categorical.from_codes(codes, ["low", "high"]), values.index)


def quartiles(values: pd.Series) -> pd.Series:
    """Return up to four ranges of about equal size, named by their least and largest values."""
    ranges = pd.qcut(values, 4, duplicates="drop").cat.remove_unused_categories()
    ends = values.groupby(ranges, observed=True).agg(["min", "max"]).to_numpy()
    return ranges.cat.rename_categories([f"{low:.10g} to {high:.10g}" for low, high in ends])


def _natural(name: str) -> list[str | int]:
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d+)", name))]
