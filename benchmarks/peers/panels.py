"""DTA and the random-label test."""

import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.model_selection import StratifiedGroupKFold, permutation_test_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import panelsmith as ps
from benchmarks.timing import Race, cohort_file, timed

REPEATS = 100


def races() -> Iterator[Race]:
    """Race on LUAD. Each of our runs gets a fresh copy of the study, so that nothing is reused."""
    matrix = cohort_file("expression/luad/expression.tsv.gz")
    study = ps.make_study(ps.read_dataset(matrix, cohort_file("expression/luad/samples.tsv")))
    ours = timed(lambda: ps.select(replace(study), ps.SelectionSettings(size=20)), repeats=3)
    theirs = timed(lambda: pd.read_csv(matrix, sep="\t", index_col=0).shape, repeats=3)
    assert len(ours.result.genes) == 20
    yield Race("DTA, 20 genes, LUAD", "pandas.read_csv", ours, theirs, 3, "a yardstick only")

    settings = ps.ValidationSettings(permutations=REPEATS)
    ours = timed(lambda: ps.validate(replace(study), settings))
    theirs = timed(lambda: _plain_test(study, settings.size))
    score, null, p = theirs.result
    assert p == ours.result.performance.estimate("permutation_p").value
    assert abs(score - ours.result.performance.estimate("auc").value) < 0.01
    assert abs(np.mean(null) - np.mean(ours.result.null_aucs)) < 0.3
    yield Race(
        f"{REPEATS} random-label repeats of DTA, LUAD",
        "permutation_test_score, F-test and SVM",
        ours,
        theirs,
        3,
        "the same p-value; AUC within 0.01",
    )


def _plain_test(study: ps.Study, size: int) -> tuple[float, np.ndarray, float]:
    # The peer warns of each gene that is constant in a fold, and then passes over it.
    warnings.filterwarnings("ignore", module="sklearn.feature_selection")
    varies = study.values.std(axis=0) > 0
    folds = StratifiedGroupKFold(5, shuffle=True, random_state=0)
    return permutation_test_score(
        make_pipeline(
            SelectKBest(f_classif, k=size),
            StandardScaler(),
            SVC(kernel="linear", class_weight="balanced"),
        ),
        study.values[:, varies],
        study.labels,
        cv=list(folds.split(study.values, study.labels, study.patients)),
        scoring="roc_auc",
        n_permutations=REPEATS,
        n_jobs=-1,
    )
