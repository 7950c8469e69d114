"""How well a frozen threshold travels: ``python -m benchmarks.transfer``.

Prints the table of ``docs/methods/model.md``: the balanced accuracy of DTA panels under each choice
of classifier and input, on public cohorts with real and simulated shifts of platform.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import panelsmith as ps
from analysis.classifier import calls, fit_rule
from benchmarks.cohorts import read_cohort
from benchmarks.tables import markdown

SIZES = (3, 5, 10, 20)
SHIFTS = 5


class Samples(NamedTuple):
    """Linear values of samples × genes, and the labels."""

    linear: np.ndarray
    labels: np.ndarray

    def logs(self) -> np.ndarray:
        """Return log2(per-million + 1)."""
        return np.log2(self.linear / self.linear.sum(axis=1, keepdims=True) * 1e6 + 1)


def _cohort(name: str) -> tuple[Samples, pd.DataFrame, np.ndarray]:
    study = ps.make_study(read_cohort(name), ps.StudySettings(protein_coding=True))
    kept = study.candidates[~np.isnan(study.values[:, study.candidates]).any(axis=0)]
    linear = (2 ** study.values[:, kept] - 1).clip(0)
    return Samples(linear, study.labels), study.genes.iloc[kept], study.patients


def _diluted(samples: Samples) -> Samples:
    """Mix each tumour with a normal sample, so that 20 to 80% of it is left."""
    random, (linear, labels) = np.random.default_rng(0), samples
    shares = linear / linear.sum(axis=1, keepdims=True)
    kept = np.where(labels, random.uniform(0.2, 0.8, len(labels)), 1)[:, None]
    normals = shares[random.choice(np.flatnonzero(labels == 0), len(labels))]
    return Samples(kept * shares + (1 - kept) * normals, labels)


def _tasks() -> Iterator[tuple[str, Samples, list[Samples]]]:
    random = np.random.default_rng(0)
    cohorts = {n: _cohort(n) for n in ("luad", "lusc", "brca_paired", "coad_paired", "prad_paired")}
    for (linear, labels), _, patients in cohorts.values():
        train = (random.random(patients.max() + 1) < 0.6)[patients]
        known, new = (Samples(linear[rows], labels[rows]) for rows in (train, ~train))
        yield "Same platform", known, [new]
        factors = 2 ** random.normal(size=(SHIFTS, linear.shape[1]))
        yield "Simulated shift", known, [new._replace(linear=new.linear * f) for f in factors]
        yield "Simulated dilution", known, [_diluted(new)]
    for one, other in (("luad", "lusc"), ("lusc", "luad")):
        new, genes, _ = cohorts[other]
        tpm = new.linear / genes["length"].astype(float).to_numpy()
        yield "Other cancer, as TPM", cohorts[one][0], [new._replace(linear=tpm)]


def _inputs(known: np.ndarray, logs: np.ndarray, panel: np.ndarray) -> dict[str, np.ndarray]:
    level = known.mean(axis=0)
    steady = np.argsort(np.where(level > np.quantile(level, 0.75), known.std(axis=0), np.inf))[:200]
    offsets = np.median(level[steady] - logs[:, steady], axis=1, keepdims=True)
    ranks = np.array([np.searchsorted(np.sort(row), row[panel]) for row in logs])
    return {
        "log per-million": logs[:, panel],
        "200 reference genes": np.log2((2 ** logs[:, panel] - 1) * 2**offsets + 1),
        "within-sample ranks": np.sort(known, axis=1).mean(axis=0)[ranks],
    }


def _calls(train: np.ndarray, labels: np.ndarray, test: np.ndarray) -> dict[str, np.ndarray]:
    usual = make_pipeline(StandardScaler(), SVC(kernel="linear", class_weight="balanced"))
    return {
        "z-scores, C = 1": usual.fit(train, labels).predict(test),
        "default": calls(fit_rule(train, labels).scores(test)),
    }


def main() -> None:
    """Print the mean balanced accuracy over cohorts and panel sizes."""
    rows = []
    for task, known, cohorts in _tasks():
        logs = known.logs()
        panel = ps.make_selector("dta", k=max(SIZES)).fit(logs, known.labels).order_
        train = _inputs(logs, logs, panel)
        for new in cohorts:
            for name, test in _inputs(logs, new.logs(), panel).items():
                for size in SIZES:
                    found = _calls(train[name][:, :size], known.labels, test[:, :size])
                    rows += [
                        (classifier, name, task, balanced_accuracy_score(new.labels, called))
                        for classifier, called in found.items()
                    ]
    table = pd.DataFrame(rows, columns=["Classifier", "Input", "task", "accuracy"])
    means = table.pivot_table("accuracy", ["Classifier", "Input"], "task", sort=False)
    print(markdown(means.map("{:.3f}".format).reset_index()))


if __name__ == "__main__":
    main()
