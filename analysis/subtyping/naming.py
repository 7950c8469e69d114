"""Name subtypes, and make them the outcome of a panel."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from analysis.dataset import Dataset, Note
from analysis.errors import InputError
from analysis.sample_ids import match_samples
from analysis.subtyping.follow_up import read_follow_up
from analysis.subtyping.result import SubtypeResult
from analysis.subtyping.tumours import patient_ids, tumour_table
from analysis.wording import listed

#: The sample column that :func:`with_subtypes` adds.
COLUMN = "found_subtype"


def named(result: SubtypeResult, names: Sequence[str]) -> SubtypeResult:
    """Return the result with other names for its subtypes. An empty name gives the number back."""
    if len(names) != len(result.names):
        raise InputError(f"There are {len(result.names)} subtypes, so give that many names.")
    cleaned = tuple(" ".join(name.split()) or str(at + 1) for at, name in enumerate(names))
    result = replace(result, names=cleaned)
    if len({title.casefold() for title in result.titles}) < len(names):
        raise InputError(f"Two subtypes have the same name ({listed(cleaned)}). Change one.")
    if result.survival is None:
        return result
    return result.with_survival(read_follow_up(result.patients, result.survival.settings))


def with_subtypes(dataset: Dataset, result: SubtypeResult) -> Dataset:
    """Return a dataset whose column ``COLUMN`` holds the subtype of each clustered tumour."""
    tumours = tumour_table(dataset.samples)
    by_sample = [match_samples(layer.samples, dataset.samples.index) for layer in result.layers]
    rows = max(by_sample, key=lambda found: (found >= 0).sum())
    by_patient = match_samples(patient_ids(result.patients), patient_ids(tumours))
    ids = pd.Series(
        [
            dataset.samples.index[row] if row >= 0 else tumours.index[at] if at >= 0 else None
            for row, at in zip(rows, by_patient, strict=True)
        ]
    )
    column = pd.Series(result.groups.to_numpy(object), ids)
    column = column[column.index.notna() & ~column.index.duplicated()]
    if column.empty:
        raise InputError(
            f"The expression data ({listed(dataset.samples.index, 2)}) hold none of the clustered "
            f"patients ({listed(result.patients.index, 2)}). Build the panel from a layer instead."
        )
    warning = Note(
        "warning",
        f"The subtypes in column {COLUMN!r} were found in these same patients' data. Validation "
        "shows how well a few genes reproduce them, optimistically, and not that they are real.",
        (COLUMN,),
    )
    return replace(
        dataset,
        samples=dataset.samples.assign(
            **{COLUMN: column.reindex(dataset.samples.index).fillna("")}
        ),
        notes=(*(note for note in dataset.notes if note != warning), warning),
    )
