"""A matrix as one file gives it, and the reading of it from a table of text."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from analysis.arrays import Matrix, blocks
from analysis.dataset import Note
from analysis.io.cells import read_body
from analysis.io.delimited import clean
from analysis.io.layout import Layout
from analysis.io.vocabulary import names_genes
from analysis.progress import checkpoint
from analysis.sample_ids import without_alignment_path
from analysis.wording import counted


@dataclass
class RawMatrix:
    """Values, samples × genes, under ids that may still be blank, repeated or spoilt by Excel.

    ``samples`` and ``genes`` are indexed by those ids and hold the file's annotations as text.
    """

    label: str
    values: Matrix
    samples: pd.DataFrame
    genes: pd.DataFrame
    notes: list[Note] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    has_probes: bool = False
    #: What the file calls its values, such as ``raw_count``.
    measure: str = ""


def cleaned(cells: pa.Array) -> list[str]:
    """Return a column of a table as clean text."""
    return [clean(cell) for part in blocks(len(cells), 16) for cell in cells[part].to_pylist()]


def annotations(ids: list[str], columns: list[tuple[str, list[str]]]) -> pd.DataFrame:
    """Return named columns of text under ids. Names may repeat."""
    table = pd.DataFrame(
        {at: cells for at, (_, cells) in enumerate(columns)}, pd.Index(ids, dtype=object)
    )
    return table.astype(object).set_axis([name for name, _ in columns], axis=1)


def read_matrix(layout: Layout) -> RawMatrix:
    """Read a table whose layout is known."""
    body = read_body(layout)
    texts = [(layout.names[at], cleaned(body.texts[at])) for at in layout.texts]
    checkpoint()
    row_ids = texts.pop(0)[1] if layout.has_ids else [f"row {line}" for line in body.lines]
    id_column = layout.texts[0] if layout.has_ids else 0
    by_column = [
        (row[id_column], [row[at] for at in layout.numbers])
        for row in (*layout.annotation_rows, *body.annotation_rows)
        if row[id_column] and not names_genes(row[id_column])
    ]
    rows = annotations(row_ids, texts)
    columns = annotations([layout.names[at] for at in layout.numbers], by_column)
    samples, genes = (columns, rows) if layout.genes_in_rows else (rows, columns)
    raw = RawMatrix(layout.head.file.label, body.values, samples, genes, remarks=body.remarks)
    raw.measure = layout.measure
    raw.notes += _layout_notes(layout, body.remarks, samples, genes)
    _shorten_paths(raw)
    return raw


def _layout_notes(
    layout: Layout, remarks: list[str], samples: pd.DataFrame, genes: pd.DataFrame
) -> list[Note]:
    label = layout.head.file.label
    facts = [f"has its genes in {'rows' if layout.genes_in_rows else 'columns'}"]
    facts += ["decimal commas"] * (layout.decimal == ",")
    facts += ["no sample ids, so samples are named by their rows"] * (not layout.has_ids)
    notes = [Note("inferred", f"{label} {', and '.join(facts)}.")]
    if layout.measure:
        notes.append(Note("inferred", f"The values are the {layout.measure!r} ones of {label}."))
    for table, what, other in ((genes, "gene", "samples"), (samples, "sample", "genes")):
        if len(table.columns):
            count = counted(len(table.columns), f"{what} annotation")
            message = f"Read {count} in {label} as such, not as {other}."
            notes.append(Note("inferred", message, tuple(table.columns)))
    skipped = [*layout.titles, *(text for text in remarks if not text.startswith("!"))]
    if skipped:
        message = f"Skipped {counted(len(skipped), 'line')} of titles or remarks in {label}."
        notes.append(Note("dropped", message, tuple(skipped)))
    return notes


def _shorten_paths(raw: RawMatrix) -> None:
    """Name samples ``S1``, not ``/data/S1.bam``, as long as that keeps them apart."""
    paths = raw.samples.index
    names = pd.Index([without_alignment_path(path) for path in paths])
    if np.array_equal(names, paths):
        return
    if not names.is_unique:
        names = pd.Index(
            [path.replace("\\", "/").rpartition("/")[0].split("/")[-1] for path in paths]
        )
    if names.is_unique and all(names):
        raw.samples.index = names
        message = "Named the samples after their alignment files."
        raw.notes.append(Note("inferred", message, tuple(paths)))


def as_text(cells: Iterable[object]) -> list[str]:
    """Return Python or NumPy values as a file would hold them: ``1.0`` as 1, and NaN as nothing."""
    return [
        ""
        if pd.isna(cell)
        else str(cell).removesuffix(".0")
        if isinstance(cell, float | np.floating)
        else clean(str(cell))
        for cell in cells
    ]
