import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of public cohorts and R results that lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public cohorts in ../shared/data are absent")
    return folder


@pytest.fixture(scope="session")
def cohort(shared):
    """Read a public expression cohort by folder name, once for the whole run."""
    from functools import cache

    from analysis.io.reading import read_dataset

    @cache
    def read(name):
        folder = shared / "expression" / name
        genes = folder / "genes.tsv.gz"
        return read_dataset(
            folder / "expression.tsv.gz", folder / "samples.tsv", genes if genes.exists() else None
        )

    return read
