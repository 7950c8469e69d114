"""DTA: genes that, between them, are perturbed in both members of the most pairs of patients."""

from typing import ClassVar

import numpy as np

from analysis.arrays import Floats, Integers, Matrix
from analysis.progress import steps
from analysis.selection.base import Selector
from analysis.selection.cover_exact import ExactCover
from analysis.selection.cover_sampled import SampledCover
from analysis.selection.peep import Perturbations, Reference, SoftPerturbations, Weights
from analysis.selection.prior import FAVOUR, Prior

#: Above this many cases, the exact cover's table of groups could pass 500 MB.
EXACT_CASES = 8_000
#: The soft cover holds a weight for every pair, so it draws this many cases from a larger cohort.
SOFT_CASES = 1_500

_RULES = (
    " When no gene added a pair, a fresh round began over the genes not yet chosen. Ties went to "
    "the gene perturbed in more cases, then to the larger mean |z|."
)


class _Rounds:
    """Successive covers of one class's pairs."""

    def __init__(self, profile: Weights, cover: ExactCover | SampledCover) -> None:
        self.profile, self._cover = profile, cover
        self.number, self.coverage, self._fresh = 1, 0.0, True
        self._by_strength: Integers | None = None

    def add(self, column: int) -> float:
        gain = self._cover.add(column)
        self.coverage, self._fresh = min(1.0, self.coverage + gain), False
        return gain

    def next_gene(self, weights: Floats) -> int:
        if self._by_strength is None:
            column = self._cover.best(weights)
            if column is None and not self._fresh:
                self._cover.restart()
                self.number, self.coverage, self._fresh = self.number + 1, 0.0, True
                column = self._cover.best(weights)
            if column is not None:
                return column
            # No gene that is left covers a single pair.
            strength = self.profile.strength(np.arange(len(weights)))
            self._by_strength = np.lexsort((-strength, -self.profile.mass))
        return int(self._by_strength[np.argmax(weights[self._by_strength] > 0)])


class DtaSelector(Selector):
    """Keep the genes of a k-cover of pairs of case samples.

    Rana et al. (2021), Cancers 13:4297. Unlike the paper, the cut on z allows for the size of the
    reference, the cover is exact where that is cheap, and it goes on in fresh rounds once every
    pair is covered. With more than two classes or no control, each class is profiled against the
    other training samples and the classes pick in turn, so a new sample's label is never needed.

    Parameters
    ----------
    reference
        ``controls``, or ``cohort`` to profile the cases against themselves.
    algorithm
        ``exact``, ``sampled``, or ``auto`` to choose by the number of cases.
    epsilon
        The sampled algorithm's tolerance.
    published
        Cut at ``threshold`` itself.
    """

    label = "DTA"
    description = (
        "Each case's perturbed genes were found by z-scores against the {reference} at a nominal "
        "threshold of {threshold}, and genes were chosen by DTA, a greedy cover of the pairs of "
        "cases in which a gene is perturbed in both (Rana et al. 2021)." + _RULES
    )
    applies_prior: ClassVar[bool] = True
    reads_in_blocks: ClassVar[bool] = True

    def __init__(
        self,
        k: int = 10,
        prior: Prior | None = None,
        has_control: bool = True,
        reference: str = "controls",
        threshold: float = 2.5,
        published: bool = False,
        algorithm: str = "auto",
        epsilon: float = 0.01,
        seed: int = 0,
    ) -> None:
        self.k = k
        self.prior = prior
        self.has_control = has_control
        self.reference = reference
        self.threshold = threshold
        self.published = published
        self.algorithm = algorithm
        self.epsilon = epsilon
        self.seed = seed

    def _rank(
        self, X: Matrix, y: Integers, groups: Integers, count: int
    ) -> tuple[Integers, dict[str, Floats]]:
        prior = self.prior or Prior()
        contrasts = peep_contrasts(y, self.has_control, self.reference)
        weights = np.ones(X.shape[1])
        weights[list(prior.favoured)] = FAVOUR
        turns = []
        for cases, others in steps(contrasts):
            fitted = Reference.fit(X, others, self.threshold, cases is others, self.published)
            turns.append(self._rounds(X, cases, fitted, -(-count // len(contrasts))))
        order, details = [], []
        for place in range(count):
            if not weights.any():
                break
            turn = place % len(turns)
            rounds = turns[turn]
            required = prior.required[place : place + 1]
            column = required[0] if required else rounds.next_gene(weights)
            gain = rounds.add(column)
            weights[[column, *prior.relatives(column)]] = 0
            order.append(column)
            details.append((gain, rounds.coverage, rounds.number, turn))
        names = ["added_coverage", "coverage", "round", "for_class"][: 3 + (len(turns) > 1)]
        return np.array(order), dict(zip(names, np.array(details).T, strict=False))

    def _rounds(self, X: Matrix, cases: Integers, reference: Reference, k: int) -> _Rounds:
        profile = Perturbations(X, cases, reference)
        large = len(cases) > EXACT_CASES
        if self.algorithm == "sampled" or (self.algorithm == "auto" and large):
            random = np.random.default_rng(self.seed)
            return _Rounds(profile, SampledCover(profile, k, self.epsilon, random))
        return _Rounds(profile, ExactCover(profile))


class SoftDtaSelector(DtaSelector):
    """DTA with no cut: a gene covers a pair by the product of two smooth weights of |z|.

    The weight is z⁴/(z⁴ + cut⁴), and what a gene covers is taken from what the earlier genes left
    open. That objective is submodular too, so the greedy cover keeps its 1 − 1/e guarantee.
    """

    label = "Soft DTA"
    description = (
        "Genes were chosen by a continuous form of DTA (Rana et al. 2021): each z-score against "
        "the {reference} became a weight that is one half at the nominal threshold of {threshold}, "
        "and a gene covered a pair of cases by the product of their weights." + _RULES
    )
    reads_in_blocks: ClassVar[bool] = False

    def _rounds(self, X: Matrix, cases: Integers, reference: Reference, k: int) -> _Rounds:
        drawn = np.random.default_rng(self.seed).permutation(cases)[:SOFT_CASES]
        profile = SoftPerturbations(X, np.sort(drawn), reference)
        return _Rounds(profile, ExactCover(profile))


def peep_contrasts(
    y: Integers, has_control: bool, reference: str
) -> list[tuple[Integers, Integers]]:
    """Return the rows to profile and the rows of their reference, for each cover.

    Against the cohort, both are the same array.
    """
    classes = int(y.max()) + 1
    if reference == "cohort" or classes == 1:
        cases = np.flatnonzero(y >= int(has_control and classes > 1))
        return [(cases, cases)]
    profiled = [1] if has_control and classes == 2 else range(classes)
    return [(np.flatnonzero(y == each), np.flatnonzero(y != each)) for each in profiled]
