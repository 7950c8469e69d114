from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.errors import InputError
from analysis.panel import select
from analysis.selection.cover_exact import ExactCover
from analysis.selection.cover_sampled import SampledCover
from analysis.selection.dta import DtaSelector
from analysis.selection.peep import Perturbations, Reference, SoftPerturbations
from analysis.selection.settings import SelectionSettings
from analysis.study import make_study
from analysis.study_settings import StudySettings
from tests.simulated import as_dataset, planted_dataset, planted_study, shuffled


def random_profile(seed, samples, genes, kind=Perturbations):
    random = np.random.default_rng(seed)
    values = random.normal(0, random.uniform(0.4, 2.5, genes), (samples, genes))
    return kind(
        values, np.arange(samples), Reference(np.zeros(genes), np.ones(genes), np.ones(genes))
    )


def coverage(profile, columns):
    """The share of pairs covered, from a table of pairs × genes."""
    entries = profile.entries(np.arange(len(profile.rows)), np.array(columns, int)).astype(float)
    first, second = np.triu_indices(len(entries), 1)
    return 1 - np.prod(1 - entries[first] * entries[second], axis=1).mean()


def take(cover, genes, k):
    weights, chosen, gains = np.ones(genes), [], []
    while len(chosen) < k and (column := cover.best(weights)) is not None:
        chosen.append(column)
        gains.append(cover.add(column))
        weights[column] = 0
    return chosen, gains


@given(
    st.integers(0, 10**6), st.integers(2, 25), st.sampled_from([Perturbations, SoftPerturbations])
)
def test_each_exact_pick_is_the_brute_force_best(seed, samples, kind):
    profile = random_profile(seed, samples, 150, kind)
    chosen, gains = take(ExactCover(profile), 150, 5)
    for step, gain in enumerate(gains):
        before = coverage(profile, chosen[:step])
        others = set(range(150)) - set(chosen[:step])
        best = max(coverage(profile, [*chosen[:step], gene]) for gene in others)
        assert coverage(profile, chosen[: step + 1]) == pytest.approx(best)
        assert gain == pytest.approx(best - before)


@pytest.mark.parametrize("seed", range(3))
def test_a_large_cohort_is_covered_to_the_last_pair_by_brute_force_picks(seed):
    values = np.random.default_rng(seed).normal(0, 1.4, (700, 120))
    profile = Perturbations(
        values, np.arange(700), Reference(np.zeros(120), np.ones(120), np.ones(120))
    )
    entries, still_open = (np.abs(values) > 1).astype(float), 1 - np.eye(700)
    for gene, gain in zip(*take(ExactCover(profile), 120, 120), strict=True):
        gains = np.einsum("ij,ij->j", still_open @ entries, entries)
        assert gains[gene] == gains.max() == pytest.approx(gain * 700 * 699)
        still_open *= 1 - np.outer(entries[:, gene], entries[:, gene])
    assert not still_open.any()


@given(st.integers(0, 10**6), st.integers(1, 3))
def test_both_covers_keep_their_bounds(seed, k):
    profile, epsilon = random_profile(seed, 20, 10), 0.1
    best = max(coverage(profile, genes) for genes in combinations(range(10), k))
    exact, _ = take(ExactCover(profile), 10, k)
    sampled, gains = take(SampledCover(profile, k, epsilon, np.random.default_rng(seed)), 10, k)
    assert coverage(profile, exact) >= (1 - 1 / np.e) * best
    assert coverage(profile, sampled) >= (1 - 1 / np.e - epsilon) * best
    assert sum(gains) == pytest.approx(coverage(profile, sampled), abs=0.01)


def test_the_cohort_size_chooses_the_algorithm(monkeypatch):
    study = planted_study(shift=3)
    sampled = DtaSelector(4, algorithm="sampled").fit(study.values, study.labels)
    monkeypatch.setattr("analysis.selection.dta.EXACT_CASES", 10)
    automatic = DtaSelector(4).fit(study.values, study.labels)
    np.testing.assert_array_equal(automatic.details_["coverage"], sampled.details_["coverage"])
    assert set(sampled.order_[:2]) <= set(range(5))


