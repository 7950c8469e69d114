"""The three selectors of Abdelwahab et al. (2022), PLOS ONE 17:e0269126."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from analysis.arrays import Floats, Integers, Matrix
from analysis.selection.base import Selector, best_first
from analysis.selection.evidence import ConsensusEvidence
from analysis.selection.gram_svm import ZScores, elimination_order
from analysis.selection.information import NEIGHBOURS, mutual_information
from analysis.selection.prior import Prior
from analysis.selection.screening import MOST_SAMPLES, Screen, first_of_each, thinned
from analysis.selection.trees import Forest, grow_forest
from analysis.selection.voting import Resample, Trial, hold_vote, trial

#: How many genes SVM-RFE and the forest start from when they run alone.
NARROWED = 2_000
TREES = 500
VOTING_TREES = (10, 20, 30, 50, 75, 100)

_NARROWING = f"the {NARROWED:,} genes, at most, whose class means differed most for their spread"


class Voter(Selector):
    """A selector that can also show its incremental curve."""

    def __init__(self, k: int = 10, prior: Prior | None = None, seed: int = 0) -> None:
        self.k = k
        self.prior = prior
        self.seed = seed

    def _checked(self, X: Any, y: Any, groups: Integers | None) -> Any:
        self._training = super()._checked(X, y, groups)
        return self._training

    @property
    def evidence_(self) -> ConsensusEvidence:
        """The curve by inner cross-validation. It is computed when read, so folds never pay."""
        check_is_fitted(self)
        return hold_vote([self], *self._training, self.seed).evidence


class InformationSelector(Voter):
    """Keep the genes that share the most information with the class.

    Genes that separate the classes completely share one score; the screen orders those.
    """

    label = "Mutual information"
    description = (
        "Genes were ranked by their mutual information with the class, estimated from "
        f"{NEIGHBOURS} nearest neighbours (Ross 2014; Abdelwahab et al. 2022)."
    )

    def _rank(
        self, X: Matrix, y: Integers, groups: Integers, count: int
    ) -> tuple[Integers, dict[str, Floats]]:
        screened, scores = Screen(X, y).ranking(), mutual_information(X, y)
        order = screened[best_first(scores[screened].round(12), count)]
        return order, {"mutual_information": scores[order]}


class EliminationSelector(Voter):
    """Keep the genes that a linear SVM holds on to longest as the genes are halved (SVM-RFE)."""

    label = "SVM-RFE"
    description = (
        "Genes were ranked by recursive elimination with a class-balanced linear SVM, halving them "
        f"at each step (Guyon et al. 2002; Abdelwahab et al. 2022), starting from {_NARROWING}."
    )

    def _rank(
        self, X: Matrix, y: Integers, groups: Integers, count: int
    ) -> tuple[Integers, dict[str, Floats]]:
        screened, rows = Screen(X, y).ranking(), thinned(y, self.seed)
        # Of equal weights the later column stays, so the best screened genes go last.
        genes = screened[:NARROWED][::-1]
        values = X.take(genes, axis=1)[rows]
        order = genes[elimination_order(values, y[rows], ZScores.fit(values))]
        return np.concatenate([order, screened[NARROWED:]])[:count], {}


class ForestSelector(Voter):
    """Keep the genes that remove the most impurity in a class-balanced random forest."""

    label = "Random forest"
    description = (
        f"Genes were ranked by their Gini importance in a class-balanced random forest of {TREES} "
        f"trees (Breiman 2001; Abdelwahab et al. 2022), grown on {_NARROWING}."
    )

    def _rank(
        self, X: Matrix, y: Integers, groups: Integers, count: int
    ) -> tuple[Integers, dict[str, Floats]]:
        screened = Screen(X, y).ranking()
        forest = _balanced_forest(X.take(screened[:NARROWED], axis=1), y, TREES, self.seed)
        used, importances = forest.used_genes(TREES)
        order = first_of_each(screened[used], screened[:count])[:count]
        return order, {"importance": np.append(importances, np.zeros(count))[:count]}


@trial.register
def _forest_trial(voter: ForestSelector, resample: Resample) -> Trial:
    """Grow one forest, and try its first trees as smaller forests."""
    sizes, values = np.array(VOTING_TREES), np.vstack([resample.X, resample.held_out])
    forest = _balanced_forest(values, resample.y, sizes[-1], resample.seed)
    calls = forest.running_votes(resample.y.max() + 1)[sizes - 1].argmax(axis=-1)
    return Trial("trees", sizes, [forest.used_genes(size)[0] for size in sizes], calls)


def _balanced_forest(X: Matrix, y: Integers, trees: int, seed: int) -> Forest:
    """Draw equally from each class for every tree. Rows past the end of ``y`` are classified."""
    random, classes = np.random.default_rng(seed), y.max() + 1
    shape = (trees, max(1, min(len(y), MOST_SAMPLES) // classes))
    bags = np.hstack([random.choice(np.flatnonzero(y == each), shape) for each in range(classes)])
    return grow_forest(X, y, bags, np.arange(len(y), len(X)), seed)
