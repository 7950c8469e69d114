"""Work out each sample's patient, and tumour or normal from its barcode."""

from collections import Counter

import pandas as pd

from analysis.dataset import PATIENT, Note
from analysis.io.numbers import is_missing
from analysis.io.vocabulary import name_key, names_patients
from analysis.outcome import guess_outcome
from analysis.sample_ids import barcode_group, barcode_patient, patient_key
from analysis.wording import counted

GROUP = "group"
_PATIENT_NOTE = Note("inferred", "Took each sample's patient from its TCGA barcode.")
_GROUP_NOTE = Note("inferred", "Made the column group, tumour or normal, from the TCGA barcodes.")


def _named_patients(samples: pd.DataFrame) -> tuple[str, list[str]]:
    """Return the column that names patients, and its cells."""
    by_barcode = all(map(barcode_patient, samples.index))
    for name in sorted(samples.columns, key=lambda name: name.casefold() != PATIENT):
        cells = samples[name].tolist()
        counts = Counter(filter(None, cells))
        # "Subject" may as well hold "patient" and "control", and "pair" may hold yes and no.
        has_ids = (
            len(counts) > 2
            or name_key(name).endswith("id")
            or any(cell[-1].isdigit() for cell in counts)
        )
        if name.casefold() == PATIENT or (names_patients(name) and has_ids and not by_barcode):
            # A patient may be called NA, but not one who has far more samples than any other.
            usual = max((n for cell, n in counts.items() if not is_missing(cell)), default=0)
            return name, ["" if is_missing(c) and counts[c] > 2 * usual else c for c in cells]
    return "", [""] * len(samples)


def patients_of(samples: pd.DataFrame) -> list[str]:
    """Return each sample's patient, or ``""``, in the spelling of its column or barcode."""
    named = _named_patients(samples)[1]
    return [name or barcode_patient(at) for name, at in zip(named, samples.index, strict=True)]


def add_patients(samples: pd.DataFrame, notes: list[Note]) -> None:
    """Make the column ``patient``, with one spelling for each patient."""
    column, named = _named_patients(samples)
    patients = patients_of(samples)
    if not any(patients):
        if PATIENT in samples:
            samples[PATIENT] = ""
        return
    if column not in ("", PATIENT):
        notes.append(Note("inferred", f"Took each sample's patient from column {column!r}."))
    elif not any(named):
        notes.append(_PATIENT_NOTE)
    counts, spellings = Counter(patients), {"": ""}
    for name in sorted(counts, key=lambda name: (-counts[name], len(name), name)):
        spellings.setdefault(patient_key(name), name)
    samples[PATIENT] = [spellings[patient_key(name)] for name in patients]
    changes = {f"{a} = {b}" for a, b in zip(patients, samples[PATIENT], strict=True) if a != b}
    if changes:
        message = f"Merged {counted(len(changes), 'other spelling')} of a patient's id."
        notes.append(Note("merged", message, tuple(sorted(changes))))


def add_barcode_groups(samples: pd.DataFrame, notes: list[Note]) -> None:
    """Make the column ``group`` from barcodes, unless the tables offer an outcome of their own."""
    groups = [barcode_group(sample) for sample in samples.index]
    if not any(groups) or GROUP in map(name_key, samples.columns):
        return
    is_bare = set(samples.columns) <= {PATIENT, "cohort"}
    outcome = name_key(guess_outcome(samples) or "")
    says_no_more = outcome in ("", "sampletype", "tissuetype", "cohort")
    if is_bare or (says_no_more and {"tumour", "normal"} <= set(groups)):
        samples[GROUP] = groups
        notes.append(_GROUP_NOTE)


def remove_derived(samples: pd.DataFrame, notes: list[Note]) -> None:
    """Take away what was read from barcodes, so that a table added later can overrule it."""
    for column, note in ((PATIENT, _PATIENT_NOTE), (GROUP, _GROUP_NOTE)):
        if note in notes:
            notes.remove(note)
            del samples[column]
