"""Survival by any grouping: a clinical column, the subtypes, a gene or the panel's score."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

import pandas as pd

from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.gene_names import match_genes
from analysis.outcome import find_column
from analysis.results import Result
from analysis.study import Study, make_study
from analysis.study_settings import StudySettings
from analysis.subtyping.clinical import categories, is_measurement, median_split, numbers
from analysis.subtyping.follow_up import read_follow_up
from analysis.subtyping.kaplan_meier import Curves, kaplan_meier
from analysis.subtyping.result import SubtypeResult
from analysis.subtyping.settings import FollowUpSettings, SurvivalSettings
from analysis.subtyping.survival_result import (
    Origin,
    SurvivalResult,
    compare_survival,
    fingerprint,
    grouped,
)
from analysis.subtyping.tumours import tumour_table
from analysis.wording import counted

#: Data to look for a gene or a column in, and how to get its samples in use and their values.
_Source = tuple[Origin, Dataset, Callable[[], Study]]


@dataclass(frozen=True, eq=False)
class _Grouping:
    """A sample table, and by sample either categories or numbers to split at their median."""

    name: str
    origin: Origin
    samples: pd.DataFrame
    values: pd.Series
    simulated: bool


def survival(
    study: Study | None,
    settings: SurvivalSettings,
    layers: dict[str, Dataset] | None = None,
    **results: Result,
) -> SurvivalResult:
    """Compare survival by a column or gene, or by a result given as ``subtype`` or ``validate``."""
    return survival_in_project(study, StudySettings(), layers or {}, results, settings)


def survival_in_project(
    open_study: Study | None,
    study_settings: StudySettings,
    layers: dict[str, Dataset],
    results: dict[str, Result],
    settings: SurvivalSettings,
) -> SurvivalResult:
    """Compare survival between groups of patients, each counted once by a primary tumour.

    A column or a gene is looked for in the study, then in each layer.
    """
    by = settings.by
    if by == "auto":
        by = "gene" if settings.gene else "column" if settings.column else "subtype"
    if by == "subtype":
        grouping = _by_subtype(layers, results)
    elif by == "score":
        grouping = _by_score(open_study, results)
    elif by == "gene":
        grouping = _by_gene(_sources(open_study, study_settings, layers), settings.gene)
    else:
        grouping = _by_column(_sources(open_study, study_settings, layers), settings.column)
    tumours = grouping.samples if by == "subtype" else tumour_table(grouping.samples)
    follow_up = read_follow_up(tumours, settings)
    groups, notes = grouping.values.reindex(tumours.index), []
    if split := groups.dtype != "category":
        groups = groups[follow_up.patients.index]
        notes.append(f"The split is at the median of {grouping.name}, {groups.median():.4g}.")
        groups = median_split(groups)
    if others := len(grouping.samples) - len(tumours):
        notes.append(
            f"Each patient counts once, by a primary tumour, which leaves out "
            f"{counted(others, 'other sample')}."
        )
    result = compare_survival(follow_up, groups, grouping.name)
    return replace(
        result,
        settings=SurvivalSettings.like(follow_up.settings, by=by),
        split=split,
        origin=grouping.origin,
        fingerprint=fingerprint(grouping.origin, open_study, layers, results),
        simulated=grouping.simulated,
        notes=(*notes, *result.notes),
    )


def curves_at_median(
    samples: pd.DataFrame, values: pd.Series, settings: FollowUpSettings | None = None
) -> Curves:
    """Return only the curves and log-rank test of some values, by sample, split at their median.

    Survival columns that cannot be recognised or read raise :class:`InputError`.
    """
    follow_up = read_follow_up(tumour_table(samples), settings or FollowUpSettings())
    groups = median_split(values.reindex(follow_up.patients.index))
    return kaplan_meier(grouped(follow_up, groups), follow_up.time_title)


def _by_subtype(layers: dict[str, Dataset], results: dict[str, Result]) -> _Grouping:
    if "subtype" not in results:
        raise InputError(
            "There are no subtypes yet. Find them first, or compare by a clinical column "
            "(--column) or a gene (--gene)."
        )
    found = cast(SubtypeResult, results["subtype"])
    if not found.is_of(layers):
        raise InputError("The layers have changed since the subtypes were found. Find them again.")
    return _Grouping("subtype", "subtype", found.patients, found.groups, found.simulated)


def _by_score(study: Study | None, results: dict[str, Result]) -> _Grouping:
    if study is None or "validate" not in results or results["validate"].study != study.summary:
        raise InputError("There are no held-out scores for these data. Validate a panel first.")
    if len(study.classes) > 2:
        raise InputError(
            "A panel for more than two classes has no single score to split. Compare by its "
            "outcome column instead."
        )
    scores = results["validate"].tables()["predictions"].groupby("sample")["score"].mean()
    return _Grouping("panel score", "score", study.samples, scores, study.dataset.simulated)


def _by_gene(sources: list[_Source], gene: str) -> _Grouping:
    if not gene.strip():
        raise InputError("Name the gene to compare by (--gene).")
    for origin, dataset, study in sources:
        if (column := match_genes([gene], dataset.genes)[0]) >= 0:
            own = study()
            at = own.genes.index.get_loc(dataset.genes.index[column])
            values = pd.Series(own.values[:, at], own.samples.index, float)
            name = own.genes["symbol"].iloc[at]
            return _Grouping(name, origin, own.samples, values, dataset.simulated)
    raise InputError(f"No gene or feature, or more than one, is called {gene!r}. Give its id.")


def _by_column(sources: list[_Source], name: str | None) -> _Grouping:
    if not name:
        raise InputError("Choose the clinical column to compare by (--column).")
    column = find_column(name, pd.concat([dataset.samples[:0] for _, dataset, _ in sources]))
    origin, dataset, study = next(source for source in sources if column in source[1].samples)
    samples = study().samples
    cells = tumour_table(samples)[column]
    values = numbers(cells) if is_measurement(cells) else categories(cells)
    return _Grouping(column, origin, samples, values, dataset.simulated)


def _sources(
    study: Study | None, wanted: StudySettings, layers: dict[str, Dataset]
) -> list[_Source]:
    """Return the study, then the layers with the most samples first.

    With no study open, the study settings filter and normalise the layers.
    """
    sources: list[_Source] = [("study", study.dataset, lambda: study)] if study else []
    settings = replace(StudySettings() if study else wanted, outcome="")
    for name in sorted(layers, key=lambda name: (-len(layers[name].samples), name)):
        sources.append(("layers", layers[name], partial(make_study, layers[name], settings)))
    if not sources:
        raise InputError("No data is open. Open expression data or a layer first (--expression).")
    return sources
