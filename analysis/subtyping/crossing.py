"""Cross subtypes with clinical columns, and notice those that may explain the subtypes away."""

import re

import numpy as np
import pandas as pd
from scipy.stats import chi2_contingency

from analysis.dataset import PATIENT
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
#: Cramér's V from which a technical column, and any other, is said to coincide with the subtypes.
_SUSPECT, _ALIKE = 0.5, 0.85


def with_site(patients: pd.DataFrame) -> pd.DataFrame:
    """Add the site that each TCGA barcode names, since a site is a batch."""
    barcodes = patients.index.map(barcode_patient)
    if not barcodes.str.startswith("TCGA").all():
        return patients
    return patients.assign(**{SITE: barcodes.str[5:7]})


def crossed(groups: pd.Series, column: pd.Series) -> pd.DataFrame:
    """Return counts of groups × the column's values. A measurement is cut into quarters."""
    values = (
        quartiles(numbers(column)) if is_measurement(column) else categories(column, MAX_CLASSES)
    )
    shape = len(groups.cat.categories), len(values.cat.categories)
    counts = np.zeros((shape[0], shape[1] + 1), np.int64)
    np.add.at(counts, (groups.cat.codes, values.cat.codes), 1)
    return pd.DataFrame(counts[:, :-1], groups.cat.categories, values.cat.categories)


def associations(groups: pd.Series, patients: pd.DataFrame) -> pd.DataFrame:
    """Return how strongly each column goes with the groups, the strongest first.

    The strength is Cramér's V, corrected for its bias in small tables, and the test is chi-squared.
    """
    rows = []
    for name in steps(sorted(set(patients.columns) - {PATIENT})):
        try:
            counts = crossed(groups, patients[name]).to_numpy()
        except InputError:  # Free text or ids, which form no groups.
            continue
        counts, total = counts[counts.any(axis=1)], counts.sum()
        if min(counts.shape) > 1 and total >= 2 * max(counts.shape):
            test = chi2_contingency(counts, correction=False)
            excess = max(test.statistic / total - test.dof / (total - 1), 0)
            freedom = min(side - 1 - (side - 1) ** 2 / (total - 1) for side in counts.shape)
            rows.append((name, total, min(np.sqrt(excess / freedom), 1), test.pvalue))
    table = pd.DataFrame(rows, columns=["column", "patients", "strength", "p_value"])
    return table.sort_values("strength", ascending=False, kind="stable", ignore_index=True)


def coincidences(table: pd.DataFrame) -> list[str]:
    """Return a warning for each batch that goes with the subtypes, and each near copy of them."""
    notes = []
    for name, _, strength, p in table.itertuples(index=False):
        technical = _TECHNICAL.search(re.sub(r"[\W\d_]+", " ", name).casefold())
        start = f"The subtypes coincide with column {name!r} (Cramér's V {strength:.2f})"
        if technical and strength >= _SUSPECT and p < 0.01:
            notes.append(
                f"{start}, so they may be a batch effect and not biology. See whether they hold "
                "within one batch, with a sample filter."
            )
        elif strength >= _ALIKE and p < 0.01:
            notes.append(f"{start}. They tell little that this column does not.")
    return notes[:4]
