"""Per-sample normalisation: a sample's values never depend on the other samples."""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers, Matrix, blocks, gather
from analysis.dataset import Dataset, Scale
from analysis.errors import InputError
from analysis.gene_names import match_genes
from analysis.threads import thread_map
from analysis.wording import listed

NORMALISATIONS = {
    "per-million": "log2(per-million + 1)",
    "log": "floor at 0, then log2(value + 1)",
    "reference-genes": "log2, scaled by the reference genes",
    "none": "none: values as they are",
}

#: The total of a table with fewer genes reflects those genes, not the amount of RNA.
SMALL_ASSAY_GENES = 100
#: Reference genes are scaled to this geometric mean, about their level per million.
REFERENCE_LEVEL = 1_000

_summed: WeakKeyDictionary[Dataset, Floats] = WeakKeyDictionary()


def default_normalisation(dataset: Dataset, scale: Scale) -> str:
    """Return the normalisation that suits the scale."""
    if scale in ("log", "beta"):
        return "none"
    if scale == "counts":
        return "per-million"
    if len(dataset.genes) < SMALL_ASSAY_GENES:
        return "log"
    # Sequencing leaves many genes near zero. Arrays have a background, or subtract past zero.
    lowest = np.fmin.reduce(dataset.values, axis=None)
    return "per-million" if 0 <= lowest < 1 else "log"


def library_sizes(dataset: Dataset) -> Floats:
    """Return each sample's total over all genes in its file."""
    if dataset.totals is not None:
        return dataset.totals

    def total(rows: slice) -> Floats:
        return np.fmax(dataset.values[rows], 0).sum(axis=1, dtype=np.float64)

    if dataset not in _summed:
        _summed[dataset] = np.concatenate(thread_map(total, blocks(*dataset.values.shape)))
    return _summed[dataset].copy()


def find_references(names: tuple[str, ...], genes: pd.DataFrame) -> Integers:
    """Return the rows of the named reference genes."""
    found = match_genes(names, genes)
    if (found < 0).any():
        absent = listed(np.array(names)[found < 0])
        raise InputError(f"The data lack the reference genes {absent}. Name others.")
    return pd.unique(found)


def log_of_scaled(values: Matrix, factors: Floats) -> Matrix:
    """Return log2(factor × value + 1) with one factor for each sample, in place."""
    np.maximum(values, 0, out=values)
    values *= factors[:, None].astype(values.dtype)
    values += 1
    return np.log2(values, out=values)


def normalise(
    dataset: Dataset,
    scale: Scale,
    method: str,
    rows: Integers,
    columns: Integers,
    reference_columns: Integers | None = None,
    reference_level: float = REFERENCE_LEVEL,
) -> Matrix:
    """Return the normalised values of the given samples and genes. Missing values stay NaN.

    ``reference_columns`` are the dataset's columns that ``reference-genes`` scales by. A sample in
    which one of them is missing, or is zero before the log, cannot be scaled and becomes all NaN.
    """
    result = np.empty((len(rows), len(columns)), np.float32)
    factors: Floats | None = None if method == "none" else np.ones(len(rows))
    offsets = None
    if method == "per-million":
        totals = library_sizes(dataset)[rows]
        factors = 1e6 / np.where(totals > 0, totals, np.nan)
    elif reference_columns is not None:
        references = dataset.values[rows[:, None], reference_columns].astype(np.float64)
        if scale in ("log", "beta"):
            factors, offsets = None, references.mean(axis=1)
        else:
            logs = np.log(np.where(references > 0, references, np.nan))
            factors = reference_level / np.exp(logs.mean(axis=1))

    def fill(block: slice) -> None:
        result[block] = gather(dataset.values, rows[block], columns)
        if factors is not None:
            log_of_scaled(result[block], factors[block])
        if offsets is not None:
            result[block] -= offsets[block, None]

    thread_map(fill, blocks(len(rows), len(columns)), "Normalising")
    return result
