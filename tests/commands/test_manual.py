import re
from pathlib import Path

import pytest

import panelsmith
from cli.commands import COMMANDS, run_command

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page)], ids=lambda page: page.name
)
def test_the_python_examples_run_and_print_what_they_show(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    code = "\n".join(examples(page))
    exec(code, {})
    printed = capsys.readouterr().out
    assert printed
    for shown in re.findall(r"^# → (.*)$", code, re.MULTILINE):
        assert shown in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_manual_names_every_command_option_and_api_name(capsys):
    commands = (ROOT / "docs" / "commands.md").read_text("utf-8")
    for name in COMMANDS:
        with pytest.raises(SystemExit):
            run_command([name, "--help"])
    options = set(re.findall(r"^  (--[a-z-]+)", capsys.readouterr().out, re.MULTILINE))
    assert sorted(each for each in [*COMMANDS, *options] if f"`{each}" not in commands) == []
    api = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert [name for name in panelsmith.__all__ if name not in api] == []
