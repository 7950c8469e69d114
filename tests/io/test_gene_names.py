import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.gene_names import (
    annotate,
    gene_aliases,
    gene_description,
    match_gene_rows,
    match_genes,
    named_genes,
)

CAVIN2 = ["CAVIN2", "sdpr", "8436", "ENSG00000168497", "ENSG00000168497.4", "SDPR|8436"]


@pytest.mark.parametrize("name", [*CAVIN2, "ENSG00000168497.4_SDPR"])
def test_every_id_system_leads_to_the_current_symbol(name):
    row = annotate([name]).iloc[0]
    assert row.tolist() == ["CAVIN2", "protein_coding", "ENSG00000168497", "8436"]


@given(st.sampled_from(CAVIN2), st.sampled_from(CAVIN2))
def test_any_id_finds_any_other(name, own):
    genes = annotate(["1956", own])
    assert match_genes([name, "MYC"], genes).tolist() == [1, -1]
    assert match_gene_rows(annotate([name]).reset_index(), genes).tolist() == [1]


def test_an_ambiguous_alias_matches_nothing():
    assert {"p38"} <= set(gene_aliases("MAPK14")) & set(gene_aliases("MAPK1"))
    assert match_genes(["p38"], annotate(["MAPK14", "TP53"])).tolist() == [-1]
    assert annotate(["p38"])["symbol"].tolist() == ["p38"]


def test_a_name_that_fits_several_rows_is_given_to_none():
    probes = annotate(["a", "b", "c"], pd.DataFrame({"symbol": ["TP53", "TP53", "own name"]}))
    assert match_genes(["TP53", "b", "OWN NAME"], probes).tolist() == [-1, 1, 2]
    assert named_genes(["p53"], probes).tolist() == [True, True, False]
    assert match_gene_rows(annotate(["TP53"]), probes).tolist() == [-1]


def test_two_rows_never_share_a_match():
    both = annotate(["SDPR", "CAVIN2"])
    assert match_genes(["CAVIN2", "SDPR"], both).tolist() == [1, 0]
    assert match_gene_rows(both, annotate(["ENSG00000168497"])).tolist().count(0) == 1


def test_the_y_copy_of_a_gene_does_not_hide_it():
    ids = ["ENSGR0000002586.16", "ENSG00000002586.16"]
    genes = annotate(ids, pd.DataFrame({"symbol": ["CD99", "CD99"]}))
    assert match_genes(["CD99", "ENSG00000002586.20_PAR_Y"], genes).tolist() == [1, 0]


@pytest.mark.parametrize("ids", [["1", "2", "3", "4", "5"], ["G1", "G2", "G10", "G11"]])
def test_mere_labels_are_not_taken_for_genes(ids):
    assert annotate(ids)["symbol"].tolist() == ids


def test_a_gene_card():
    assert gene_description("TP53") == "tumor protein p53"
    assert (gene_description("nothing"), gene_aliases("nothing")) == ("", ())
