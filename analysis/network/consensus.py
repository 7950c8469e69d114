"""Infer the consensus network of a study's most variable genes and a panel."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse, special

from analysis.arrays import Integers, Matrix, blocks
from analysis.errors import InputError
from analysis.false_discovery import adjusted
from analysis.gene_evidence import mean_correlation
from analysis.gene_list import find_listed
from analysis.moments import column_moments, filled
from analysis.network.borda import borda, method_scores
from analysis.network.correlation import pearson
from analysis.network.forest import MIN_SPLIT
from analysis.network.layout import positions, strongest_links
from analysis.network.modules import find_modules, modularity
from analysis.network.result import MAX_GENES, NetworkResult, NetworkSettings
from analysis.progress import stage
from analysis.selection.base import best_first
from analysis.study import Study
from analysis.threads import thread_map
from analysis.wording import counted, listed

MIN_GENES = 3


def network(study: Study, settings: NetworkSettings) -> NetworkResult:
    """Link the genes on which six inference methods agree, and find the modules."""
    patients = len(set(study.patient_ids))
    if patients < MIN_SPLIT:
        raise InputError(
            f"A network needs at least {MIN_SPLIT} patients, and the study has {patients}. Add "
            "samples, or loosen the sample filter."
        )
    panel, notes = find_listed(settings.panel, study.genes)
    if settings.panel and not len(panel):
        raise InputError(
            f"None of the panel's genes ({listed(settings.panel, 3)}) is in the data "
            f"({listed(study.genes.index, 3)}). Check the list, or add a gene table (--genes)."
        )
    with stage("Finding the most variable genes", 0, 0.02):
        columns = _choose_genes(study, panel, settings.variable_genes, notes)
        values = filled(study, np.arange(len(study.samples)), columns)
    with stage("", 0.02, 0.85):
        scores = borda(each for _, each in method_scores(values, settings.trees, settings.seed))
    genes, correlations = study.gene_table(columns), pearson(values)
    edges, links = _edges(genes, scores, correlations, patients, settings)
    with stage("", 0.85, 0.9):
        modules = find_modules(links, settings.seed)
    genes = genes.assign(
        module=modules, links=np.diff(links.indptr), in_panel=np.isin(columns, panel)
    ).iloc[np.lexsort([-np.diff(links.indptr), modules, modules == 0])]
    order, marked = genes.index.to_numpy(), genes.index[genes["in_panel"]].to_numpy()
    with stage("", 0.9, 1):
        drawn, places = _drawing(links[order][:, order], genes)
    return NetworkResult(
        settings=settings,
        study=study.summary,
        notes=(*notes, *_caveats(study, edges)),
        genes=genes.reset_index(drop=True),
        edges=edges,
        positions=places,
        drawn=drawn,
        modularity=modularity(links, modules),
        correlations=correlations[np.ix_(marked, marked)].astype(np.float32),
        mean_correlation=mean_correlation(values[:, marked]),
    )


def _choose_genes(study: Study, panel: Integers, count: int, notes: list[str]) -> Integers:
    if len(panel) > MAX_GENES:
        raise InputError(
            f"The panel names {len(panel):,} genes, and a network takes at most {MAX_GENES:,}. "
            "Shorten the list."
        )
    _, deviations, measured = column_moments(study.values, np.arange(len(study.samples)))
    # Missing values are filled with the mean, which adds no variation.
    spread = deviations**2 * measured
    if len(constant := panel[spread[panel] == 0]):
        symbols = listed(study.genes["symbol"].iloc[constant], 20)
        notes.append(
            f"Left out {counted(len(constant), 'panel gene')} with no variation: {symbols}."
        )
    variable = study.candidates[best_first(spread[study.candidates], count)]
    columns = np.union1d(variable, panel)
    columns = columns[spread[columns] > 0]
    if len(columns) < MIN_GENES:
        raise InputError(
            f"A network needs at least {MIN_GENES} genes that vary between samples, and there "
            f"are {len(columns)}. Take more of the most variable genes, or loosen the gene filters."
        )
    if gaps := (measured[columns] < len(study.samples)).sum():
        notes.append(f"Missing values of {counted(gaps, 'gene')} were set to the gene's mean.")
    return columns


def _edges(
    genes: pd.DataFrame,
    scores: Matrix,
    correlations: Matrix,
    patients: int,
    settings: NetworkSettings,
) -> tuple[pd.DataFrame, sparse.csr_array]:
    """Return the pairs above the cut-off, and the symmetric matrix of the supported ones.

    Ranks put some pairs on top even in noise, so a link also needs a significant correlation.
    """
    first, second = np.triu_indices(len(genes), 1)
    score, r = scores[first, second], correlations[first, second]
    runs = blocks(len(r), 1, 1 << 17)
    p_values = thread_map(lambda run: special.betainc(patients / 2 - 1, 0.5, 1 - r[run] ** 2), runs)
    adjusted_p = adjusted(np.concatenate(p_values))
    kept = best_first(score, int((score > settings.cutoff).sum()))
    first, second, supported = first[kept], second[kept], adjusted_p[kept] < settings.fdr
    ids, symbols = genes["gene"].to_numpy(), genes["symbol"].to_numpy()
    edges = pd.DataFrame(
        {
            "source": ids[first],
            "target": ids[second],
            "score": score[kept],
            "source_symbol": symbols[first],
            "target_symbol": symbols[second],
            "correlation": r[kept],
            "adjusted_p": adjusted_p[kept],
            "supported": supported,
        }
    )
    upper = sparse.csr_array(
        (score[kept][supported], (first[supported], second[supported])), scores.shape
    )
    return edges, upper + upper.T


def _drawing(links: sparse.csr_array, genes: pd.DataFrame) -> tuple[Integers, Matrix]:
    """Return the pairs to join, and the places of the linked genes and of the panel's."""
    modules = genes["module"].to_numpy()
    shown = np.flatnonzero((modules > 0) | genes["in_panel"].to_numpy())
    pairs, places = strongest_links(links), np.full((len(genes), 2), np.nan)
    if len(shown):
        places[shown] = positions(shown.searchsorted(pairs), modules[shown])
    return pairs, places


def _caveats(study: Study, edges: pd.DataFrame) -> Iterator[str]:
    yield "A link means that two genes vary together, not that one regulates the other."
    if weak := (~edges["supported"]).sum():
        yield (
            f"{weak:,} of the {counted(len(edges), 'pair')} above the cut-off could be chance. "
            "They are listed, but left out of the modules and the drawing."
        )
    if len(study.classes) > 1:
        yield (
            f"The samples mix {listed(study.classes, 4)}, so genes that differ between these are "
            "linked. For the network within one class, filter the samples (--where)."
        )
