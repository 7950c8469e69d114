"""Genes that could take another's place."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers, blocks
from analysis.gene_names import named_genes
from analysis.memo import remembered
from analysis.moments import column_moments, filled, standardised
from analysis.panel import select
from analysis.progress import checkpoint
from analysis.review.worksheet import NamedPanel
from analysis.study import Study
from analysis.threads import one_blas_thread

SUBSTITUTES = 8
_GENES_AT_ONCE = 32


def closest(study: Study, columns: Integers) -> list[pd.Series]:
    """Return, for each gene, the candidates that track it best: Pearson's r, indexed by column.

    A gene that falls as another rises is as good a stand-in, since the classifier is refitted.
    """
    known: dict[int, pd.Series] = remembered(study, "substitutes", dict)
    wanted = np.array([column for column in columns if column not in known], np.intp)
    for run in blocks(len(wanted), 1, _GENES_AT_ONCE):
        for column, found in zip(wanted[run], _correlations(study, wanted[run]), strict=True):
            found[column] = 0
            pool = study.candidates[found[study.candidates] != 0]
            best = pool[np.argsort(-np.abs(found[pool]), kind="stable")[:SUBSTITUTES]]
            known[column] = pd.Series(found[best], best)
    return [known[column] for column in columns]


def _correlations(study: Study, columns: Integers) -> Floats:
    """Return these genes × all genes. A missing value counts as its gene's mean."""
    rows = np.arange(len(study.rows))
    means, deviations, counts = remembered(
        study, "moments", lambda: column_moments(study.values, rows)
    )
    z = standardised(filled(study, rows, columns)).astype(np.float32)
    centre = means.astype(np.float32)
    products = np.zeros((len(columns), len(means)))
    with one_blas_thread:
        for block in blocks(*study.values.shape):
            checkpoint()
            part = study.values[block] - centre
            products += z[block].T @ (
                np.nan_to_num(part, copy=False) if study.has_missing else part
            )
    lengths = deviations * np.sqrt(np.maximum(counts - 1, 0) * len(rows))
    return np.clip(products / np.where(lengths > 0, lengths, np.inf), -1, 1)


def next_best(study: Study, panel: NamedPanel) -> tuple[str, str] | None:
    """Return the id and symbol of the gene that the panel's method adds to its members, if any."""
    ids = study.genes.index
    members = [each.gene for each in panel.members if each.gene in ids]
    ruled_out = named_genes(panel.selection.forbid, study.genes)
    ruled_out |= ids.isin([each.gene for each in panel.rejected])
    ruled_out &= ~ids.isin(members)
    if (ruled_out | ids.isin(members))[study.candidates].all():
        return None
    settings = replace(
        panel.selection,
        require=tuple(members),
        forbid=tuple(ids[ruled_out]),
        size=len(members) + 1,
        published=False,
    )
    genes = select(study, settings).genes
    offers = genes.loc[~genes["gene"].isin(members), ["gene", "symbol"]]
    return next(offers.itertuples(index=False, name=None), None)
