"""A dataset with an outcome, filters and normalised values: the input of most analyses."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np
import pandas as pd

from analysis.arrays import TEXT_CELLS, Integers, Mask, Matrix, blocks, gather, taken
from analysis.dataset import Dataset, Note, Scale
from analysis.errors import InputError
from analysis.normalisation import (
    NORMALISATIONS,
    library_sizes,
    normalise,
)
from analysis.outcome import (
    class_names,
    find_name,
    grouping_columns,
    outcome_labels,
)
from analysis.sample_filters import filter_samples, patient_ids
from analysis.study_choices import (
    candidate_genes,
    reference_columns,
    usable_samples,
    with_coded_outcome,
    with_normalisation,
    with_outcome,
)
from analysis.study_settings import SCALES, StudySettings
from analysis.wording import counted, listed

#: Three folds need a patient each, and a standard deviation needs two in training.
MIN_CLASS_PATIENTS = 3
NO_OUTCOME = "No outcome column is chosen."


@dataclass(frozen=True)
class StudySummary:
    """What a result remembers of its study. Equal summaries mean equal inputs."""

    fingerprint: str
    settings: StudySettings
    classes: tuple[str, ...]
    class_sizes: tuple[int, ...]
    samples: int
    patients: int
    genes: int
    candidates: int
    simulated: bool

    @property
    def methods(self) -> str:
        """The data and its normalisation, for a methods paragraph."""
        sizes = listed(f"{n:,} {c}" for c, n in zip(self.classes, self.class_sizes, strict=True))
        return (
            f"The {'simulated ' * self.simulated}study held {counted(self.samples, 'sample')}"
            f"{f' ({sizes})' if sizes else ''} from {counted(self.patients, 'patient')}, and "
            f"{counted(self.genes, 'gene')}"
            f"{f', of which {self.candidates:,} were candidates' * (self.candidates < self.genes)}."
            f" The values were read as {SCALES[self.settings.scale]}; the normalisation, done for "
            f"each sample alone, was {NORMALISATIONS[self.settings.normalisation]}."
        )


@dataclass(frozen=True, eq=False)
class Study:
    """The kept samples and all genes, both sorted by id so that file order never matters.

    Attributes
    ----------
    settings
        With every automatic choice filled in; ``""`` stands for no outcome or no control.
    values
        Normalised, samples × genes. NaN is a missing value.
    rows, columns
        Where each sample and gene lies in ``dataset.values``.
    candidates
        The columns of ``values`` that pass the gene filters.
    classes, labels
        Class names with the control first, and each sample's index into them. Without an outcome
        there is no class and every label is 0. Of two classes, the second is the positive one.
    notes
        The dataset's notes, then the study's own.
    """

    dataset: Dataset
    settings: StudySettings
    values: Matrix
    samples: pd.DataFrame
    genes: pd.DataFrame
    rows: Integers
    columns: Integers
    candidates: Integers
    classes: tuple[str, ...]
    labels: Integers
    notes: tuple[Note, ...]

    @property
    def scale(self) -> Scale:
        """The scale of the dataset's values, as inferred or as the user set it."""
        return cast(Scale, self.settings.scale)

    @property
    def has_control(self) -> bool:
        """Whether class 0 is a control class."""
        return bool(self.settings.control)

    @property
    def is_case(self) -> Mask:
        """Which samples are not controls."""
        return self.labels >= int(self.has_control)

    @property
    def outcome_warnings(self) -> tuple[str, ...]:
        """What a reader must know about the outcome column, such as that it holds subtypes."""
        about = [note for note in self.notes if note.items == (self.settings.outcome,)]
        return tuple(note.message for note in about if note.kind == "warning")

    @property
    def class_names(self) -> list[str]:
        """Each sample's class by name; ``""`` without an outcome."""
        return [(self.classes or ("",))[label] for label in self.labels]

    @cached_property
    def has_missing(self) -> bool:
        """Whether any value is missing."""
        return bool(np.isnan(self.values.max()))

    @cached_property
    def patient_ids(self) -> list[str]:
        """Each sample's patient. A sample with no named patient is its own."""
        return patient_ids(self.samples)

    @cached_property
    def patients(self) -> Integers:
        """Each sample's patient as a number."""
        return np.unique(self.patient_ids, return_inverse=True)[1]

    @cached_property
    def summary(self) -> StudySummary:
        """What results keep of this study."""
        grouping = "\n".join([*self.samples.index, *self.patient_ids]).encode()
        digest = hashlib.sha256(self.dataset.fingerprint.encode() + grouping)
        digest.update(self.labels.astype("<i8").tobytes())
        return StudySummary(
            fingerprint=digest.hexdigest(),
            settings=self.settings,
            classes=self.classes,
            class_sizes=tuple(np.bincount(self.labels)[: len(self.classes)].tolist()),
            samples=len(self.samples),
            patients=len(set(self.patient_ids)),
            genes=len(self.genes),
            candidates=len(self.candidates),
            simulated=self.dataset.simulated,
        )

    def normalised(self, dataset_rows: Integers, columns: Integers) -> Matrix:
        """Return some of the study's genes for any rows of the dataset, in use or not."""
        scale, method = self.scale, self.settings.normalisation
        references = reference_columns(self.dataset, self.settings)
        return normalise(
            self.dataset, scale, method, dataset_rows, self.columns[columns], references
        )

    def as_read(self) -> Dataset:
        """Return the samples in use and the candidate genes, in the file's order and values.

        Samples whose class is typed as a word such as NA stay, although no analysis uses them.
        """
        data, settings = self.dataset, self.settings
        rows, columns = np.sort(self.rows), np.sort(self.columns[self.candidates])
        if settings.outcome:
            typed = data.samples[settings.outcome]
            wanted = filter_samples(data.samples, settings.where, settings.exclude, [])
            unknown = wanted & (typed != outcome_labels(typed, settings.control))
            rows = np.union1d(rows, np.flatnonzero(unknown))
        if (len(rows), len(columns)) == data.values.shape:
            return data
        values, totals = gather(data.values, rows, columns), library_sizes(data)[rows]
        samples, genes = data.samples.iloc[rows], data.genes.iloc[columns]
        return replace(data, values=values, samples=samples, genes=genes, totals=totals)

    def gene_table(self, columns: Integers) -> pd.DataFrame:
        """Return ``gene`` and ``symbol`` for some columns: the start of any table of genes."""
        ids = {"gene": self.genes.index, "symbol": self.genes["symbol"]}
        names = {name: taken(each.to_numpy(), columns) for name, each in ids.items()}
        return pd.DataFrame(names, copy=False)

    def require_classes(self, patients: int = MIN_CLASS_PATIENTS) -> None:
        """Refuse a study that lacks two classes with at least this many patients in each."""
        outcome = self.settings.outcome
        if not self.classes:
            columns = listed(map(repr, grouping_columns(self.samples)), 30)
            remedy = f"Choose one of {columns}" if columns else "Add a sample table that has one"
            raise InputError(f"{NO_OUTCOME} {remedy} (--outcome).")
        if len(self.classes) == 1:
            raise InputError(
                f"Column {outcome!r} has only one class, {self.classes[0]!r}, among the "
                f"{counted(len(self.samples), 'sample')} in use. Two classes or more are needed: "
                "choose another outcome, or loosen the sample filter."
            )
        for code, name in enumerate(self.classes):
            members = self.labels == code
            count = len(set(self.patients[members]))
            if count < patients:
                raise InputError(
                    f"Class {name!r} of column {outcome!r} has only {counted(count, 'patient')} "
                    f"({listed(self.samples.index[members])}). Each class needs at least "
                    f"{patients}: add samples, correct the label, or leave the class out with a "
                    "sample filter (--where)."
                )


