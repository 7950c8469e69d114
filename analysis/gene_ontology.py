"""The bundled Gene Ontology Biological Process sets, and the form that all gene sets take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.gene_names import annotate
from analysis.progress import steps
from resources import FOLDER

#: In the bundled sets, the entry of a gene that is annotated to the term itself, not below it.
_DIRECT = 2


@dataclass(frozen=True, eq=False)
class GeneSets:
    """Named sets of genes. ``members`` is sets × genes, and not zero where a set holds a gene."""

    source: str
    names: list[str]
    ids: list[str]
    genes: list[str]
    members: sparse.csr_array

    @classmethod
    def from_lists(cls, sets: Mapping[str, Sequence[str]]) -> GeneSets:
        """Index sets as a GMT file gives them."""
        names, columns = sorted(sets), dict[str, int]()
        rows = [
            np.array([columns.setdefault(gene, len(columns)) for gene in sets[name]], np.int32)
            for name in steps(names, "Indexing the gene sets")
        ]
        starts = np.cumsum([0, *map(len, rows)])
        members = sparse.csr_array(
            (np.ones(starts[-1], np.int32), np.concatenate(rows), starts),
            (len(names), len(columns)),
        )
        return cls("the supplied gene sets", names, [""] * len(names), list(columns), members)


@cache
def go_sets() -> GeneSets:
    """Return every term, with the genes annotated to it or to any term below it."""
    with np.load(FOLDER / "go_biological_process.npz") as stored:
        names, ids, genes = (
            stored[key].item().decode().split("\n") for key in ("names", "ids", "genes")
        )
        members = sparse.csr_array(
            (
                np.where(stored["direct"], _DIRECT, 1).astype(np.int8),
                np.cumsum(stored["gaps"], dtype=np.uint16),
                np.r_[0, np.cumsum(stored["sizes"], dtype=np.int32)],
            ),
            (len(names), len(genes)),
        )
        source = f"GO Biological Process, release {stored['release']}"
    return GeneSets(source, names, ids, genes, members)


def terms_of(gene: str) -> pd.DataFrame:
    """Return the ``term``, ``id`` and ``size`` of a gene's own GO terms, the narrowest first.

    The gene may be named by any id or alias. An unknown gene has no terms.
    """
    sets, symbol = go_sets(), annotate([gene])["symbol"].iloc[0]
    own = sets.members @ (np.array(sets.genes, object) == symbol) == _DIRECT
    terms = pd.DataFrame({"term": sets.names, "id": sets.ids, "size": np.diff(sets.members.indptr)})
    return terms[own].sort_values(["size", "term"], ignore_index=True)
