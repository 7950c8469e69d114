"""Subtypes of 5,000 simulated patients with three layers, in the window."""

from collections.abc import Iterator

import numpy as np

from analysis.dataset import Dataset, Scale
from analysis.gene_names import annotate
from analysis.project import Project
from analysis.simulation import simulate_cohort, simulate_counts, simulate_methylation
from benchmarks.driving import longest_stall, new_window
from benchmarks.interfaces.window import feature_row
from benchmarks.limits import against
from benchmarks.timing import Row
from benchmarks.workloads import FEATURES

PATIENTS = 5_000


def _project() -> Project:
    cohort = simulate_cohort(PATIENTS, 0, int(np.random.default_rng().integers(1e9)))

    def layer(values: np.ndarray, scale: Scale) -> Dataset:
        genes = annotate(f"feature {n}" for n in range(values.shape[1]))
        return Dataset(values, cohort.samples, genes, scale, simulated=True)

    layers = {
        "mRNA": layer(simulate_counts(cohort, 5_000), "counts"),
        "methylation": layer(simulate_methylation(cohort, 5_000), "beta"),
        "miRNA": layer(simulate_counts(cohort, 500, stream=2), "counts"),
    }
    return Project(layers=layers)


def rows() -> Iterator[Row]:
    """Find the subtypes under the default settings, then start again and cancel."""
    [subtypes] = [feature for feature in FEATURES if feature.analysis == "subtype"]
    with new_window() as window:
        longest_stall(window, lambda: window.session.open(_project, "Simulating"))
        row = feature_row(window, subtypes)
    work = f"Subtypes of {PATIENTS:,} patients × 3 layers"
    yield against(f"{work} ({row['seconds']:.0f} s): memory", row["megabytes"], 4_000, "MB")
    yield against(f"{work}: longest stall", 1000 * row["stall"], 100, "ms")
    yield against(f"{work}: Cancel", 1000 * row["cancel"], 1000, "ms")
