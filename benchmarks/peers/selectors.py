"""Mutual information, the published recipe and the default consensus, against scikit-learn."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import mutual_info_classif
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from analysis.arrays import Floats, Integers, Matrix
from analysis.io.reading import read_dataset
from analysis.selection.information import mutual_information
from analysis.selection.published import LONGEST, TEST_SHARE, published_consensus
from analysis.study import Study, make_study
from analysis.study_settings import StudySettings
from analysis.threads import thread_count
from analysis.validation.settings import ValidationSettings
from analysis.validation.validate import validate
from benchmarks.timing import Race, Timing, cohort_file, timed

SEED = 0


def races() -> Iterator[Race]:
    """Race on the 549 LUAD samples of Abdelwahab et al. (2022)."""
    files = ("expression.tsv.gz", "samples.tsv", "genes.tsv.gz")
    dataset = read_dataset(*(cohort_file(f"expression/luad/{name}") for name in files))
    yield from races_on(make_study(dataset, StudySettings(where=("in_abdelwahab_2022=yes",))))


def races_on(study: Study) -> Iterator[Race]:
    """Run the three races, which share one timed call of ``mutual_info_classif``."""
    X, y = study.values, study.labels
    train, test = train_test_split(
        np.arange(len(y)), test_size=TEST_SHARE, stratify=y, random_state=SEED
    )
    training, labels = X[train], y[train]
    information = timed(
        lambda: mutual_info_classif(training, labels, random_state=SEED, n_jobs=thread_count())
    )
    yield _information_race(training, labels, information)
    yield _published_race(X, y, train, test, information)
    yield _validation_race(study, information)


def _information_race(X: Matrix, y: Integers, theirs: Timing) -> Race:
    ours = timed(lambda: mutual_information(X, y), repeats=3)
    tie_free = (np.diff(np.sort(X, axis=0), axis=0) > 0).all(axis=0)
    gaps = np.abs(ours.result - theirs.result)[tie_free]
    # Distinct float32 values can still lie at equal distances, which the peer settles at random.
    same = np.mean(gaps < 1e-9)
    assert same > 0.9 and gaps.max() < 0.005, "the mutual information differs"
    return Race(
        f"mutual information, {X.shape[0]:,} × {X.shape[1]:,}",
        "scikit-learn's mutual_info_classif",
        ours,
        theirs,
        goal=50,
        agreement=f"{same:.1%} of {len(gaps):,} tie-free genes within 1e-9, all within 0.005",
    )


def _published_race(
    X: Matrix, y: Integers, train: Integers, test: Integers, information: Timing
) -> Race:
    ours = timed(lambda: published_consensus(X, y, SEED), repeats=2)
    rest = timed(lambda: careful_script(X, y, train, test, information.result))
    theirs = Timing(
        information.seconds + rest.seconds, max(information.peak_megabytes, rest.peak_megabytes)
    )
    voters = ours.result.evidence.voters
    curves, eliminated = rest.result
    assert set(voters[1].columns) == set(eliminated[: voters[1].peak]), "the RFE genes differ"
    gaps = [abs(v.peak_score - curve.max()) for v, curve in zip(voters, curves, strict=True)]
    assert max(gaps) < 0.02, "the peaks differ"
    agreement = f"the same SVM-RFE genes; peak accuracies within {max(gaps):.3f}"
    peer = "a scikit-learn script that shares its fits"
    return Race("published consensus recipe", peer, ours, theirs, goal=20, agreement=agreement)


def _validation_race(study: Study, information: Timing) -> Race:
    settings = ValidationSettings(method="consensus", size=12, folds=5)
    ours = timed(lambda: validate(replace(study), settings))
    area = ours.result.tables()["metrics"].set_index("metric").at["auc", "value"]
    return Race(
        "five-fold validation of the default consensus",
        "one call of mutual_info_classif",
        ours,
        information,
        goal=2,
        agreement=f"the peer is only a yardstick; held-out AUC {area:.4f}",
    )


def careful_script(
    X: Matrix, y: Integers, train: Integers, test: Integers, information: Floats
) -> tuple[list[Floats], Integers]:
    """Return the three curves and the RFE order, given the mutual information.

    It makes each RFE fit once for all sizes, gives every SVM a running Gram matrix, grows one
    forest, and uses all cores.
    """
    z = scale(X.astype(np.float64))
    known, unknown = z[train], z[test]
    eliminated, left = np.arange(X.shape[1]), X.shape[1]
    while left > 1:
        genes = np.sort(eliminated[:left])
        part = known[:, genes]
        svm = SVC(kernel="precomputed").fit(part @ part.T, y[train])
        weights = (svm.dual_coef_ @ part[svm.support_])[0] ** 2
        eliminated[:left] = genes[np.argsort(weights, kind="stable")[::-1]]
        left -= X.shape[1] // 2

    def svm_curve(ranking: Integers) -> Floats:
        gram, cross = np.zeros((len(train), len(train))), np.zeros((len(test), len(train)))
        scores = []
        for gene in ranking[:LONGEST]:
            gram += np.outer(known[:, gene], known[:, gene])
            cross += np.outer(unknown[:, gene], known[:, gene])
            calls = SVC(kernel="precomputed").fit(gram, y[train]).predict(cross)
            scores.append(np.mean(calls == y[test]))
        return np.array(scores)

    rankings = np.argsort(-information, kind="stable"), eliminated
    by_information, by_elimination = Parallel(2, prefer="threads")(
        map(delayed(svm_curve), rankings)
    )
    forest = RandomForestClassifier(LONGEST, n_jobs=thread_count(), random_state=SEED)
    forest.fit(np.asfortranarray(known, np.float32), y[train])
    tested = unknown.astype(np.float32)
    votes = np.cumsum([tree.predict_proba(tested, check_input=False) for tree in forest], axis=0)
    by_trees = (votes.argmax(axis=-1) == y[test]).mean(axis=1)
    return [by_information[1:], by_elimination, by_trees], eliminated
