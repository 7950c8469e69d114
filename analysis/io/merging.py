"""Merge cohorts on the genes that they share, whatever ids each uses."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.dataset import Dataset, Note
from analysis.errors import InputError
from analysis.gene_names import match_gene_rows
from analysis.io.limits import check_size
from analysis.io.probes import is_same_platform, probes_as_genes
from analysis.io.tidying import take
from analysis.normalisation import library_sizes
from analysis.scale import scale_in_words
from analysis.wording import counted, listed

COHORT = "cohort"


def merge_cohorts(cohorts: Sequence[Dataset], names: Sequence[str]) -> Dataset:
    """Stack the cohorts' samples over their shared genes, which keep the first cohort's ids."""
    if not all(is_same_platform(cohorts[0].genes, cohort.genes) for cohort in cohorts[1:]):
        cohorts = [probes_as_genes(cohort) for cohort in cohorts]
    first = cohorts[0]
    if len({cohort.scale for cohort in cohorts}) > 1:
        scales = listed(
            f"{name} is {scale_in_words(cohort.scale)}"
            for name, cohort in zip(names, cohorts, strict=True)
        )
        raise InputError(
            f"Cohorts on mixed scales cannot be merged: {scales}. Use files of one kind, or build "
            "the panel on one cohort and score the other with the locked model."
        )
    samples = _stacked_samples(cohorts, names)
    columns = np.array([match_gene_rows(first.genes, cohort.genes) for cohort in cohorts])
    shared = np.flatnonzero((columns >= 0).all(axis=0))
    if not len(shared):
        examples = "; ".join(
            f"{name} has {listed(cohort.genes.index, 2)}"
            for name, cohort in zip(names, cohorts, strict=True)
        )
        raise InputError(
            f"The cohorts share no gene: {examples}. Add a gene or platform table (--genes)."
        )
    check_size("The merged cohort", len(samples), len(shared))
    notes = [note for cohort in cohorts for note in cohort.notes]
    message = f"Merged {len(cohorts)} cohorts on {counted(len(shared), 'shared gene')}."
    notes.append(Note("merged", message, tuple(names)))
    values, start = np.empty((len(samples), len(shared)), np.float32), 0
    for name, cohort, own in zip(names, cohorts, columns[:, shared], strict=True):
        count = len(cohort.samples)
        values[start : start + count] = take(cohort.values, np.arange(count), own)
        start += count
        if len(lost := cohort.genes.index.delete(own)):
            message = f"Left out {counted(len(lost), 'gene')} of {name} that another cohort lacks."
            notes.append(Note("dropped", message, tuple(lost)))
    totals = np.concatenate([library_sizes(cohort) for cohort in cohorts])
    return Dataset(
        values, samples, first.genes.iloc[shared], first.scale, tuple(notes), totals=totals
    )


def _stacked_samples(cohorts: Sequence[Dataset], names: Sequence[str]) -> pd.DataFrame:
    samples = pd.concat([cohort.samples for cohort in cohorts]).fillna("")
    origins = np.repeat(np.array(names, object), [len(cohort.samples) for cohort in cohorts])
    if not samples.index.is_unique:
        repeated = samples.index[samples.index.duplicated()].unique()
        raise InputError(
            f"The same sample id is in {listed(origins[samples.index == repeated[0]])}: "
            f"{listed(map(repr, repeated))}. Give each sample an id of its own, or leave out the "
            "copies."
        )
    own = samples.get(COHORT, "")
    return samples.assign(**{COHORT: np.where(own != "", own, origins)})
