"""Every feature through Python, in one process that keeps its results."""

from collections.abc import Iterator
from functools import partial

import panelsmith as ps
from analysis.catalogue import ANALYSES
from benchmarks.timing import Row, figures, timed
from benchmarks.workloads import READING, REPORT, SAVING, Files, features
from gui.report.study import write_report


def opened(files: Files) -> ps.Project:
    """Read and normalise a cohort, which is also the project's one omics layer."""
    dataset = ps.read_dataset(files.expression, files.samples)
    project = ps.Project(dataset=dataset, layers={"expression": dataset})
    _ = project.study.summary
    return project


def rows(size: str, files: Files) -> Iterator[Row]:
    """Yield the time and peak memory of each feature."""
    reading = timed(partial(opened, files))
    project = reading.result
    yield figures(READING, reading) | {"shape": project.dataset.values.shape}
    for feature in features(size):
        if feature.analysis == "predict":
            model = project.results["validate"].model
            project = project.changed(model=model, new_samples=ps.read_dataset(files.patient))
        timing = timed(partial(ANALYSES[feature.analysis].run, project, feature.settings(project)))
        project = project.with_result(feature.analysis, timing.result)
        yield figures(feature.title, timing)
    folder = files.patient.parent
    yield figures(REPORT, timed(partial(write_report, project, folder / "report.pdf")))
    yield figures(SAVING, timed(partial(ps.save_project, project, folder / "api.panelsmith")))
