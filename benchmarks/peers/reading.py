"""Reading expression tables, beside ``pandas.read_csv`` on the same files."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.io.export import write_table
from analysis.io.reading import read_dataset
from benchmarks.timing import Race, cohort_file, timed


def write_decimals(path: Path, genes: int, samples: int) -> None:
    """Write a plain CSV table of simulated log values with four decimals."""
    values = np.random.default_rng().normal(8, 2, (genes, samples)).round(4).astype(np.float32)
    table = pd.DataFrame(values, columns=[f"S{number}" for number in range(samples)])
    table.insert(0, "gene", [f"ENSG{number:011}" for number in range(genes)])
    write_table(table, path)


def race(work: str, path: Path, separator: str, goal: float) -> Race:
    """Time a whole dataset, with gene names, scale and checksum, against the bare table."""
    ours = timed(lambda: read_dataset(path), repeats=3)
    theirs = timed(lambda: pd.read_csv(path, sep=separator, index_col=0), repeats=3)
    dataset, table = ours.result, theirs.result
    if not (
        dataset.genes.index.equals(table.index)
        and dataset.samples.index.equals(table.columns)
        and np.allclose(dataset.values.T, table, rtol=2e-7, atol=0)
    ):
        raise AssertionError(f"Panelsmith and pandas read {path.name} differently.")
    return Race(work, "pandas.read_csv", ours, theirs, goal, "all ids, and all values as float32")


def races(genes: int = 60_000, samples: int = 1_000) -> Iterator[Race]:
    """Yield a plain table of decimals, then the gzipped LUAD counts."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "decimals.csv")
        write_decimals(path, genes, samples)
        yield race(f"read {genes:,} × {samples:,} decimals", path, ",", goal=2)
    yield race("read LUAD", cohort_file("expression/luad/expression.tsv.gz"), "\t", goal=1 / 1.3)
