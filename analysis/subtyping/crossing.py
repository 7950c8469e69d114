"""Cross subtypes with clinical columns, and notice those that may explain the subtypes away."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from analysis import confounding
from analysis.arrays import Integers
from analysis.errors import InputError
from analysis.outcome import MAX_CLASSES
from analysis.progress import steps
from analysis.sample_ids import barcode_patient
from analysis.subtyping.clinical import categories, is_measurement, numbers, quartiles

SITE = "tissue source site (from the barcode)"

_TECHNICAL = re.compile(
    r"batch|plate\b|platform|cohort|cent(er|re)\b|institut|hospital|flow ?cell|scanner|protocol"
    r"|source site|study site|^site\b|\b(run|lane|lab|chip|slide|array|kit|study|dataset|tss)\b"
)
#: From this Cramér's V, even a column that does not sound technical is worth a note.
_ALIKE = 0.85


def with_site(patients: pd.DataFrame) -> pd.DataFrame:
    """Add the site that each TCGA barcode names, since a site is a batch."""
    barcodes = patients.index.map(barcode_patient)
    if not barcodes.str.startswith("TCGA").all():
        return patients
    return patients.assign(**{SITE: barcodes.str[5:7]})


def crossed(groups: pd.Series, column: pd.Series) -> pd.DataFrame:
    """Return counts of groups × the column's values. A measurement is cut into quarters."""
    values = _classes(column)
    rows, columns = groups.cat.categories, values.cat.categories
    counts = np.zeros((len(rows), len(columns) + 1), np.int64)  # The last is for unknown values.
    np.add.at(counts, (groups.cat.codes, values.cat.codes), 1)
    return pd.DataFrame(counts[:, :-1], rows, columns)


def associations(labels: Integers, patients: pd.DataFrame) -> pd.DataFrame:
    """Return how strongly each column that forms groups goes with the labels, strongest first."""
    classes = {}
    for name in steps(patients.columns):
        with suppress(InputError):  # Free text and ids form no groups.
            classes[name] = _classes(patients[name]).astype(object).where(pd.notna, "")
    return confounding.associations(labels, pd.DataFrame(classes, patients.index))


def coincidences(table: pd.DataFrame) -> list[str]:
    """Return a warning for each batch that goes with the subtypes, and each near copy of them."""
    batches, copies = [], []
    for name, strength in table.loc[table["coincides"], ["column", "cramers_v"]].to_numpy():
        start = f"The subtypes coincide with column {name!r} (Cramér's V {strength:.2f})"
        if _TECHNICAL.search(re.sub(r"[\W\d_]+", " ", name).casefold()):
            batches.append(
                f"{start}, so they may be a batch effect and not biology. See whether they hold "
                "within one batch, with a sample filter."
            )
        elif strength >= _ALIKE:
            copies.append(f"{start}, and tell little that it does not.")
    return [*batches[:3], *copies[:2]]


def _classes(column: pd.Series) -> pd.Series:
    return quartiles(numbers(column)) if is_measurement(column) else categories(column, MAX_CLASSES)
