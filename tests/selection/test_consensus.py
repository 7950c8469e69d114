import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import RFE, f_classif, mutual_info_classif
from sklearn.metrics import balanced_accuracy_score, f1_score, roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from analysis import threads
from analysis.archive import read_value, write_value
from analysis.errors import InputError
from analysis.selection.published import PublishedConsensus, published_consensus
from analysis.selection.registry import SELECTORS, make_selector
from analysis.selection.screening import Screen, thinned
from analysis.study import make_study
from analysis.study_settings import StudySettings
from analysis.validation.settings import ValidationSettings
from analysis.validation.validate import validate


def planted(shift, genes=150, sizes=(30, 50)):
    y = np.repeat([0, 1], sizes)
    X = np.random.default_rng(0).normal(size=(len(y), genes))
    X[y == 1, :4] += shift
    return X, y


def test_markers_win_the_most_votes():
    selector = make_selector("consensus", k=20).fit(*planted(2.5))
    votes = selector.details_["votes"]
    assert set(selector.order_[:4]) == {0, 1, 2, 3} <= set(selector.evidence_.found_by_all)
    assert votes[0] == 15 and (np.diff(votes) <= 0).all()
    assert selector.details_["vote_share"] == pytest.approx(votes / 15)


def test_a_panel_can_be_longer_than_the_shortlist():
    order = make_selector("consensus", k=1400).fit(*planted(2.5, genes=1500)).order_
    assert len(set(order)) == 1400


def test_the_curves_do_not_profit_from_narrowing_or_from_repeated_patients():
    X, y = planted(0, genes=5000, sizes=(30, 30))
    patients = np.arange(60).repeat(2)
    evidence = make_selector("consensus").fit(X[patients], y[patients], patients).evidence_
    assert all(voter.scores.mean() < 0.66 for voter in evidence.voters)
    leaky = make_selector("consensus").fit(X[patients], y[patients]).evidence_
    assert all(voter.scores.max() > 0.8 for voter in leaky.voters)


def test_every_registered_selector_can_vote():
    selector = make_selector("consensus", k=4, voters=tuple(SELECTORS)).fit(*planted(4, genes=20))
    assert len(selector.evidence_.voters) == len(SELECTORS)
    assert set(selector.order_) == {0, 1, 2, 3}


def test_the_order_of_voters_and_the_thread_count_change_nothing(monkeypatch):
    first = make_selector("consensus", k=30).fit(*planted(1)).order_
    monkeypatch.setattr(threads, "thread_count", lambda: 1)
    selector = make_selector("consensus", k=30, voters=("forest", "mi", "rfe", "mi"))
    assert selector.fit(*planted(1)).order_.tolist() == first.tolist()


def test_a_vote_needs_a_voter():
    with pytest.raises(InputError, match="no voters"):
        make_selector("consensus", voters=()).fit(*planted(1))


@pytest.mark.parametrize(("name", "unit"), [("mi", "genes"), ("rfe", "genes"), ("forest", "trees")])
def test_a_voter_alone_shows_its_curve(name, unit):
    (voter,) = make_selector(name).fit(*planted(3)).evidence_.voters
    assert voter.unit == unit
    assert voter.peak_score == voter.scores.max() > 0.95


def test_twelve_genes_separate_the_papers_samples_on_held_out_patients(cohort):
    study = make_study(cohort("luad"), StudySettings(where=("in_abdelwahab_2022=yes",)))
    result = validate(study, ValidationSettings(method="consensus", size=12))
    metrics = result.tables()["metrics"].set_index("metric")["value"]
    assert metrics["auc"] >= 0.995
    assert metrics["balanced_accuracy"] >= 0.97


def test_the_screen_is_the_f_test_on_the_other_folds():
    X, y = planted(1)
    folds = np.arange(len(y)) % 4
    expected = np.argsort(-f_classif(X[folds != 2], y[folds != 2])[0])
    assert Screen(X, y, folds).ranking(without=2).tolist() == expected.tolist()


