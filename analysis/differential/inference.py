"""PyDESeq2's fits for the model ``~ block + class``, done for many genes at once.

PyDESeq2 lets a caller supply the numerical routines behind its pipeline. Its own ones optimise one
gene at a time in a pool of processes. These maximise the same likelihoods on threads.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from pydeseq2.default_inference import DefaultInference
from scipy import special

from analysis.arrays import Floats, Integers, Matrix
from analysis.differential.limma import gene_runs
from analysis.differential.linear_model import Design, Weighted
from analysis.threads import thread_map

MAX_ROUNDS = 100
#: Iteration stops once a gene's log means, or its log dispersion, move by less than this.
TOLERANCE = 1e-4
#: PyDESeq2's optimiser takes a slope below this for an optimum.
FLAT = 1e-5


class VectorisedInference(DefaultInference):
    """Routines for a two-class design whose matrix is the block indicators, then the class.

    Arguments that merely restate that design, or tune PyDESeq2's optimiser, are not needed.
    """

    def __init__(self, design: Design) -> None:
        super().__init__(n_cpus=1)
        self._design = design

    def lin_reg_mu(self, counts: Matrix, size_factors: Floats, min_mu: float, **_: Any) -> Matrix:
        """Return the means of a linear fit to the normalised counts."""
        sizes = size_factors[:, None]

        def means(run: slice) -> list[Matrix]:
            fitted = self._design.fit(counts[:, run] / sizes)[1]
            return [np.maximum(self._design.per_sample(fitted) * sizes, min_mu)]

        return _by_runs(means, counts)[0]

    def irls(
        self, counts: Matrix, size_factors: Floats, disp: Floats, min_mu: float, **_: Any
    ) -> list[Matrix]:
        """Return the coefficients, means and leverages of the negative binomial fit."""

        def fit(run: slice) -> list[Matrix]:
            return self._fit_means(counts[:, run], size_factors[:, None], disp[run], min_mu)

        coefficients, *others = _by_runs(fit, counts)
        return [coefficients.T, *others]

    def alpha_mle(
        self,
        counts: Matrix,
        mu: Matrix,
        alpha_hat: Floats,
        min_disp: float,
        max_disp: float,
        prior_disp_var: float = np.inf,
        **_: Any,
    ) -> list[Floats]:
        """Return the Cox-Reid dispersions, shrunk to ``alpha_hat`` if a prior variance is given."""

        def fit(run: slice) -> list[Floats]:
            observed, means, start = counts[:, run], mu[:, run], np.log(alpha_hat[run])

            def slope(logs: Floats, genes: Integers) -> Floats:
                own = self._dispersion_slope(observed[:, genes], means[:, genes], np.exp(logs))
                return own + (logs - start[genes]) / prior_disp_var

            curvature = len(counts) / 2 + 1 / prior_disp_var
            logs, converged = _descend(slope, start, curvature, *np.log([min_disp, max_disp]))
            return [np.exp(logs), converged]

        return _by_runs(fit, counts)

    def wald_test(self, disp: Floats, lfc: Matrix, mu: Matrix, **_: Any) -> list[Floats]:
        """Return the p-value, statistic and standard error of each gene's class effect."""

        def test(run: slice) -> list[Floats]:
            # The floor is R's, and keeps a gene that one class lacks from losing its significance.
            means = np.fmax(mu[:, run], 0.5)
            weights = means / (1 + means * np.nan_to_num(disp[run]))
            error = np.sqrt(Weighted(self._design, weights).contrast_variances()[0])
            statistic = lfc[run, -1] / error
            return [2 * special.ndtr(-np.abs(statistic)), statistic, error]

        return _by_runs(test, mu)

    def _fit_means(
        self, counts: Matrix, sizes: Matrix, dispersions: Floats, floor: float
    ) -> list[Matrix]:
        design = self._design
        logs = design.fit(np.log(counts / sizes + 0.1))[1]
        moving = np.arange(counts.shape[1])
        for _ in range(MAX_ROUNDS):
            means = np.maximum(design.per_sample(np.exp(logs[..., moving])) * sizes, floor)
            weights = means / (1 + means * dispersions[moving])
            working = np.log(means / sizes) + counts[:, moving] / means - 1
            step = Weighted(design, weights).solve(weights * working)[0] - logs[..., moving]
            longest = np.abs(step).max(axis=(0, 1))
            # One huge count can throw a full step far past the optimum.
            logs[..., moving] += step / np.maximum(longest / 2, 1)
            moving = moving[longest > TOLERANCE]
            if not len(moving):
                break
        means = design.per_sample(np.exp(logs)) * sizes
        floored = np.maximum(means, floor)
        leverages = Weighted(design, floored / (1 + floored * dispersions)).leverages()
        coefficients = np.vstack([logs[:, 0], logs[0, 1] - logs[0, 0]])
        return [coefficients, means, leverages, ~np.isin(np.arange(counts.shape[1]), moving)]

    def _dispersion_slope(self, counts: Matrix, means: Matrix, dispersions: Floats) -> Floats:
        """Return the derivative, in log dispersion, of the negative Cox-Reid log-likelihood."""
        shape, inflation = 1 / dispersions, 1 + means * dispersions
        weights = means / inflation
        terms = special.digamma(counts + shape) - special.digamma(shape) - np.log(inflation)
        terms -= (counts - means) / (means + shape)
        adjustment = (Weighted(self._design, weights).leverages() * weights).sum(axis=0)
        return shape * terms.sum(axis=0) - dispersions * adjustment / 2


def _by_runs(fit: Callable[[slice], list[Any]], counts: Matrix) -> list[Any]:
    parts = thread_map(fit, gene_runs(counts))
    return [np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)]


def _descend(
    slope: Callable[[Floats, Integers], Floats],
    start: Floats,
    curvature: float,
    lowest: float,
    highest: float,
) -> tuple[Floats, Any]:
    """Find each gene's nearest minimum by secant steps on its slope, kept within a bracket."""
    result, genes = np.clip(start, lowest, highest), np.arange(len(start))
    point, low, high = result.copy(), np.full(len(start), -np.inf), np.full(len(start), np.inf)
    gradient = slope(point, genes)
    bend = np.full(len(start), curvature)
    for _ in range(MAX_ROUNDS):
        low, high = np.where(gradient < 0, point, low), np.where(gradient > 0, point, high)
        target = point - np.clip(gradient / np.maximum(bend, 1e-12), -2, 2)
        outside = (target < low) | (target > high)
        target[outside] = (low[outside] + high[outside]) / 2
        target = np.where(np.abs(gradient) < FLAT, point, np.clip(target, lowest, highest))
        result[genes] = target
        moving = np.abs(target - point) > TOLERANCE * np.minimum(bend / curvature, 1).clip(1e-3)
        genes, point, target, gradient, low, high = (
            each[moving] for each in (genes, point, target, gradient, low, high)
        )
        if not len(genes):
            break
        latest = slope(target, genes)
        bend, point, gradient = (latest - gradient) / (target - point), target, latest
    return result, ~np.isin(np.arange(len(start)), genes)
