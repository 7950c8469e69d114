"""How tables title their columns and print their cells, in the window and in reports."""

import math
from numbers import Integral, Real

import numpy as np
import pandas as pd

from analysis.wording import rate

_TITLES = {
    "adjusted_p": "Adjusted p",
    "auc_high": "AUC, 95% high",
    "auc_low": "AUC, 95% low",
    "cramers_v": "Cramér's V",
    "false_negative_rate": "False-negative rate",
    "false_positive_rate": "False-positive rate",
    "f1": "F1",
    "gene": "Gene id",
    "high": "95% high",
    "label": "True class",
    "least_recovery": "Recovery of the weakest",
    "log2_fold_change": "log2 fold change",
    "logrank_chi2": "Log-rank chi-squared",
    "logrank_p": "Log-rank p",
    "low": "95% low",
    "p_value": "p-value",
    "permutation_p": "Random-label p",
    "range_high": "Range, high",
    "range_low": "Range, low",
    "z": "z-score",
}
#: Columns that say nothing new where they equal another.
_ECHOES = {
    "gene": "symbol",
    "patient": "sample",
    "source": "source_symbol",
    "target": "target_symbol",
}
_JUDGED_ROWS = 50_000
_WORDS = {"auc": "AUC", "go": "GO", "sd": "SD", "pc1": "PC1", "pc2": "PC2", "sha256": "SHA-256"}


def column_title(name: str) -> str:
    """Return ``Balanced accuracy`` for ``balanced_accuracy``.

    A name with a capital or a space is already a title, or is the user's own, and is kept.
    """
    if name in _TITLES:
        return _TITLES[name]
    if name != name.lower() or " " in name:
        return name
    title = " ".join(_WORDS.get(word, word) for word in name.split("_"))
    return title[:1].upper() + title[1:]


def number(value: float) -> str:
    """Return a number to about three figures, never rounding a rate up to a perfect 1."""
    size = abs(value)
    if math.isnan(value):
        return ""
    if isinstance(value, Integral) or 1000 <= size < 1e12:
        return f"{value:,.0f}"
    if size >= 1e12 or 0 < size < 0.001:
        return f"{value:.1e}"
    if 0.9995 <= value < 1:
        return rate(value)
    return f"{value + 0.0:.{3 if size <= 1 else 2 if size < 100 else 1}f}"


def cell_text(value: object, column: str = "") -> str:
    """Return the text of one cell. A missing value is empty."""
    if isinstance(value, str):
        if column == "gene_type":
            return value.replace("_", " ")
        return column_title(value) if column == "metric" else value
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if column == "time" and isinstance(value, float) and value.is_integer():
        return number(int(value))
    if isinstance(value, Real):
        return number(value)  # type: ignore[arg-type]
    return "" if value is None or value is pd.NA else str(value)


def is_numeric(column: pd.Series) -> bool:
    """Tell whether a column holds numbers, which stand flush right."""
    return column.dtype.kind in "iuf"


def informs(frame: pd.DataFrame, name: str) -> bool:
    """Tell whether a column is there, has a value, and does not repeat the symbols or samples."""
    if name not in frame:
        return False
    column, echo = frame[name], frame.get(_ECHOES.get(name))
    # The window waits for this, so a very long table is judged by rows spread through it.
    rows = slice(None, None, len(frame) // _JUDGED_ROWS + 1)
    if echo is not None and column.iloc[rows].equals(echo.iloc[rows]):
        return False
    return column.notna().any() if is_numeric(column) else any(map(cell_text, column.to_numpy()))
