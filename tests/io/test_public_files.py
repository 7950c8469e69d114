"""Real downloads, each checked against its own raw text as pandas reads it."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from analysis.io.gene_lists import read_gene_list, read_gene_sets
from analysis.io.reading import read_dataset
from analysis.io.sorting import sort_files

#: The matrix, how pandas must read it, its leading annotation columns, the scale and some classes.
MATRICES = {
    "cbioportal": ("data_expr*", {}, 1, "log", ("SUBTYPE", None)),
    "featurecounts": ("*.txt", {"skiprows": 1}, 5, "counts", None),
    "gct_cls": ("*.gct", {"skiprows": 2}, 1, "linear", ("class", [24, 24])),
    "geo_series_matrix": ("*.gz", {"comment": "!"}, 0, "log", ("diagnosis", [5, 5])),
    "geo_series_matrix_small": ("*.gz", {"comment": "!"}, 0, "log", ("tissue", [6, 6])),
    "methylation_beta": ("*.gz", {}, 0, "beta", ("group", [802])),
    "xena": ("miRNA*", {}, 0, "log", ("sample_type", [240, 70, 1])),
}


@pytest.mark.parametrize("name", MATRICES)
def test_a_folder_with_a_matrix(shared, name):
    pattern, options, skipped, scale, classes = MATRICES[name]
    folder = shared / "downloads" / name
    path = next(folder.glob(pattern))
    raw = pd.read_csv(path, sep="\t", index_col=0, **options).iloc[:, skipped:]
    dataset = read_dataset(folder)
    np.testing.assert_allclose(dataset.values.T, raw, rtol=1e-7)
    assert dataset.genes.index.tolist() == raw.index.tolist() == list(read_gene_list(path))
    assert dataset.samples.index.tolist() == [Path(c).name.removesuffix(".bam") for c in raw]
    assert dataset.scale == scale
    if classes:
        sizes = dataset.samples[classes[0]].value_counts().tolist()
        assert sizes == (classes[1] or sizes) and sum(sizes) == raw.shape[1]
    dropped = sort_files(sorted(folder.iterdir()))
    assert (dropped.expression, len(dropped.samples)) == ((path,), len([*folder.iterdir()]) - 1)


def test_gdc_htseq(shared):
    folder = shared / "downloads" / "gdc_htseq"
    dataset = read_dataset(folder)
    sheet = pd.read_csv(next(folder.glob("gdc_sample_sheet*")), sep="\t", index_col="Sample ID")
    clinical = pd.read_csv(folder / "clinical.tsv", sep="\t").groupby("submitter_id").first()
    assert sorted(dataset.samples.index) == sorted(sheet.index)
    for values, (sample, row) in zip(dataset.values, dataset.samples.iterrows(), strict=True):
        with gzip.open(folder.joinpath(*sheet.loc[sample, ["File ID", "File Name"]]), "rt") as text:
            assert values.tolist() == [int(line.split()[1]) for line in text][:-5]
        patient = clinical.loc[sample[:12]]
        died = patient["vital_status"] == "Dead"
        days = patient["days_to_death" if died else "days_to_last_follow_up"]
        assert (row["time"], row["event"]) == (days, str(int(died)))
        assert row["group"] == ("normal" if "Normal" in row["Sample Type"] else "tumour")


def test_gdc_star(shared):
    folder = shared / "downloads" / "gdc_star"
    raw = pd.read_csv(next(folder.glob("*/*.tsv")), sep="\t", skiprows=1, index_col=0)[4:]
    dataset = read_dataset(folder)
    assert dataset.values[0].tolist() == raw["unstranded"].tolist()
    assert dataset.genes["gene_type"].equals(raw["gene_type"])


def test_reactome(shared):
    sets = read_gene_sets(shared / "genesets" / "reactome.gmt.gz")
    assert len({gene for genes in sets.values() for gene in genes}) == 11_391
