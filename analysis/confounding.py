"""Whether a grouping coincides with another sample column, such as a batch."""

import numpy as np
import pandas as pd
from scipy import special

from analysis.arrays import Integers
from analysis.outcome import grouping_columns

#: A column coincides with the groups from this Cramér's V, if chance is also ruled out.
STRONG_ASSOCIATION = 0.5
_SURE = 0.01


def associations(labels: Integers, samples: pd.DataFrame) -> pd.DataFrame:
    """Return ``column``, ``values``, ``cramers_v``, ``p_value`` and ``coincides``, strongest first.

    V has Bergsma's correction, without which any column of many values would seem associated.
    Samples with a blank cell are left out of that column's table.
    """
    rows = []
    for column in grouping_columns(samples):
        given = (samples[column] != "").to_numpy()
        groups = np.unique(labels[given], return_inverse=True)[1]
        values = pd.factorize(samples[column].to_numpy()[given], sort=True)[0]
        table = np.zeros((groups.max() + 1, values.max() + 1))
        np.add.at(table, (groups, values), 1)
        n, (a, b) = table.sum(), np.array(table.shape) - 1
        if a == 0 or n <= max(a, b) + 1:
            continue
        expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / n
        chi2 = (np.square(table - expected) / expected).sum()
        room = min(a - a * a / (n - 1), b - b * b / (n - 1))
        v = min(1.0, np.sqrt(max(0.0, chi2 / n - a * b / (n - 1)) / room))
        p = special.chdtrc(a * b, chi2)
        rows.append((column, b + 1, v, p, v >= STRONG_ASSOCIATION and (p < _SURE or v > 0.99)))
    found = pd.DataFrame(rows, columns=["column", "values", "cramers_v", "p_value", "coincides"])
    found = found.astype({"coincides": bool})
    return found.sort_values(["cramers_v", "column"], ascending=[False, True], ignore_index=True)
