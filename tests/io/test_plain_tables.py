import datetime
import hashlib
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from analysis.errors import Cancelled
from analysis.io import cells, excel
from analysis.io.reading import dataset_from_frames, read_dataset
from analysis.io.sorting import sheet_names
from analysis.progress import watching
from analysis.study import make_study
from analysis.study_settings import StudySettings
from tests.io.checks import by_gene, column, noted, refusal, write_workbook

CLEAN = "gene,S1,S2,S3\nTP53,1.5,2000.25,3\nEGFR,4,5.125,-6\nKRAS,1234,,7\n"
VALUES = {"TP53": [1.5, 2000.25, 3], "EGFR": [4, 5.125, -6], "KRAS": [1234, None, 7]}
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
ROWS = [line.split(",") for line in CLEAN.splitlines()]


def joined(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",,", ",NA,").replace(",", "  "),
    "decimal commas": SEMICOLONS,
    "thousands points": SEMICOLONS.replace("2000", "2.000").replace("1234", "1.234"),
    "thousands spaces": SEMICOLONS.replace("2000", "2\xa0000"),
    "thousands commas": CLEAN.replace("2000.25", '"2,000.25"').replace("1234", '"1,234"'),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "title": "Lung study, March 2024\n\n" + CLEAN,
    "padded title": "Lung study,,,\n,,,\n" + CLEAN,
    "comments": "# Exported today\n" + CLEAN + "# end\n",
    "commented header": "#" + CLEAN,
    "sep line": "sep=;\n" + SEMICOLONS,
    "footnote": CLEAN + "\nSource: our own lab,,,\n",
    "totals": CLEAN + "Total,1,2,3\n",
    "units": CLEAN.replace("S3\n", "S3\n,TPM,TPM,TPM\n"),
    "empty rows": CLEAN.replace("\nEGFR", "\n\n  \n,,,\nEGFR") + "\n,,,\n",
    "trailing columns": CLEAN.replace("\n", ",,\n"),
    "trailing cell in the header": CLEAN.replace("S3", "S3,"),
    "offset": joined([["", *row] for row in ROWS]),
    "padding": joined(ROWS, " , "),
    "quotes": joined([[f'"{cell}"' for cell in row] for row in ROWS]),
    "typographic minus": CLEAN.replace("-", "−"),
    "exponents": CLEAN.replace("1234", "1.234E+03"),
    "blank corner": CLEAN.removeprefix("gene"),
    "R's short header": CLEAN.removeprefix("gene,"),
    "R's row numbers": joined([ROWS[0], *([str(n), *ROWS[n]] for n in (1, 2, 3))]),
    "pandas' row numbers": joined([["", *ROWS[0]], *([str(n - 1), *ROWS[n]] for n in (1, 2, 3))]),
    "ids last": joined([[*row[1:], row[0]] for row in ROWS]),
    "genes in columns": joined(zip(*ROWS, strict=True)).replace("gene", "sample"),
    "genes in columns, blank corner": joined(zip(*ROWS, strict=True)).removeprefix("gene"),
    **{
        f"second column {name}": joined(
            [[row[0], cell, *row[1:]] for row, cell in zip(ROWS, [name, *more], strict=True)]
        )
        for name, more in {
            "Entrez_Gene_Id": ["7157", "1956", "3845"],
            "other": ["7157", "1956", "3845"],
            "Length (bp)": ["2500", "9900", "5300"],
            "about": ['"p53, a guard"', "receptor", '"two\nlines"'],
        }.items()
    },
    **{f"missing as {t}": CLEAN.replace(",,", f",{t},") for t in ("NA", "NaN", "#N/A", "null")},
}


