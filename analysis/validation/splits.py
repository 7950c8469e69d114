"""The training and test rows of a study's folds."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from analysis.arrays import Integers, Mask
from analysis.errors import InputError
from analysis.outcome import find_column
from analysis.study import Study
from analysis.validation.folds import assign_folds, class_table, possible_folds
from analysis.validation.settings import MAX_FOLDS, FoldSettings
from analysis.wording import counted

_BLOCKS = 5
#: With this many patients in every class, two inner folds are enough to calibrate an outer one.
_AMPLE_PATIENTS = 50


class Split(NamedTuple):
    """Rows to learn from, and rows of other patients to score."""

    train: Integers
    test: Integers


@dataclass(frozen=True, eq=False)
class Folds:
    """Each sample's fold, from 0, with the labels and patients that the folds respect.

    Attributes
    ----------
    column
        The column whose values are the folds; empty for random folds.
    """

    of_sample: Integers
    names: tuple[str, ...]
    labels: Integers
    patients: Integers
    column: str = ""
    notes: tuple[str, ...] = ()

    @property
    def outer(self) -> list[Split]:
        """One split for each fold."""
        return [self._without(self.of_sample == fold) for fold in range(len(self.names))]

    @property
    def blocks(self) -> Integers:
        """Each sample's block: the folds, merged into at most five."""
        return self.of_sample % _BLOCKS

    @property
    def inner(self) -> dict[tuple[int, int], Split]:
        """The splits that leave out two blocks, where enough patients remain.

        A model that saw neither block scores each of them for the other. So every outer fold gets
        held-out scores of its own training samples, at half the cost of plain nesting.
        """
        count = min(len(self.names), _BLOCKS)
        pairs = list(combinations(range(count), 2))
        if not self.column and _fewest_patients(self.labels, self.patients) >= _AMPLE_PATIENTS:
            pairs = [(a, b) for a, b in pairs if b - a in (1, count - 1)]
        splits = {pair: self._without(np.isin(self.blocks, pair)) for pair in pairs}
        return {pair: split for pair, split in splits.items() if self.trains_every_class(split)}

    def trains_every_class(self, split: Split) -> bool:
        """Tell whether two patients of each class are left to learn from."""
        labels, patients = self.labels[split.train], self.patients[split.train]
        complete = len(np.unique(labels)) == self.labels.max() + 1
        return complete and _fewest_patients(labels, patients) >= 2

    def _without(self, held_out: Mask) -> Split:
        related = np.isin(self.patients, self.patients[held_out])
        return Split(np.flatnonzero(~related), np.flatnonzero(held_out))


def _fewest_patients(labels: Integers, patients: Integers) -> int:
    return int((class_table(labels, patients) > 0).sum(axis=0).min())


def random_folds(labels: Integers, patients: Integers, wanted: int, seed: int) -> Folds:
    """Return stratified folds of patients: fewer than wanted if a class is too small."""
    count = possible_folds(labels, patients, wanted)
    note = f"The smallest class has {count} patients, so there are {count} folds, not {wanted}."
    return Folds(
        of_sample=assign_folds(labels, patients, count, seed),
        names=tuple(str(fold + 1) for fold in range(count)),
        labels=labels,
        patients=patients,
        notes=(note,) * (count < wanted),
    )


def make_folds(study: Study, settings: FoldSettings, seed: int, by_patient: bool = True) -> Folds:
    """Return the folds that the settings ask for, each with enough left to learn from."""
    study.require_classes()
    patients = study.patients if by_patient else np.arange(len(study.rows))
    if settings.leave_out:
        folds = _batch_folds(study, find_column(settings.leave_out, study.samples), patients)
    else:
        folds = random_folds(study.labels, patients, settings.folds, seed)
    for name, split in zip(folds.names, folds.outer, strict=True):
        if not folds.trains_every_class(split):
            held = f"{folds.column} {name!r}" if folds.column else f"fold {name}"
            remedy = "Hold out by another column, or by none" if folds.column else "Use more folds"
            raise InputError(
                f"With {held} held out, a class has fewer than two patients left to learn from. "
                f"{remedy}."
            )
    return folds


def _batch_folds(study: Study, column: str, patients: Integers) -> Folds:
    names, of_sample = np.unique(
        study.samples[column].replace("", "not given"), return_inverse=True
    )
    if not 2 <= len(names) <= MAX_FOLDS:
        raise InputError(
            f"Column {column!r} has {counted(len(names), 'value')}. Holding out by a column needs "
            f"2 to {MAX_FOLDS}: choose a column of batches or sites."
        )
    return Folds(of_sample, tuple(names), study.labels, patients, column)
