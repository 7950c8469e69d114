"""Test every gene of a study for a difference between two groups."""

import numpy as np
import pandas as pd

from analysis.arrays import Integers, Mask
from analysis.differential.counts import deseq2_in_process, filtered_counts, voom_table
from analysis.differential.groups import Groups, make_groups
from analysis.differential.limma import gene_runs, moderate
from analysis.differential.linear_model import Design, Fit
from analysis.differential.result import DifferentialResult
from analysis.differential.settings import DifferentialSettings
from analysis.errors import InputError
from analysis.false_discovery import adjusted
from analysis.gene_list import find_listed
from analysis.progress import stage
from analysis.study import Study
from analysis.study_settings import SCALES
from analysis.threads import thread_map
from analysis.wording import counted, listed

_LIMMA = "limma's moderated t (Ritchie et al. 2015)"
_VOOM = f"{_LIMMA} with voom's precision weights (Law et al. 2014)"


def differential_expression(study: Study, settings: DifferentialSettings) -> DifferentialResult:
    """Compare the cases with the baseline, gene by gene.

    All genes help to normalise and to estimate variances; the study's candidates are reported.
    """
    notes: list[str] = []
    if settings.method == "deseq2" and study.settings.scale != "counts":
        raise InputError(
            f"DESeq2 needs raw sequencing counts, and these values are "
            f"{SCALES[study.settings.scale]}. Use limma (--method limma) or, if they are "
            "estimated counts, set the scale to counts (--scale counts)."
        )
    groups = make_groups(study, settings, notes)
    by_counts = settings.method == "deseq2" or (
        study.settings.scale == "counts" and study.settings.normalisation == "per-million"
    )
    test = _test_counts if by_counts else _test_normalised
    table, description = test(study, groups, settings, notes)
    table = _reported(table, study, notes)
    marked = _marked(table.index.to_numpy(), study, settings, notes)
    order = np.lexsort([-table["statistic"].abs(), table["p_value"]])
    table = table.assign(in_panel=marked).iloc[order]
    names = study.gene_table(table.index.to_numpy())
    logged = by_counts or study.settings.scale == "log" or study.settings.normalisation != "none"
    if not logged:
        notes.append("The values are not logarithms, so each fold change is a difference in means.")
    sizes = np.bincount(groups.labels)
    return DifferentialResult(
        settings=settings,
        study=study.summary,
        notes=tuple(notes),
        genes=pd.DataFrame({**names, **table.reset_index(drop=True)}, copy=False),
        case=groups.case,
        baseline=groups.baseline,
        effect="log2 fold change" if logged else "difference in means",
        description=(
            f"{description}, comparing {sizes[1]:,} replicates of {groups.case} with {sizes[0]:,} "
            f"of {groups.baseline}{f', blocked by {groups.block}' * bool(groups.block)}."
        ),
    )


def _test_counts(
    study: Study, groups: Groups, settings: DifferentialSettings, notes: list[str]
) -> tuple[pd.DataFrame, str]:
    with stage("Filtering by count", 0, 0.1):
        counts, columns, kept = filtered_counts(study, groups, settings, notes)
    with stage("", 0.1, 0.95):
        if settings.method == "deseq2":
            table = deseq2_in_process(counts, groups, settings.fdr, notes)
            method = (
                "DESeq2's Wald test (Love et al. 2014) in PyDESeq2 (Muzellec et al. 2023), after "
                "its own normalisation and with its handling of outliers and low counts"
            )
        else:
            table = voom_table(counts, study, groups, settings.published)
            method = f"{_VOOM}, after " + (
                "scaling by library sizes taken after the filter"
                if settings.published
                else "TMM normalisation (Robinson and Oshlack 2010)"
            )
    table = table.reindex(range(len(columns))).set_axis(columns)
    return table, f"{kept} Their raw counts were tested by {method}"


def _test_normalised(
    study: Study, groups: Groups, settings: DifferentialSettings, notes: list[str]
) -> tuple[pd.DataFrame, str]:
    if settings.min_samples is not None or settings.min_count != DifferentialSettings.min_count:
        notes.append("The count filter was not applied, since it is for raw counts alone.")
    design = Design(groups.labels, groups.blocks)

    def fit_run(run: slice) -> Fit:
        return design.fit(groups.merged(study.values[:, run], groups.rows))[0]

    fit = Fit.joined(thread_map(fit_run, gene_runs(study.values), "Fitting each gene"))
    table = moderate(fit, with_constant=settings.published).table()
    if not settings.published:
        table[fit.constant] = np.nan
    return table, f"The normalised values were tested by {_LIMMA}"


def _reported(table: pd.DataFrame, study: Study, notes: list[str]) -> pd.DataFrame:
    """Keep the candidates that could be tested, and adjust over those."""
    tested = len(table)
    table = table[table.index.isin(study.candidates)]
    if len(untestable := table.index[table["statistic"].isna()]):
        notes.append(
            f"Left out {counted(len(untestable), 'gene')} with no variation or too many missing "
            f"values: {listed(study.genes['symbol'].iloc[untestable], 4)}."
        )
    adjust = "adjusted_p" not in table or len(table) < tested
    table = table.drop(untestable)
    if table.empty:
        raise InputError(
            "No gene can be tested: each is constant, is missing in one of the groups, or is "
            "removed by a filter. Loosen the gene filters, or check the expression file."
        )
    if adjust:
        table["adjusted_p"] = adjusted(table["p_value"].to_numpy())
    return table


def _marked(
    columns: Integers, study: Study, settings: DifferentialSettings, notes: list[str]
) -> Mask:
    panel, unknown = find_listed(settings.panel, study.genes)
    notes += unknown
    if len(untested := panel[~np.isin(panel, columns)]):
        symbols = listed(study.genes["symbol"].iloc[untested], 20)
        notes.append(f"These genes of the panel were not tested: {symbols}.")
    return np.isin(columns, panel)
