"""Turn a matrix as read into a dataset: unique ids, named genes and a scale."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.arrays import Integers, Mask, Matrix, blocks
from analysis.dataset import Dataset, Note, Scale
from analysis.errors import InputError
from analysis.gene_names import annotate
from analysis.gene_registry import ensembl_id
from analysis.io.excel_dates import restore_dates
from analysis.io.gene_tables import GeneTable, apply_gene_table, gene_facts
from analysis.io.raw_matrix import RawMatrix
from analysis.io.sample_tables import tidy_columns
from analysis.io.vocabulary import is_summary, names_samples, share
from analysis.scale import infer_scale, scale_in_words
from analysis.threads import thread_map
from analysis.wording import counted, listed


def take(values: Matrix, rows: Integers, columns: Integers) -> Matrix:
    """Return some samples and genes, copying in blocks and only if any are left out or moved."""
    everything = [np.arange(count) for count in values.shape]
    if all(map(np.array_equal, (rows, columns), everything, strict=True)):
        return values
    result = np.empty((len(rows), len(columns)), np.float32)

    def fill(block: slice) -> None:
        values[rows[block]].take(columns, axis=1, out=result[block], mode="clip")

    thread_map(fill, blocks(len(rows), values.shape[1]))
    return result


def tidy(raw: RawMatrix, tables: Sequence[GeneTable], used: set[str]) -> Dataset:
    """Return the dataset of one matrix, and add the gene tables that fitted it to ``used``."""
    notes = list(raw.notes)
    _blank_infinities(raw, notes)
    rows = np.flatnonzero(_real_samples(raw, notes))
    facts = gene_facts(raw.genes)
    ids = _gene_ids(raw.genes.index.tolist(), facts, notes)
    columns = np.flatnonzero(_real_rows(ids, raw.values.T, "gene", raw.label, notes))
    values = raw.values = take(raw.values, rows, columns)
    if not values.size or (np.isnan(values[0]).all() and np.isnan(np.fmax.reduce(values, None))):
        raise InputError(f"{raw.label} is empty: it holds no value. Export or download it again.")
    ids, facts = [ids[at] for at in columns], facts.iloc[columns].reset_index(drop=True)
    is_array = raw.has_probes or share(ids, lambda gene: gene.endswith("_at")) > 0.5
    scale = infer_scale(values, is_array=is_array, measure=raw.measure)
    notes.append(Note("inferred", f"The scale of {raw.label} is {scale_in_words(scale)}."))
    if not _are_distinct(ids):
        _refuse_long_table(raw)
        values, first = _merge_repeats(values, ids, scale, notes)
        ids, facts = [ids[at] for at in first], facts.iloc[first].reset_index(drop=True)
    used.update(table.label for table in tables if apply_gene_table(ids, facts, table, notes))
    genes = annotate(ids, facts, are_probes=raw.has_probes)
    _note_symbols(genes, raw.has_probes, notes)
    samples = tidy_columns(raw.samples.iloc[rows]).rename_axis("sample")
    return Dataset(values, samples, genes, scale, tuple(notes))


def _are_distinct(ids: list[str]) -> bool:
    # Unlike set(ids), a comprehension lets the window's thread in.
    return len({gene for gene in ids}) == len(ids)  # noqa: C416


def _blank_infinities(raw: RawMatrix, notes: list[Note]) -> None:
    affected = np.zeros(len(raw.genes), bool)

    def blank(rows: slice) -> None:
        infinite = np.isinf(raw.values[rows])
        if infinite.any():
            raw.values[rows][infinite] = np.nan
            affected[infinite.any(axis=0)] = True

    thread_map(blank, blocks(*raw.values.shape))
    genes = raw.genes.index[affected]
    if len(genes):
        message = f"Infinite values in {counted(len(genes), 'gene')} were read as missing."
        notes.append(Note("warning", message, tuple(genes)))


def _real_rows(ids: list[str], values: Matrix, what: str, label: str, notes: list[Note]) -> Mask:
    """Leave out totals, rows with no id, and remarks that a spreadsheet padded into rows."""
    keep = np.ones(len(ids), bool)
    summaries, nameless = [], 0
    for at, name in enumerate(ids):
        if name[-1:].isdigit() and " " not in name:
            continue
        if name.startswith("__") or is_summary(name):
            summaries.append(name)
        elif (not name or " " in name or name[0] in "#!") and np.isnan(values[at]).all():
            summaries += [name] * bool(name)
        elif not name:
            nameless += 1
        else:
            continue
        keep[at] = False
    if summaries:
        message = f"Left out {counted(len(summaries), 'summary row')} of {label}: not {what}s."
        notes.append(Note("dropped", message, tuple(summaries)))
    if nameless:
        notes.append(Note("dropped", f"Left out {counted(nameless, what)} with no id in {label}."))
    return keep


def _real_samples(raw: RawMatrix, notes: list[Note]) -> Mask:
    keep = _real_rows(raw.samples.index.tolist(), raw.values, "sample", raw.label, notes)
    ids = raw.samples.index[keep]
    if not ids.is_unique:
        raise InputError(
            f"{raw.label} has the same sample id more than once: "
            f"{listed(map(repr, ids[ids.duplicated()].unique()))}. Give each sample an id of its "
            "own, or remove the copies."
        )
    return keep


def _gene_ids(given: list[str], facts: pd.DataFrame, notes: list[Note]) -> list[str]:
    """Restore dates, fill blanks, and keep apart the rows that a second id tells apart."""
    ids, dates, date_notes = restore_dates(given)
    notes += date_notes
    seconds = [facts[name].tolist() for name in ("ensembl", "entrez", "symbol") if name in facts]
    if _are_distinct(ids) and all(ids):
        return ids
    for second in seconds:
        ids = [gene or other for gene, other in zip(ids, second, strict=True)]
    counts, apart = Counter(ids), defaultdict(set)
    repeats = [at for at, gene in enumerate(ids) if gene and counts[gene] > 1]
    other_ids = {
        at: "" if ensembl_id(ids[at]) else next((each[at] for each in seconds if each[at]), "")
        for at in repeats
    }
    for at in repeats:
        apart[ids[at]].add(other_ids[at])
    renamed, seen = [], Counter[str]()
    for at in repeats:
        gene = ids[at]
        seen[gene] += 1
        if len(apart[gene]) > 1 and other_ids[at]:
            ids[at] = f"{gene}|{other_ids[at]}"
        elif at in dates and seen[gene] > 1:
            ids[at] = f"{gene} ({seen[gene]})"
        renamed += [ids[at]] * (ids[at] != gene)
    if renamed:
        message = f"Kept {counted(len(renamed), 'row')} apart from others with the same name."
        notes.append(Note("inferred", message, tuple(renamed)))
    return ids


def _refuse_long_table(raw: RawMatrix) -> None:
    if named := [name for name in raw.genes.columns if names_samples(name)]:
        raise InputError(
            f"{raw.label} lists one value a row, with the sample in column {named[0]!r}. Pivot it "
            "into a table with one column for each sample."
        )


def merge_columns(values: Matrix, ids: list[str], *, add: bool) -> tuple[Matrix, Integers]:
    """Add up or average the columns that share an id. Also return each id's first column."""
    codes = pd.factorize(np.array(ids, object))[0]
    first = np.unique(codes, return_index=True)[1]
    repeated = np.flatnonzero(np.bincount(codes) > 1)
    members = np.flatnonzero(np.isin(codes, repeated))
    members = members[np.argsort(codes[members], kind="stable")]
    starts = np.searchsorted(codes[members], repeated)
    merged = take(values, np.arange(len(values)), first)

    def merge(rows: slice) -> None:
        cells = values[rows].take(members, axis=1).astype(np.float64)
        present = np.add.reduceat(~np.isnan(cells), starts, axis=1, dtype=np.intp)
        sums = np.add.reduceat(np.nan_to_num(cells), starts, axis=1)
        merged[rows, repeated] = sums / np.where(present, 1 if add else present, np.nan)

    if len(repeated):
        thread_map(merge, blocks(*values.shape))
    return merged, first


def _merge_repeats(
    values: Matrix, ids: list[str], scale: Scale, notes: list[Note]
) -> tuple[Matrix, Integers]:
    """Add up amounts and average the rest."""
    is_amount = scale in ("counts", "linear")
    repeated = tuple(gene for gene, count in Counter(ids).items() if count > 1)
    rule = "sum" if is_amount else "mean"
    message = f"Merged the rows of {counted(len(repeated), 'repeated gene id')} by their {rule}."
    notes.append(Note("merged", message, repeated))
    return merge_columns(values, ids, add=is_amount)


def _note_symbols(genes: pd.DataFrame, has_probes: bool, notes: list[Note]) -> None:
    renamed = sum(symbol != gene for gene, symbol in genes["symbol"].items())
    if renamed:
        message = f"Showing {counted(renamed, 'gene')} by the current symbol in place of the id."
        notes.append(Note("inferred", message))
    elif has_probes and not any(genes["entrez"]):
        message = "The probes have no gene names. Add a platform table with symbols (--genes)."
        notes.append(Note("warning", message))
