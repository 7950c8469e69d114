import pandas as pd
import pytest

from cli.commands import run_command


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    assert run_command(["example", "--out", str(folder)]) == 0
    return folder


@pytest.fixture
def inputs(example):
    return ["--expression", example / "expression.tsv", "--samples", example / "samples.tsv"]


@pytest.fixture
def command(tmp_path, qapp):
    """Run a command into a fresh folder, and return a reader of its tables."""

    def run(*typed, out="out", status=0):
        folder = tmp_path / out
        assert run_command([*map(str, typed), "--out", str(folder)]) == status
        return lambda name: pd.read_csv(folder / f"{name}.csv", keep_default_na=False)

    return run
