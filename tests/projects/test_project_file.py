import json
import os
import random
import signal
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest

from analysis.errors import Cancelled, InputError
from analysis.journal import Journal
from analysis.progress import watching
from analysis.project import Project
from analysis.project_file import load_project, save_project
from analysis.repeat import repeat
from analysis.subtyping.naming import named
from cli.commands import run_command
from tests.formats.make_fixtures import NOTE, full_project
from tests.formats.stored import assert_same
from tests.simulated import planted_dataset

KILLS = """
import os, random, signal, sys, time
from analysis.project import Project
from analysis.project_file import load_project, save_project
from tests.simulated import planted_dataset

path, chance = sys.argv[1], random.Random(0)
projects = [Project(planted_dataset(genes=300, seed=seed)) for seed in (0, 1)]
save_project(projects[0], path)
start = time.perf_counter()
save_project(projects[0], path)
seconds = time.perf_counter() - start
for _ in range(100):
    ready, started = os.pipe()
    if not (child := os.fork()):
        save_project(projects[1], path)
        os.write(started, b".")
        for project in projects * 1000:
            save_project(project, path)
        os._exit(0)
    os.close(started)
    assert os.read(ready, 1)
    os.close(ready)
    time.sleep(chance.uniform(0, 2 * seconds))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    found = load_project(path).dataset.fingerprint
    print(found in [project.dataset.fingerprint for project in projects], flush=True)
"""


@pytest.fixture(scope="module")
def project():
    return full_project()


@pytest.fixture
def path(project, tmp_path):
    save_project(project, tmp_path / "study.panelsmith")
    return tmp_path / "study.panelsmith"


def test_every_result_comes_back_whole_and_shared_data_is_stored_once(project, path):
    opened = load_project(path)
    assert_same(project, opened)
    assert opened.dataset is opened.layers["mRNA"] is opened.new_samples
    with zipfile.ZipFile(path) as archive:
        assert {name.split(".")[-1] for name in archive.namelist()} == {"json", "npy", "parquet"}


def test_repeating_gives_the_same_results_under_earlier_study_settings(project, path):
    opened = load_project(path)
    opened = opened.changed(study_settings=replace(opened.study_settings, exclude=("S001",)))
    assert not opened.is_current("select")
    again = repeat(opened)
    assert all(again.results[name] is not opened.results[name] for name in opened.results)
    assert_same(project.results, again.results)


def test_repeating_keeps_subtype_names_and_says_when_data_is_gone(project):
    subtypes = project.results["subtype"]
    names = [f"kind {name}" for name in subtypes.names]
    results = {"subtype": named(subtypes, names), "select": project.results["select"]}
    again = repeat(project.changed(dataset=planted_dataset(), results=results)).results
    assert list(again["subtype"].names) == names
    assert "no longer in the project" in again["select"].notes[0]


def test_the_run_command_writes_the_decisions_and_the_reviewed_model(path, tmp_path):
    assert run_command(["run", str(path), "--out", str(tmp_path), "--no-report"]) == 0
    assert NOTE in (tmp_path / "review" / "decisions.csv").read_text("utf-8")
    assert "by hand" in (tmp_path / "review" / "model.json").read_text("utf-8")


@pytest.mark.skipif(not hasattr(os, "fork") or not hasattr(signal, "SIGKILL"), reason="needs fork")
def test_a_hundred_kills_in_mid_save_leave_a_whole_project(tmp_path, request):
    command = [sys.executable, "-c", KILLS, str(tmp_path / "killed.panelsmith")]
    done = subprocess.run(command, capture_output=True, cwd=request.config.rootpath, timeout=300)
    assert done.stdout.split() == [b"True"] * 100, done.stderr
    assert list(tmp_path.glob(".*.part")), "no kill fell inside a save"


def test_a_full_disk_or_cancel_leaves_the_earlier_file(path, monkeypatch):
    def refuse(_):
        raise OSError(28, "No space left on device")

    before = path.read_bytes()
    with pytest.raises(Cancelled), watching(cancel=lambda: True):
        save_project(Project(), path)
    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(InputError, match="No space left"):
        save_project(Project(), path)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_a_cut_file_is_refused_and_a_changed_byte_never_changes_the_data(tmp_path):
    path, project, chance = tmp_path / "p.panelsmith", Project(planted_dataset()), random.Random(0)
    save_project(project, path)
    whole = path.read_bytes()
    for length in (0, 100, len(whole) // 2, len(whole) - 5):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match="damaged or incomplete"):
            load_project(path)
    for place in [*range(0, 400, 7), *chance.sample(range(len(whole)), 40)]:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x10]) + whole[place + 1 :])
        try:
            opened = load_project(path)
        except InputError:
            continue
        assert_same(project, opened)


def test_other_files_are_named_for_what_they_are(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(zipfile.ZipFile, "infolist", lambda _: [type("", (), {"file_size": 1e15})])
        with pytest.raises(InputError, match="too large for this computer"):
            load_project(path)
    newer = json.dumps({"format": "panelsmith project", "version": 999})
    for member, message in (("manifest.json", "newer version"), ("a.xml", "not a Panelsmith")):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(member, newer)
        with pytest.raises(InputError, match=message):
            load_project(path)
    path.write_text("gene,a,b")
    with pytest.raises(InputError, match="not a Panelsmith project"):
        load_project(path)
    with pytest.raises(InputError, match="moved or renamed"):
        load_project(path.with_name("absent.panelsmith"))


def test_the_journal_rewrites_only_what_changed(project, tmp_path):
    journal = Journal(tmp_path / "index.json")
    journal.write(project)
    before = set(tmp_path.iterdir())
    edited = project.changed(worksheet=project.worksheet.renamed("Final"))
    journal.write(edited)
    assert len(set(tmp_path.iterdir()) ^ before) == 2
    assert_same(edited, Journal(journal.index).read())