def _sorted(ids: pd.Index) -> Integers:
    """Return the places of ids, in the order of their text."""
    parts = [ids[part].to_numpy(str) for part in blocks(len(ids), 1, TEXT_CELLS)]
    return np.argsort(np.concatenate(parts or [[]]))


def make_study(dataset: Dataset, settings: StudySettings | None = None) -> Study:
    """Apply the settings to a dataset, inferring those that are left automatic."""
    settings = settings or StudySettings()
    dataset = with_coded_outcome(dataset, settings.outcome)
    notes = list(dataset.notes)
    settings = with_normalisation(dataset, settings, notes)
    excluded = {find_name(sample, dataset.samples.index, "sample") for sample in settings.exclude}
    settings = replace(settings, exclude=tuple(sorted(excluded)))
    references = reference_columns(dataset, settings)
    keep = usable_samples(dataset, settings, references, notes)
    settings = with_outcome(dataset.samples, keep, settings, notes)
    rows = _sorted(dataset.samples.index)
    rows = rows[keep.to_numpy()[rows]]
    columns = _sorted(dataset.genes.index)
    samples, genes = dataset.samples.iloc[rows], dataset.genes.iloc[columns]
    classes: list[str] = []
    labels = np.zeros(len(rows), np.intp)
    if settings.outcome:
        classes = sorted(
            class_names(samples[settings.outcome]), key=lambda c: c != settings.control
        )
        labels = pd.Index(classes).get_indexer(samples[settings.outcome])
    candidates = candidate_genes(genes, settings, notes)
    scale = cast(Scale, settings.scale)
    return Study(
        dataset=dataset,
        settings=settings,
        values=normalise(dataset, scale, settings.normalisation, rows, columns, references),
        samples=samples,
        genes=genes,
        rows=rows,
        columns=columns,
        candidates=candidates,
        classes=tuple(classes),
        labels=labels,
        notes=tuple(notes),
    )
