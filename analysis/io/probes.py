"""Turn an array's probes into genes, where its data must meet those of another platform."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.arrays import Mask
from analysis.dataset import Dataset, Note
from analysis.gene_registry import registry
from analysis.io.tidying import merge_columns, take
from analysis.normalisation import library_sizes
from analysis.wording import counted


def is_same_platform(first: pd.DataFrame, second: pd.DataFrame) -> bool:
    """Tell whether two gene tables share most ids of the shorter, with the same meanings.

    Arrays that number their probes share ids such as ``12``, but not the genes behind them.
    """
    first = first[~first.index.duplicated()]
    matching = second["symbol"][second.index.isin(first.index)]
    shared = matching.index
    ours, theirs = first["symbol"][shared].to_numpy(), matching.to_numpy()
    clash = (ours != theirs) & (ours != shared) & (theirs != shared)
    numbered = sum(map(str.isdecimal, shared[clash]))
    return 2 * len(shared) >= min(len(first), len(second)) and 5 * numbered <= len(shared)


def probes_as_genes(dataset: Dataset) -> Dataset:
    """Return the dataset with each gene's probes averaged, under its symbol.

    The mean needs no other sample, so a patient gets the same value alone as in a batch.
    """
    is_probe = _named_probes(dataset.genes)
    if dataset.scale == "counts" or not is_probe.any():
        return dataset
    genes = dataset.genes
    ids = np.where(is_probe, genes["symbol"], genes.index).tolist()
    # A bare probe number would pass for another platform's probe, or for an Entrez id.
    kept = np.flatnonzero(is_probe | (genes["entrez"] != "") | ~genes.index.str.isdecimal())
    values = take(dataset.values, np.arange(len(dataset.samples)), kept)
    values, first = merge_columns(values, [ids[at] for at in kept], add=False)
    message = (
        f"Turned {counted(int(is_probe.sum()), 'probe')} into "
        f"{counted(genes['symbol'][is_probe].nunique(), 'gene')}, each the mean of its probes, to "
        "match another platform."
    )
    return replace(
        dataset,
        values=values,
        genes=genes.set_axis(pd.Index(ids, name="gene", dtype=object)).iloc[kept[first]],
        notes=(*dataset.notes, Note("merged", message)),
        totals=library_sizes(dataset),
    )


def comparable_with(wanted: pd.DataFrame, dataset: Dataset) -> Dataset:
    """Return the dataset with its probes as genes, unless the wanted genes are its own probes."""
    return dataset if is_same_platform(wanted, dataset.genes) else probes_as_genes(dataset)


def _named_probes(genes: pd.DataFrame) -> Mask:
    """Tell the rows that a table gave a symbol, and whose id is no gene's or transcript's."""
    known = registry()
    rows = zip(genes.index, genes["symbol"], genes["entrez"], strict=True)
    return np.array(
        [
            gene not in (symbol, entrez)
            and "|" not in gene
            and "ENS" not in gene
            and f"({entrez})" not in gene
            and known.by_name(gene) < 0
            for gene, symbol, entrez in rows
        ]
    )
