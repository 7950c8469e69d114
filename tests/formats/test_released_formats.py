import json

import pytest

from analysis import project_format
from analysis.catalogue import ANALYSES
from analysis.model import load_model
from analysis.project_file import load_project
from tests.formats.make_fixtures import FOLDER, NOTE, scores, table_sums
from tests.formats.stored import project_schema

VERSIONS = [FOLDER / f"version-{number}" for number in range(1, project_format.VERSION + 1)]
every_version = pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)


def stored(folder, name):
    return json.loads((folder / f"{name}.json").read_bytes())


def test_stored_fields_change_only_with_the_version():
    remedy = "Raise VERSION, add a migration, and run python -m tests.formats.make_fixtures."
    assert project_schema() == stored(VERSIONS[-1], "schema"), remedy
    assert sorted(project_format.MIGRATIONS) == list(range(1, project_format.VERSION))


def test_the_newest_fixture_holds_every_kind_of_result():
    assert load_project(VERSIONS[-1] / "simulated.panelsmith").results.keys() == ANALYSES.keys()


@every_version
def test_a_saved_project_opens_whole(folder):
    project, expected = load_project(folder / "simulated.panelsmith"), stored(folder, "expected")
    found = table_sums(project)
    assert {key: found[key] for key in expected["tables"]} == pytest.approx(expected["tables"])
    assert [each.note for each in project.worksheet.panel.rejected] == [NOTE]
    assert all(project.is_current(name) for name in project.results)
    assert all(result.headline and result.methods for result in project.results.values())


@every_version
@pytest.mark.parametrize("name", ["binary", "multiclass"])
def test_a_saved_model_gives_its_scores(folder, name):
    dataset = load_project(folder / "simulated.panelsmith").dataset
    found = scores(load_model(folder / f"{name}-model.json"), dataset)
    for column, values in stored(folder, "expected")["models"][name].items():
        assert found[column] == pytest.approx(values, abs=1e-6)


def test_an_earlier_version_passes_through_the_migrations(monkeypatch):
    def migrate(name, content):
        return content | {"protein_coding": True} if name == "study_settings" else content

    monkeypatch.setitem(project_format.MIGRATIONS, project_format.VERSION, migrate)
    for module in ("project_format", "project_file"):
        monkeypatch.setattr(f"analysis.{module}.VERSION", len(VERSIONS) + 1)
    assert load_project(VERSIONS[-1] / "simulated.panelsmith").study_settings.protein_coding
