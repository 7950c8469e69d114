"""Write the simulated project and models that stand for the present format version.

Run ``python -m tests.formats.make_fixtures`` once for each new version. The files of a version
that has been released are never written again.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.catalogue import ANALYSES
from analysis.dataset import Dataset
from analysis.model import Model, save_model
from analysis.prediction import PredictionSettings, predict
from analysis.project import Project
from analysis.project_file import save_project
from analysis.project_format import VERSION
from analysis.review.result import started_from
from analysis.study import make_study
from analysis.study_settings import StudySettings
from analysis.validation.settings import ValidationSettings
from analysis.validation.validate import validate
from tests.formats.stored import project_schema
from tests.simulated import as_dataset

FOLDER = Path(__file__).parent
GENES = [f"G{number:05d}" for number in range(40)]
NOTE = "No assay, «yet» & <b>costly</b>"


def small_dataset() -> Dataset:
    """Return 12 normal samples and 36 tumours of three kinds, with survival."""
    random = np.random.default_rng(0)
    values, kinds = random.normal(6, 1, (48, len(GENES))), np.arange(48) % 3
    values[12:, :6] += 2.5
    for kind in range(3):
        values[12:][kinds[12:] == kind, 10 + 8 * kind : 18 + 8 * kind] += 3
    return as_dataset(
        values.round(2),
        group=["normal"] * 12 + ["tumour"] * 36,
        kind=np.array(["a", "b", "c"])[kinds],
        time=(random.exponential(300, 48) * (kinds + 1)).round() + 1,
        event=(np.arange(48) % 4 > 0).astype(int),
    )


def full_project() -> Project:
    """Return a project with every kind of result, and a review with decisions and a note."""
    dataset, sets = small_dataset(), {"first": tuple(GENES[:6]), "second": tuple(GENES[10:18])}
    project = Project(dataset, StudySettings(outcome="group"), layers={"mRNA": dataset})
    wishes = {
        "select": {"size": 4, "method": "consensus", "voters": ("limma", "rfe")},
        "validate": {"size": 4, "folds": 3, "permutations": 2},
        "review": {"folds": 3, "second_opinions": ("limma",)},
        "compare": {"methods": ("dta", "limma"), "sizes": (2, 4), "folds": 3},
        "predict": {"outcome": "group"},
        "markers": {"sets": sets},
        "enrich": {"panel": tuple(GENES[:4]), "sets": sets},
        "network": {"panel": tuple(GENES[:2])},
    }
    for name, analysis in ANALYSES.items():
        if name == "review":
            project = _reviewed(project)
        settings = analysis.settings_type(**wishes.get(name, {}))
        project = project.with_result(name, analysis.run(project, settings), settings)
    return project.changed(drafts={"select": replace(project.asked["select"], size=6)})


def _reviewed(project: Project) -> Project:
    worksheet = started_from(project.worksheet, project.results["select"])
    first, second = (each.gene for each in worksheet.panel.decisions[:2])
    panel = worksheet.panel.decided(first, "accepted").decided(second, "rejected")
    worksheet = worksheet.edited(panel.noted(second, NOTE).with_gene(GENES[20], GENES[20]))
    model = project.results["validate"].model
    return project.changed(worksheet=worksheet, model=model, new_samples=project.dataset)


def table_sums(project: Project) -> dict[str, float]:
    """Return the sum of the finite values in each numeric column of each result's tables."""
    return {
        f"{name}/{title}/{column}": float(
            np.ma.masked_invalid(values.astype(float)).filled(0).sum()
        )
        for name, result in project.results.items()
        for title, table in result.tables().items()
        for column, values in table.select_dtypes("number").items()
    }


def scores(model: Model, dataset: Dataset) -> dict[str, list]:
    """Return a model's scores and calls for the last samples."""
    table = predict(model, dataset, PredictionSettings()).predictions[-6:]
    return table[["score", "probability", "predicted"]].to_dict("list")


def write_fixtures(folder: Path) -> None:
    """Write the project, the models, what they should give, and the schema."""
    project = full_project()
    study = make_study(project.dataset, StudySettings(outcome="kind", where=("group=tumour",)))
    multiclass = validate(study, ValidationSettings(method="limma", size=12, folds=3)).model
    expected = {"tables": table_sums(project), "models": {}}
    save_project(project, folder / "simulated.panelsmith")
    for name, model in {"binary": project.model, "multiclass": multiclass}.items():
        save_model(model, folder / f"{name}-model.json")
        expected["models"][name] = scores(model, project.dataset)
    for name, content in {"expected": expected, "schema": project_schema()}.items():
        (folder / f"{name}.json").write_text(json.dumps(content, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    write_fixtures(FOLDER / f"version-{VERSION}")
