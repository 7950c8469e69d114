"""Expression data as read, before any choice of outcome, filter or normalisation."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Matrix

Scale = Literal["counts", "linear", "log", "beta"]

#: The sample column that names each sample's patient.
PATIENT = "patient"


@dataclass(frozen=True)
class Note:
    """Something that was inferred, merged or dropped, with all the ids that it concerns."""

    kind: Literal["inferred", "merged", "dropped", "warning"]
    message: str
    items: tuple[str, ...] = ()


def notes_table(notes: tuple[Note, ...]) -> pd.DataFrame:
    """Return notes as the rows of ``notes.csv``."""
    rows = [(note.kind, note.message, "; ".join(note.items)) for note in notes]
    return pd.DataFrame(rows, columns=["kind", "note", "items"])


@dataclass(frozen=True)
class Source:
    """An input file, by its name alone and its checksum."""

    name: str
    sha256: str


@dataclass(frozen=True, eq=False)
class Dataset:
    """A matrix with its annotations, in the order of the file.

    Attributes
    ----------
    values
        Samples × genes, as read. NaN is a missing value.
    samples
        Indexed by unique ``sample`` id. Every cell is text, and ``""`` is missing. A column
        ``patient`` is present where the files or TCGA barcodes name patients.
    genes
        Indexed by unique ``gene`` id as the input gave it. Text columns ``symbol`` (current, or
        the id where none is known), ``gene_type``, ``ensembl`` and ``entrez``; more may follow.
    scale
        The inferred scale of ``values``.
    totals
        Each sample's sum over all genes of its own file, where merging dropped some of them.
    """

    values: Matrix
    samples: pd.DataFrame
    genes: pd.DataFrame
    scale: Scale
    notes: tuple[Note, ...] = ()
    sources: tuple[Source, ...] = ()
    simulated: bool = False
    totals: Floats | None = None

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the ids and values, by which results tell that their data was replaced."""
        digest = hashlib.sha256("\n".join([*self.samples.index, *self.genes.index]).encode())
        digest.update(np.ascontiguousarray(self.values).data)
        return digest.hexdigest()