@pytest.mark.parametrize("text", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_ordinary_mess_gives_the_clean_result(write, text):
    dataset = read_dataset(write("matrix.csv", text))
    assert by_gene(dataset) == VALUES
    assert dataset.samples.index.tolist() == ["S1", "S2", "S3"]


def test_compressed_files_are_read_and_hashed_as_stored(write, tmp_path):
    with zipfile.ZipFile(tmp_path / "matrix.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("matrix.csv", CLEAN)
        archive.writestr("__MACOSX/._matrix.csv", "\0\5")
    for path in (write("matrix.gz", CLEAN), tmp_path / "matrix.zip"):
        dataset = read_dataset(path)
        assert by_gene(dataset) == VALUES
        assert dataset.sources[0].sha256 == hashlib.sha256(path.read_bytes()).hexdigest()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", ["empty"]),
        ("\n \n", ["empty"]),
        ("gene,S1,S2\n", ["no rows"]),
        (CLEAN.replace("5.125", "high"), ["row 3", "EGFR", "'S2'", "'high'"]),
        (CLEAN.replace("1.5", "1.5x"), ["row 2", "'S1'", "'1.5x'"]),
        (CLEAN.replace("5.125", '"5,1"'), ["row 3", "'5,1'"]),
        ("gene,S1,S2\nTP53,1,low\nMYC,2,high\n", ["row 2", "'S2'", "'low'"]),
        (CLEAN[:-4], ["row 4", "column 'S2'", "cut off"]),
        (CLEAN.replace("-6", "-6,8"), ["row 3", "5 cells"]),
        (CLEAN.replace("S3", "S1"), ["'S1'", "more than once"]),
        (CLEAN.replace(",S3", ""), ["column 4", "no name"]),
        (CLEAN.partition("\n")[2].replace("-6", "6,1").replace(",3\n", ",3,1\n"), ["no name"]),
        ("S1,S2,S3\n1,2,3\n4,5,6\n", ["no column of gene ids"]),
        ("gene\tS1\tS2\nTP53\t1,234\t7\nEGFR\t12\t3\n", ["row 2", "'1,234'", "thousands"]),
        ("sample,group\nS1,tumour\nS2,normal\n", ["no column of expression values"]),
        ("gene,sample,value\nTP53,S1,1\nTP53,S2,2\nMYC,S1,3\nMYC,S2,4\n", ["Pivot"]),
        ("<!DOCTYPE html>\n<p>Not found</p>", ["not a table"]),
        ("\0".join(CLEAN), ["UTF-8"]),
    ],
)
def test_bad_files_are_refused_with_cause_and_place(write, text, words):
    message = refusal(read_dataset, write("bad.csv", text))
    assert [word for word in ["bad.csv", *words] if word not in message] == []


def test_a_cut_off_gzip_and_an_absent_file_are_named(write, tmp_path):
    rows = np.random.default_rng(0).integers(0, 999, (3000, 3))
    path = write("cut.tsv.gz", [["gene", "A", "B"], *rows])
    path.write_bytes(path.read_bytes()[:-500])
    assert "cut.tsv.gz" in (message := refusal(read_dataset, path)) and "cut off" in message
    assert "nothing.csv" in refusal(read_dataset, tmp_path / "nothing.csv")


def test_a_sample_named_like_a_measure_hides_no_other(write):
    assert read_dataset(write("m.csv", "gene,alpha,beta\nTP53,1,20\n")).values.shape == (2, 1)


def test_ids_stay_as_typed(write):
    dataset = read_dataset(write("m.csv", "gene,007,NA,<b>x\nNA,1,2,3\n0042,4,5,6\nTP53,1,1,9\n"))
    assert dataset.samples.index.tolist() == ["007", "NA", "<b>x"]
    assert dataset.genes["symbol"].to_dict() == {"NA": "NA", "0042": "0042", "TP53": "TP53"}


@pytest.mark.parametrize("cell", ["-Inf", "1e39", "-1e400"])
def test_infinite_values_are_missing_and_named(write, cell):
    dataset = read_dataset(write("m.csv", CLEAN.replace("-6", cell)))
    assert by_gene(dataset)["EGFR"] == [4, 5.125, None]
    assert noted(dataset, "warning") == {"EGFR"}


@pytest.mark.parametrize("outcome", ["group", "y", "Relapsed", "MSI"])
@pytest.mark.parametrize("first", [True, False])
def test_an_outcome_coded_as_numbers_is_never_a_gene(write, outcome, first):
    genes = pd.DataFrame(np.arange(18).reshape(6, 3) / 2, columns=["TP53", "EGFR", "KRAS"])
    genes.insert(0 if first else 3, outcome, [0, 0, 0, 1, 1, 1])
    genes.insert(0, "id", [f"Patient {letter}" for letter in "ABCDEF"])
    dataset = read_dataset(write("m.csv", genes.assign(age=61).to_csv(index=False)))
    assert dataset.genes.index.tolist() == ["TP53", "EGFR", "KRAS"]
    assert dataset.samples[outcome].tolist() == list("000111")


def test_a_study_takes_a_named_outcome_of_codes_from_among_the_genes(write):
    rows = [f"S{at},{at}.5,{at % 2},{9 - at}.25" for at in range(8)]
    dataset = read_dataset(write("m.csv", "\n".join(["sample,TP53,ER,EGFR", *rows])))
    study = make_study(dataset, StudySettings(outcome="ER"))
    assert study.genes.index.tolist() == ["EGFR", "TP53"]
    assert study.labels.tolist() == [0, 1] * 4


