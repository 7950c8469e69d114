"""Tables whose names say little, so that their shape and cells must tell the layout."""

import pytest

from analysis.io.reading import read_dataset
from tests.io.checks import by_gene, column, noted, refusal, write_workbook

TABLES = {
    "samples named after a class": (
        ",disease_1a,healthy_1b\nfoo,1,2\nbar,3,40\n",
        ["disease_1a", "healthy_1b"],
        ["foo", "bar"],
    ),
    "numbered genes": (",ctrl,drug\n1,5,6\n2,7,8\n3,9,10\n", ["ctrl", "drug"], ["1", "2", "3"]),
    "Entrez ids under GEO samples": ("GeneID,GSM1,GSM2\n7157,1,2\n", ["GSM1", "GSM2"], ["7157"]),
    "a column of classes": ("id,f0,f1,arm\na,1,2,x\nb,3,4,y\nc,5,6,x\n", list("abc"), ["f0", "f1"]),
    "class codes": (
        "id,arm,foo,bar\na,1,2.5,3\nb,0,4,5\nc,1,6,7\nd,0,8,9\n",
        list("abcd"),
        ["foo", "bar"],
    ),
    "odd names among made-up genes": (
        "sample,dose,marker,gene1,gene2,gene3,sig1\na,5,6.5,5.1,7.2,6.3,8.4\nb,6,9.5,5.5,7,6,8\n",
        ["a", "b"],
        ["marker", "gene1", "gene2", "gene3", "sig1"],
    ),
    "a title as wide as the table": (
        "Lung, cohort 2, March\n,S1,S2\nG1,1,2\n",
        ["S1", "S2"],
        ["G1"],
    ),
    "second ids": (
        "gene,nr,S1,S2\nG1,71,1.5,2.5\nG2,46,3.5,4.5\nG3,19,5.5,6.5\n",
        ["S1", "S2"],
        ["G1", "G2", "G3"],
    ),
    "the gene IDS": ("sample,IDS,MYC\na,1,2\nb,3,4\n", ["a", "b"], ["IDS", "MYC"]),
    "DepMap": (",TP53 (7157),MYC (4609)\nACH-1,1,2\n", ["ACH-1"], ["TP53 (7157)", "MYC (4609)"]),
}


@pytest.mark.parametrize(("text", "samples", "genes"), TABLES.values(), ids=TABLES)
def test_samples_and_genes_are_told_apart(write, text, samples, genes):
    dataset = read_dataset(write("m.csv", text))
    assert (list(dataset.samples.index), list(dataset.genes.index)) == (samples, genes)


def test_the_sample_table_outweighs_samples_that_are_named_like_genes(write):
    matrix = write("m.csv", ",CA1,CA2\nfoo,1,2\nbar,3,40\n")
    dataset = read_dataset(matrix, write("s.csv", "id,group\nCA1,a\nCA2,b\n"))
    assert by_gene(dataset) == {"foo": [1, 2], "bar": [3, 40]}


@pytest.mark.parametrize("ids", [["G1"], ["G1", "G2", "G3"], ["G1", "G3", "MYC"], ["1", "2"]])
def test_a_few_labels_are_not_taken_for_genes(write, ids):
    dataset = read_dataset(write("m.tsv", [["gene", "A", "B"], *([gene, 1, 2] for gene in ids)]))
    assert dataset.genes["symbol"].tolist() == ids


def test_a_last_sample_that_is_mostly_text_is_refused(write):
    text = "gene,Ann,Bob\nTP53,1,n.d.\nMYC,3,n.d.\nKRAS,3,n.d.\nEGFR,1,5\n"
    assert "row 2 (TP53), column 'Bob'" in refusal(read_dataset, write("m.csv", text))


def test_a_workbook_as_a_paper_supplies_it(tmp_path):
    path = write_workbook(
        tmp_path / "book.xlsx",
        README=[["Name", "Content"], ["S1", "Patients"], ["S2", "Counts"]],
        S0=[["Kit", "Maker"], ["a", "b"], ["c", "d"]],
        S1=[["Table S1"], [], ["Sample", "Arm"], [1, "a"], [2, "b"], [3, "a"]],
        S2=[["Table S2"], [None, "Tumour", None, "Normal"], ["Gene", 1, 2, 3], ["TP53", 4, 5, 60]],
    )
    dataset = read_dataset(path)
    assert by_gene(dataset) == {"TP53": [4, 5, 60]}
    assert dataset.samples.to_dict("list") == {
        "heading": ["Tumour", "Tumour", "Normal"],
        "Arm": ["a", "b", "a"],
    }


def test_a_table_found_in_a_folder_is_named_where_it_contradicts_another(write, tmp_path):
    write("counts.csv", "gene,S1,S2\ngroup,a,b\nTP53,1,20\n")
    write("samples.csv", "sample,group\nS1,a\nS2,a\n")
    dataset = read_dataset(tmp_path)
    assert (column(dataset, "group")["S2"], noted(dataset, "warning")) == ("b", {"S2"})
