"""Weighted least squares of many genes at once on the model ``~ block + class``.

Blocks are absorbed by centring within each, so a gene costs one pass over the samples and a solve
no larger than the number of classes, however many blocks there are.
"""

from dataclasses import dataclass, fields

import numpy as np
from scipy import sparse

from analysis.arrays import Floats, Integers, Mask, Matrix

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

    @property
    def constant(self) -> Mask:
        """Which genes do not vary within any block."""
        return self.residual + self.explained <= 1e-24

    @classmethod
    def joined(cls, parts: list[Fit]) -> Fit:
        """Join the fits of consecutive runs of genes."""
        names = [field.name for field in fields(cls)]
        return cls(*(np.concatenate([getattr(p, name) for p in parts], axis=-1) for name in names))


def membership(codes: Integers, count: int) -> sparse.csr_array:
    """Return the groups × samples matrix that sums the samples of each group."""
    return sparse.csr_array(
        (np.ones(len(codes)), (codes, np.arange(len(codes)))), (count, len(codes))
    )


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
        self._by_cell = membership(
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
        model = Weighted(self, np.ones((len(values), 1)) if weights is None else weights)
        fitted, effects, explained = model.solve(values if weights is None else values * weights)
        values -= self.per_sample(fitted)
        values *= values
        variances = model.contrast_variances() + np.zeros_like(explained)
        fit = Fit(
            estimates=np.where(np.isnan(variances), np.nan, self.contrasts @ effects),
            unscaled_variances=variances,
            explained=explained,
            explained_df=model.rank + np.zeros_like(explained),
            residual=(values if weights is None else values * weights).sum(axis=0),
            residual_df=present.sum(axis=0) - model.blocks_present - model.rank,
        )
        return fit, fitted + origin


class Weighted:
    """The normal equations of a design under weights (samples × genes), solved for class 1 on."""

    def __init__(self, design: Design, weights: Matrix) -> None:
        self._design, self._weights = design, weights
        cells = design.cell_sums(weights)
        totals = cells.sum(axis=1, keepdims=True)
        self._per_block = 1 / np.where(totals > 0, totals, np.inf)
        self._shares = cells * self._per_block
        later = cells[:, 1:].transpose(2, 1, 0)
        information = -(later @ self._shares[:, 1:].transpose(2, 0, 1))
        diagonal = np.arange(design.class_count - 1)
        information[:, diagonal, diagonal] += later.sum(axis=2)
        roots, vectors = np.linalg.eigh(information)
        kept = roots > _NEGLIGIBLE * totals.sum(axis=0).T
        self._inverse = (vectors / np.where(kept, roots, np.inf)[:, None]) @ vectors.mT
        self._estimable = (vectors * kept[:, None]) @ vectors.mT
        self.rank = kept.sum(axis=1)
        self.blocks_present = np.count_nonzero(totals[:, 0], axis=0)

    def solve(self, weighted_values: Matrix) -> tuple[Floats, Floats, Floats]:
        """Return the fitted cells, each class less class 0, and the classes' sum of squares."""
        cells = self._design.cell_sums(weighted_values)
        totals = cells.sum(axis=1, keepdims=True)
        score = (cells - self._shares * totals).sum(axis=0)
        effects = np.zeros_like(score)
        effects[1:] = (self._inverse @ score[1:].T[..., None])[..., 0].T
        levels = totals * self._per_block - (self._shares * effects).sum(axis=1, keepdims=True)
        return levels + effects, effects, (effects * score).sum(axis=0)

    def contrast_variances(self) -> Floats:
        """Return contrasts × genes, with NaN for a contrast that the weights leave unknown."""
        contrasts = self._design.contrasts[:, 1:]
        unknown = np.abs(contrasts @ self._estimable - contrasts).max(axis=2, initial=0) > 1e-6
        return np.where(unknown, np.nan, ((contrasts @ self._inverse) * contrasts).sum(axis=2)).T

    def leverages(self) -> Matrix:
        """Return the diagonal of each gene's hat matrix, for a design of two classes."""
        offsets = np.arange(2)[:, None] - self._shares[:, 1:]
        cells = self._per_block + offsets**2 * self._inverse[:, 0, 0]
        return self._weights * self._design.per_sample(cells)
