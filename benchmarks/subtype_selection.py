"""Print the evidence behind the default selection of features for subtypes. None uses survival.

Run it as ``python -m benchmarks.subtype_selection``. The output is the table in
``docs/methods/subtypes.md``.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from analysis.dataset import Dataset
from analysis.io.reading import dataset_from_frames, read_dataset
from analysis.subtyping.result import SubtypeResult
from analysis.subtyping.settings import SELECTIONS, SubtypeSettings
from analysis.subtyping.subtypes import subtype
from benchmarks.timing import Unavailable, cohort_file

METHODS = (*SELECTIONS, "auto")
PATIENTS, SUBTYPES, INFORMATIVE, SEEDS = 150, 4, 20, 5

#: For each simulation: the features in a layer, and how unequal their scales are.
SIMULATIONS = {
    "20 informative features in 200": (200, 0.0),
    "20 in 1,000": (1000, 0.0),
    "20 in 200, all on unrelated scales": (200, 1.0),
}


def _simulated(features: int, unequal: float, seed: int) -> dict[str, Dataset]:
    rng = np.random.default_rng(seed)
    ids = [f"S{number}" for number in range(PATIENTS)]
    truth = np.arange(PATIENTS) % SUBTYPES
    layers = {}
    for name in "abc":
        values = rng.normal(size=(PATIENTS, features))
        values[:, :INFORMATIVE] += rng.normal(size=(SUBTYPES, INFORMATIVE))[truth]
        frame = pd.DataFrame(values * rng.lognormal(0, unequal, features), ids).add_prefix("gene")
        layers[name] = dataset_from_frames(frame, pd.DataFrame({"truth": truth}, ids))
    return layers


def _public(cohort: str) -> dict[str, Dataset]:
    clinical = cohort_file(f"omics/{cohort}/clinical.tsv")
    return {p.name: read_dataset(p, clinical) for p in clinical.parent.glob("*.tsv.gz")}


def _runs(layers: dict[str, Dataset]) -> list[SubtypeResult]:
    return [
        subtype(layers, SubtypeSettings(select=method, clusters=SUBTYPES, compare=False, time=""))
        for method in METHODS
    ]


def _agreement(results: list[SubtypeResult], column: str) -> list[float]:
    return [adjusted_rand_score(result.patients[column], result.labels) for result in results]


def rows() -> Iterator[tuple[str, list[float]]]:
    """Yield each piece of evidence with its figure for each method."""
    for title, shape in SIMULATIONS.items():
        scores = [_agreement(_runs(_simulated(*shape, seed)), "truth") for seed in range(SEEDS)]
        yield f"Simulated, {title}", list(np.mean(scores, axis=0))
    for cohort in ("brca", "coad", "gbm", "lusc"):
        with suppress(Unavailable):
            results = _runs(_public(cohort))
            if "pam50" in results[0].patients:
                yield f"TCGA-{cohort.upper()}, against PAM50", _agreement(results, "pam50")
            yield f"TCGA-{cohort.upper()}, stability", [r.stability.mean() for r in results]


if __name__ == "__main__":
    print("| Evidence |", " | ".join([*SELECTIONS.values(), "automatic"]), "|")
    print("|---" * (len(METHODS) + 1) + "|")
    for title, figures in rows():
        print(f"| {title} |", " | ".join(f"{round(x, 2) + 0:.2f}" for x in figures), "|")
