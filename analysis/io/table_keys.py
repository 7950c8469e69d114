"""Find the column of a sample table that holds the ids, and each sample's row in it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.io.sample_tables import class_key
from analysis.io.vocabulary import is_summary, names_any_id, names_patients, names_samples, share
from analysis.sample_ids import barcode_group, barcode_sample_type, match_samples, patient_key

_GROUPS = {"tumor": "tumour", "primary tumor": "tumour", "normal": "normal"}


@dataclass(frozen=True)
class Match:
    """The key column, each sample's key in it or ``""``, and the rows that have each key."""

    column: int
    keys: list[str]
    rows: dict[str, list[int]]

    @property
    def count(self) -> int:
        """The number of samples that have a row."""
        return sum(map(bool, self.keys))

    @property
    def unused(self) -> list[str]:
        """The keys that no sample has."""
        used = set(self.keys)
        return [key for key in self.rows if key not in used and not is_summary(key)]


def key_columns(table: pd.DataFrame) -> Iterator[list[int]]:
    """Yield the columns that may hold the ids, in groups from the likeliest down."""
    names = list(table.columns)
    samples = [at for at, name in enumerate(names) if names_samples(name)]
    patients = [at for at, name in enumerate(names) if names_patients(name)]
    plain = [at for at, name in enumerate(names) if names_any_id(name) or not at]
    plain = [at for at in plain if at not in (*samples, *patients)]
    yield samples
    # Beside a column of sample ids, a column of numbers is no id.
    yield [at for at in plain if not (samples and all(map(str.isdecimal, table.iloc[:, at])))]
    yield [] if samples else patients
    yield [
        at
        for at in range(len(names))
        if at not in (*samples, *patients, *plain)
        and 2 * len(set(cells := table.iloc[:, at].tolist())) > len(cells)
        and share(cells, str.isdecimal) < 1
    ]


def match_table(table: pd.DataFrame, samples: list[str], patients: list[str]) -> Match | None:
    """Match by sample id, or else by patient, so that a patient's row serves all their samples."""
    for group in key_columns(table):
        matches = [_match_column(table, at, samples, patients) for at in group]
        if (best := max(matches, key=lambda match: match.count, default=None)) and best.count:
            return best
    # The matrix may be named by patients where the table has samples too.
    whole = ["" if barcode_sample_type(sample) else sample for sample in samples]
    for at, name in enumerate(table.columns):
        if names_patients(name) and (match := _match_column(table, at, whole, [])).count:
            return match
    return None


def _match_column(table: pd.DataFrame, at: int, samples: list[str], patients: list[str]) -> Match:
    rows = defaultdict(list)
    for row, key in enumerate(table.iloc[:, at]):
        if key:
            rows[key].append(row)
    known = [*rows, ""]
    keys = [known[found] for found in match_samples(samples, rows, shared=True)]
    by_patient = {patient_key(key): key for key in rows if not barcode_sample_type(key)}
    through_patients = [by_patient.get(patient_key(name), "") for name in patients]
    is_patient_column = names_patients(table.columns[at])
    if any(through_patients) and (is_patient_column or not any(keys)):
        keys = [own or shared for own, shared in zip(keys, through_patients, strict=True)]
    return Match(at, _without_contradictions(table, samples, keys, rows), dict(rows))


def _without_contradictions(
    table: pd.DataFrame, samples: list[str], keys: list[str], rows: dict[str, list[int]]
) -> list[str]:
    """A patient's row that says "tumour" does not describe that patient's normal sample."""
    doubtful = [
        at
        for at, (sample, key) in enumerate(zip(samples, keys, strict=True))
        if key and barcode_group(sample) and not barcode_sample_type(key)
    ]
    for _, column in table.items() if doubtful else ():
        groups = {cell: _GROUPS.get(class_key(cell)) for cell in set(column) if cell}
        if groups and all(groups.values()) and "tumour" in groups.values():
            cells = np.array(column)
            for at in doubtful:
                said = keys[at] and groups.get(cells[rows[keys[at]][0]])
                keys[at] = keys[at] if said in (None, barcode_group(samples[at])) else ""
    return keys
