"""The whole procedure that is validated: choose genes, train, and score other patients."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Integers, Matrix, gather
from analysis.assay import Assay, design_assay
from analysis.classifier import LinearRule, fit_rule
from analysis.memo import remembered
from analysis.progress import checkpoint
from analysis.selection.knowledge import Knowledge
from analysis.selection.training import Training
from analysis.study import Study
from analysis.threads import thread_count, thread_map
from analysis.validation.settings import ValidationSettings
from analysis.validation.splits import Split

#: Each running fold holds a copy of its training rows, so above this only two run at once.
_LARGE_BYTES = 100e6
#: Below this the work is nearly all Python's, and threads only wait for each other.
_SMALL_BYTES = 1e6


class Trial(NamedTuple):
    """The genes that one split chose for one size, and the scores of its test rows."""

    panel: Integers
    scores: Floats


@dataclass(frozen=True, eq=False)
class Pipeline:
    """Selection and training as the settings describe them. ``fixed`` columns replace selection."""

    study: Study
    settings: ValidationSettings
    knowledge: Knowledge
    fixed: Integers | None = None

    def training(self, rows: Integers) -> Training:
        """Return the rows as a selector sees them."""
        return Training(self.study, rows, self.knowledge)

    def trials(
        self,
        training: Training,
        test: Integers,
        sizes: Sequence[int],
        labels: Integers | None = None,
    ) -> list[Trial]:
        """Learn from the training rows alone and score the test rows, for each size."""
        if self.fixed is None:
            panels = training.panels(self.settings, sizes, labels)
        else:
            panels = [self.fixed[:size] for size in sizes]
        distinct, settings = {panel.tobytes(): panel for panel in panels}, self.settings

        def trial(panel: Integers) -> Trial:
            checkpoint()
            rule, assay = self.fit(training.rows, panel, labels)
            return Trial(panel, rule.scores(self.inputs(test, panel, assay)))

        def all_trials() -> dict[bytes, Trial]:
            return {genes: trial(panel) for genes, panel in distinct.items()}

        classifier = settings.published, settings.assay, settings.assay_references
        key = "trials", training.rows.tobytes(), test.tobytes(), tuple(distinct), classifier
        done = remembered(self.study, key, all_trials) if labels is None else all_trials()
        return [done[panel.tobytes()] for panel in panels]

    def fit(
        self, rows: Integers, panel: Integers, labels: Integers | None = None
    ) -> tuple[LinearRule, Assay | None]:
        """Train the classifier on some rows and genes."""
        settings, assay = self.settings, None
        if settings.assay or settings.assay_references:
            names = settings.assay_references or self.study.settings.reference_genes
            assay = design_assay(self.study, rows, panel, names)
        known = (self.study.labels if labels is None else labels)[rows]
        return fit_rule(self.inputs(rows, panel, assay), known, settings.published), assay

    def inputs(self, rows: Integers, columns: Integers, assay: Assay | None) -> Matrix:
        """Return what the classifier reads."""
        if assay is None:
            return gather(self.study.values, rows, columns)
        return assay.values(self.study, rows, columns)


def for_splits[T, R](
    study: Study, work: Callable[[T], R], splits: Sequence[T], label: str
) -> list[R]:
    """Run ``work`` for each split, as many at once as the cores and the memory allow."""
    size = study.values.nbytes
    threads = 1 if size < _SMALL_BYTES else min(2, thread_count()) if size > _LARGE_BYTES else None
    return thread_map(work, splits, label, threads)


def pooled(splits: Sequence[Split], trials: Sequence[Trial]) -> Floats:
    """Return every sample's held-out scores, given one trial for each fold."""
    rows = np.concatenate([split.test for split in splits])
    return np.concatenate([trial.scores for trial in trials])[np.argsort(rows)]
