"""The random-label test: the whole pipeline, selection included, on shuffled labels."""

from collections import defaultdict

import numpy as np

from analysis.arrays import Floats, Integers
from analysis.classifier import class_scores
from analysis.progress import steps
from analysis.threads import thread_map
from analysis.validation.curves import auc
from analysis.validation.intervals import Estimate, wilson
from analysis.validation.metrics import scored_classes
from analysis.validation.pipeline import Pipeline, Trial, for_splits, pooled
from analysis.validation.splits import Folds, random_folds

#: With fewer samples in a class, shuffling inside the folds would allow too few arrangements.
_FEW_SAMPLES = 20


def shuffled_labels(
    labels: Integers, patients: Integers, strata: Integers, random: np.random.Generator
) -> Integers:
    """Return labels that are random but keep the design.

    Within a stratum, patients with the same number of samples trade their sets of labels, and each
    set is dealt out at random. So a pair stays a pair, and replicates keep one label.
    """
    rows_of = defaultdict(list)
    for row, key in enumerate(zip(strata.tolist(), patients.tolist(), strict=True)):
        rows_of[key].append(row)
    alike = defaultdict(list)
    for (stratum, _), rows in rows_of.items():
        alike[stratum, len(rows)].append(rows)
    result = labels.copy()
    for table in map(np.array, alike.values()):
        result[table] = random.permuted(random.permutation(labels[table]), axis=1)
    return result


def mean_auc(scores: Floats, labels: Integers) -> float:
    """Return the AUC, or its mean over several classes."""
    columns = class_scores(scores)
    return float(np.mean([auc(columns[:, k], labels == k) for k in scored_classes(labels, scores)]))


def null_aucs(pipeline: Pipeline, folds: Folds, size: int) -> Floats:
    """Return the held-out AUC of each repeat.

    Labels are shuffled inside the folds, which keeps them stratified and lets the repeats share
    each training matrix. A small study is shuffled whole, and gets new folds each time.
    """
    settings = pipeline.settings
    random = np.random.default_rng([settings.seed, 1])
    refold = not folds.column and np.bincount(folds.labels).min() < _FEW_SAMPLES
    strata = np.zeros_like(folds.of_sample) if refold else folds.of_sample
    labelings = [
        shuffled_labels(folds.labels, folds.patients, strata, random)
        for _ in range(settings.permutations)
    ]
    label = "Repeating on random labels"
    if refold:

        def repeat(labels: Integers) -> float:
            splits = random_folds(labels, folds.patients, len(folds.names), settings.seed).outer
            trials = [
                pipeline.trials(pipeline.training(train), test, [size], labels)[0]
                for train, test in splits
            ]
            return mean_auc(pooled(splits, trials), labels)

        return np.array(for_splits(pipeline.study, repeat, labelings, label))

    def repeats_of(train: Integers, test: Integers) -> list[Trial]:
        training = pipeline.training(train)
        return thread_map(lambda y: pipeline.trials(training, test, [size], y)[0], labelings)

    splits = folds.outer
    by_fold = [repeats_of(*split) for split in steps(splits, label)]
    repeats = zip(labelings, *by_fold, strict=True)
    return np.array([mean_auc(pooled(splits, trials), labels) for labels, *trials in repeats])


def permutation_p(observed: float, null: Floats) -> Estimate:
    """Return the share of repeats, the real one included, that did at least as well."""
    return wilson((1 + np.sum(null >= observed - 1e-12)) / (1 + len(null)), 1 + len(null))
