"""Tell whether a table has its genes in rows or in columns."""

import re
from collections.abc import Set
from typing import Literal

from analysis.io.columns import has_classes
from analysis.io.headers import Header
from analysis.io.limits import MAX_SAMPLES
from analysis.io.vocabulary import (
    is_clinical,
    is_gene,
    is_sample,
    names_genes,
    names_patients,
    names_samples,
    share,
)
from analysis.sample_ids import patient_key

Orientation = Literal["auto", "genes-in-rows", "genes-in-columns"]
ORIENTATIONS = {
    "auto": "automatic",
    "genes-in-rows": "genes in rows",
    "genes-in-columns": "genes in columns",
}

_CLEAR_LEAD = 0.3
_MANY_GENES = 1_000


def has_genes_in_rows(
    data: Header,
    id_column: int | None,
    length: float,
    orientation: Orientation,
    known_samples: Set[str],
) -> bool:
    """Weigh the names along both edges, then the headings, and last the shape."""
    if orientation != "auto":
        return {"genes-in-rows": True, "genes-in-columns": False}[orientation]
    top = [name for at, name in enumerate(data.names) if at != id_column]
    side = [] if id_column is None else data.column(id_column)
    corner = "" if id_column is None else data.names[id_column]
    if not any(top):
        return True

    def is_known(name: str) -> bool:
        return patient_key(name) in known_samples

    side_genes, top_genes = share(side, is_gene), share(top, is_gene)
    for lead in (
        share(top, is_known) - share(side, is_known),
        side_genes - top_genes if max(side_genes, top_genes) >= 0.5 else 0,
        share(top, is_sample) - share(side, is_sample),
    ):
        if abs(lead) > _CLEAR_LEAD:
            return lead > 0
    if names_genes(corner):
        return True
    edges = top[:30] + top[30:][-30:]
    # Samples may be called "Patient A" or "disease_1a", but none is called "age".
    clinical = [name for name in edges if is_clinical(name) and not re.search(r"\d", name)]
    has_clinical = any(map(str.isalpha, clinical)) or 0 < 2 * len(clinical) <= len(edges)
    if len(top) > MAX_SAMPLES or has_clinical or (length < _MANY_GENES and has_classes(data)):
        return False
    if names_samples(corner) or names_patients(corner):
        # Xena heads its column of genes "sample".
        return length > max(len(top), _MANY_GENES)
    return len(top) < max(2 * length, 100)
