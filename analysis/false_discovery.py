"""Adjust p-values for the number of tests: Benjamini and Hochberg (1995)."""

from typing import Any

import numpy as np

from analysis.arrays import Floats
from analysis.settings import setting


def adjusted(p_values: Floats) -> Floats:
    """Return the adjusted p-values. A missing one stays missing and is not counted as a test."""
    from scipy.stats import false_discovery_control

    result, tested = np.full(len(p_values), np.nan), ~np.isnan(p_values)
    result[tested] = false_discovery_control(p_values[tested])
    return result


def fdr_setting() -> Any:
    """Declare the adjusted p-value below which a finding is counted."""
    return setting(
        0.05,
        "False discovery rate",
        "The share of false findings that you accept among those called significant.",
        minimum=1e-12,
        maximum=0.5,
        advanced=True,
    )
