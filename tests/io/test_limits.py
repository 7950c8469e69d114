from types import SimpleNamespace

import h5py
import pytest
import xlsxwriter

from analysis.io import cells, files, limits, survey
from analysis.io.reading import read_dataset
from analysis.progress import watching
from tests.io.checks import refusal


@pytest.mark.parametrize("name", ["m.tsv", "m.tsv.gz"])
def test_too_many_genes_are_refused_before_the_end(write, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_GENES", 1_000)
    monkeypatch.setattr(cells, "_BLOCK_CHARACTERS", 2_000)
    path = write(name, "gene\tA\tB\n" + "TP53\t1\t2\n" * 100_000 + "MYC\tbad\t2\n")
    reports = []
    with watching(lambda *report: reports.append(report)):
        assert "limit of 1,000 genes" in refusal(read_dataset, path)
    assert len(reports) < 30


def test_a_file_that_is_too_large_is_judged_by_its_start(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_GENES", 50_000)
    monkeypatch.setattr(survey, "_STEP_BYTES", 20_000)
    monkeypatch.setattr(survey, "_TELLING_BYTES", 0)
    start = "gene\tA\tB\nMYC\tbad\t2\n" + "TP53\t1\t2\n" * 5_000
    assert "too large" in refusal(read_dataset, write("m.tsv", start + "0" * 1_000_000))


def test_short_rows_at_the_start_do_not_condemn_a_file(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_GENES", 4_000)
    monkeypatch.setattr(survey, "_STEP_BYTES", 2_000)
    monkeypatch.setattr(survey, "_ENOUGH_STORED", 0)
    rows = [[f"g{at}", 0, 0 if at < 2_000 else "1." + "0" * 99] for at in range(3_000)]
    assert len(read_dataset(write("m.tsv", [["gene", "A", "B"], *rows])).genes) == 3_000


def test_too_many_samples_are_refused(write):
    count = limits.MAX_SAMPLES + 1
    path = write("m.tsv", [["gene", *(f"S{n}" for n in range(count))], ["TP53", *[1] * count]])
    assert "50,000 samples" in refusal(read_dataset, path)


def test_an_endless_line_is_refused(write, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_CHARACTERS", 1_000)
    assert "too large" in refusal(read_dataset, write("m.gz", "0" * 100_000))


def test_stated_sizes_that_will_not_fit_are_refused_at_once(write, tmp_path, monkeypatch):
    monkeypatch.setattr(limits.psutil, "virtual_memory", lambda: SimpleNamespace(available=1e9))
    with h5py.File(tmp_path / "a.h5ad", "w") as store:
        store.create_dataset("X", (11_000, 935_000), "f4", chunks=True)
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "gene")
        sheet.write("XFD1048576", 1)
    write("a.gct", [["#1.2"], [935_000, 11_000], ["Name", "Description", "A"], ["p", "", 1]])
    for name in ("a.h5ad", "a.xlsx", "a.gct"):
        assert "1.0 GB is free" in refusal(read_dataset, tmp_path / name)
