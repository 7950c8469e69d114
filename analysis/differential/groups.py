"""Decide which samples are compared with which: the two groups, their blocks and repeats."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Integers, Mask, Matrix
from analysis.dataset import PATIENT
from analysis.differential.linear_model import membership
from analysis.differential.settings import DifferentialSettings
from analysis.errors import InputError
from analysis.outcome import find_column, find_name
from analysis.study import Study
from analysis.wording import counted, listed


@dataclass(frozen=True, eq=False)
class Groups:
    """Two groups of replicates. A replicate is a sample, or one patient's merged samples.

    Attributes
    ----------
    rows, replicates
        The study's samples that take part, and the replicate that each belongs to.
    labels, blocks
        For each replicate, 1 if it is a case and 0 if not, and its block.
    block
        The column that gave the blocks, or ``""``.
    """

    case: str
    baseline: str
    rows: Integers
    replicates: Integers
    labels: Integers
    blocks: Integers
    block: str

    def merged(
        self, values: Matrix, rows: Integers, run: slice = slice(None), average: bool = True
    ) -> Matrix:
        """Return a run of the replicates, from the ``rows`` of ``values`` that hold the samples.

        An average skips missing values; a sum with one is missing.
        """
        if len(self.labels) == len(rows):
            return values[rows[run]]
        members = membership(self.replicates, len(self.labels))[run]
        used = np.unique(members.indices)
        members, samples = members[:, used].astype(values.dtype), values[rows[used]]
        if not average:
            return members @ samples
        with np.errstate(invalid="ignore"):
            return (members @ np.nan_to_num(samples)) / (members @ ~np.isnan(samples))


def make_groups(study: Study, settings: DifferentialSettings, notes: list[str]) -> Groups:
    """Apply the settings to a study, adding to ``notes`` whatever was decided for the user."""
    study.require_classes(1)
    cases, baselines = _classes(study, settings, notes)
    rows = np.flatnonzero(np.isin(study.labels, [*cases, *baselines]))
    is_case = np.isin(study.labels, cases)
    block = settings.block and find_column(settings.block, study.samples)
    if block is None and not settings.published and _in_both(study.patients, is_case, rows).all():
        block = PATIENT
        notes.append("Every sample is paired, so the groups were compared within each patient.")
    blocks = study.patients if block == PATIENT else np.zeros_like(study.labels)
    if block and block != PATIENT:
        values = study.samples[block].to_numpy(str)
        if len(blank := study.samples.index[rows[values[rows] == ""]]):
            notes.append(
                f"Left out {counted(len(blank), 'sample')} with no {block}: {listed(blank)}."
            )
        rows, blocks = rows[values[rows] != ""], np.unique(values, return_inverse=True)[1]
    if block:
        _check_blocks(block, _in_both(blocks, is_case, rows), notes)
    _note_ignored_pairs(study.patients, blocks, is_case, rows, notes)
    replicates = _replicates(study, settings, [blocks[rows], is_case[rows]], rows, notes)
    first = rows[np.unique(replicates, return_index=True)[1]]
    groups = Groups(
        case=_name(study, cases),
        baseline=_name(study, baselines),
        rows=rows,
        replicates=replicates,
        labels=is_case[first].astype(np.intp),
        blocks=np.unique(blocks[first], return_inverse=True)[1],
        block=block or "",
    )
    _check_replication(groups)
    return groups


def _classes(
    study: Study, settings: DifferentialSettings, notes: list[str]
) -> tuple[list[int], list[int]]:
    """Return the classes of the case group and of the baseline group."""
    every = list(range(len(study.classes)))
    if settings.case:
        what = f"class of column {study.settings.outcome!r}"
        cases = [study.classes.index(find_name(settings.case, study.classes, what))]
    else:
        cases = every[1:] if study.has_control else every[-1:]
        if len(every) > 2:
            taken = "pooled" if study.has_control else "set against the rest"
            notes.append(
                f"There are {len(every)} classes, and {_name(study, cases)} "
                f"{'were' if len(cases) > 1 else 'was'} {taken}. To look at another class on its "
                "own, name it as the case class (--case)."
            )
    if study.has_control and settings.against == "control" and cases != [0]:
        return cases, [0]
    return cases, [code for code in every if code not in cases]


def _name(study: Study, codes: list[int]) -> str:
    names = [study.classes[code] for code in codes]
    return listed(names) if len(names) <= 3 else f"the other {len(names)} classes"


def _in_both(codes: Integers, is_case: Mask, rows: Integers) -> Mask:
    """Tell, for each of ``rows``, whether its code occurs in both groups."""
    codes, is_case = codes[rows], is_case[rows]
    return np.isin(codes, codes[is_case]) & np.isin(codes, codes[~is_case])


def _check_blocks(block: str, informative: Mask, notes: list[str]) -> None:
    if not informative.any():
        raise InputError(
            f"No value of column {block!r} occurs in both groups, so its effect cannot be told "
            "from the outcome's. Block by another column, or by none."
        )
    if not informative.all():
        notes.append(
            f"Only {informative.sum():,} of {counted(len(informative), 'sample')} share their "
            f"{block} with a sample of the other group; the fold changes rest on those."
        )


def _note_ignored_pairs(
    patients: Integers, blocks: Integers, is_case: Mask, rows: Integers, notes: list[str]
) -> None:
    shared = set(patients[rows[_in_both(patients, is_case, rows)]])
    one_patient_a_block = len({(blocks[row], patients[row]) for row in rows}) == len(
        set(blocks[rows])
    )
    if shared and not one_patient_a_block:
        notes.append(
            f"The samples of {counted(len(shared), 'patient')} in both groups were counted as "
            "independent. To compare within patients, block by patient (--block patient)."
        )


def _replicates(
    study: Study,
    settings: DifferentialSettings,
    cells: list[Integers | Mask],
    rows: Integers,
    notes: list[str],
) -> Integers:
    """Number the samples so that a patient's samples in one block and group share a number."""
    keys = np.column_stack([study.patients[rows], *cells])
    _, merged, sizes = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
    repeated = sorted({study.patient_ids[row] for row in rows[sizes[merged.ravel()] > 1]})
    if not repeated:
        return np.arange(len(rows))
    who = f"Repeated samples of {counted(len(repeated), 'patient')} ({listed(repeated, 4)})"
    if settings.published or settings.keep_repeats:
        notes.append(f"{who} were counted as independent, which makes p-values optimistic.")
        return np.arange(len(rows))
    notes.append(f"{who} were merged, so that a patient counts once in a group.")
    return merged.ravel()


def _check_replication(groups: Groups) -> None:
    for name, count in zip((groups.baseline, groups.case), np.bincount(groups.labels), strict=True):
        if count < 2:
            raise InputError(
                f"The group {name!r} has one patient, and a test needs at least two in each. Add "
                "samples or, if that patient's samples are true replicates, keep them apart "
                "(--keep-repeats)."
            )
    if len(groups.labels) <= groups.blocks.max() + 2:
        raise InputError(
            f"Blocking by {groups.block!r} leaves no replicates to measure variation from. Block "
            "by another column, or by none."
        )
