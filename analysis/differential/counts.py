"""Test raw sequencing counts: the count filter, then voom or DESeq2."""

from functools import reduce

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers, Matrix, blocks
from analysis.differential.deseq2 import MAX_COUNTS, deseq2_table
from analysis.differential.groups import Groups
from analysis.differential.limma import moderate
from analysis.differential.linear_model import Design, membership
from analysis.differential.settings import DifferentialSettings
from analysis.differential.tmm import tmm_factors
from analysis.differential.voom import fit_counts
from analysis.errors import InputError
from analysis.normalisation import library_sizes
from analysis.process import in_process
from analysis.progress import stage
from analysis.study import Study
from analysis.threads import thread_map
from analysis.wording import counted, listed


def filtered_counts(
    study: Study, groups: Groups, settings: DifferentialSettings, notes: list[str]
) -> tuple[Matrix, Integers, str]:
    """Return replicates × genes that pass the filter, their columns and the rule in words."""
    values, rows = study.dataset.values, study.rows[groups.rows]
    least = settings.min_samples
    least = int(np.bincount(groups.labels).min()) if least is None else least
    runs = blocks(len(groups.labels), values.shape[1])

    def tally(run: slice) -> Integers:
        counts = groups.merged(values, rows, run, average=False)
        if (counts < 0).any():
            raise InputError(
                "Some values are negative, so these are not raw counts. Change the scale (--scale)."
            )
        return np.array([(counts >= settings.min_count).sum(axis=0), counts.any(axis=0)], np.int32)

    reaching, detected = reduce(np.add, thread_map(tally, runs))[:, study.columns]
    columns = np.flatnonzero((reaching >= least) & ((detected > 0) | settings.published))
    rule = f"a count of {settings.min_count:g} or more in at least {counted(least, 'sample')}"
    if not len(columns):
        raise InputError(
            f"No gene has {rule}. Lower the minimum count (--min-count) or the minimum number of "
            "samples (--min-samples)."
        )
    if len(columns) < len(study.genes):
        dropped = counted(len(study.genes) - len(columns), "gene")
        notes.append(f"Left out {dropped} with too few reads: a gene needs {rule}.")
    counts = np.empty((len(groups.labels), len(columns)), np.float32)

    def fill(run: slice) -> None:
        merged = groups.merged(values, rows, run, average=False)
        counts[run] = merged.take(study.columns[columns], axis=1)

    thread_map(fill, runs)
    if len(empty := np.flatnonzero(~(np.fmax.reduce(counts, axis=1) > 0))):
        names = study.samples.index[groups.rows[np.isin(groups.replicates, empty)]]
        raise InputError(
            f"No gene that passes the count filter has any reads in {listed(names)}. Leave such "
            "samples out (--exclude)."
        )
    return counts, columns, f"The {len(columns):,} genes with {rule} were kept."


def voom_table(counts: Matrix, study: Study, groups: Groups, published: bool) -> pd.DataFrame:
    """Test each gene by limma with voom's weights."""
    sizes: Floats
    if published:
        sizes = np.array([np.nansum(replicate, dtype=np.float64) for replicate in counts])
    else:
        with stage("Normalising by TMM", 0, 0.3):
            totals = library_sizes(study.dataset)[study.rows[groups.rows]]
            sizes = membership(groups.replicates, len(counts)) @ totals
            sizes = sizes * tmm_factors(counts, sizes)
    with stage("", 0.3, 1):
        fit = fit_counts(counts, sizes, Design(groups.labels, groups.blocks))
    return moderate(fit).table()


def deseq2_in_process(counts: Matrix, groups: Groups, fdr: float, notes: list[str]) -> pd.DataFrame:
    """Test each gene by DESeq2. A gene with a missing count gets no row."""
    if counts.size > MAX_COUNTS:
        raise InputError(
            f"DESeq2 takes at most {MAX_COUNTS:,} counts, and these are {len(counts):,} samples × "
            f"{counts.shape[1]:,} genes. Use limma, which has no such limit, or raise the minimum "
            "count (--min-count)."
        )
    complete = np.flatnonzero(~np.isnan(counts.max(axis=0)))
    if len(complete) < 2:
        raise InputError(
            "DESeq2 needs at least two genes that pass the count filter and have no missing "
            "count. Use limma instead."
        )
    whole = np.rint(counts)
    if any((np.abs(a - b) > 0).any() for a, b in zip(whole, counts, strict=True)):
        notes.append("The counts are fractional estimates, and were rounded for DESeq2.")
    with stage("Running DESeq2"):
        table = in_process(deseq2_table, whole[:, complete], groups.labels, groups.blocks, fdr)
    if table["statistic"].isna().all():
        raise InputError(
            "DESeq2 found no variation between replicates beyond that of counting, so it cannot "
            "estimate dispersions. Check that the samples are not copies, or use limma."
        )
    if outliers := (table["p_value"].isna() & table["statistic"].notna()).sum():
        notes.append(f"DESeq2 gives no p-value to {counted(outliers, 'gene')} with an outlier.")
    if weak := (table["adjusted_p"].isna() & table["p_value"].notna()).sum():
        notes.append(
            f"DESeq2 gives no adjusted p-value to {counted(weak, 'gene')} with a low mean count."
        )
    return table.set_axis(complete)