def test_one_distinct_class_cannot_fill_the_screen():
    y = np.arange(90) % 3
    X = np.random.default_rng(0).normal(size=(90, 50))
    X[y == 0, :40] += 10
    X[y == 2, 45] += 3
    assert 45 in Screen(X, y).ranking()[:3]


def test_thinning_spares_small_classes():
    y = np.repeat([0, 1, 2], [500, 5, 100])
    assert np.bincount(y[thinned(y, seed=0, most=105)]).tolist() == [50, 5, 50]


@pytest.fixture(scope="module")
def published():
    return published_consensus(*planted(1.2, genes=60), seed=3)


def test_the_published_recipe_matches_a_plain_script(published):
    X, y = planted(1.2, genes=60)
    known, new, labels, truth = train_test_split(
        scale(X), y, test_size=0.4, stratify=y, random_state=3
    )
    by_information, by_elimination, forest = published.evidence.voters
    information = mutual_info_classif(known, labels, random_state=0)
    ranking = np.argsort(-information)[: np.count_nonzero(information > 1e-12)]
    curve = [
        SVC(kernel="linear").fit(known[:, ranking[:n]], labels).score(new[:, ranking[:n]], truth)
        for n in range(2, len(ranking) + 1)
    ]
    assert by_information.scores == pytest.approx(curve)
    assert by_information.columns.tolist() == ranking[: 2 + np.argmax(curve)].tolist()

    rfe = RFE(SVC(kernel="linear"), n_features_to_select=by_elimination.peak, step=0.5)
    calls = rfe.fit(known, labels).predict(new)
    assert sorted(by_elimination.columns) == rfe.get_support(indices=True).tolist()
    row = published.figures.set_index("method").loc["SVM-RFE"]
    assert row.accuracy == pytest.approx(by_elimination.scores.max())
    assert row.balanced_accuracy == pytest.approx(balanced_accuracy_score(truth, calls))
    assert row.weighted_f1 == pytest.approx(f1_score(truth, calls, average="weighted"))
    assert row.auc == pytest.approx(roc_auc_score(truth, rfe.decision_function(new)))

    assert forest.sizes.tolist() == list(range(1, 1001))
    assert forest.peak_score == forest.scores.max()
    common = set(by_information.columns) & set(by_elimination.columns) & set(forest.columns)
    assert set(published.columns) == common


def test_the_published_recipe_takes_several_classes_and_one_voter():
    y = np.arange(60) % 3
    X = np.random.default_rng(0).normal(size=(60, 30)) + 6 * np.eye(3, 30)[y]
    result = published_consensus(X, y, voters=("mi",))
    assert set(result.columns) <= {0, 1, 2}
    assert result.figures.accuracy.tolist() == [1]


@pytest.mark.parametrize(
    ("sizes", "voters", "cause"),
    [((9, 9), ("dta",), "knows only"), ((1, 9), ("mi",), "one sample")],
)
def test_the_published_recipe_refuses_what_it_cannot_do(sizes, voters, cause):
    with pytest.raises(InputError, match=cause):
        published_consensus(*planted(1, sizes=sizes), voters=voters)


def test_evidence_is_stored_and_named(published):
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        write_value(archive, "result", published, PublishedConsensus)
        evidence = read_value(archive, "result", PublishedConsensus).evidence
    assert evidence.columns.tolist() == published.evidence.columns.tolist()
    tables = evidence.tables(pd.DataFrame({"gene": [f"G{c}" for c in evidence.columns]}))
    overlap = tables["overlap"]
    for voter in evidence.voters:
        named = overlap.gene[overlap.found_by.str.contains(voter.label)]
        assert set(named) == {f"G{column}" for column in voter.columns}
    for voters, rows in evidence.regions().items():
        assert set(overlap.methods[rows]) == {len(voters)}
    assert tables["curves"].query("chosen")["size"].tolist() == [v.peak for v in evidence.voters]
