"""Open expression data with its sample and gene tables, from files or from data frames."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from os import PathLike

import numpy as np
import pandas as pd

from analysis.arrays import Mask
from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.io import gdc
from analysis.io.downloads import Download
from analysis.io.files import checksums
from analysis.io.frames import gene_table_of_frame, matrix_of_frame, sample_table_of_frame
from analysis.io.gene_tables import GeneTable, read_gene_table, unused_table
from analysis.io.inputs import Paths, gather, table_files
from analysis.io.joining import join_tables
from analysis.io.matrices import read_expression
from analysis.io.merging import merge_cohorts
from analysis.io.orientation import ORIENTATIONS, Orientation
from analysis.io.sample_tables import SampleTable, read_sample_table
from analysis.io.table_keys import key_columns
from analysis.io.tidying import tidy
from analysis.progress import stage, steps
from analysis.sample_ids import match_samples, patient_key
from analysis.wording import listed


def read_dataset(
    expression: Paths,
    samples: Paths | None = None,
    genes: Paths | None = None,
    *,
    sheet: str | None = None,
    orientation: Orientation = "auto",
    keep_unlisted: bool = False,
) -> Dataset:
    """Read expression data in any layout of ``docs/file-formats.md``.

    Parameters
    ----------
    expression
        A file, archive or download folder. Several are merged as cohorts on their shared genes.
    samples, genes
        Sample or clinical tables, and gene or platform tables.
    sheet
        The sheet of a workbook that holds the expression values, if not the first that has any.
    orientation
        ``genes-in-rows`` or ``genes-in-columns``, should ``auto`` be wrong.
    keep_unlisted
        Keep the samples that no sample table lists, with blank annotations.
    """
    if orientation not in ORIENTATIONS:
        raise InputError(f"The orientation must be one of {listed(ORIENTATIONS)}.")
    with ExitStack() as stack:
        with stage("Looking at the files", 0, 0.05):
            inputs = gather(expression, samples, genes, sheet, stack)
        files = (*inputs.expression, *inputs.samples, *inputs.genes)
        sources = stack.enter_context(checksums(file.path for file in files))
        with stage("Reading the tables", 0.05, 0.1):
            tables = [read_sample_table(*table) for table in steps(inputs.samples.items())]
            gene_tables = [read_gene_table(*table) for table in inputs.genes.items()]
        with stage(start=0.1, end=0.95):
            dataset, self_described = _read_cohorts(
                inputs.cohorts, tables, gene_tables, orientation
            )
        if any(note.message == gdc.NAMED_BY_SHEET for note in dataset.notes):
            tables = [t for t in tables if not gdc.is_sample_sheet(list(t.frame.columns))]
        with stage("Matching the samples", 0.95):
            dataset = join_tables(dataset, tables, self_described | keep_unlisted)
        simulated = any(
            file.path.name.lower().startswith("simulated") for file in inputs.expression
        )
        return replace(dataset, sources=sources(), simulated=dataset.simulated or simulated)


def read_samples(paths: Paths) -> list[SampleTable]:
    """Read sample tables once, to join them onto several datasets."""
    with ExitStack() as stack:
        files = table_files(paths, "samples", stack)
        sources = stack.enter_context(checksums(file.path for file in files))
        return [replace(read_sample_table(file), sources=sources()) for file in files]


def join_samples(
    dataset: Dataset,
    samples: Paths | pd.DataFrame | Sequence[SampleTable],
    *,
    keep_unlisted: bool = False,
) -> Dataset:
    """Add sample tables to an open dataset: files, a data frame, or what ``read_samples`` gave.

    Samples that the tables do not list are left out, or with ``keep_unlisted`` stay blank.
    """
    if isinstance(samples, pd.DataFrame):
        return join_tables(dataset, [sample_table_of_frame(samples)], keep_unlisted)
    items = [samples] if isinstance(samples, str | PathLike) else samples
    tables = [item for item in items if isinstance(item, SampleTable)]
    tables += read_samples([item for item in items if not isinstance(item, SampleTable)])
    sources = [*dataset.sources, *(source for table in tables for source in table.sources)]
    joined = join_tables(dataset, tables, keep_unlisted)
    return replace(joined, sources=tuple(dict.fromkeys(sources)))


def dataset_from_frames(
    expression: pd.DataFrame, samples: pd.DataFrame | None = None, genes: pd.DataFrame | None = None
) -> Dataset:
    """Make a dataset of a samples × genes frame, and tables with ids in the index or a column."""
    gene_tables = [] if genes is None else [gene_table_of_frame(genes)]
    used: set[str] = set()
    dataset = tidy(matrix_of_frame(expression), gene_tables, used)
    _require_used(gene_tables, used, dataset)
    return join_tables(dataset, [] if samples is None else [sample_table_of_frame(samples)])


def _read_cohorts(
    downloads: dict[str, Download],
    tables: list[SampleTable],
    gene_tables: list[GeneTable],
    orientation: Orientation,
) -> tuple[Dataset, Mask]:
    """Return the merged cohorts, and which samples need no row in the sample tables."""
    sheets = [table.frame for table in tables if gdc.is_sample_sheet(list(table.frame.columns))]
    sample_sheet = pd.concat(sheets).fillna("") if sheets else None
    listed_ids = list(dict.fromkeys(name for table in tables for name in _ids_of(table)))
    known = set(map(patient_key, listed_ids))
    cohorts, used = [], set[str]()
    for download in steps(list(downloads.values())):
        files = download.expression
        with stage(f"Reading {files[0].label if len(files) == 1 else 'the files'}", 0, 0.9):
            raw = read_expression(files, orientation, known, sample_sheet)
        with stage("Naming the genes", 0.9):
            raw.notes += download.notes
            cohorts.append(tidy(raw, gene_tables, used))
    _require_used(gene_tables, used, cohorts[0])

    def describes_itself(cohort: Dataset) -> bool:
        if "File Name" in cohort.samples:
            return True
        is_annotated = len(cohorts) > 1 and len(cohort.samples.columns) > 0
        return bool(
            is_annotated and match_samples(cohort.samples.index, listed_ids, shared=True).max() < 0
        )

    described = np.repeat([*map(describes_itself, cohorts)], [len(c.samples) for c in cohorts])
    return cohorts[0] if len(cohorts) == 1 else merge_cohorts(cohorts, list(downloads)), described


def _ids_of(table: SampleTable) -> list[str]:
    columns = next(filter(None, key_columns(table.frame)), [0])
    return [] if table.by_position else table.frame.iloc[:, columns[0]].tolist()


def _require_used(tables: list[GeneTable], used: set[str], dataset: Dataset) -> None:
    for table in tables:
        if not table.optional and table.label not in used:
            raise unused_table(table, dataset.genes.index)
