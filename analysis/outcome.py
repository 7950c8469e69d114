"""Find the outcome column, its classes and the control class among sample annotations."""

import re
from collections.abc import Iterable
from itertools import permutations

import pandas as pd

from analysis.dataset import PATIENT
from analysis.errors import InputError
from analysis.io.numbers import is_missing
from analysis.wording import listed

MAX_CLASSES = 50

_OUTCOME_NAMES = (
    *("outcome", "group", "class", "label", "condition", "diagnosis", "phenotype", "disease"),
    *("disease state", "sample type", "tissue type", "status", "type", "tissue", "cohort"),
)
#: The ways of naming healthy tissue. "Normal-like" is a subtype of breast cancer.
HEALTHY = (
    r"\b(normals?(?! ?like)|controls?|ctr?l|healthy|benign|adjacent"
    r"|(non|no|not) ?(tumou?r|cancer|malignant|diseased?)\w*)\b"
)
_CONTROL = re.compile(HEALTHY + r"|\b(untreated|wild ?type|wt)\b")
#: Classes that come as a pair, the control first.
_PAIRS = (
    *(("0", "1"), ("false", "true"), ("no", "yes"), ("n", "t")),
    *(("negative", "positive"), ("neg", "pos"), ("absent", "present")),
)
_UNKNOWN = re.compile(r"\[.*\]|'--|unknown|missing|not (reported|available)")


def _plain(text: str) -> str:
    return re.sub(r"[\s_.-]+", " ", text).strip().casefold().replace("tumour", "tumor")


def find_name(name: str, names: Iterable[str], what: str) -> str:
    """Return the one of ``names`` that the user meant, whatever its case and spacing."""
    known = [each for each in dict.fromkeys(names) if each]
    if name in known:
        return name
    for fold in (lambda text: text.strip().casefold(), _plain):
        matches = [each for each in known if fold(each) == fold(name)]
        if len(matches) == 1:
            return matches[0]
    choices = f"Choose from {listed(map(repr, known), 30)}." if known else "There is none."
    raise InputError(f"There is no {what} called {name!r}. {choices}")


def find_column(name: str, samples: pd.DataFrame) -> str:
    """Return the sample column that the user meant."""
    return find_name(name, samples.columns, "sample column")


def class_names(labels: pd.Series) -> list[str]:
    """Return the distinct values of a column, sorted, without the missing one."""
    return sorted(set(labels) - {""})


def known(column: pd.Series) -> pd.Series:
    """Return a column with ``""`` for every way of writing that the value is unknown."""
    plain = {cell: cell.strip().casefold() for cell in set(column)}
    # "None" is a class of treatment, or of smoking, and a minus beside a plus is a test's result.
    classes = {"none", *"-–" * ("+" in plain.values())}
    blank = [
        cell
        for cell, text in plain.items()
        if (is_missing(text) and text not in classes) or _UNKNOWN.fullmatch(text)
    ]
    return column.mask(column.isin(blank), "")


def outcome_labels(column: pd.Series, control: str | None) -> pd.Series:
    """Return each sample's class, or ``""``.

    A word such as "unknown" is a class only if it is named as the control, or if there would
    otherwise be no two classes to tell apart. NA may be a name too.
    """
    labels = known(column).mask(column.str.casefold() == (control or "").casefold(), column)
    sizes = labels[labels != ""].value_counts()
    if len(sizes) < 2:
        return column
    # Beside cases and controls, or as a stray few, it is how R writes a missing value.
    is_na = column.str.casefold() == "na"
    is_a_name = not guess_control(list(sizes.index)) and 2 * is_na.sum() >= sizes.mean()
    return labels.mask(is_na & is_a_name & (is_na.sum() > 2), column)


def grouping_columns(samples: pd.DataFrame) -> list[str]:
    """Return the columns that split the samples into a few groups."""
    return [
        column
        for column in samples.columns
        if column != PATIENT
        and 2 <= len(class_names(samples[column])) <= min(MAX_CLASSES, max(2, len(samples) // 2))
    ]


def guess_control(classes: list[str]) -> str | None:
    """Return the class that reads as a control, if exactly one does."""
    names = {_plain(name): name for name in classes}
    for control, case in permutations(names) if len(names) == 2 else ():
        negates = re.fullmatch(f"(un|non|no|not) ?{re.escape(case)}", control)
        is_opposite = (control, case) in _PAIRS or negates or case in ("case", "cases")
        if is_opposite and not _CONTROL.search(case):
            return names[control]
    found = [name for key, name in names.items() if _CONTROL.search(key)]
    return found[0] if len(found) == 1 else None


def guess_outcome(samples: pd.DataFrame) -> str | None:
    """Return the column that most likely holds the outcome, or nothing if that is unclear."""
    columns = grouping_columns(samples)
    by_name = {_plain(column): column for column in samples.columns}
    for name in _OUTCOME_NAMES:
        if by_name.get(name) in columns:
            return by_name[name]
    with_control = [
        column
        for column in columns
        if _CONTROL.search(_plain(guess_control(class_names(samples[column])) or ""))
    ]
    if len(with_control) == 1:
        return with_control[0]
    only = [column for column in samples.columns if column != PATIENT]
    return columns[0] if len(only) == len(columns) == 1 else None
