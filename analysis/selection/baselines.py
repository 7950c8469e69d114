"""The gene-by-gene baselines of Rana et al. (2021), and no selection at all."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from analysis.arrays import Floats, Integers, Matrix
from analysis.differential.limma import moderated_statistic
from analysis.moments import column_moments
from analysis.selection.base import Selector, best_first
from analysis.selection.dta import peep_contrasts
from analysis.selection.peep import Perturbations, Reference
from analysis.selection.prior import Prior
from analysis.selection.screening import first_of_each


class LimmaSelector(Selector):
    """Keep the genes with the largest moderated |t|, or F with more than two classes.

    Ritchie et al. (2015), Nucleic Acids Research 43:e47.
    """

    label = "limma"
    description = (
        "Genes were ranked by limma's moderated statistic on the normalised values: |t| for two "
        "classes and F for more (Ritchie et al. 2015)."
    )

    def _rank(
        self, X: Matrix, y: Integers, groups: Integers, count: int
    ) -> tuple[Integers, dict[str, Floats]]:
        statistic = moderated_statistic(X, y)
        order = best_first(np.abs(statistic), count)
        return order, {"statistic": statistic[order]}


class VarianceSelector(Selector):
    """Keep the genes that vary most, whatever the class."""

    label = "Variance"
    description = "Genes were ranked by their variance over all samples, without the classes."

    def _rank(
        self, X: Matrix, y: Integers, groups: Integers, count: int
    ) -> tuple[Integers, dict[str, Floats]]:
        variance = column_moments(X, np.arange(len(X)))[1] ** 2
        order = best_first(variance, count)
        return order, {"variance": variance[order]}


class NoSelector(Selector):
    """Keep every gene, whatever ``k`` is."""

    label = "No selection"
    description = "No genes were selected: the classifier was given all of them."

    def fit(
        self, X: Matrix, y: Integers | None = None, groups: Integers | None = None
    ) -> NoSelector:
        """Note how many genes there are."""
        X, y, groups = self._checked(X, y, groups)
        self.order_, self.details_ = self._rank(X, y, groups, X.shape[1])
        return self

    def panels(
        self, X: Matrix, y: Integers, groups: Integers, sizes: Sequence[int]
    ) -> list[Integers]:
        """Return every column for each size."""
        return [self.fit(X, y, groups).order_] * len(sizes)

    def _rank(
        self, X: Matrix, y: Integers, groups: Integers, count: int
    ) -> tuple[Integers, dict[str, Floats]]:
        return np.arange(count), {}


class ProfileSelector(Selector):
    """A baseline that works from the same perturbation profiles as DTA."""

    def __init__(
        self,
        k: int = 10,
        prior: Prior | None = None,
        has_control: bool = True,
        reference: str = "controls",
        threshold: float = 2.5,
        published: bool = False,
        seed: int = 0,
    ) -> None:
        self.k = k
        self.prior = prior
        self.has_control = has_control
        self.reference = reference
        self.threshold = threshold
        self.published = published
        self.seed = seed

    def _references(self, X: Matrix, y: Integers) -> list[tuple[Integers, Integers, Reference]]:
        """Return the rows to profile, the rows of their reference and its range, class by class."""
        return [
            (
                cases,
                others,
                Reference.fit(X, others, self.threshold, cases is others, self.published),
            )
            for cases, others in peep_contrasts(y, self.has_control, self.reference)
        ]


class BarabasiSelector(ProfileSelector):
    """Keep the genes that are perturbed in the most cases.

    Menche et al. (2017) define a pool of genes that are perturbed more often than chance allows;
    ``in_pool`` marks its members. Where the pool is too small, the next genes fill the panel.
    """

    label = "Barabasi pool"
    description = (
        "Genes were ranked by the share of cases in which their z-score against the {reference} "
        "passed a nominal threshold of {threshold}, as in the Barabasi pool of Rana et al. 2021. "
        "Ties went to the larger mean |z|."
    )

    def _rank(
        self, X: Matrix, y: Integers, groups: Integers, count: int
    ) -> tuple[Integers, dict[str, Floats]]:
        orders, shares, pooled = [], [], []
        for cases, others, reference in self._references(X, y):
            profile = Perturbations(X, cases, reference)
            leaders = np.flatnonzero(profile.mass >= np.partition(profile.mass, -count)[-count])
            ranked = np.lexsort((-profile.strength(leaders), -profile.mass[leaders]))
            orders.append(leaders[ranked[:count]])
            # Samples inside a reference pass its cut too rarely to tell how often new ones would.
            chance = 2 * special.ndtr(-self.threshold)
            if self.published:
                chance = Perturbations(X, others, reference).mass.mean() / len(others)
            shares.append(profile.mass / len(cases))
            pooled.append(profile.mass > pool_cut(len(cases), X.shape[1], chance))
        order = first_of_each(np.column_stack(orders).ravel())[:count]
        share, in_pool = np.max(shares, axis=0), np.any(pooled, axis=0)
        return order, {"perturbed_share": share[order], "in_pool": in_pool[order].astype(float)}


def pool_cut(cases: int, genes: int, chance: float) -> int:
    """Return the number of perturbed cases that a gene must exceed to join the pool.

    It is one more than the smallest number that fewer than one gene would exceed by chance.
    """
    return int(np.argmax(genes * special.bdtrc(np.arange(cases + 1), cases, chance) < 1)) + 1
