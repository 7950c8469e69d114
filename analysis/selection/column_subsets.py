"""twoPhase and iterFS: genes whose perturbation profiles best rebuild those of all genes.

Both are baselines of Rana et al. (2021), and neither looks at the classes beyond the profiles.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.linalg

from analysis.arrays import Floats, Integers, Matrix, blocks
from analysis.progress import checkpoint, steps
from analysis.selection.base import best_first
from analysis.selection.baselines import ProfileSelector
from analysis.selection.peep import Perturbations
from analysis.selection.prior import Prior
from analysis.selection.screening import MOST_SAMPLES, first_of_each, thinned

#: iterFS swaps among this many of the most often perturbed genes.
CANDIDATES = 2_000
_DRAWS_PER_GENE = 6
_MOST_SWEEPS = 30
_NEGLIGIBLE = 1e-5


@dataclass(frozen=True, eq=False)
class Profiles:
    """Cases × genes of 0 and 1, its product with its own transpose, and its columns by sum."""

    entries: np.ndarray
    gram: Matrix
    by_mass: Integers


class ColumnSubsetSelector(ProfileSelector):
    """A selector that searches afresh for each size, so that its panels are not nested.

    Profiles of low rank cannot tell many genes apart: the most often perturbed fill the panel.
    """

    def panels(
        self, X: Matrix, y: Integers, groups: Integers, sizes: Sequence[int]
    ) -> list[Integers]:
        """Return the chosen columns for each size."""
        X, y, _ = self._checked(X, y, groups)
        profiles, prior = self._profiles(X, y), self.prior or Prior()
        subsets = self._subsets(profiles, sizes)
        return [
            prior.arrange(first_of_each(subset, profiles.by_mass[: prior.depth(size)]), size)
            for subset, size in zip(subsets, sizes, strict=True)
        ]

    def _rank(
        self, X: Matrix, y: Integers, groups: Integers, count: int
    ) -> tuple[Integers, dict[str, Floats]]:
        profiles = self._profiles(X, y)
        (subset,) = self._subsets(profiles, [self.k])
        return first_of_each(subset, profiles.by_mass[:count]), {}

    @abstractmethod
    def _subsets(self, profiles: Profiles, sizes: Sequence[int]) -> list[Integers]:
        """Return at most that many columns for each size."""

    def _profiles(self, X: Matrix, y: Integers) -> Profiles:
        references, parts = self._references(X, y), []
        for cases, _, reference in references:
            drawn = thinned(y[cases], self.seed, MOST_SAMPLES // len(references) + 1)
            profile = Perturbations(X, cases[drawn], reference)
            parts.append(profile.entries(np.arange(len(profile.rows)), np.arange(X.shape[1])))
        entries = np.vstack(parts)
        gram = np.zeros((len(entries), len(entries)))
        for genes in steps(blocks(X.shape[1], len(entries))):
            part = entries[:, genes].astype(np.float32)
            gram += part @ part.T
        return Profiles(entries, gram, best_first(entries.sum(axis=0), X.shape[1]))


class TwoPhaseSelector(ColumnSubsetSelector):
    """Draw 6k genes by their leverage on the top k singular vectors, then keep k by pivoted QR."""

    label = "twoPhase"
    description = (
        "Genes were chosen by twoPhase column subset selection on the cases' perturbation profiles "
        "against the {reference} at a nominal threshold of {threshold} (Rana et al. 2021): six "
        "genes for each place were drawn by leverage, and pivoted QR chose among them."
    )

    def _subsets(self, profiles: Profiles, sizes: Sequence[int]) -> list[Integers]:
        entries = profiles.entries
        energies, axes = np.linalg.eigh(profiles.gram)
        top = np.flatnonzero(energies > _NEGLIGIBLE)[::-1][: max(sizes)]
        axes = (axes[:, top] / np.sqrt(energies[top])).T
        vectors = np.empty((len(top), entries.shape[1]), np.float32)
        for genes in steps(blocks(entries.shape[1], len(entries))):
            vectors[:, genes] = axes @ entries[:, genes]
        return [two_phase(vectors[:size], np.random.default_rng(self.seed)) for size in sizes]


def two_phase(vectors: Matrix, random: np.random.Generator) -> Integers:
    """Return at most one column for each right singular vector, given as rows."""
    checkpoint()
    if not len(vectors):
        return np.empty(0, np.intp)
    leverage = np.einsum("ij,ij->j", vectors, vectors, dtype=np.float64)
    chances = leverage / leverage.sum()
    drawn = np.unique(random.choice(len(chances), _DRAWS_PER_GENE * len(vectors), p=chances))
    # The paper's scaling gives every column one length, so that rounding would pick the first
    # pivot. The nudge gives it to the gene of most leverage.
    scaled = vectors[:, drawn] / np.sqrt(leverage[drawn]) * (1 + _NEGLIGIBLE * leverage[drawn])
    return drawn[scipy.linalg.qr(scaled, mode="r", pivoting=True)[1][: len(vectors)]]


class IterFsSelector(ColumnSubsetSelector):
    """Start from random genes, and swap each for the best other until no swap helps."""

    label = "iterFS"
    description = (
        "Genes were chosen by iterFS column subset selection on the cases' perturbation profiles "
        "against the {reference} at a nominal threshold of {threshold} (Rana et al. 2021), "
        f"swapping among the {CANDIDATES:,} most often perturbed genes until the profiles of all "
        "genes were rebuilt no better."
    )

    def _subsets(self, profiles: Profiles, sizes: Sequence[int]) -> list[Integers]:
        genes = profiles.by_mass[:CANDIDATES]
        columns = profiles.entries[:, genes].astype(np.float64)
        start = np.random.default_rng(self.seed).permutation(len(genes))
        return [genes[iter_fs(columns, profiles.gram, start, size)] for size in steps(sizes)]


def iter_fs(columns: Matrix, gram: Matrix, start: Integers, size: int) -> Integers:
    """Return the columns, most useful first, on which a matrix has a locally largest projection.

    ``gram`` is that matrix times its transpose. The search begins from the first ``size``
    independent columns of ``start``.
    """
    # With E the part of the matrix that the chosen columns leave, these are ‖EᵀEⱼ‖² and ‖Eⱼ‖².
    reach, length = (columns * (gram @ columns)).sum(axis=0), (columns**2).sum(axis=0)
    chosen: list[int] = []

    def held_by_last() -> tuple[Floats, Floats]:
        """Return how much of each the last chosen column takes away."""
        checkpoint()
        basis = np.linalg.qr(columns[:, chosen])[0]
        pull = gram @ basis[:, -1]
        along, across = np.stack([basis[:, -1], pull - basis @ (pull @ basis)]) @ columns
        return along * (2 * across + along * (pull @ basis[:, -1])), along**2

    def take(column: int) -> None:
        chosen.append(column)
        for total, held in zip((reach, length), held_by_last(), strict=True):
            total -= held

    for column in start.tolist():
        if len(chosen) < size and length[column] > _NEGLIGIBLE:
            take(column)
    uses: dict[int, float] = {}
    unchanged = 0
    for _ in range(_MOST_SWEEPS * len(chosen)):
        chosen.append(chosen.pop(0))
        freed_reach, freed_length = held_by_last()
        left = length + freed_length
        gains = (reach + freed_reach) / np.where(left > _NEGLIGIBLE, left, np.inf)
        best = int(gains.round(6).argmax())
        if gains[best] > gains[chosen[-1]] * (1 + _NEGLIGIBLE):
            reach += freed_reach
            length += freed_length
            chosen.pop()
            take(best)
            unchanged = 0
        uses[chosen[-1]] = round(gains[chosen[-1]], 6)
        unchanged += 1
        if unchanged == len(chosen):
            break
    return np.array(sorted(chosen, key=lambda column: -uses[column]), np.intp)
