"""The example's way through the program: files in, every analysis, and files out."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import h5py
import numpy as np
import pandas as pd

from analysis.catalogue import ANALYSES
from analysis.dataset import Dataset
from analysis.example import example_project, write_example
from analysis.io.export import inspection_tables, write_table
from analysis.io.reading import read_dataset
from analysis.model import load_model, save_model
from analysis.process import in_process
from analysis.project import Project
from analysis.project_file import load_project, save_project
from analysis.results import Result
from analysis.selection.registry import SELECTORS
from cli.checks import Check, CheckFailed, expect
from cli.checks.findings import FINDINGS, any_tables
from gui.report.study import write_report


def process_id() -> int:
    """Runs in a worker process."""
    return os.getpid()


class Trial:
    """Holds the project that each check adds to, and the folder that they write in."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.project_file = folder / "example.panelsmith"
        self.project = Project()

    def checks(self) -> Iterator[Check]:
        """Yield the checks, each after those that it builds on."""
        yield "Example", self._example
        yield "File formats", self._formats
        yield "Worker process", self._worker
        for name, analysis in ANALYSES.items():
            if "model" in analysis.inputs:
                yield "Locked model", self._model
            yield analysis.title, partial(self._analysis, name)
        yield "Selection methods", self._selectors
        yield "DESeq2", self._deseq2
        yield "Project file", self._project_file
        yield "PDF report", self._report

    @property
    def _data(self) -> Dataset:
        if self.project.dataset is None:
            raise CheckFailed("the example did not open")
        return self.project.dataset

    def _example(self) -> str:
        write_example(self.folder)
        new_patient = read_dataset(self.folder / "new_patient.tsv")
        self.project = example_project().changed(new_samples=new_patient)
        samples, genes = self._data.values.shape
        return expect(self._data.simulated, f"{samples} simulated samples, {genes:,} genes")

    def _formats(self) -> str:
        paths = [self.folder / f"matrix.{suffix}" for suffix in ("csv", "xlsx", "h5ad")]
        for path in paths[:2]:
            write_table(inspection_tables(self._data)["matrix"], path)
        _write_h5ad(self._data, paths[2])
        for path in paths:
            same = np.array_equal(read_dataset(path).values, self._data.values)
            expect(same, f"{path.name} was read with other values")
        return "CSV, Excel and h5ad files give the same values"

    def _worker(self) -> str:
        expect(in_process(process_id) != os.getpid(), "the work was done in the main process")
        return "started, answered and ended"

    def _run(self, name: str, **changes: object) -> Result:
        analysis = ANALYSES[name]
        return analysis.run(self.project, replace(analysis.settings_type(), **changes))

    def _analysis(self, name: str) -> str:
        result = self._run(name, **self._gene_list(name))
        self.project = self.project.with_result(name, result)
        tables = result.tables()
        for title, table in tables.items():
            write_table(table, self.folder / name / f"{title}.csv")
        return FINDINGS.get(name, any_tables)(tables, self._data)

    def _gene_list(self, name: str) -> dict[str, tuple[str, ...]]:
        """Return the genes for an analysis that starts from those of an earlier one."""
        source = {"enrich": "de", "network": "select"}.get(name)
        return {"panel": tuple(self._genes(source)["gene"][:200])} if source else {}

    def _genes(self, name: str) -> pd.DataFrame:
        return self.project.results[name].tables()["genes"]

    def _model(self) -> str:
        model, path = self.project.results["validate"].locked_model, self.folder / "model.json"
        if model is None:
            raise CheckFailed("the validation locked no model")
        save_model(model, path)
        self.project = self.project.changed(model=load_model(path))
        return "saved and opened, with its checksum intact"

    def _selectors(self) -> str:
        for method in SELECTORS:
            chosen = self._run("select", method=method, size=5).tables()["genes"]
            expect(len(chosen) >= 5, f"{method} chose {len(chosen)} genes of 5")
        return f"each of {len(SELECTORS)} chose a panel"

    def _deseq2(self) -> str:
        limma = self._genes("de").set_index("gene")["log2_fold_change"]
        deseq2 = self._run("de", method="deseq2", block="").tables()["genes"].set_index("gene")
        agreement = limma.corr(deseq2["log2_fold_change"])
        return expect(agreement > 0.9, f"fold changes correlate with limma's at {agreement:.3f}")

    def _project_file(self) -> str:
        save_project(self.project, self.project_file)
        before, after = self.project.results, load_project(self.project_file).results
        for name, result in before.items():
            tables = after[name].tables()
            same = all(tables[key].to_csv() == one.to_csv() for key, one in result.tables().items())
            expect(same, f"the result of {name} changed")
        return f"{len(after)} results saved and opened unchanged"

    def _report(self) -> str:
        path = self.folder / "report.pdf"
        write_report(self.project, path)
        content = path.read_bytes()
        pages = content.count(b"/Type /Page\n")
        expect(b"/FontFile2" in content, "no font is embedded")
        return expect(pages > len(self.project.results), f"{pages} pages, with the font embedded")


def _write_h5ad(data: Dataset, path: Path) -> None:
    with path.open("w+b") as file, h5py.File(file, "w") as store:
        store["X"] = data.values
        for name, ids in (("obs", data.samples.index), ("var", data.genes.index)):
            store[f"{name}/id"] = list(ids)
            store[name].attrs.update({"_index": "id", "column-order": []})
