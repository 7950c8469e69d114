"""Weighted least squares of many genes at once on the model ``~ block + class``.

Blocks are absorbed by centring within each, so a gene costs one pass over the samples and a solve
no larger than the number of classes, however many blocks there are.
"""

from dataclasses import dataclass, fields

import numpy as np
from scipy import sparse

from analysis.arrays import Floats, Integers, Matrix

#: Information below this share of a gene's total weight is rounding error.
_NEGLIGIBLE = 1e-11


@dataclass(frozen=True)
class Fit:
    """Figures for each gene. Genes are the last axis; a contrast that has no estimate is NaN.

    Attributes
    ----------
    estimates, unscaled_variances
        Contrasts × genes: each contrast, and its variance if the residual variance were 1.
    explained, explained_df
        The sum of squares between classes, and its degrees of freedom.
    residual, residual_df
        The residual sum of squares, and its degrees of freedom.
    """

    estimates: Floats
    unscaled_variances: Floats
    explained: Floats
    explained_df: Floats
    residual: Floats
    residual_df: Floats

    @classmethod
    def joined(cls, parts: list["Fit"]) -> "Fit":
        """Join the fits of consecutive runs of genes."""
        names = [field.name for field in fields(cls)]
        return cls(*(np.concatenate([getattr(p, name) for p in parts], axis=-1) for name in names))


def _membership(codes: Integers, count: int) -> sparse.csr_array:
    return sparse.csr_array(
        (np.ones(len(codes)), (codes, np.arange(len(codes)))), (count, len(codes))
    )


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return top / np.where(bottom > 0, bottom, np.inf)


class Design:
    """Each sample's class and block, both numbered from 0, and the contrasts to estimate.

    ``contrasts`` is contrasts × classes, and each row sums to 0. The default sets each later class
    against class 0.
    """

    def __init__(
        self, labels: Integers, blocks: Integers | None = None, contrasts: Floats | None = None
    ) -> None:
        self.labels = labels
        self.blocks = np.zeros_like(labels) if blocks is None else blocks
        self.class_count, self.block_count = int(labels.max()) + 1, int(self.blocks.max()) + 1
        if contrasts is None:
            contrasts = np.eye(self.class_count)[1:] - np.eye(self.class_count)[0]
        self.contrasts = contrasts
        self._by_cell = _membership(
            self.blocks * self.class_count + labels, self.block_count * self.class_count
        )

    def cell_sums(self, values: Matrix) -> Floats:
        """Sum samples × genes into blocks × classes × genes."""
        return (self._by_cell @ values).reshape(self.block_count, self.class_count, -1)

    def per_sample(self, cells: Floats) -> Matrix:
        """Spread blocks × classes × genes back over the samples."""
        return cells[self.blocks, self.labels]

    def fit(self, values: Matrix, weights: Matrix | None = None) -> tuple[Fit, Floats]:
        """Fit samples × genes; return the fit and the fitted value of each block and class.

        A missing value takes no part.
        """
        # Measuring from one of a gene's own values makes a constant gene exactly zero.
        origin = np.nan_to_num(np.fmax.reduce(values, axis=0)).astype(np.float64)
        values = values - origin
        present = ~np.isnan(values)
        if not present.all():
            values[~present] = 0
            weights = present * (1.0 if weights is None else weights)
        # Without weights one column serves all genes, and so does the one solve.
        weight = self.cell_sums(np.ones((len(values), 1)) if weights is None else weights)
        total = self.cell_sums(values if weights is None else values * weights)

        shares = _ratio(weight, weight.sum(axis=1, keepdims=True))
        block_totals = total.sum(axis=1, keepdims=True)
        score = (total - shares * block_totals).sum(axis=0)[1:]
        inverse, projection = self._inverse_information(weight, shares)
        effects = np.zeros(total.shape[1:])
        effects[1:] = (inverse @ score.T[..., None])[..., 0].T
        levels = _ratio(block_totals, weight.sum(axis=1, keepdims=True))
        fitted = levels - (shares * effects).sum(axis=1, keepdims=True) + effects

        values -= self.per_sample(fitted)
        values *= values
        residual = (values if weights is None else values * weights).sum(axis=0)
        rank = np.rint(np.trace(projection, axis1=1, axis2=2)) + np.zeros_like(residual)
        contrasts = self.contrasts[:, 1:]
        unknown = np.abs(contrasts @ projection - contrasts).max(axis=2, initial=0).T > 1e-6
        estimates = np.where(unknown, np.nan, self.contrasts @ effects)
        variances = ((contrasts @ inverse) * contrasts).sum(axis=2).T
        fit = Fit(
            estimates=estimates,
            unscaled_variances=np.where(np.isnan(estimates), np.nan, variances),
            explained=(effects[1:] * score).sum(axis=0),
            explained_df=rank,
            residual=residual,
            residual_df=present.sum(axis=0) - weight.any(axis=1).sum(axis=0) - rank,
        )
        return fit, fitted + origin

    def _inverse_information(self, weight: Floats, shares: Floats) -> tuple[Floats, Floats]:
        """Return each gene's pseudo-inverse for the later classes, and what that can estimate."""
        later = weight[:, 1:].transpose(2, 1, 0)
        information = -(later @ shares[:, 1:].transpose(2, 0, 1))
        diagonal = np.arange(self.class_count - 1)
        information[:, diagonal, diagonal] += later.sum(axis=2)
        roots, vectors = np.linalg.eigh(information)
        kept = roots > _NEGLIGIBLE * weight.sum(axis=(0, 1))[:, None]
        inverse = (vectors / np.where(kept, roots, np.inf)[:, None]) @ vectors.mT
        return inverse, (vectors * kept[:, None]) @ vectors.mT
