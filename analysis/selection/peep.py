"""Personalised perturbation profiles (PEEP): which genes lie outside a reference's range.

Rana et al. (2021), section 2.2, after Menche et al. (2017).
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy import special

from analysis.arrays import Floats, Integers, Mask, Matrix, blocks, gather
from analysis.moments import column_moments
from analysis.progress import checkpoint

_CACHE_CELLS = 1 << 16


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
    ) -> Reference:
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


class Weights(ABC):
    """How much each gene is perturbed in each sample, from 0 to 1.

    Attributes
    ----------
    mass
        Each gene's sum of squared entries.
    """

    mass: Floats

    def __init__(self, values: Matrix, rows: Integers, reference: Reference) -> None:
        self.values, self.rows, self.reference = values, rows, reference

    @abstractmethod
    def entries(self, samples: Integers, columns: Integers) -> np.ndarray:
        """Return some samples × some genes."""

    @abstractmethod
    def most_pairs(self) -> Floats:
        """Return the most pairs that each gene could cover."""

    def strength(self, columns: Integers) -> Floats:
        """Return the mean |z| of some genes, which settles ties in coverage."""
        parts = [columns[block] for block in blocks(len(columns), len(self.rows))]
        return np.concatenate([np.abs(self._z(self.rows, part)).mean(axis=0) for part in parts])

    def _z(self, rows: Integers, columns: Integers) -> Matrix:
        checkpoint()
        return self.reference.z(gather(self.values, rows, columns), columns)


class Perturbations(Weights):
    """Entries of 0 and 1, kept as bits, so ``mass`` is the number of perturbed samples."""

    def __init__(self, values: Matrix, rows: Integers, reference: Reference) -> None:
        super().__init__(values, rows, reference)
        low, high = reference.limits()
        width = values.shape[1]
        packed = np.zeros((-(-len(rows) // 8), width), np.uint8)
        padded = np.resize(rows, 8 * len(packed)).reshape(-1, 8)
        for block in blocks(len(padded), width, _CACHE_CELLS):
            checkpoint()
            for bit in range(8):
                part = values[padded[block, bit]]
                packed[block] |= ((part > high) | (part < low)).view(np.uint8) * (1 << bit)
        packed[-1] &= 255 >> (-len(rows) % 8)
        self.mass = np.bitwise_count(packed).sum(axis=0, dtype=np.int32).astype(np.float64)
        # A byte holds eight samples, and a row one gene, which is then quick to fetch.
        self._bytes = np.empty(packed.shape[::-1], np.uint8)
        for genes in blocks(width, len(packed), _CACHE_CELLS):
            self._bytes[genes] = packed[:, genes].T

    def entries(self, samples: Integers, columns: Integers) -> Mask:
        checkpoint()
        place = samples // 8
        span = np.ascontiguousarray(self._bytes[columns, place.min() : place.max() + 1].T)
        bits = (1 << samples[:, None] % 8).astype(np.uint8)
        return span[place - place.min()] & bits > 0

    def most_pairs(self) -> Floats:
        return self.mass * (self.mass - 1) / 2


class SoftPerturbations(Weights):
    """Entries that rise smoothly with |z|, from 0 through one half at the cut towards 1."""

    def __init__(self, values: Matrix, rows: Integers, reference: Reference) -> None:
        super().__init__(values, rows, reference)
        self.mass = np.zeros(values.shape[1])
        for block in blocks(len(rows), values.shape[1], _CACHE_CELLS):
            checkpoint()
            part = _softened(reference.z(values[rows[block]]) / reference.cut)
            self.mass += np.einsum("ij,ij->j", part, part)

    def entries(self, samples: Integers, columns: Integers) -> Floats:
        return _softened(self._z(self.rows[samples], columns) / self.reference.cut[columns])

    def most_pairs(self) -> Floats:
        return self.mass * (len(self.rows) - 1) / 2


def _softened(ratio: Floats) -> Floats:
    return 1 - 1 / (1 + np.square(np.square(ratio)))
