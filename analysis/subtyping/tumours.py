"""Pick one primary tumour for each patient, as subtypes and survival need."""

import re
from dataclasses import dataclass

import pandas as pd

from analysis import sample_filters
from analysis.errors import InputError
from analysis.outcome import HEALTHY, class_names, find_column, find_name, grouping_columns
from analysis.sample_ids import barcode_group, barcode_patient, barcode_sample_type, patient_key

NORMAL, NOT_PRIMARY, REPEAT = "normal", "not a primary tumour", "a further sample of the patient"

_PRIMARY_CODES = ("", "01", "03", "09")
_NORMAL = re.compile(f"^n$|{HEALTHY}")
_TUMOUR = re.compile(r"^t$|tumou?r|cancer|malignan|carcinoma|\bcases?\b")
_LATER = re.compile(r"(?<!non )\b(metasta|recurren|relapse)")
_TISSUE_COLUMN = re.compile(r"group|condition|diagnosis|disease state|(sample|tissue)( ?type)?")


@dataclass(frozen=True, eq=False)
class Tumours:
    """The samples in use and those that are not.

    Attributes
    ----------
    samples
        The sample id of each patient, indexed by a key that all spellings of the patient share.
    left_out
        The reason for each other sample, indexed by its id.
    """

    samples: pd.Series
    left_out: pd.Series


def patient_ids(samples: pd.DataFrame) -> pd.Series:
    """Return each sample's patient by sample id, a barcode cut to the patient's part."""
    ids = [barcode_patient(name) or name for name in sample_filters.patient_ids(samples)]
    return pd.Series(ids, samples.index, object)


def primary_tumours(
    samples: pd.DataFrame, column: str | None = None, normal: str | None = None
) -> Tumours:
    """Choose each patient's first primary tumour by id, or first tumour if none is primary.

    ``column`` and ``normal`` name the normal samples. ``None`` infers them from TCGA barcodes and
    from the words in the sample table, and ``""`` says that there are none.
    """
    samples = samples.sort_index()
    ids = samples.index.to_series()
    tissue = _tissue(samples, column, normal)
    words = tissue.map(_words)
    if normal:
        is_normal = tissue == find_name(normal, tissue, "tissue")
    else:
        by_barcode = ids.map(barcode_group)
        by_words = words.map(lambda text: bool(_NORMAL.search(text))) & (by_barcode == "")
        is_normal = ((by_barcode == "normal") | by_words) & (normal is None and column != "")
    is_later = words.map(lambda text: bool(_LATER.search(text)))
    is_later |= ~ids.map(barcode_sample_type).isin(_PRIMARY_CODES) & (
        ids.map(barcode_group) != "normal"
    )
    reasons = pd.Series("", samples.index, object)
    reasons[is_later & (~is_later & ~is_normal).any()] = NOT_PRIMARY
    reasons[is_normal] = NORMAL
    keys = patient_ids(samples)[reasons == ""].map(patient_key)
    reasons[keys.index[keys.duplicated()]] = REPEAT
    keys = keys.drop_duplicates()
    return Tumours(pd.Series(keys.index, keys.to_numpy(), object), reasons[reasons != ""])


def tumour_table(samples: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of a sample table that :func:`primary_tumours` chooses."""
    return samples.loc[primary_tumours(samples).samples]


def _words(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text).strip().casefold()


def _tissue(samples: pd.DataFrame, column: str | None, normal: str | None) -> pd.Series:
    """Return the column that describes the tissue, or blanks.

    "Normal" alone does not mark that column: it is also a karyotype, and a PAM50 subtype.
    """
    if column:
        return samples[find_column(column, samples)]
    for name in sorted(grouping_columns(samples)) if column is None else ():
        classes = [_words(each) for each in class_names(samples[name])]
        others = [each for each in classes if not _NORMAL.search(each)]
        named = bool(_TISSUE_COLUMN.fullmatch(_words(name)))
        if normal:
            found = _words(normal) in classes
        elif len(others) < len(classes):
            found = bool(others) and (named or any(map(_TUMOUR.search, others)))
        else:
            found = named and any("primary" in each for each in classes)
        if found:
            return samples[name]
    if normal:
        raise InputError(f"No column holds the value {normal!r}. Name the column (--outcome).")
    return pd.Series("", samples.index, object)
