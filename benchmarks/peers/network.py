"""The consensus network against the same six methods written plainly.

The plain methods that loop over genes would take many minutes. They are timed on a share of the
genes, on one core, and scaled to all genes as if every core were used perfectly.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import stats

from analysis.arrays import Floats, Integers, Matrix
from analysis.dataset import Dataset
from analysis.gene_names import annotate
from analysis.network.borda import borda, method_scores
from analysis.network.consensus import NetworkSettings, network
from analysis.network.information import equal_bins
from analysis.study import make_study
from analysis.threads import thread_count
from benchmarks.peers import plain_network as plain
from benchmarks.timing import Race, timed

TIMED_GENES = 20


def races(genes: int = 1000, samples: int = 500) -> Iterator[Race]:
    """Race the whole analysis, modules and layout included, against the six plain scores."""
    values, settings = _simulated(genes, samples), NetworkSettings(variable_genes=genes)
    ids = pd.Index([f"sample {n:05d}" for n in range(samples)], name="sample")
    names = annotate(f"gene {n:05d}" for n in range(genes))
    study = make_study(Dataset(values, pd.DataFrame(index=ids), names, "log", simulated=True))
    ours = timed(lambda: network(study, settings))
    scores = dict(method_scores(values, settings.trees, settings.seed))

    whole = timed(lambda: _whole_matrices(values, scores))
    targets, every = np.linspace(0, genes - 1, TIMED_GENES).astype(int), np.arange(genes)
    binned = equal_bins(stats.rankdata(values, axis=0))
    information = -0.5 * np.log(1 - (whole.result - np.eye(genes)) ** 2)
    taus, tau_time = _rows(lambda gene: plain.kendall_row(values, gene, every), targets)
    _, bins_time = _rows(lambda gene: plain.information_row(binned, gene, every), targets)
    kept, kept_time = _rows(lambda gene: plain.mrnetb_row(information, gene), targets)
    forests, forest_time = _rows(lambda g: plain.genie3_row(values, g, settings.trees, g), targets)
    again, _ = _rows(lambda g: plain.genie3_row(values, g, settings.trees, genes + g), targets)

    others = every != targets[:, None]
    np.testing.assert_allclose(scores["kendall"][targets][others], np.abs(taus[others]), atol=1e-6)
    between = np.ix_(targets, targets)
    both_ways = np.maximum(kept[:, targets], kept[:, targets].T)
    np.testing.assert_allclose(scores["mrnetb"][between], both_ways, atol=1e-6)
    with_ours, with_itself = (
        np.corrcoef(forests.ravel(), each.ravel())[0, 1]
        for each in (scores["genie3"][targets], again)
    )
    assert with_ours > with_itself - 0.1, "the forests disagree"

    # A symmetric score needs only half of each row.
    looped = (tau_time + bins_time) / 2 + kept_time + forest_time
    seconds = whole.seconds + looped * genes / len(targets) / thread_count()
    yield Race(
        f"network, {genes:,} simulated genes × {samples:,} samples, {settings.trees} trees a gene",
        f"scipy and scikit-learn, scaled from {len(targets)} of the genes",
        ours,
        replace(whole, seconds=seconds),
        5,
        f"correlations and MRNETB within 1e-6; forest importances r = {with_ours:.2f}, where "
        f"scikit-learn under another seed gives {with_itself:.2f}",
    )


def _simulated(genes: int, samples: int) -> Matrix:
    random = np.random.default_rng()
    modules = random.normal(size=(samples, 20))[:, random.integers(20, size=genes)]
    values = modules * random.uniform(0, 1.5, genes) + random.normal(size=(samples, genes))
    return values.astype(np.float32)


def _whole_matrices(values: Matrix, scores: dict[str, Matrix]) -> Matrix:
    """Do the plain steps that need no loop, and return Pearson's r."""
    correlations = np.corrcoef(values.T)
    np.testing.assert_allclose(scores["pearson"], np.abs(correlations), atol=1e-6)
    spearman = np.corrcoef(stats.rankdata(values, axis=0).T)
    np.testing.assert_allclose(scores["spearman"], np.abs(spearman), atol=1e-6)
    borda(each.copy() for each in scores.values())
    return correlations


def _rows(row: Callable[[int], Floats], targets: Integers) -> tuple[Matrix, float]:
    start = time.perf_counter()
    return np.array([row(gene) for gene in targets.tolist()]), time.perf_counter() - start
