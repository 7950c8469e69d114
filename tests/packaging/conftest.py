from pathlib import Path

import pytest


@pytest.fixture
def script(monkeypatch):
    """Import a module of packaging/, which is a folder of scripts and not a package."""
    from importlib import import_module

    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "packaging")
    return import_module
