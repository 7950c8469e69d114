"""Find a user's list of genes in a gene table, and say which are not there."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.arrays import Integers
from analysis.gene_names import match_genes, named_genes
from analysis.wording import counted, listed


def find_listed(
    names: Sequence[str], genes: pd.DataFrame, where: str = "in the data"
) -> tuple[Integers, list[str]]:
    """Return every row that a name fits, such as all probes of a symbol, and a note of the rest."""
    rows = np.flatnonzero(named_genes(names, genes))
    found = genes.iloc[rows]
    one_each = found.drop_duplicates("symbol")
    absent = (match_genes(names, found) < 0) & (match_genes(names, one_each) < 0)
    unknown = sorted({name for name, lost in zip(names, absent, strict=True) if lost})
    note = f"Left out {counted(len(unknown), 'listed gene')} not {where}: {listed(unknown, 20)}."
    return rows, [note] if unknown else []
