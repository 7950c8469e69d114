"""Find the outcome column, its classes and the control class among sample annotations."""

import re
from collections.abc import Iterable

import pandas as pd

from analysis.dataset import PATIENT
from analysis.errors import InputError
from analysis.wording import listed

MAX_CLASSES = 50

_OUTCOME_NAMES = (
    *("outcome", "group", "class", "label", "condition", "diagnosis", "phenotype", "disease"),
    *("disease state", "sample type", "tissue type", "status", "type", "tissue", "cohort"),
)
_CONTROL = re.compile(
    r"\b(normals?|controls?|ctrl|healthy|benign|adjacent|untreated|wild ?type|wt"
    r"|(non|no|not) ?(tumou?r|cancer|malignant|diseased?)(al|ous)?)\b"
)


def _plain(text: str) -> str:
    return re.sub(r"[\s_.-]+", " ", text).strip().casefold()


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
    for control, case in (("0", "1"), ("false", "true"), ("no", "yes"), ("n", "t")):
        if set(names) == {control, case}:
            return names[control]
    # "Normal-like" is a subtype of breast cancer.
    found = [name for key, name in names.items() if _CONTROL.search(key) and "like" not in key]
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
