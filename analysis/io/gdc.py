"""The tables of a GDC download: the sample sheet, and clinical files old and new."""

import re

import numpy as np
import pandas as pd

from analysis.dataset import PATIENT, Note
from analysis.io.vocabulary import name_key

_PATIENT_COLUMNS = ("cases.submitter_id", "case_submitter_id", "submitter_id")
_LAST_SEEN = ("daystolastfollowup", "daystofollowup", "daystolastknownalive", "lastcontactdaysto")
#: The tables of the GDC that other sites put before or after a column's name.
_TABLE_NAME = re.compile(
    r"^(patient|demographic|diagnoses|follow_ups)\.|\.(demographic|diagnoses)$"
)
#: Firehose writes the status as 1 and 0.
_EVENTS = {"dead": "1", "deceased": "1", "1": "1", "alive": "0", "living": "0", "0": "0"}
_OWN_SURVIVAL = {"time", "event", "ostime", "osmonths"}

FILE_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
NAMED_BY_SHEET = "Named the samples by the GDC sample sheet."


def is_sample_sheet(names: list[str]) -> bool:
    """Tell the sheet that says which sample each downloaded file belongs to."""
    return {"File Name", "Sample ID"} <= set(names)


def tidy_sample_sheet(sheet: pd.DataFrame) -> pd.DataFrame:
    """Keep one id where GDC lists each pooled aliquot's, as in ``C3L-1, C3L-1``."""
    sheet = sheet.copy()
    for column in ("Case ID", "Sample ID"):
        if column in sheet:
            sheet[column] = [min(cell.split(", ")) for cell in sheet[column]]
    for column in ("Sample Type", "Tissue Type", "Tumor Descriptor"):
        if column in sheet:
            sheet[column] = [", ".join(sorted(set(cell.split(", ")))) for cell in sheet[column]]
    return sheet


def is_clinical_file(names: list[str]) -> bool:
    """Tell ``clinical.tsv`` and its kin, which have a row for each treatment or visit."""
    keys = {name_key(name.rpartition(".")[2]) for name in names}
    return (
        not keys.isdisjoint({"vitalstatus", "daystofollowup", "treatmenttype"})
        and not keys.isdisjoint({"caseid", "projectid"})
        and any(column in names for column in _PATIENT_COLUMNS)
    )


def one_row_per_patient(table: pd.DataFrame) -> pd.DataFrame:
    """Join each patient's rows: the latest follow-up, and every distinct value of the rest."""
    table = table.loc[:, (table != "").any().to_numpy()]
    table = table.loc[:, ~table.columns.duplicated()]
    key = next(column for column in _PATIENT_COLUMNS if column in table)
    patients = table[key]
    table = table.drop(columns=key).rename(columns=lambda name: name.rpartition(".")[2])
    table = table.loc[:, ~table.columns.duplicated() & ~table.columns.str.endswith("_id")]
    # Newer files add rows for earlier cancers and relapses, with stages of their own.
    is_other = table.get("diagnosis_is_primary_disease", patients).str.lower() == "false"
    is_other &= ~is_other.groupby(patients).transform("all")
    merged = {}
    for name, cells in table.items():
        is_visit = name_key(str(name)) in _LAST_SEEN
        found: dict[str, dict[str, None]] = {patient: {} for patient in patients}
        for patient, cell, other in zip(patients, cells, is_other, strict=True):
            if cell and (is_visit or not other):
                found[patient][cell] = None
        merged[name] = [
            max(each, key=_days, default="") if is_visit else "; ".join(sorted(each))
            for each in found.values()
        ]
    return pd.DataFrame({PATIENT: patients.unique(), **merged}, dtype=object)


def _days(cell: str) -> float:
    return float(np.nan_to_num(pd.to_numeric(cell, errors="coerce"), nan=-np.inf))


def add_survival(samples: pd.DataFrame, notes: list[Note]) -> None:
    """Add ``time`` and ``event`` where survival is split between death and last follow-up."""
    columns = {name_key(_TABLE_NAME.sub("", name)): name for name in samples.columns}
    died = columns.get("daystodeath", columns.get("deathdaysto"))
    last_seen = [columns[key] for key in _LAST_SEEN if key in columns]
    if (
        "vitalstatus" not in columns
        or not (last_seen or died)
        or not _OWN_SURVIVAL.isdisjoint(columns)
    ):
        return
    status = samples[columns["vitalstatus"]].str.lower()
    event = status.map(_EVENTS).fillna("")
    death = samples.get(died, pd.Series("", samples.index))
    # Numbers mean dead and alive only where the days to death bear that out.
    is_numbered = status.isin(["0", "1"])
    if is_numbered.any() and set(event[death != ""]) != {"1"}:
        return
    seen = [max(row, key=_days, default="") for row in samples[last_seen].to_numpy()]
    samples["time"] = np.where(event == "1", death, np.where(event == "0", seen, "")).astype(object)
    samples["event"] = event
    message = (
        "Made the columns time and event: days to death with event 1 for patients who died, and "
        "days to the last follow-up with event 0 for those alive."
    )
    notes.append(Note("inferred", message))
