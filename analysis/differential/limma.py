"""Moderated t and F statistics.

Smyth (2004), Statistical Applications in Genetics and Molecular Biology 3:3. Unlike R's limma,
constant genes take no part in estimating the prior unless they are asked to.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import optimize, special

from analysis.arrays import Floats, Integers, Matrix, blocks
from analysis.differential.linear_model import Design, Fit
from analysis.threads import thread_map

#: Double-precision work on this many cells stays in the CPU cache.
CACHE_CELLS = 1 << 17


@dataclass(frozen=True)
class Moderated:
    """A fit whose variances were shrunk towards the one that genes have in common."""

    fit: Fit
    variance: Floats
    df: Floats

    @property
    def t(self) -> Floats:
        """Contrasts × genes. NaN where a contrast has no estimate."""
        return self.fit.estimates / np.sqrt(self.fit.unscaled_variances * self.variance)

    @cached_property
    def p_values(self) -> Floats:
        """The two-sided p-values of :attr:`t`."""
        return 2 * special.stdtr(self.df, -np.abs(self.t))

    @property
    def f(self) -> Floats:
        """Each gene's test for any difference between the classes."""
        return self.fit.explained / np.maximum(self.fit.explained_df, 1) / self.variance

    def table(self, contrast: int = 0) -> pd.DataFrame:
        """Return one contrast's fold change, statistic and p-value for each gene."""
        return pd.DataFrame(
            {
                "log2_fold_change": self.fit.estimates[contrast],
                "statistic": self.t[contrast],
                "p_value": self.p_values[contrast],
            }
        )


def moderated_statistic(
    values: Matrix, labels: Integers, block_codes: Integers | None = None
) -> Floats:
    """Return each gene's moderated t (class 1 over class 0), or F for more than two classes.

    ``values`` is samples × genes and may hold NaN. A gene that cannot be tested scores 0.
    """
    moderated = moderate(fit_genes(values, Design(labels, block_codes)))
    return np.nan_to_num(moderated.t[0] if labels.max() == 1 else moderated.f)


def gene_runs(values: Matrix) -> list[slice]:
    """Split the columns of samples × genes into runs that are quick to fit."""
    return blocks(values.shape[1], min(len(values), CACHE_CELLS // 64), CACHE_CELLS)


def fit_genes(values: Matrix, design: Design, rows: Integers | slice = slice(None)) -> Fit:
    """Fit every column of samples × genes by least squares, on the design's rows."""
    return Fit.joined(thread_map(lambda run: design.fit(values[rows, run])[0], gene_runs(values)))


def moderate(fit: Fit, with_constant: bool = False) -> Moderated:
    """Shrink the variances by empirical Bayes. ``with_constant`` lets constant genes count."""
    df = fit.residual_df
    variance = fit.residual / np.maximum(df, 1)
    informative = (df > 0) & (with_constant | ~fit.constant)
    prior, prior_df = _prior(variance[informative], df[informative])
    own_share = df / np.maximum(df + prior_df, np.finfo(float).tiny)
    shrunk = own_share * variance + (1 - own_share) * prior
    return Moderated(fit, np.maximum(shrunk, 1e-30), np.minimum(df + prior_df, df.sum()))


def _prior(variance: Floats, df: Floats) -> tuple[float, float]:
    """Match the mean and variance of the log variances to those of a scaled F distribution."""
    if len(variance) < 2:
        return (float(variance[0]) if len(variance) else 1.0), 0.0
    variance = np.maximum(variance, 1e-5 * (np.median(variance) or 1))
    halves, place, counts = np.unique(df / 2, return_inverse=True, return_counts=True)
    logs = np.log(variance) + (np.log(halves) - special.digamma(halves))[place]
    excess = logs.var(ddof=1) - np.average(special.polygamma(1, halves), weights=counts)
    if excess < 1e-9:
        return float(variance.mean()), np.inf
    half = optimize.brentq(lambda x: special.polygamma(1, x) - excess, 1e-6, 1e10, maxiter=500)
    return float(np.exp(logs.mean() + special.digamma(half)) / half), 2 * half
