import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from python_calamine import CalamineWorkbook

from analysis.errors import Cancelled
from analysis.io.atomic import atomic_write
from analysis.io.export import inspection_tables, write_table
from analysis.io.gene_lists import read_gene_list, read_gene_sets
from analysis.io.reading import dataset_from_frames, read_dataset
from analysis.progress import watching
from tests.io.checks import refusal, write_workbook

AWKWARD = ["=1+1", "@sum", "-a", "+b", "'=c", 'say "hi", x', "007", "NA", "Zoë", "#1", "<b>"]


def test_text_never_becomes_a_formula_but_numbers_stay_numbers(tmp_path):
    frame = pd.DataFrame({"=name": ["=1+1", "-3", "-"], "value": [-1.5, np.nan, 1e-300], "n": -2})
    write_table(frame, tmp_path / "t.csv")
    assert (
        tmp_path / "t.csv"
    ).read_text() == "'=name,value,n\n'=1+1,-1.5,-2\n-3,,-2\n-,1e-300,-2\n"
    write_table(frame, tmp_path / "t.xlsx")
    rows = CalamineWorkbook.from_path(tmp_path / "t.xlsx")
    assert rows.get_sheet_by_index(0, load_merged_cells=False).to_python()[1:3] == [
        ["=1+1", -1.5, -2],
        ["-3", "", -2],
    ]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_exported_files_read_back_unchanged(tmp_path, suffix):
    values = np.random.default_rng(0).normal(size=(len(AWKWARD), 3))
    values[0, 0] = np.nan
    expression = pd.DataFrame(values, AWKWARD, ["SEPT2", "=gene", "TP53"])
    dataset = dataset_from_frames(expression.assign(group=AWKWARD[::-1]))
    for name, table in inspection_tables(dataset).items():
        write_table(table, tmp_path / f"{name}.{suffix}")
    again = read_dataset(tmp_path / f"matrix.{suffix}", tmp_path / f"samples.{suffix}")
    assert again.fingerprint == dataset.fingerprint
    assert again.samples.equals(dataset.samples)


@given(arrays(np.float32, (4, 3), elements=st.floats(width=32)))
def test_floats_are_written_exactly(tmp_path_factory, values):
    path = tmp_path_factory.mktemp("floats") / "t.csv"
    write_table(pd.DataFrame(values), path)
    np.testing.assert_array_equal(pd.read_csv(path, dtype=str).astype(np.float32), values)


def test_floats_are_written_short_and_empty_tables_keep_their_header(tmp_path):
    frame = pd.DataFrame({"a": np.float32([0.1, 2]), "b": [True, False], "c": [None, "x\ny"]})
    for table, rows in ((frame, [["0.1", "True", ""], ["2", "False", "x\ny"]]), (frame[:0], [])):
        write_table(table, tmp_path / "t.csv")
        with (tmp_path / "t.csv").open(newline="") as stream:
            assert list(csv.reader(stream)) == [["a", "b", "c"], *rows]


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_a_cancelled_export_leaves_the_earlier_file(write, tmp_path, name):
    path = write(name, "earlier")
    with watching(cancel=lambda: True), pytest.raises(Cancelled):
        write_table(pd.DataFrame({"a": [1]}), path)
    assert (path.read_text(), *tmp_path.iterdir()) == ("earlier", path)


def test_a_place_that_cannot_be_written_is_named(write):
    assert "t.csv" in refusal(atomic_write(write("file", "") / "t.csv").__enter__)


def test_a_table_too_wide_for_excel_is_refused(tmp_path):
    assert "CSV" in refusal(write_table, pd.DataFrame(np.zeros((1, 20_000))), tmp_path / "t.xlsx")


@pytest.mark.parametrize(
    "text",
    [
        "TP53\nSEPT2\nEGFR\n",
        "\ufeff# panel\r\ngene\r\n TP53 \r\n\r\n2-Sep\r\nEGFR\r\nTP53",
        "TP53, SEPT2, EGFR",
        "TP53 SEPT2 EGFR\n",
        "TP53,up\nSEPT2,down\nEGFR,up\n",
        '"","x"\n"1","TP53"\n"2","SEPT2"\n"3","EGFR"\n',
        "rank,gene,symbol\n1,TP53,TP53\n2,SEPT2,SEPTIN2\n3,EGFR,EGFR\n",
        "rank,gene,symbol,gain\n1,TP53,TP53,.5\n2,SEPT2,SEPTIN2,.2\n3,EGFR,EGFR,.1\n",
        '"A"\t"B"\n"TP53"\t1\t2\n"SEPT2"\t3\t4\n"EGFR"\t5\t6\n"__no_feature"\t7\t8\n',
        "rank,gene,a,b,c,d,e\n1,TP53,1,2,3,4,5\n2,SEPT2,1,2,3,4,5\n3,EGFR,1,2,3,4,5\n",
        "sample,group,TP53,SEPT2,EGFR\nA,a,1,2,3\nB,b,4,5,6\n",
    ],
)
def test_gene_lists(write, text):
    assert read_gene_list(write("genes.txt", text)) == ("TP53", "SEPT2", "EGFR")


def test_lists_of_entrez_ids_one_gene_and_workbooks(write, tmp_path):
    assert read_gene_list(write("a.txt", "7157\n1956\n")) == ("7157", "1956")
    assert read_gene_list(write("b.csv", "rank,gene,symbol\n1,7157,TP53\n")) == ("7157",)
    assert read_gene_list(write_workbook(tmp_path / "c.xlsx", a=[["Gene"], ["MYC"]])) == ("MYC",)
    assert "names no gene" in refusal(read_gene_list, write("d.csv", "rank,gene,symbol\n"))


def test_gene_sets_split_on_tabs_only(write):
    path = write("s.gmt.gz", "Cell cycle, late\tR-1\tTP53\tviral gene\tTP53\t\r\n\nB\t\tMYC\n")
    assert read_gene_sets(path) == {"Cell cycle, late": ("TP53", "viral gene"), "B": ("MYC",)}
    assert "row 1" in refusal(read_gene_sets, write("bad.gmt", "A,x,TP53\n"))
