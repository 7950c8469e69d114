import pytest

from tests.simulated import planted_dataset
from tests.window.driving import user, window  # noqa: F401


@pytest.fixture
def files(tmp_path):
    """A simulated study as an expression table and a sample table."""
    dataset = planted_dataset()
    matrix = dataset.genes[[]].copy()
    matrix[list(dataset.samples.index)] = dataset.values.T
    samples = dataset.samples.assign(site=["a", "b", "c"] * 20)
    paths = tmp_path / "expression.csv", tmp_path / "samples.csv"
    matrix.to_csv(paths[0])
    samples.to_csv(paths[1])
    return paths


@pytest.fixture
def studying(user):  # noqa: F811
    """A user who has a simulated study open."""
    dataset = planted_dataset()
    dataset.samples["site"] = ["a", "b", "c"] * 20
    user.open(dataset)
    return user
