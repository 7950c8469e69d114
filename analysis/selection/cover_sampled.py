"""The dynamic threshold algorithm: a k-cover from randomly drawn pairs of samples.

Rana et al. (2021), section 2.4, with the constants and stopping rule of the authors' program.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy.special import gammaln

from analysis.arrays import Floats, Integers, Mask, blocks
from analysis.progress import checkpoint
from analysis.selection.peep import Perturbations

_GREEDY_SHARE = 1 - 1 / math.e
_LEAST_DRAWS = 32
#: A round stops at this many draws per unit of its threshold, so that a cohort in which genes
#: cover under about 1% of the pairs ends in bounded time.
_MOST_DRAWS = 100
#: Marginal coverage is reported from this many pairs: a standard error of at most 0.1%.
_REPORT_PAIRS = 250_000


class SampledCover:
    """A cover of ``k`` genes within 1 − 1/e − ``epsilon`` of the best, with high probability."""

    def __init__(
        self, perturbations: Perturbations, k: int, epsilon: float, random: np.random.Generator
    ) -> None:
        self._profile, self._k, self._epsilon, self._random = perturbations, k, epsilon, random
        self._genes, self._samples = len(perturbations.mass), np.arange(len(perturbations.rows))
        parts = [self._samples[block] for block in blocks(len(self._samples), self._genes)]
        every_gene = np.arange(self._genes)
        self._bits = np.concatenate(
            [np.packbits(perturbations.entries(part, every_gene), axis=1) for part in parts]
        )
        self._report_pairs = self._draw(_REPORT_PAIRS)
        self.restart()

    def restart(self) -> None:
        """Uncover every pair."""
        self._added: list[int] = []
        self._plan: list[int] | None = None
        self._open = self._report_pairs

    def add(self, column: int) -> float:
        """Cover with one more gene, and return the estimated share of all pairs that it adds."""
        covered = self._covered(self._open, [column])
        self._added.append(column)
        self._open = self._open[:, ~covered]
        return float(covered.sum()) / _REPORT_PAIRS

    def best(self, weights: Floats) -> int | None:
        """Return the next gene of the cover, or nothing once that is used up."""
        if self._plan is None:
            self._plan = self._solve(weights) if (self._profile.mass[weights > 0] > 1).any() else []
        return next((column for column in self._plan if weights[column] > 0), None)

    def _solve(self, weights: Floats) -> list[int]:
        """Double the threshold until fresh draws certify the selection of the round before."""
        genes, epsilon = max(self._genes, 2), self._epsilon
        k = min(self._k, genes - 1)
        subsets = max(1.0, gammaln(genes + 1) - gammaln(k + 1) - gammaln(genes - k + 1))
        doubt = math.log(7 * genes)
        b = math.sqrt(_GREEDY_SHARE * math.log(7 * subsets * genes))
        part = epsilon * b / (_GREEDY_SHARE * math.sqrt(doubt) + b)
        threshold = math.log(genes) / (k * epsilon**2)
        highest = (1 + epsilon) * (2 + 2 * part / 3) * (subsets + doubt) / (_GREEDY_SHARE * part**2)
        rounds = max(1, math.ceil(math.log2(highest / threshold)))
        union = math.log(genes * rounds)
        chosen, draws = self._round(threshold, weights, lambda pairs: False)
        for _ in range(rounds - 1):
            ceiling = _confidence_limits(min(1.0, threshold / draws), draws, union)[1]
            certified = self._certifier(chosen, (_GREEDY_SHARE - epsilon) * ceiling, union)
            if draws >= _MOST_DRAWS * threshold:
                break
            threshold *= 2
            rival, draws = self._round(threshold, weights, certified)
            if not rival:
                break
            chosen = rival
        return chosen

    def _certifier(
        self, chosen: list[int], goal: float, union: float
    ) -> Callable[[Integers], bool]:
        """Return a test, fed with fresh pairs, of whether ``chosen`` surely covers ``goal``."""
        hits = seen = checked = 0

        def certified(pairs: Integers) -> bool:
            nonlocal hits, seen, checked
            hits += int(self._covered(pairs, self._added + chosen).sum())
            seen += pairs.shape[1]
            if seen < 1.1 * checked:
                return False
            checked = seen
            return _confidence_limits(hits / seen, seen, union)[0] >= goal

        return certified

    def _round(
        self, threshold: float, weights: Floats, certified: Callable[[Integers], bool]
    ) -> tuple[list[int], int]:
        """Return the genes chosen at one threshold, or none if ``certified``, and the draws."""
        chosen: list[int] = []
        stored, counts = self._draw(0), np.zeros(self._genes, np.int64)
        covered = draws = 0
        while True:
            need = (threshold - covered) / self._k
            spent = draws >= _MOST_DRAWS * threshold
            top = int(np.argmax(counts * weights))
            count = counts[top] if weights[top] > 0 else 0
            if len(chosen) < self._k and count > 0 and (count >= need or spent):
                chosen.append(top)
                hit = self._covered(stored, [top])
                covered += int(hit.sum())
                counts -= self._counts(stored[:, hit])
                stored = stored[:, ~hit]
                continue
            shortfall = need - count
            if len(chosen) == self._k or need <= 0:
                shortfall = need - np.sort(counts[weights > 0])[-self._k :].sum() / self._k
            if spent or shortfall <= 0:
                return chosen, draws
            pairs = self._draw(max(_LEAST_DRAWS, math.ceil(shortfall), draws // 20))
            draws += pairs.shape[1]
            if certified(pairs):
                return [], draws
            hit = self._covered(pairs, self._added + chosen)
            covered += int(hit.sum())
            counts += self._counts(pairs[:, ~hit])
            stored = np.concatenate([stored, pairs[:, ~hit]], axis=1)

    def _draw(self, count: int) -> Integers:
        """Return 2 × ``count`` sample numbers: pairs of different samples, drawn uniformly."""
        samples = len(self._bits)
        first = self._random.integers(samples, size=count)
        return np.stack([first, (first + self._random.integers(1, samples, count)) % samples])

    def _covered(self, pairs: Integers, columns: list[int]) -> Mask:
        entries = self._profile.entries(self._samples, np.array(columns, np.intp))
        return (entries[pairs[0]] & entries[pairs[1]]).any(axis=1)

    def _counts(self, pairs: Integers) -> Integers:
        """Return how many of the pairs each gene covers."""
        counts = np.zeros(self._genes, np.int64)
        for block in blocks(pairs.shape[1], self._genes):
            checkpoint()
            both = self._bits[pairs[0, block]] & self._bits[pairs[1, block]]
            counts += np.unpackbits(both, axis=1, count=self._genes).sum(axis=0, dtype=np.int32)
        return counts


def _confidence_limits(rate: float, draws: int, union: float) -> tuple[float, float]:
    """Return the roots x of (x − rate)² = (union/draws)(1 − x)(2|x − rate|/3 + 2x)."""
    c = union / draws
    limits = []
    for sign in (-1, 1):
        slope, offset = 2 + 2 * sign / 3, -2 * sign * rate / 3
        a, b = 1 + c * slope, -2 * rate - c * (slope - offset)
        root = math.sqrt(max(0.0, b * b - 4 * a * (rate**2 - c * offset)))
        limits.append((-b + sign * root) / (2 * a))
    return max(0.0, limits[0]), min(1.0, limits[1])
