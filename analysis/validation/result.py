"""What a validation finds."""

from dataclasses import dataclass

import pandas as pd

from analysis.arrays import Floats
from analysis.model import Model
from analysis.panel import Panel
from analysis.results import Result
from analysis.svm import PENALTY
from analysis.validation.metrics import Performance
from analysis.validation.settings import ValidationSettings
from analysis.wording import counted, listed


@dataclass(frozen=True, eq=False, kw_only=True)
class Validation(Result):
    """The held-out figures of a procedure, and the panel and model that it gives on all samples.

    Attributes
    ----------
    panel
        Its gene table ends with ``fold_share``, the share of resamples that chose each gene.
    predictions
        ``sample``, ``patient``, ``fold``, ``label``, ``score``, ``predicted``, ``probability``.
        Score and probability concern the positive class of two, or the predicted one of several,
        where a ``score_CLASS`` column follows for each class.
    folds
        ``fold``, ``samples``, ``auc``, ``genes``.
    fold_roc
        With two classes, the ROC curve of each ``fold`` that holds both.
    by_size
        ``size``, then each metric with its ``_low`` and ``_high``.
    chosen
        How often the resamples chose each gene; empty for a fixed list.
    confounders
        The table of :func:`~analysis.confounding.associations` for the outcome.
    null_aucs
        The AUC of each repeat on random labels.
    optimistic
        Whether the genes were, or may have been, chosen with the held-out samples in view.
    """

    settings: ValidationSettings
    panel: Panel
    model: Model
    performance: Performance
    predictions: pd.DataFrame
    folds: pd.DataFrame
    fold_roc: pd.DataFrame
    by_size: pd.DataFrame
    chosen: pd.DataFrame
    confounders: pd.DataFrame
    null_aucs: Floats
    optimistic: bool

    @property
    def locked_model(self) -> Model:
        return self.model

    @property
    def misclassified(self) -> pd.DataFrame:
        """The predictions that were wrong."""
        wrong = self.predictions["label"] != self.predictions["predicted"]
        return self.predictions[wrong].reset_index(drop=True)

    @property
    def headline(self) -> str:
        classes, size = self.performance.classes, len(self.panel.genes)
        works = self.performance.estimate("auc").low > 0.5
        verb = (
            "separate" + "s" * (size == 1)
            if works
            else f"do{'es' * (size == 1)} not clearly separate"
        )
        what = f"{classes[1]} from {classes[0]}" if len(classes) == 2 else listed(classes, 4)
        where = "on held-out patients"
        if self.optimistic:
            where = "in cross-validation (optimistic"
            where += ")" if not self.settings.panel else " if the list came from these samples)"
        return f"{counted(size, 'gene')} {verb} {what}: {self.performance.in_words} {where}."

    @property
    def methods(self) -> str:
        settings = self.settings
        held = f"{len(self.folds)}-fold cross-validation, stratified by class"
        if settings.leave_out:
            held = f"holding out one {settings.leave_out} at a time"
        classifier = (
            f"a class-balanced linear SVM (squared hinge loss, C = {PENALTY}, shared scale)"
        )
        if settings.published:
            classifier = "a linear SVM (C = 1) on z-scores"
        learnt = "Gene filtering, selection, imputation" if len(self.chosen) else "Imputation"
        references = listed(gene.symbol for gene in self.model.reference_genes)
        sentences = [
            self.panel.methods,
            f"Samples were classified by {classifier} in scikit-learn (Pedregosa et al. 2011).",
            f"Its input was scaled by reference genes, in the final model {references}."
            * bool(references),
            f"Performance was estimated by {held} (seed {settings.seed})"
            f"{', with the samples of a patient kept together' * (not settings.published)}.",
            f"{learnt}, scaling, calibration and threshold were learnt in each training fold.",
            "The 95% intervals of rates (Wilson 1927) and the AUC (Newcombe 2006) count patients.",
            f"The whole procedure was repeated on {len(self.null_aucs):,} label permutations that "
            "kept patients and pairs intact." * bool(len(self.null_aucs)),
        ]
        return " ".join(filter(None, sentences))

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = self.panel.tables() | {
            "metrics": self.performance.metrics,
            "predictions": self.predictions,
            "classes": self.performance.by_class,
            "folds": self.folds,
            "sizes": self.by_size,
            "confounders": self.confounders,
        }
        optional = {
            "stability": self.chosen,
            "permutations": pd.DataFrame({"auc": self.null_aucs}),
            "assay": self.model.assay_genes() if self.model.reference_genes else pd.DataFrame(),
        }
        return tables | {name: table for name, table in optional.items() if len(table)}
