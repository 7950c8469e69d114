"""Ten times the samples: how time and memory grow for reading, PEEP, DTA and validation."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import panelsmith as ps
from benchmarks.limits import against
from benchmarks.parts import apart
from benchmarks.timing import Row, Timing, resident_megabytes, timed
from benchmarks.workloads import Files, write_cohort

SAMPLES, GENES = 600, 60_000


def rows() -> Iterator[Row]:
    """Compare two simulated cohorts, each in a new process."""
    found = []
    for samples in (SAMPLES, 10 * SAMPLES):
        with tempfile.TemporaryDirectory() as folder:
            found.append(apart(_steps, apart(write_cohort, Path(folder), samples, GENES)))
    few, many = found
    for step, (seconds, matrices) in many.items():
        times = f"{few[step][0]:.2f} s and {seconds:.1f} s"
        work = f"{step}: time for {10 * SAMPLES:,} samples over {SAMPLES} ({times})"
        yield against(work, seconds / few[step][0], 15, "×")
        most = 3 if step == "Reading" else 4
        yield against(
            f"{step}: memory beyond the libraries, in float32 matrices", matrices, most, "×"
        )


def _on_new_study(dataset: ps.Dataset, run: Callable[..., ps.Result], settings: object) -> Timing:
    study = ps.make_study(dataset)
    _ = study.summary
    return timed(lambda: run(study, settings).headline)


def _steps(files: Files) -> dict[str, tuple[float, float]]:
    """Return each step's seconds, and its peak memory as a multiple of the matrix."""
    ps.validate(ps.example_project().study, ps.ValidationSettings())
    libraries = resident_megabytes()
    timings = {"Reading": timed(partial(ps.read_dataset, files.expression, files.samples))}
    dataset = timings["Reading"].result
    timings["PEEP"] = _on_new_study(dataset, ps.profile, ps.ProfileSettings())
    timings["DTA"] = _on_new_study(dataset, ps.select, ps.SelectionSettings())
    timings["Validation"] = _on_new_study(dataset, ps.validate, ps.ValidationSettings())
    matrix = dataset.values.nbytes / 1e6
    return {
        step: (timing.seconds, (timing.peak_megabytes - libraries) / matrix)
        for step, timing in timings.items()
    }
