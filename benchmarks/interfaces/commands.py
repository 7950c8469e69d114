"""Every feature as a command: from starting Python and reading the files to the last output."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.timing import Row, figures, timed
from benchmarks.workloads import Files, features


def rows(size: str, files: Files) -> Iterator[Row]:
    """Yield the time and peak memory of each command."""
    out = files.patient.parent
    cohort = ["--expression", files.expression, "--samples", files.samples]
    inputs = {
        "predict": ["--expression", files.patient, "--model", out / "validate" / "model.json"],
        "survival": [*cohort, "--by", "column", "--column", "stage"],
    }
    for feature in features(size):
        name = feature.analysis
        command = [
            *(sys.executable, "-m", "main", name, "--out", out / name),
            *inputs.get(name, cohort),
            *(f"--{option}={value}" for option, value in feature.options.items()),
            *["--panel", out / "select" / "genes.csv"] * feature.takes_panel,
        ]
        run = partial(subprocess.run, command, check=True, capture_output=True)
        yield figures(feature.title, timed(run, with_own=False))
