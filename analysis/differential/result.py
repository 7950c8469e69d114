"""The result of a differential expression analysis."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers
from analysis.differential.settings import DifferentialSettings
from analysis.results import Result
from analysis.wording import counted


@dataclass(frozen=True, eq=False, kw_only=True)
class DifferentialResult(Result):
    """Every tested gene, the most significant first.

    Attributes
    ----------
    genes
        ``log2_fold_change`` is ``case`` over ``baseline``, and ``in_panel`` marks the listed genes.
    effect
        What that column holds: for values that are not logarithms, a difference in means.
    """

    settings: DifferentialSettings
    genes: pd.DataFrame
    case: str
    baseline: str
    effect: str
    description: str

    @property
    def calls(self) -> Integers:
        """For each gene, 1 if it is significantly higher in the cases, -1 if lower, else 0."""
        significant = self.genes["adjusted_p"] < self.settings.fdr
        return np.where(significant, np.sign(self.genes["statistic"]), 0).astype(np.intp)

    @property
    def significance(self) -> Floats:
        """Each gene's −log10 p-value, which stops at 300."""
        return -np.log10(self.genes["p_value"].clip(lower=1e-300).to_numpy())

    @property
    def headline(self) -> str:
        higher, lower = (self.calls > 0).sum(), (self.calls < 0).sum()
        return (
            f"Of {counted(len(self.genes), 'gene')} tested, {higher:,} "
            f"{'is' if higher == 1 else 'are'} higher and {lower:,} lower in {self.case} than in "
            f"{self.baseline}, at a false discovery rate of {self.settings.fdr * 100:g}%."
        )

    @property
    def methods(self) -> str:
        return (
            f"{self.description} Each {self.effect} is {self.case} over {self.baseline}. P-values "
            "were adjusted for the false discovery rate (Benjamini and Hochberg 1995)."
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"genes": self.genes.assign(comparison=f"{self.case} over {self.baseline}")}
