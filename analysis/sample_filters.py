"""Leave samples out, and say which."""

from collections import defaultdict

import pandas as pd

from analysis.arrays import Mask
from analysis.dataset import PATIENT, Note
from analysis.errors import InputError
from analysis.outcome import find_column, find_name
from analysis.wording import counted


def patient_ids(samples: pd.DataFrame) -> list[str]:
    """Return each sample's patient. A sample with no named patient is its own."""
    named = samples.get(PATIENT, samples.index)
    return [patient or sample for patient, sample in zip(named, samples.index, strict=True)]


def drop(keep: pd.Series, unwanted: pd.Series | Mask, reason: str, notes: list[Note]) -> None:
    """Clear ``keep`` for the unwanted samples, and note those that it had held."""
    dropped = sorted(keep.index[keep & unwanted])
    if dropped:
        message = f"Left out {counted(len(dropped), 'sample')} {reason}."
        notes.append(Note("dropped", message, tuple(dropped)))
        keep[dropped] = False
        if not keep.any():
            raise InputError(f"No sample is left after leaving out those {reason}.")


def filter_samples(
    samples: pd.DataFrame, where: tuple[str, ...], exclude: tuple[str, ...], notes: list[Note]
) -> pd.Series:
    """Return which samples are not excluded and have one of the wanted values in each column."""
    keep = pd.Series(True, samples.index)
    wanted = defaultdict(list)
    for condition in where:
        name, equals, value = condition.partition("=")
        if not equals:
            raise InputError(f"The sample filter {condition!r} must read COLUMN=VALUE.")
        column = find_column(name, samples)
        wanted[column].append(find_name(value, samples[column], f"value of column {column!r}"))
    for column, values in wanted.items():
        reason = f"whose {column} is not {' or '.join(values)}"
        drop(keep, ~samples[column].isin(values), reason, notes)
    drop(keep, samples.index.isin(exclude), "that you excluded", notes)
    return keep
