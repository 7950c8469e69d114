"""Personalised perturbation profiles (PEEP): which genes lie outside a reference's range.

Rana et al. (2021), section 2.2, after Menche et al. (2017).
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from analysis.arrays import Floats, Integers, Matrix, blocks
from analysis.moments import column_moments
from analysis.progress import checkpoint

_CACHE_CELLS = 1 << 18


def adjusted_cut(threshold: float, count: Floats, within: bool) -> Floats:
    """Return the cut on z that flags healthy values as rarely as ``threshold`` does a true z.

    A mean and deviation from ``count`` samples are uncertain, so a new sample is held to the t
    prediction interval. A sample ``within`` its reference is held to the interval of the others,
    written in terms of its own z. Too few samples give an infinite cut.
    """
    n = np.asarray(count, np.float64)
    freedom = n - 1 - within
    with np.errstate(invalid="ignore", divide="ignore"):
        t = -special.stdtrit(freedom, special.ndtr(-threshold))
        cut = (n - 1) * t / np.sqrt(n * (freedom + t**2)) if within else t * np.sqrt(1 + 1 / n)
    return np.where(freedom >= 1, cut, np.inf)


@dataclass(frozen=True, eq=False)
class Reference:
    """Each gene's mean and deviation in the reference samples, and its cut on z."""

    mean: Floats
    deviation: Floats
    cut: Floats

    @classmethod
    def fit(
        cls,
        values: Matrix,
        rows: Integers,
        threshold: float = 2.5,
        within: bool = False,
        nominal: bool = False,
    ) -> "Reference":
        """Learn the range of ``values[rows]``.

        ``within`` says that the samples to be profiled are these very rows. ``nominal`` cuts at
        ``threshold`` itself, as the paper does. A gene that is constant in the reference is given
        the median deviation of the genes that vary.
        """
        mean, deviation, count = column_moments(values, rows)
        varies = deviation > 1e-6 * np.abs(mean)
        floor = np.median(deviation[varies]) if varies.any() else 1.0
        cuts = adjusted_cut(threshold, np.arange(len(rows) + 1.0), within)
        cut = np.where(count > 1, threshold, np.inf) if nominal else cuts[count]
        parts = (mean, np.where(varies, deviation, floor), cut)
        return cls(*(part.astype(values.dtype) for part in parts))

    def z(self, values: Matrix, columns: Integers | slice = slice(None)) -> Matrix:
        """Return z for values of the given genes."""
        return (values - self.mean[columns]) / self.deviation[columns]

    def limits(self) -> tuple[Floats, Floats]:
        """Return the lowest and highest value of each gene that is not perturbed."""
        reach = self.cut * self.deviation
        return self.mean - reach, self.mean + reach


class Perturbations:
    """The samples × genes matrix of 0 and 1, computed in pieces and never held whole.

    Attributes
    ----------
    mass
        Each gene's sum of squared entries: the number of samples in which it is perturbed.
    """

    def __init__(self, values: Matrix, rows: Integers, reference: Reference) -> None:
        self.values, self.rows, self.reference = values, rows, reference
        self._low, self._high = reference.limits()
        self.mass = np.zeros(values.shape[1], np.float32)
        for block in self.row_blocks():
            checkpoint()
            self.mass += self._squares(self._entries(values[rows[block]], slice(None)))

    def row_blocks(self) -> list[slice]:
        """Split the samples into blocks that fit the cache, of fewer than 256 each."""
        return blocks(
            len(self.rows), max(self.values.shape[1], _CACHE_CELLS // 255 + 1), _CACHE_CELLS
        )

    def of_samples(self, samples: slice) -> np.ndarray:
        """Return the entries of some samples for every gene."""
        return self._entries(self.values[self.rows[samples]], slice(None))

    def of_genes(self, columns: Integers, samples: Integers | slice = slice(None)) -> np.ndarray:
        """Return the entries of some genes."""
        return self._entries(self._gather(columns, samples), columns)

    def strength(self, columns: Integers) -> Floats:
        """Return the mean |z| of some genes, which settles ties in coverage."""
        parts = [columns[block] for block in blocks(len(columns), len(self.rows))]
        means = [np.abs(self.reference.z(self._gather(p), p)).mean(axis=0) for p in parts]
        return np.concatenate(means)

    def most_pairs(self, mass: Floats) -> Floats:
        """Return the most pairs that genes of this mass can cover."""
        return mass * (mass - 1) / 2

    def _gather(self, columns: Integers, samples: Integers | slice = slice(None)) -> Matrix:
        checkpoint()
        return self.values[self.rows[samples, None], columns]

    def _entries(self, values: Matrix, columns: Integers | slice) -> np.ndarray:
        return (values > self._high[columns]) | (values < self._low[columns])

    def _squares(self, entries: np.ndarray) -> np.ndarray:
        return entries.view(np.uint8).sum(axis=0, dtype=np.uint8)


class SoftPerturbations(Perturbations):
    """Entries that rise smoothly with |z|, from 0 through one half at the cut towards 1."""

    def most_pairs(self, mass: Floats) -> Floats:
        """Return the most pairs that genes of this mass can cover."""
        return mass * (len(self.rows) - 1) / 2

    def _entries(self, values: Matrix, columns: Integers | slice) -> np.ndarray:
        ratio = np.square(self.reference.z(values, columns) / self.reference.cut[columns])
        return 1 - 1 / (1 + ratio * ratio)

    def _squares(self, entries: np.ndarray) -> np.ndarray:
        return np.einsum("ij,ij->j", entries, entries)
