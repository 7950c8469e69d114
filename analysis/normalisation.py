"""Per-sample normalisation: a sample's values never depend on the other samples."""

import numpy as np

from analysis.arrays import Floats, Integers, Matrix, blocks
from analysis.dataset import Dataset, Scale
from analysis.threads import thread_map

NORMALISATIONS = {
    "per-million": "log2(per-million + 1)",
    "log": "floor at 0, then log2(value + 1)",
    "reference-genes": "log2, less the mean of the reference genes",
    "none": "none: values as they are",
}

#: The total of a table with fewer genes reflects those genes, not the amount of RNA.
SMALL_ASSAY_GENES = 100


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

    return np.concatenate(thread_map(total, blocks(*dataset.values.shape)))


def normalise(
    dataset: Dataset,
    scale: Scale,
    method: str,
    rows: Integers,
    columns: Integers,
    reference_columns: Integers | None = None,
) -> Matrix:
    """Return the normalised values of the given samples and genes. Missing values stay NaN.

    ``reference_columns`` are the dataset's columns that ``reference-genes`` scales by.
    """
    result = np.empty((len(rows), len(columns)), np.float32)
    takes_log = method != "none" and not (method == "reference-genes" and scale in ("log", "beta"))
    factors = np.ones(len(dataset.samples), np.float32)
    if method == "per-million":
        totals = library_sizes(dataset)
        factors = (1e6 / np.where(totals > 0, totals, 1)).astype(np.float32)

    def transformed(block: slice, genes: Integers) -> Matrix:
        values = dataset.values[rows[block]].take(genes, axis=1).astype(np.float32, copy=False)
        if takes_log:
            np.maximum(values, 0, out=values)
            values *= factors[rows[block], None]
            values += 1
            np.log2(values, out=values)
        return values

    def fill(block: slice) -> None:
        result[block] = transformed(block, columns)
        if method == "reference-genes" and reference_columns is not None:
            result[block] -= transformed(block, reference_columns).mean(axis=1, keepdims=True)

    thread_map(fill, blocks(len(rows), len(dataset.genes)), "Normalising")
    return result