@pytest.mark.parametrize("row", [0, 1, 4])
@pytest.mark.parametrize("classes", [["Tumour", "normal", "normal"], ["1", "0", "0"]])
def test_a_row_of_the_matrix_may_hold_the_outcome(write, row, classes):
    dataset = read_dataset(write("m.tsv", [*ROWS[:row], ["Group", *classes], *ROWS[row:]]))
    assert by_gene(dataset) == VALUES
    assert dataset.samples["Group"].tolist() == classes


def test_a_table_with_no_sample_ids_is_named_by_rows(write):
    dataset = read_dataset(write("m.csv", "TP53,EGFR,label\n1,2,a\n3,4,b\n5,6,a\n7,8,b\n"))
    assert by_gene(dataset) == {"TP53": [1, 3, 5, 7], "EGFR": [2, 4, 6, 8]}
    assert column(dataset, "label")["row 3"] == "b"


def test_unknown_ids_are_turned_by_the_sample_table_or_the_option(write):
    matrix = write("m.csv", ",ab,cd,ef\nuv,1,2,3\nwx,4,5,6\n")
    assert read_dataset(matrix).values.shape == (3, 2)
    assert read_dataset(matrix, orientation="genes-in-columns").values.shape == (2, 3)
    assert read_dataset(matrix, write("s.csv", "id,group\nuv,a\nwx,b\n")).values.shape == (2, 3)


@pytest.mark.parametrize(
    "text", ["gene,Ann\nTP53,5\nEGFR,70\n", "sample,TP53,EGFR\nAnn,5,70\n", "TP53\t5\nEGFR\t70\n"]
)
def test_one_sample_alone(write, text):
    dataset = read_dataset(write("Ann.txt", text))
    assert (by_gene(dataset), *dataset.samples.index) == ({"TP53": [5], "EGFR": [70]}, "Ann")


@pytest.mark.parametrize(
    ("rows", "merged"),
    [("A1,3,NA\nA1,40,NA\n", [43, None]), ("A1,1.5,NA\nA1,2.5,3.5\n", [2, 3.5])],
    ids=["counts add up", "logs are averaged"],
)
def test_the_same_gene_twice_is_merged_to_suit_the_scale(write, rows, merged):
    dataset = read_dataset(write("m.csv", f"gene,S1,S2\nTP53,1,2\n{rows}"))
    assert by_gene(dataset) == {"TP53": [1, 2], "A1": merged}
    assert noted(dataset, "merged") == {"A1"}


def test_rows_with_different_ids_stay_apart(write):
    text = "Hugo_Symbol,Entrez_Gene_Id,A,B\nSDPR,,1,2\nCAVIN2,,3,4\n,7157,5,6\nU1,1,7,8\nU1,2,9,9\n"
    dataset = read_dataset(write("m.csv", text))
    assert list(by_gene(dataset)) == ["SDPR", "CAVIN2", "7157", "U1|1", "U1|2"]
    assert dataset.genes["symbol"].tolist()[:3] == ["CAVIN2", "CAVIN2", "TP53"]


@pytest.mark.parametrize("date", ["2-Sep", "Sep-02", "02. Sep", "2019-09-02", "9/2/2019", "43710"])
def test_genes_that_became_dates_are_restored_or_named(write, date):
    dataset = read_dataset(
        write("m.csv", f"gene,A,B\nTP53,1,2\n{date},3,4\n1-Mar,5,6\n1-Mar,7,8\n")
    )
    assert list(by_gene(dataset)) == ["TP53", "SEPT2", "1-Mar", "1-Mar (2)"]
    assert dataset.genes.at["SEPT2", "symbol"] == "SEPTIN2"
    assert noted(dataset, "warning") == {"1-Mar (MARC1 or MARCH1)"}


@pytest.mark.parametrize("quick_bytes", [10**9, 0], ids=["in this process", "in a child"])
def test_a_workbook_brings_its_sample_sheet(tmp_path, monkeypatch, quick_bytes):
    monkeypatch.setattr(excel, "_QUICK_BYTES", quick_bytes)
    rows = [["Results"], [], ["gene", 1023, "007"], ["TP53", 1.5, "2"]]
    path = write_workbook(
        tmp_path / "book.xlsx",
        values=[*rows, [datetime.date(2020, 9, 2), 3, None]],
        patients=[["sample", "group"], ["007", "a"], [1023, "b"]],
    )
    dataset = read_dataset(path)
    assert by_gene(dataset) == {"TP53": [1.5, 2], "SEPT2": [3, None]}
    assert column(dataset, "group") == {"1023": "b", "007": "a"}


