"""Settle a study's automatic choices and filters, adding a note for each."""

from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd

from analysis.arrays import Integers, gather
from analysis.dataset import Dataset, Note, Scale
from analysis.errors import InputError
from analysis.gene_names import named_genes
from analysis.io.raw_matrix import as_text
from analysis.normalisation import (
    NORMALISATIONS,
    default_normalisation,
    find_references,
    library_sizes,
)
from analysis.outcome import (
    MAX_CLASSES,
    class_names,
    find_column,
    find_name,
    guess_control,
    guess_outcome,
    outcome_labels,
)
from analysis.sample_filters import drop, filter_samples
from analysis.study_settings import StudySettings
from analysis.wording import counted, listed


def with_coded_outcome(dataset: Dataset, outcome: str | None) -> Dataset:
    """Move the named outcome out of the genes, where its class codes passed for measurements."""
    if not outcome or outcome in dataset.samples or outcome not in dataset.genes.index:
        return dataset
    at = dataset.genes.index.get_loc(outcome)
    codes = as_text(dataset.values[:, at])
    if len(set(codes)) > min(MAX_CLASSES, len(codes) // 2):
        return dataset
    others = np.delete(np.arange(len(dataset.genes)), at)
    note = Note("inferred", f"Read {outcome!r} as the outcome, not as a gene.")
    return replace(
        dataset,
        values=gather(dataset.values, np.arange(len(codes)), others),
        samples=dataset.samples.assign(**{str(outcome): codes}),
        genes=dataset.genes.iloc[others],
        notes=(*dataset.notes, note),
    )


def with_normalisation(
    dataset: Dataset, settings: StudySettings, notes: list[Note]
) -> StudySettings:
    """Return the settings with the scale and the normalisation filled in."""
    scale = dataset.scale if settings.scale == "auto" else cast(Scale, settings.scale)
    if scale != dataset.scale:
        notes.append(Note("warning", f"The scale was set to {scale}, not {dataset.scale}."))
    method = settings.normalisation
    if method == "auto":
        by_reference = bool(settings.reference_genes)
        method = "reference-genes" if by_reference else default_normalisation(dataset, scale)
        notes.append(Note("inferred", f"The normalisation is {NORMALISATIONS[method]}."))
    if scale == "log" and method in ("per-million", "log"):
        raise InputError(
            "These values are already logged, and this normalisation would log them again. "
            "Choose none, or change the scale."
        )
    return replace(settings, scale=scale, normalisation=method)


def reference_columns(dataset: Dataset, settings: StudySettings) -> Integers | None:
    """Return the dataset's columns that a targeted assay is scaled by."""
    if settings.normalisation != "reference-genes":
        return None
    if not settings.reference_genes:
        raise InputError("Scaling by reference genes needs their names (--reference-genes).")
    return find_references(settings.reference_genes, dataset.genes)


def usable_samples(
    dataset: Dataset, settings: StudySettings, references: Integers | None, notes: list[Note]
) -> pd.Series:
    """Return which samples pass the filters and can be normalised."""
    keep = filter_samples(dataset.samples, settings.where, settings.exclude, notes)
    empty = np.isnan(np.fmax.reduce(dataset.values, axis=1))
    if settings.normalisation == "per-million":
        empty = library_sizes(dataset) <= 0
    drop(keep, empty, "with no measured value", notes)
    if references is not None:
        least = -np.inf if settings.scale in ("log", "beta") else 0
        unscalable = ~(dataset.values[:, references] > least).all(axis=1)
        drop(keep, unscalable, "in which a reference gene was not detected", notes)
    return keep


def with_outcome(
    samples: pd.DataFrame, keep: pd.Series, settings: StudySettings, notes: list[Note]
) -> StudySettings:
    """Return the settings with the outcome and the control filled in.

    Samples with no outcome are cleared from ``keep``.
    """
    if settings.outcome is None:
        outcome = guess_outcome(samples[keep]) or guess_outcome(samples) or ""
        if outcome:
            notes.append(Note("inferred", f"The outcome is column {outcome!r}."))
    else:
        outcome = settings.outcome and find_column(settings.outcome, samples)
    if not outcome:
        return replace(settings, outcome="", control="")
    labels = outcome_labels(samples[outcome], settings.control)
    for word in class_names(samples[outcome][labels == ""]):
        drop(keep, samples[outcome] == word, f"with no outcome, written {word!r}", notes)
    drop(keep, labels == "", "with no outcome", notes)
    if "NA" in set(labels[keep]):
        message = (
            f"'NA' in column {outcome!r} is taken as a class. If it means unknown, empty those "
            "cells or keep only the other classes (--where)."
        )
        notes.append(Note("warning", message))
    classes = class_names(labels[keep])
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"Column {outcome!r} has {len(classes):,} different values, and an outcome can have "
            f"at most {MAX_CLASSES} classes. Choose a column that groups the samples."
        )
    if settings.control is None:
        control = guess_control(classes) or ""
        found = f"The control class is {control!r}." if control else "No class is a control."
        notes.append(Note("inferred", found))
    else:
        control = settings.control and _find_control(settings.control, labels)
        if control and control not in classes:
            notes.append(Note("warning", f"The filters leave no sample of the class {control!r}."))
            control = ""
    return replace(settings, outcome=outcome, control=control)


def _find_control(name: str, labels: pd.Series) -> str:
    try:
        return find_name(name, labels, f"class of column {labels.name!r}")
    except InputError:
        if len(classes := class_names(labels)) != 1:
            raise
        raise InputError(
            f"Column {labels.name!r} has only one class, {classes[0]!r}, and no sample of the "
            f"control class {name!r}. Add the controls, or choose another outcome."
        ) from None


def candidate_genes(genes: pd.DataFrame, settings: StudySettings, notes: list[Note]) -> Integers:
    """Return the rows of ``genes`` that pass the gene filters."""
    passes = np.ones(len(genes), bool)
    if settings.protein_coding:
        passes &= (genes["gene_type"] == "protein_coding").to_numpy()
        if not passes.any():
            raise InputError(
                "No gene is known to be protein-coding. Add a gene table with a gene_type column "
                "(--genes), or turn the filter off."
            )
    if settings.candidates:
        passes &= named_genes(settings.candidates, genes)
        if not passes.any():
            raise InputError(
                f"None of the candidate genes ({listed(settings.candidates, 3)}) is among the "
                f"genes in use ({listed(genes.index, 3)}). Check that the list names human genes."
            )
    if not passes.all():
        message = f"The gene filters leave {passes.sum():,} of {counted(len(genes), 'gene')}."
        notes.append(Note("dropped", message))
    return np.flatnonzero(passes)
