"""Read sample and clinical tables, and tidy the text in their columns."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass

import pandas as pd

from analysis.dataset import Note, Source
from analysis.errors import InputError
from analysis.io import gct, gdc, geo
from analysis.io.delimited import Head, read_head, read_table
from analysis.io.files import InputFile
from analysis.io.numbers import NO_VALUE, decimal_mark, is_missing, is_number, read_number
from analysis.io.vocabulary import (
    is_gene,
    names_any_id,
    names_genes,
    names_patients,
    names_samples,
    share,
)
from analysis.progress import checkpoint
from analysis.wording import counted, listed

_ESCAPES = re.compile(r"\x1b\[[\d;]*m")
#: Numbers that stay as typed. ``007`` may be a code, and ``1E5`` a well.
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]*[1-9][0-9]*|E[0-9]+)?")
_ID_LIKE = re.compile(r"(^|[ _.])(ids?|barcode|title|name)$", re.IGNORECASE)


@dataclass(frozen=True)
class SampleTable:
    """Text cells, indexed by their rows in the file, before they are matched to any matrix.

    A table found in a folder is ``optional``. One ``by_position`` has no ids, as CLS has none.
    """

    label: str
    frame: pd.DataFrame
    optional: bool = False
    by_position: bool = False
    notes: tuple[Note, ...] = ()
    sources: tuple[Source, ...] = ()


def read_sample_table(file: InputFile, optional: bool = False) -> SampleTable:
    """Read a plain table, a GEO series matrix, a GDC or cBioPortal table, or a CLS file."""
    if gct.is_cls(file):
        name, labels, notes = gct.read_cls(file)
        return SampleTable(file.label, pd.DataFrame({name: labels}), optional, True, tuple(notes))
    head = read_head(file)
    if geo.is_series_matrix(head):
        return SampleTable(
            file.label, geo.series_samples(head).reset_index(names="geo_accession"), optional
        )
    _refuse_matrix(head)
    frame, notes = read_table(head), []
    if "\ufffd" in head.text:
        message = (
            f"Some letters in {file.label} are not UTF-8 and show as \ufffd. Save it as CSV UTF-8."
        )
        notes.append(Note("warning", message))
    if _is_written_by_r(head):
        frame = frame.mask(frame == "NA", "")
    if gdc.is_sample_sheet(list(frame.columns)):
        frame = gdc.tidy_sample_sheet(frame)
    elif gdc.is_clinical_file(list(frame.columns)):
        frame = gdc.one_row_per_patient(frame.mask(frame.isin(NO_VALUE), ""))
        notes.append(Note("merged", f"Joined the rows of each patient in {file.label}."))
    return SampleTable(file.label, frame, optional, notes=tuple(notes))


def _refuse_matrix(head: Head) -> None:
    header = head.header()
    if (
        len(header.rows) > 5
        and share(header.column(0), is_gene) > 0.8
        and names_genes(header.names[0] or "gene")
    ):
        raise InputError(
            f"{head.file.label} lists genes ({listed(header.column(0)[:3])}), not samples, so it "
            "shares no sample id with the expression data. Give it as the expression file or the "
            "gene table."
        )


def _is_written_by_r(head: Head) -> bool:
    """R quotes all text, so that an ``NA`` without quotation marks is a missing value."""
    if not head.text.startswith('"') or head.text.count('"') < 2 * len(head.rows):
        return False
    with head.file.text() as reader:
        return not any('"NA"' in line for line in reader)


def holds_ids(name: str) -> bool:
    """Tell a column whose cells stay exactly as typed."""
    named = names_samples(name) or names_patients(name) or names_any_id(name)
    return named or bool(_ID_LIKE.search(name))


def tidy_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Blank the missing values, write numbers plainly, and give each column a name of its own."""
    columns: dict[str, list[str]] = {}
    for at, name in enumerate(table.columns):
        checkpoint()
        cells = table.iloc[:, at].tolist()
        spelling = _tidy_cells(set(cells), holds_ids(name))
        cells = [spelling.get(cell, cell) for cell in cells]
        if (not name and not any(cells)) or columns.get(name) == cells:
            continue
        is_taken = name in columns or name == "sample"
        columns[f"{name or 'column'} {at + 1}" if is_taken or not name else name] = cells
    return pd.DataFrame(columns, table.index, dtype=object)


def _tidy_cells(cells: set[str], are_ids: bool) -> dict[str, str]:
    changes = {cell: "" for cell in cells if cell.lower() in NO_VALUE}
    filled = [cell for cell in cells if not is_missing(cell)]
    if are_ids or not filled or not all(map(is_number, filled)):
        return changes
    changes |= dict.fromkeys(cells.difference(filled), "")
    # Ages and days are not given to three decimals, so 1,234 alone is in the thousands.
    mark = decimal_mark(filled, ",") or "."
    for cell in filled:
        is_plain = mark == "." and _PLAIN_NUMBER.fullmatch(cell)
        if not is_plain and (number := read_number(cell, mark)) is not None:
            changes[cell] = f"{number:.15g}" if math.isfinite(number) else ""
    return changes


def class_key(cell: str) -> str:
    """Return what the spellings of one class share."""
    text = " ".join(unicodedata.normalize("NFKC", _ESCAPES.sub("", cell)).casefold().split())
    return re.sub(r"\.0*$", "", text).replace("tumour", "tumor")


def unify_classes(samples: pd.DataFrame, notes: list[Note]) -> None:
    """Give ``Tumor``, ``tumor`` and ``TUMOUR`` in one column their commonest spelling."""
    for name in samples.columns:
        checkpoint()
        counts = Counter(samples[name])
        if holds_ids(name) or len(counts) > 1_000:
            continue
        groups = defaultdict(list)
        for cell in sorted(counts, key=lambda cell: (-counts[cell], len(cell), cell.swapcase())):
            groups[class_key(cell)].append(cell)
        changes = {cell: cells[0] for key, cells in groups.items() for cell in cells[1:] if key}
        if changes:
            samples[name] = [changes.get(cell, cell) for cell in samples[name]]
            message = f"Merged {counted(len(changes), 'spelling')} in column {name!r}."
            notes.append(Note("merged", message, tuple(f"{a} = {b}" for a, b in changes.items())))
