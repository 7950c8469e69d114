"""The consensus recipe of Abdelwahab et al. (2022) as written.

It scales with the test samples and picks every size on them, so its figures are optimistic.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg.blas import dger
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import train_test_split

from analysis.arrays import Floats, Integers, Matrix
from analysis.errors import InputError
from analysis.progress import stage
from analysis.selection.base import best_first
from analysis.selection.consensus import PAPER_VOTERS
from analysis.selection.evidence import ConsensusEvidence, VoterEvidence
from analysis.selection.gram_svm import GramSvm, ZScores, elimination_order
from analysis.selection.information import mutual_information
from analysis.selection.trees import grow_forest
from analysis.threads import thread_map
from analysis.validation.curves import auc
from analysis.wording import listed

TEST_SHARE = 0.4
#: The most genes, and the most trees, that a curve reaches.
LONGEST = 1_000

DESCRIPTION = (
    "Genes were chosen by the recipe of Abdelwahab et al. 2022: z-scores over all samples and a "
    "stratified 60/40 split; a linear SVM on the top 2 to 1,000 genes by mutual information (Ross "
    "2014), SVM-RFE with a step of 0.5 for 1 to 1,000 genes (Guyon et al. 2002), and a random "
    "forest of up to 1,000 trees (Breiman 2001). Each method that was run kept the genes at its "
    "highest accuracy on the test set, and the panel is the genes common to all of them."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class PublishedConsensus:
    """The curves and genes, and a row of test-set figures for each method at its peak."""

    evidence: ConsensusEvidence
    figures: pd.DataFrame

    @property
    def columns(self) -> Integers:
        """The strict intersection, best first. It can be empty."""
        return self.evidence.found_by_all


@dataclass(frozen=True, eq=False)
class _Peak:
    """A method's curve, and its calls and class scores for the test samples at the peak."""

    evidence: VoterEvidence
    calls: Integers
    scores: Floats


def published_consensus(
    X: Matrix, y: Integers, seed: int = 0, voters: Sequence[str] = PAPER_VOTERS
) -> PublishedConsensus:
    """Run the paper's recipe, or some of its methods, on samples × genes and class numbers."""
    if not voters or not set(voters) <= set(PAPER_VOTERS):
        raise InputError(
            f"The published consensus knows only the voters {listed(PAPER_VOTERS)}. Choose among "
            "those (--voters), or turn off As published (--published)."
        )
    if np.bincount(y).min() < 2:
        raise InputError(
            "The published recipe splits each class 60/40, and a class has only one sample here. "
            "Add samples, or turn off As published (--published)."
        )
    recipe = _Recipe(X, y, seed)
    by_svm = {"mi": recipe.information, "rfe": recipe.elimination}
    with stage("Ranking genes for the SVM", 0, 0.5):
        peaks = thread_map(lambda name: by_svm[name](), [name for name in by_svm if name in voters])
    if "forest" in voters:
        with stage("Growing the forest", 0.5, 1):
            peaks.append(recipe.forest())
    curves = tuple(peak.evidence for peak in peaks)
    return PublishedConsensus(
        evidence=ConsensusEvidence(voters=curves, metric="Accuracy", resamples=0),
        figures=pd.DataFrame([_figures(peak, y[recipe.test]) for peak in peaks]),
    )


class _Recipe:
    """The three methods, on one split."""

    def __init__(self, X: Matrix, y: Integers, seed: int) -> None:
        self.X, self.y, self.seed = X, y, seed
        self.train, self.test = train_test_split(
            np.arange(len(y)), test_size=TEST_SHARE, stratify=y, random_state=seed
        )
        self._training, self._z = X[self.train], ZScores.fit(X)

    def information(self) -> _Peak:
        scores = mutual_information(self._training, self.y[self.train])
        ranking = best_first(scores, max(2, int(np.count_nonzero(scores))))
        return self._svm_curve("MI-SVM", ranking, min(2, len(ranking)))

    def elimination(self) -> _Peak:
        ranking = elimination_order(self._training, self.y[self.train], self._z, published=True)
        return self._svm_curve("SVM-RFE", ranking, 1)

    def forest(self) -> _Peak:
        bags = np.random.default_rng(self.seed).choice(self.train, (LONGEST, len(self.train)))
        forest = grow_forest(self.X, self.y, bags, self.test, self.seed)
        votes = forest.running_votes(self.y.max() + 1)
        sizes, calls = np.arange(1, LONGEST + 1), votes.argmax(axis=-1)
        scores = self._accuracies(calls)
        # More trees cannot overfit, and the first few can hit the top score by luck.
        peak = int(np.flatnonzero(scores == scores.max())[-1])
        evidence = VoterEvidence(
            label="Random forest",
            unit="trees",
            sizes=sizes,
            scores=scores,
            peak=peak + 1,
            columns=forest.used_genes(peak + 1)[0],
        )
        return _Peak(evidence, calls[peak], votes[peak])

    def _svm_curve(self, label: str, ranking: Integers, smallest: int) -> _Peak:
        """Fit an SVM to every start of a ranking, adding one gene's products at a time."""
        known = len(self.train)
        genes = self._z.of(self.X, ranking[:LONGEST])[np.concatenate([self.train, self.test])]
        products, svm = np.zeros((len(genes), known)), GramSvm(self.y[self.train], balanced=False)
        margins = []
        for size, gene in enumerate(np.ascontiguousarray(genes.T), 1):
            products = dger(1.0, gene[:known], gene, a=products.T, overwrite_a=True).T
            if size >= smallest:
                margins.append(svm.fit(products[:known]).margins(products[known:]))
        calls = np.array([svm.calls(each) for each in margins])
        scores = self._accuracies(calls)
        peak = int(scores.argmax())
        evidence = VoterEvidence(
            label=label,
            unit="genes",
            sizes=smallest + np.arange(len(scores)),
            scores=scores,
            peak=smallest + peak,
            columns=ranking[: smallest + peak],
        )
        return _Peak(evidence, calls[peak], svm.class_scores(margins[peak]))

    def _accuracies(self, calls: Integers) -> Floats:
        return (calls == self.y[self.test]).mean(axis=1)


def _figures(peak: _Peak, truth: Integers) -> dict[str, object]:
    """Return the columns of the paper's Table 1, which weights each class by its size."""
    classes, sizes = np.unique(truth, return_counts=True)
    precision, recall, f1, _ = precision_recall_fscore_support(
        truth, peak.calls, labels=classes, average=None, zero_division=0
    )
    specificity = [np.mean(peak.calls[truth != each] != each) for each in classes]
    areas = [auc(peak.scores[:, each], truth == each) for each in classes]
    return {
        "method": peak.evidence.label,
        "genes": len(peak.evidence.columns),
        "accuracy": np.average(recall, weights=sizes),
        "balanced_accuracy": recall.mean(),
        "auc": np.mean(areas),
        "weighted_precision": np.average(precision, weights=sizes),
        "weighted_specificity": np.average(specificity, weights=sizes),
        "weighted_f1": np.average(f1, weights=sizes),
    }
