"""Saving and opening a LUAD project, beside ``pandas.read_csv`` on its matrix."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import panelsmith as ps
from analysis.catalogue import ANALYSES
from benchmarks.cohorts import read_cohort
from benchmarks.timing import Race, cohort_file, timed


def races() -> Iterator[Race]:
    """Race a project that holds the results of the main job."""
    matrix = cohort_file("expression/luad/expression.tsv.gz")
    project = ps.Project(read_cohort("luad"))
    for name in ("overview", "profile", "select", "validate"):
        analysis = ANALYSES[name]
        project = project.with_result(name, analysis.run(project, analysis.settings_type()))
    theirs = timed(lambda: pd.read_csv(matrix, sep="\t", index_col=0).shape, repeats=3)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "luad.panelsmith")
        saving = timed(lambda: ps.save_project(project, path), repeats=3)
        opening = timed(lambda: ps.load_project(path), repeats=3)
    assert np.array_equal(opening.result.dataset.values, project.study.dataset.values)
    assert opening.result.results.keys() == project.results.keys()
    for verb, ours in (("save", saving), ("open", opening)):
        yield Race(
            f"{verb} the LUAD project", "pandas.read_csv", ours, theirs, 1, "a yardstick only"
        )
