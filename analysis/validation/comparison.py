"""Selection methods and panel sizes, side by side on the same folds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.classifier import calls
from analysis.errors import InputError
from analysis.gene_evidence import mean_correlation
from analysis.moments import filled
from analysis.panel import MOST_DETAILED_GENES
from analysis.results import Result
from analysis.selection.knowledge import resolve
from analysis.selection.registry import SELECTORS
from analysis.settings import write_sizes
from analysis.study import Study
from analysis.validation.intervals import Z_95
from analysis.validation.metrics import as_columns, estimates
from analysis.validation.pipeline import Pipeline, Trial, for_splits, pooled
from analysis.validation.settings import ComparisonSettings, ValidationSettings
from analysis.validation.splits import Split, make_folds
from analysis.wording import counted, listed, rate, with_interval


@dataclass(frozen=True, eq=False, kw_only=True)
class Comparison(Result):
    """Held-out figures of each method at each size.

    Attributes
    ----------
    table
        ``method``, ``size``, each metric, each metric's ``_low`` and ``_high``, the panels'
        ``mean_correlation``, the method's ``label``, and ``recommended`` on one row. The method
        ``none`` has one row, whose size is the number of genes.
    """

    settings: ComparisonSettings
    table: pd.DataFrame
    folds: int

    @property
    def headline(self) -> str:
        pick = self.table[self.table["recommended"]].iloc[0]
        best = self.table.loc[self.table["auc"].idxmax()]
        if best["auc_low"] <= 0.5:
            return f"No method clearly beats chance: the best AUC is {rate(best['auc'])}."
        return (
            f"The smallest panel within one standard error of the best (AUC {rate(best['auc'])}) "
            f"is {counted(pick['size'], 'gene')} by {pick['label']}: AUC "
            f"{with_interval(pick['auc'], pick['auc_low'], pick['auc_high'])}."
        )

    @property
    def methods(self) -> str:
        return (
            f"The methods {listed(self.table['label'].unique(), 20)} chose panels of "
            f"{write_sizes(self.settings.sizes)} genes inside the same {self.folds} training "
            "folds, and a class-balanced linear SVM scored the held-out patients (Rana et al. "
            "2021). The smallest panel whose AUC lay within one standard error of the best was "
            "recommended."
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"comparison": self.table}


def compare(study: Study, settings: ComparisonSettings) -> Comparison:
    """Cross-validate every method at every size."""
    folds = make_folds(study, settings, settings.seed)
    knowledge = resolve(study, settings)
    sizes = sorted({min(size, len(knowledge.eligible)) for size in settings.sizes})
    if not sizes:
        raise InputError("Panel sizes: give at least one, such as 1-20.")
    pipelines = [
        Pipeline(study, ValidationSettings.like(settings, method=method), knowledge)
        for method in dict.fromkeys(settings.methods or SELECTORS)
    ]
    splits = folds.outer

    def run(job: tuple[Pipeline, Split]) -> list[Trial]:
        pipeline, split = job
        wanted = sizes[-1:] if pipeline.settings.method == "none" else sizes
        return pipeline.trials(pipeline.training(split.train), split.test, wanted)

    jobs = [(pipeline, split) for pipeline in pipelines for split in splits]
    done = iter(for_splits(study, run, jobs, "Comparing methods"))
    rows = []
    for pipeline in pipelines:
        method = pipeline.settings.method
        by_size = zip(*(next(done) for _ in splits), strict=True)
        for size, trials in zip(sizes, by_size, strict=False):
            scores = pooled(splits, trials)
            rows.append(
                {
                    "method": method,
                    "size": len(knowledge.eligible) if method == "none" else size,
                    **as_columns(estimates(scores, calls(scores), study.labels, study.patients)),
                    "mean_correlation": _redundancy(study, splits, trials),
                    "label": SELECTORS[method].label,
                }
            )
    table = pd.DataFrame(rows)
    note = (
        "The recommendation was picked by looking at these held-out figures, so its own figure is "
        "not a validated one. Confirm it on other patients."
    )
    return Comparison(
        settings=settings,
        study=study.summary,
        notes=(note, *study.outcome_warnings, *knowledge.notes, *folds.notes),
        table=table.assign(recommended=table.index == _recommend(table)),
        folds=len(splits),
    )


def _redundancy(study: Study, splits: list[Split], trials: tuple[Trial, ...]) -> float:
    """Return the mean correlation within each fold's panel; of an even sample, in a huge one."""
    within = []
    for split, trial in zip(splits, trials, strict=True):
        some = trial.panel[:: 1 + len(trial.panel) // (MOST_DETAILED_GENES + 1)]
        within.append(mean_correlation(filled(study, split.train, some)))
    return float(np.mean(within))


def _recommend(table: pd.DataFrame) -> int:
    best = table.loc[table["auc"].idxmax()]
    near = table[table["auc"] >= best["auc"] - (best["auc"] - best["auc_low"]) / Z_95]
    ranked = near.sort_values(["size", "auc", "balanced_accuracy"], ascending=[True, False, False])
    return int(ranked.index[0])