def test_a_fresh_round_follows_full_coverage_and_ties_go_to_the_larger_z():
    data = planted_dataset(markers=0)
    for gene, shift in {150: 30, 20: 50, 90: 40}.items():
        data.values[20:, gene] += shift * data.values[:20, gene].std()
    genes = select(make_study(data), SelectionSettings(size=3)).genes
    assert genes["gene"].tolist() == ["G00020", "G00090", "G00150"]
    assert genes["round"].tolist() == [1, 2, 3]
    assert genes["added_coverage"].tolist() == [1, 1, 1]


def test_with_nothing_perturbed_the_strongest_genes_are_taken():
    genes = select(planted_study(shift=3), SelectionSettings(size=5, threshold=10)).genes
    assert set(genes["gene"]) == {f"G0000{j}" for j in range(5)}


def test_dta_prefers_a_gene_that_covers_other_patients_to_a_redundant_one():
    data = planted_dataset(markers=0)
    data.values[20:45, :3] += 20
    data.values[42:, 3] += 20
    assert select(make_study(data), SelectionSettings(size=2)).genes["gene"].iloc[1] == "G00003"


@pytest.mark.parametrize("method", ["dta", "dta-soft"])
def test_the_panel_does_not_depend_on_file_order(method):
    data, settings = planted_dataset(shift=2), SelectionSettings(method=method, size=25)
    one, other = (select(make_study(each), settings).genes for each in (data, shuffled(data)))
    assert one["gene"].is_unique and len(one) == 25
    assert one.equals(other)


def test_several_classes_need_no_control():
    values = np.random.default_rng(0).normal(size=(60, 100))
    for label in range(3):
        values[label::3, 10 + label] += 8
    genes = select(
        make_study(as_dataset(values, group=list("abc") * 20)), SelectionSettings(size=3)
    ).genes
    assert genes["gene"].tolist() == ["G00010", "G00011", "G00012"]
    assert genes["for_class"].tolist() == ["a", "b", "c"]


@pytest.mark.parametrize("method", ["dta", "dta-soft", "limma"])
class TestPriorKnowledge:
    def chosen(self, method, study=None, size=3, **prior):
        settings = SelectionSettings(method=method, size=size, **prior)
        return select(study or planted_study(), settings).genes["gene"].tolist()

    def test_required_and_forbidden(self, method):
        first = self.chosen(method)[0]
        genes = self.chosen(method, require=("g00100",), forbid=(first,))
        assert genes[0] == "G00100" and first not in genes and len(genes) == 3

    def test_a_favoured_gene_moves_up(self, method):
        plain = self.chosen(method, size=6)
        assert self.chosen(method, size=6, favour=(plain[2],)).index(plain[2]) < 2

    def test_one_gene_per_set(self, method):
        markers = tuple(f"G0000{j}" for j in range(5))
        assert len(set(self.chosen(method, one_per_set={"set": markers})) & set(markers)) == 1

    def test_one_gene_per_family(self, method):
        names = ["MAGEA3", "MAGEA6", "MAGEA12", "AGER", "SFTPC", *(f"x{j}" for j in range(195))]
        data = planted_dataset()
        study = make_study(as_dataset(data.values, gene_ids=names, group=data.samples["group"]))
        assert sum("MAGEA" in g for g in self.chosen(method, study, 5, one_per_family=True)) == 1


def test_an_unknown_required_gene_is_refused():
    with pytest.raises(InputError, match="must contain NOPE"):
        select(planted_study(), SelectionSettings(require=("NOPE",)))


def test_luad_against_itself_gives_the_papers_genes(cohort):
    paper = {
        "ABCC2",
        "CHRNA9",
        "CSAG1",
        "EPS8L3",
        "INSL4",
        "SLC13A2",
        "SPESP1",
        "TDRD1",
        "ZFR2",
        "ZNF560",
    }
    study = make_study(cohort("luad"), StudySettings(protein_coding=True))
    genes = select(study, SelectionSettings(reference="cohort", size=10)).genes
    assert len(paper & set(genes["symbol"])) >= 7


@given(st.integers(0, 10**6), st.integers(1, 40))
def test_the_bits_are_the_values_beyond_the_cut(seed, samples):
    profile = random_profile(seed, samples, 30)
    expected = np.abs(profile.values) > 1
    np.testing.assert_array_equal(profile.entries(np.arange(samples), np.arange(30)), expected)
    np.testing.assert_array_equal(profile.mass, expected.sum(axis=0))
