from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from analysis.enrichment import EnrichmentSettings, enrich
from analysis.errors import InputError
from analysis.gene_names import annotate
from analysis.gene_ontology import go_sets, terms_of
from analysis.study import make_study
from analysis.study_settings import StudySettings
from tests.simulated import as_dataset

GENES = [f"G{n:05d}" for n in range(1000)]
MITOSIS = ("CDK1", "CCNB1", "PLK1", "AURKB", "BUB1", "CDC20", "MAD2L1", "NDC80", "CENPE", "TTK")


def study_of(ids, settings=None):
    return make_study(replace(as_dataset(np.ones((2, len(ids)))), genes=annotate(ids)), settings)


def run(study, panel, **settings):
    return enrich(study, EnrichmentSettings(panel=tuple(panel), **settings))


def test_equals_fishers_test_in_r():
    theirs = pd.read_csv(Path(__file__).parent / "data" / "fisher.csv")
    sets = {
        f"set {n}": (*GENES[:overlap], *GENES[40 : 40 + size - overlap], "UNMEASURED")
        for n, size, overlap in theirs[["size", "overlap"]].itertuples()
    }
    ours = run(study_of(GENES), GENES[:40], sets=sets).tables()["terms"]
    assert list(ours)[:5] == ["term", "overlap", "size", "p_value", "adjusted_p"]
    assert ours["p_value"].is_monotonic_increasing
    assert_allclose(ours.sort_values("term")[list(theirs)], theirs, rtol=1e-8)


def test_bundled_go_finds_mitosis_without_expression_data():
    result = run(None, (*MITOSIS, "NOT-A-GENE"))
    assert "mitotic sister chromatid segregation" in list(result.significant["term"])
    assert "mitotic" in result.headline
    assert result.listed == 10
    assert "NOT-A-GENE" in result.notes[0]
    assert "every gene in the sets" in result.notes[1]
    assert "2022" in result.methods


def test_a_random_list_is_rich_in_nothing_even_among_unannotated_genes():
    study = study_of([*go_sets().genes[::4], *(f"novel{n}" for n in range(10_000))])
    panel = np.random.default_rng(0).choice(go_sets().genes[::4], 300, replace=False)
    assert run(study, panel).significant.empty
    assert not run(study, panel, background="measured").significant.empty
    own = {"a pathway": tuple(go_sets().genes[:4000])}
    assert run(study, panel, sets=own).significant.empty
    assert not run(study, panel, sets=own, background="measured").significant.empty


def test_ids_old_names_and_probes_of_a_gene_count_once():
    study = study_of(["ENSG00000168497.4", "ENSG00000141510.15", "TP53", "EGFR", "MYC", "KRAS"])
    sets = {"a": ("SDPR", "CAVIN2", "7157", "egfr"), "b": ("MYC",)}
    result = run(study, ["CAVIN2", "SDPR", "tp53", "P53"], sets=sets)
    best = result.terms.iloc[0]
    assert (best["overlap"], best["size"], best["genes"]) == (2, 3, "CAVIN2, TP53")
    assert best["p_value"] == pytest.approx(3 / 10)
    assert result.notes == ()


def test_the_background_is_what_the_list_was_chosen_from():
    study = study_of(GENES, StudySettings(candidates=tuple(GENES[:10])))
    result = run(study, GENES[:1], sets={"a": (GENES[0], GENES[500])})
    assert result.terms["p_value"][0] == pytest.approx(1 / 10)


@pytest.mark.parametrize(
    ("panel", "settings", "message"),
    [
        ((), {}, "No genes are listed"),
        (GENES[:3], {}, "No set .of GO Biological Process"),
        (["other"], {"sets": {"a": tuple(GENES[:5])}}, "None of the listed genes"),
        (GENES[:3], {"sets": {"a": tuple(GENES[:5])}, "min_set_size": 6}, "limits on set size"),
    ],
)
def test_refusals(panel, settings, message):
    with pytest.raises(InputError, match=message):
        run(study_of(GENES), panel, **settings)


def test_terms_of_a_gene():
    terms = terms_of("ENSG00000141510.15")
    assert "GO:0006977" in set(terms["id"])  # The DNA damage response by which p53 halts the cycle.
    assert terms["size"].is_monotonic_increasing
    assert "biological regulation" not in set(terms["term"])
    assert terms_of("NOT-A-GENE").empty
