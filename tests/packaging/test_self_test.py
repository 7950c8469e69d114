import os
import subprocess
import sys
from pathlib import Path

from pypdf import PdfReader

from analysis.catalogue import ANALYSES
from cli import self_test
from cli.checks import expect

ROOT = Path(__file__).parents[2]


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=ROOT,
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )


def test_it_passes_with_no_display_and_leaves_the_users_settings_alone(tmp_path):
    home, out = tmp_path / "home", tmp_path / "out"
    folders = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_STATE_HOME"), str(home))
    done = python("main.py", "self-test", "--out", out, DISPLAY="", QT_QPA_PLATFORM="", **folders)
    assert done.returncode == 0, done.stdout + done.stderr
    record = (out / "self-test.txt").read_text("utf-8")
    assert "PASSED" in record
    for analysis in ANALYSES.values():
        assert f"ok   {analysis.title}: " in record
    assert "Research use only" in PdfReader(out / "report.pdf").pages[0].extract_text()
    assert not list(home.rglob("*anelsmith*"))


def test_a_failure_is_recorded_and_the_other_checks_still_run(monkeypatch, tmp_path):
    checks = [
        ("Library", lambda: __import__("left_out_of_the_bundle")),
        ("Number", lambda: expect(False, "AUC 0.5")),
        ("Last", lambda: "fine"),
    ]
    monkeypatch.setattr(self_test, "_checks", lambda folder: checks)
    assert self_test.run(tmp_path) == 1
    record = (tmp_path / "self-test.txt").read_text("utf-8")
    assert "FAIL Library: ModuleNotFoundError" in record
    assert "FAIL Number: AUC 0.5\nok   Last: fine" in record
    assert "FAILED: 2 of 4" in record


def test_a_network_socket_is_noticed_even_if_it_connects_to_nothing():
    code = "from cli.self_test import *; w = NetworkWatch(); socket.socket().close(); w.check()"
    assert "CheckFailed: network use" in python("-c", code).stderr