def test_the_sheet_can_be_chosen(tmp_path):
    path = write_workbook(
        tmp_path / "book.xlsx",
        notes=[["Measured in March"]],
        first=[["gene", "A", "B"], ["TP53", 1, 2]],
        second=[[], ["gene", "A", "B"], ["TP53", 3, 4], ["EGFR", 5, 6], ["MYC", "low", 7]],
    )
    assert sheet_names(path) == ("notes", "first", "second")
    assert by_gene(read_dataset(path)) == {"TP53": [1, 2]}
    assert "(sheet 'second'), row 5 (MYC), column 'A'" in refusal(
        read_dataset, path, sheet="Second"
    )
    assert "'first'" in refusal(read_dataset, path, sheet="third")


def test_a_merged_cell_labels_all_its_rows(write, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "s.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column("B2", ["sample", "S1", "S2", "S3"])
        sheet.write_column("C2", ["group", "normal"])
        sheet.merge_range("C4:C5", "tumour")
    dataset = read_dataset(write("m.csv", CLEAN), tmp_path / "s.xlsx")
    assert dataset.samples["group"].tolist() == ["normal", "tumour", "tumour"]


@given(
    st.integers(0, 2**32), st.sampled_from(["\t", ",", ";"]), st.booleans(), st.integers(20, 400)
)
def test_any_table_reads_back_whatever_the_blocks(tmp_path_factory, seed, mark, turned, block):
    random = np.random.default_rng(seed)
    values = random.normal(0, 9, random.integers(2, 30, 2)).astype(np.float32)
    values[1:][random.random(values[1:].shape) < 0.1] = np.nan
    frame = pd.DataFrame(values).add_prefix("gene", axis=1).add_prefix("S", axis=0)
    path = tmp_path_factory.mktemp("blocks") / "m.txt"
    options = {"sep": mark, "decimal": "," if mark == ";" else ".", "na_rep": "NA"}
    (frame if turned else frame.T).to_csv(path, **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cells, "_BLOCK_CHARACTERS", block)
        np.testing.assert_array_equal(read_dataset(path).values, values)


def test_a_decimal_comma_may_first_show_far_down(write):
    rows = "".join(f"g{number};{number};0\n" for number in range(300))
    assert by_gene(read_dataset(write("m.csv", f"gene;A;B\n{rows}x;1,5;2\n")))["x"] == [1.5, 2]


def test_reading_reports_progress_and_can_be_cancelled(write):
    path, fractions = write("m.csv", CLEAN), []
    with watching(lambda fraction, _: fractions.append(fraction)):
        read_dataset(path)
    assert min(fractions) == 0 and 0.9 < max(fractions) <= 1
    with watching(cancel=lambda: True), pytest.raises(Cancelled):
        read_dataset(path)


def test_data_frames_give_the_same_dataset_as_files(write):
    from_file = read_dataset(write("m.csv", CLEAN), write("s.csv", "sample,group\nS3,1\nS1,0\n"))
    expression = pd.DataFrame(VALUES, index=["S1", "S2", "S3"])
    samples = pd.DataFrame({"sample": ["S3", "S1"], "group": [1.0, 0.0]})
    for table in (samples, samples.set_index("sample").rename_axis(None)):
        dataset = dataset_from_frames(expression, table)
        assert dataset.fingerprint == from_file.fingerprint
        assert dataset.samples.equals(from_file.samples)
    genes = pd.DataFrame({"gene_type": ["odd"]}, index=["TP53"])
    dataset = dataset_from_frames(expression.assign(group=list("aab")), genes=genes)
    assert (column(dataset, "group")["S3"], dataset.genes.at["TP53", "gene_type"]) == ("b", "odd")
    assert "'high'" in refusal(dataset_from_frames, expression.assign(MYC=[1, 2, "high"]))


def test_a_lone_column_may_be_called_sample(write):
    dataset = read_dataset(write("one.tsv", [["gene", "sample"], ["TP53", 31], ["EGFR", 7]]))
    assert by_gene(dataset) == {"TP53": [31], "EGFR": [7]}


@pytest.mark.parametrize("name", ["merged_exon_len", "bp", "EGID"])
def test_a_last_column_of_lengths_or_entrez_ids_is_no_sample(write, name):
    rows = [["gene", "a", "b", "c", "d", name], ["TP53", 1, 2, 3, 4, 7157]]
    dataset = read_dataset(write("x.tsv", [*rows, ["EGFR", 5, 6, 7, 9, 1956]]))
    assert dataset.samples.index.tolist() == list("abcd")


def test_a_soft_family_file_is_named_as_a_platform(write):
    text = "^SERIES = GSE1\n!Series_title = x\n^PLATFORM = GPL1\nID\tGENE\n1_at\t7157\n"
    assert "--genes" in refusal(read_dataset, write("GSE1_family.soft", text))
