"""How much a panel depends on which patients chose it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.arrays import Integers
from analysis.study import Study
from analysis.validation.intervals import Estimate, wilson


def stability(panels: Sequence[Integers], candidates: int) -> Estimate:
    """Return the share of genes that two resamples' panels have in common, beyond chance.

    The interval counts the genes of as many separate pairs as the resamples make.
    """
    times = np.unique(np.concatenate(panels), return_counts=True)[1]
    size = times.sum() / len(panels)
    shared = (times * (times - 1)).sum() / (len(panels) * (len(panels) - 1)) / size
    chance = size / candidates
    beyond = (shared - chance) / (1 - chance) if chance < 1 else 1.0
    return wilson(float(np.clip(beyond, 0, 1)), size * (len(panels) // 2))


def selection_shares(study: Study, panels: Sequence[Integers], final: Integers) -> pd.DataFrame:
    """Return ``gene``, ``symbol``, ``chosen_share`` and ``in_panel``, most chosen first."""
    times = np.bincount(np.concatenate(panels), minlength=len(study.genes))
    in_panel = np.isin(np.arange(len(times)), final)
    order = np.lexsort((~in_panel, -times))[: np.count_nonzero(times + in_panel)]
    shares = times[order] / len(panels)
    return study.gene_table(order).assign(chosen_share=shares, in_panel=in_panel[order])
