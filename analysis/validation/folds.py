"""Folds that are stratified by class and keep each patient's samples together."""

import numpy as np

from analysis.arrays import Integers


def class_table(labels: Integers, patients: Integers) -> Integers:
    """Return patients × classes: how many samples each patient has in each class."""
    table = np.zeros((patients.max() + 1, labels.max() + 1), np.intp)
    np.add.at(table, (patients, labels), 1)
    return table


def possible_folds(labels: Integers, patients: Integers, wanted: int) -> int:
    """Return ``wanted``, or fewer if some class has too few patients for one in each fold."""
    return int(min(wanted, (class_table(labels, patients) > 0).sum(axis=0).min()))


def assign_folds(labels: Integers, patients: Integers, folds: int, seed: int) -> Integers:
    """Return each sample's fold, from 0.

    Patients are dealt out in random order, those of the rarest class first, each to the fold that
    has the fewest patients of their rarest class. scikit-learn's ``StratifiedGroupKFold`` balances
    samples instead, and can leave a fold with no patient of a small class.
    """
    patients = np.unique(patients, return_inverse=True)[1]
    member = class_table(labels, patients) > 0
    member = member[:, np.argsort(member.sum(axis=0), kind="stable")]
    rarest = member.argmax(axis=1)
    shuffled = np.random.default_rng(seed).permutation(len(member))
    held = np.zeros((folds, member.shape[1]), np.intp)
    fold_of = np.empty(len(member), np.intp)
    for patient in shuffled[np.lexsort((-member.sum(axis=1)[shuffled], rarest[shuffled]))]:
        load = held[:, rarest[patient]] * member.size + held.sum(axis=1)
        fold_of[patient] = fold = load.argmin()
        held[fold] += member[patient]
    return fold_of[patients]
