"""GEO series matrices: a table of probes under ``!Sample_`` lines that describe the samples."""

from collections import Counter, defaultdict

import pandas as pd

from analysis.errors import InputError
from analysis.io.delimited import Head, split_rows
from analysis.io.files import cut_off
from analysis.io.layout import Layout
from analysis.io.raw_matrix import RawMatrix

_FIELDS = {
    "!Sample_title": "title",
    "!Sample_source_name_ch1": "source_name",
    "!Sample_source_name_ch2": "source_name_ch2",
}
_END = "!series_matrix_table_end"


def is_series_matrix(head: Head) -> bool:
    """Tell a series matrix by its opening lines."""
    return not is_platform(head) and any(
        line.startswith(("!Series_title", "!Sample_geo_accession")) for line in head.comments
    )


def is_platform(head: Head) -> bool:
    """Tell a platform's table of probes, alone or in a SOFT file with its series."""
    return any(line.startswith(("^PLATFORM", "^Annotation", "#ID =")) for line in head.comments)


def refuse_platform(head: Head) -> None:
    """Refuse a platform where expression values are wanted."""
    if is_platform(head):
        raise InputError(
            f"{head.file.label} describes a GEO platform. Open the series matrix as the expression "
            "file, with this file as the gene table (--genes)."
        )


def has_values(head: Head) -> bool:
    """Tell whether the table holds any row. That of a sequencing series does not."""
    return len(head.rows) > 1 and head.rows[1].cells[0] != _END


def _lines(head: Head, *prefixes: str) -> list[list[str]]:
    chosen = [line for line in head.comments if line.startswith(prefixes)]
    return [
        row.cells for row in split_rows("\n".join(chosen), head.delimiter if head.rows else "\t")
    ]


def require_values(head: Head) -> None:
    """Refuse a series with an empty table, and say where its values are."""
    if has_values(head):
        return
    if len(head.rows) < 2:
        raise cut_off(head.file.label, "it ends before its table of values")
    links = [cells[1] for cells in _lines(head, "!Series_supplementary_file") if cells[1:]]
    names = " or ".join(link.rpartition("/")[2] for link in links)
    raise InputError(
        f"{head.file.label} describes the samples, but its table of values is empty, as is usual "
        f"for RNA-seq. Download the series' supplementary file {f'({names}) ' * bool(names)}from "
        "GEO and open that as the expression file, with this file as the sample table."
    )


def series_samples(head: Head) -> pd.DataFrame:
    """Return the samples' annotations, with one column for each ``key: value`` characteristic."""
    accessions = _lines(head, "!Sample_geo_accession")
    ids = list(filter(None, accessions[0][1:])) if accessions else []
    columns: dict[str, list[str]] = defaultdict(lambda: [""] * len(ids))
    spellings: dict[str, str] = {}
    lines = Counter[str]()
    for field, *cells in _lines(head, "!Sample_characteristics", "!Sample_description", *_FIELDS):
        lines[field] += 1
        for at, cell in enumerate(cells[: len(ids)]):
            for key, value in _entries(field, cell, lines[field]):
                column = columns[spellings.setdefault(key.casefold(), key)]
                if value and column[at] != value:
                    column[at] = f"{column[at]}; {value}" if column[at] else value
    return pd.DataFrame(columns, pd.Index(ids, dtype=object), dtype=object)


def _entries(field: str, cell: str, number: int) -> list[tuple[str, str]]:
    if field in _FIELDS:
        return [(_FIELDS[field], cell)]
    if not cell:
        return []
    if field == "!Sample_description":
        # One of these lines often has the name that the supplementary file uses.
        return [(f"description {number}".removesuffix(" 1"), cell.removeprefix("Library name: "))]
    channel = "_ch2" * field.endswith("_ch2")
    # Older series put all of a sample's characteristics in one cell.
    parts = cell.split(";") if all(": " in part for part in cell.split(";")) else [cell]
    pairs = [part.partition(":") for part in parts]
    return [
        (key.strip() + channel, value.strip()) if colon else (f"characteristic {number}", key)
        for key, colon, value in pairs
    ]


def complete_series(raw: RawMatrix, layout: Layout) -> None:
    """Check that the table is whole, and add the samples' annotations."""
    begins = any(line.startswith("!series_matrix_table_begin") for line in layout.head.comments)
    if begins and _END not in (*raw.remarks, raw.genes.index[-1]):
        last = f"{raw.label}, row {layout.first_line + len(raw.genes) - 1} ({raw.genes.index[-1]})"
        raise cut_off(last, f"the line {_END} does not follow")
    described = series_samples(layout.head)
    raw.samples = described[~described.index.duplicated()].reindex(raw.samples.index, fill_value="")
    raw.has_probes = not any(
        "sequencing" in cells[-1] for cells in _lines(layout.head, "!Series_type")
    )
