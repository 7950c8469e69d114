"""Measure the panels of a worksheet."""

from dataclasses import replace

import pandas as pd

from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.model import Model
from analysis.panel import Panel
from analysis.progress import stage, steps
from analysis.project import Project
from analysis.results import Result
from analysis.review.evidence import evidence_table
from analysis.review.picks import Picks, picks_in, second_opinion
from analysis.review.result import Measurement, Review, started_from
from analysis.review.settings import ReviewSettings
from analysis.review.worksheet import NamedPanel, Worksheet
from analysis.selection.training import RANKED_GENES
from analysis.study import Study
from analysis.validation.result import Validation
from analysis.validation.settings import ValidationSettings
from analysis.validation.validate import validate


def review(
    study: Study,
    worksheet: Worksheet,
    new_samples: Dataset | None,
    results: dict[str, Result],
    settings: ReviewSettings,
) -> Review:
    """Cross-validate each panel's genes and its automatic procedure, on the same folds.

    What the project's results have measured already, on this study, is not measured again.
    """
    if not worksheet.panels:
        if not isinstance(selection := results.get("select"), Panel):
            raise InputError("There is no panel to review. Select one first.")
        worksheet = started_from(worksheet, selection)
    study.require_classes()
    earlier = [result for result in results.values() if result.study == study.summary]
    known = [found for result in earlier for found in _measurements_in(result)]
    found = Review(settings=settings, worksheet=worksheet, study=study.summary)
    with stage("", 0, 0.6):
        for wanted in steps(_wanted(worksheet, settings)):
            if found.measurement(wanted) is None:
                same = (each for each in known if each.settings == wanted)
                measured = next(same, None) or _measure(study, wanted)
                found = replace(found, measurements=(*found.measurements, measured))
    with stage("Gathering the evidence", 0.6, 0.7):
        tables = [_evidence(study, new_samples, panel) for panel in worksheet.panels]
    with stage("", 0.7, 1):
        opinions = _opinions(study, settings, earlier)
    return replace(
        found,
        evidence=pd.concat(tables, ignore_index=True),
        opinions=opinions,
        checked_against=new_samples.fingerprint if new_samples else "",
    ).showing(worksheet)


def reviewed_model(project: Project, settings: ReviewSettings) -> Model:
    """Return the model of the panel under review, or say why it has none."""
    found = review(project.study, project.worksheet, None, project.results, settings)
    if found.locked_model is None:
        own = found.of_genes(project.worksheet.panel)
        raise InputError(own.problem if own else "Every gene is rejected. Keep or add one.")
    return found.locked_model


def _wanted(worksheet: Worksheet, settings: ReviewSettings) -> list[ValidationSettings]:
    lists = [settings.for_genes(panel) for panel in worksheet.panels if panel.members]
    return lists + [settings.for_procedure(panel.selection) for panel in worksheet.panels]


def _measurements_in(result: Result) -> tuple[Measurement, ...]:
    if isinstance(result, Validation) and not result.settings.permutations:
        return (_kept(result, result.settings),)
    return result.measurements if isinstance(result, Review) else ()


def _measure(study: Study, settings: ValidationSettings) -> Measurement:
    """One panel that does not fit the study must not hide the figures of the others."""
    try:
        return _kept(validate(study, settings), settings)
    except InputError as error:
        return Measurement(settings, problem=str(error))


def _kept(validation: Validation, settings: ValidationSettings) -> Measurement:
    unused = len(settings.panel) - len(validation.panel.genes)
    problem = " ".join(validation.panel.notes) if unused > 0 else ""
    parts = validation.performance, validation.model, picks_in(validation)
    return Measurement(settings, *parts, problem)


def _evidence(study: Study, new_samples: Dataset | None, panel: NamedPanel) -> pd.DataFrame:
    columns = study.genes.index.get_indexer([each.gene for each in panel.decisions])
    table = pd.DataFrame(columns=["gene", "symbol"])
    if (columns >= 0).any():
        table = evidence_table(study, new_samples, columns[columns >= 0], panel.selection)
    table = table.set_index("gene").reindex([each.gene for each in panel.decisions])
    table.loc[columns < 0, "marks"] = "not in the data"
    return table.drop(columns="symbol").reset_index().assign(panel=panel.name)


def _opinions(study: Study, settings: ReviewSettings, earlier: list[Result]) -> tuple[Picks, ...]:
    for result in earlier:
        if isinstance(result, Review) and result.opinions and result.settings == settings:
            return result.opinions
    return tuple(
        second_opinion(study, ValidationSettings.like(settings, method=method, size=RANKED_GENES))
        for method in steps(settings.second_opinions)
    )
