from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from analysis import threads
from analysis.errors import Cancelled, InputError
from analysis.network.consensus import NetworkSettings, network
from analysis.progress import watching
from analysis.study import make_study
from tests.simulated import as_dataset

PLANTED = np.arange(150) // 15


def modular_dataset(samples=60):
    """Ten modules of fifteen genes, then ten quiet genes of noise."""
    random = np.random.default_rng(0)
    values = random.normal(0, 0.6, (samples, 160))
    values[:, :150] += random.normal(size=(samples, 10))[:, PLANTED] * random.choice([-1, 1], 150)
    return as_dataset(values)


def run(dataset, **settings):
    return network(make_study(dataset), NetworkSettings(**{"trees": 4} | settings))


def test_planted_modules_and_the_panel_within_them():
    dataset = modular_dataset()
    result = run(
        dataset, panel=("G00000", "G00001", "G00020", "G00155", "gone"), variable_genes=150
    )
    tables = result.tables()
    assert list(tables["modules"])[:3] == ["gene", "symbol", "module"]
    modules = tables["modules"].set_index("gene")["module"].sort_index()
    assert list(modules.index[150:]) == ["G00155"]
    assert adjusted_rand_score(modules[:150], PLANTED) > 0.95
    assert "gone" in result.notes[0]
    assert tables["edges"]["score"].between(0.9, 1).all()
    correlations = tables["correlations"].set_index("gene")
    expected = np.corrcoef(dataset.values[:, :2].T)[0, 1]
    assert correlations.loc["G00000", "G00001"] == pytest.approx(expected, abs=1e-6)
    places = result.positions[result.genes["module"] > 0]
    own = result.genes["module"].to_numpy()[: len(places)]
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    assert distances[own[:, None] == own].mean() < distances.mean() / 3


def test_noise_has_no_modules():
    result = run(as_dataset(np.random.default_rng(1).normal(size=(40, 80))))
    assert len(result.edges)
    assert not result.genes["module"].any()
    assert "no modules" in result.headline


def test_order_and_thread_count_change_nothing(monkeypatch):
    dataset = modular_dataset(30)
    first = run(dataset)
    monkeypatch.setattr(threads, "thread_count", lambda: 1)
    second = run(
        replace(
            dataset,
            values=dataset.values[::-1, ::-1],
            samples=dataset.samples[::-1],
            genes=dataset.genes[::-1],
        )
    )
    pd.testing.assert_frame_equal(first.edges, second.edges, check_exact=True)
    pd.testing.assert_frame_equal(first.genes, second.genes)


def test_missing_constant_twin_and_mostly_zero_genes():
    dataset = modular_dataset(12)
    values = dataset.values
    values[:, 0], values[::3, 1], values[:, 2], values[1:, 4], values[:, 5] = (
        7,
        np.nan,
        values[:, 3],
        0,
        np.nan,
    )
    result = run(dataset, panel=tuple(dataset.genes.index[:6]), variable_genes=20)
    assert "G00000 and G00005" in result.notes[0]
    assert not result.edges.isna().any().any()
    assert {"G00002", "G00003"} == set(result.edges.iloc[0][["source", "target"]])


@pytest.mark.parametrize(
    ("samples", "settings", "message"),
    [
        (5, {}, "at least 6 patients"),
        (20, {"variable_genes": 2}, "at least 3 genes"),
        (20, {"panel": ("gone",)}, "None of the panel's genes"),
    ],
)
def test_refusals(samples, settings, message):
    with pytest.raises(InputError, match=message):
        run(modular_dataset(samples), **settings)


def test_cancel_among_the_trees():
    labels = [""]
    with (
        pytest.raises(Cancelled),
        watching(lambda _, label: labels.append(label), lambda: "forests" in labels[-1]),
    ):
        run(modular_dataset(), trees=5000)
