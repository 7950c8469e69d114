"""Tell expression matrices, sample tables and gene tables apart by a quick look at them."""

import re
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from analysis.errors import InputError
from analysis.io import gct, gdc, geo
from analysis.io.anndata import is_anndata
from analysis.io.containers import file_on_disk, files_in
from analysis.io.delimited import Head, read_head
from analysis.io.excel import is_workbook, sheets_of
from analysis.io.files import InputFile
from analysis.io.layout import find_layout
from analysis.io.vocabulary import (
    is_gene,
    names_genes,
    names_ids,
    names_patients,
    names_samples,
    share,
)
from analysis.progress import steps

Kind = Literal["expression", "samples", "genes", "other"]

_NEVER_DATA = re.compile(
    r"(manifest|annotations|readme|licen[cs]e|meta_.*|cases_.*|gdc_manifest.*|filelist)(\.\w+)?"
    r"|.*\.(md|pdf|json|xml|html?|parcel|log|summary|gmt|png|jpe?g|r|py|panelsmith|(cel|idat)(\.gz)?)",
    re.IGNORECASE,
)
_NEVER_DATA_SHEET = re.compile(r"read ?me|legends?|contents|(data )?dictionary", re.IGNORECASE)
#: Larger archives and workbooks are taken for expression data without a look inside.
_QUICK_BYTES = 5 << 20


@dataclass(frozen=True)
class SortedFiles:
    """Paths by what they seem to hold. ``other`` are those that are plainly none of the three."""

    expression: tuple[Path, ...] = ()
    samples: tuple[Path, ...] = ()
    genes: tuple[Path, ...] = ()
    other: tuple[Path, ...] = ()


def sort_files(paths: Iterable[str | Path]) -> SortedFiles:
    """Sort dropped files and folders. An unreadable one goes with expression, to be refused."""
    kinds = {path: _kind_of_path(path) for path in steps([Path(path) for path in paths])}
    if "expression" not in kinds.values():
        # Opening a series matrix with an empty table says where its values are.
        kinds |= {path: "expression" for path in kinds if "series_matrix" in path.name}
    return SortedFiles(
        **{kind: tuple(p for p in kinds if kinds[p] == kind) for kind in set(kinds.values())}
    )


def sheet_names(path: str | Path) -> tuple[str, ...]:
    """Return the visible sheets of a workbook, and nothing for any other file or folder."""
    if not Path(path).is_file() or not is_workbook(file := file_on_disk(Path(path))):
        return ()
    return tuple(sheet.sheet for sheet in sheets_of(file))


def _kind_of_path(path: Path) -> Kind:
    try:
        if path.is_file() and path.stat().st_size > _QUICK_BYTES:
            file = file_on_disk(path)
            start = file.first_bytes(262)
            is_packed = start.startswith(b"PK") or start.endswith(b"ustar") or is_workbook(file)
            return "expression" if is_packed else kind_of(file)
        kinds: set[Kind] = set()
        with ExitStack() as stack:
            files = files_in(path, stack)
            for file in files:
                kinds.add(kind_of(file) if len(files) == 1 else _kind_or_other(file))
                if "expression" in kinds:
                    break
    except InputError:
        return "expression"
    order: tuple[Kind, ...] = ("expression", "samples", "genes")
    return next((kind for kind in order if kind in kinds), "other")


def _kind_or_other(file: InputFile) -> Kind:
    """Return the kind of a file among others, which may well be no table at all."""
    try:
        return kind_of(file)
    except InputError:
        return "other"


def kind_of(file: InputFile) -> Kind:
    """Return what a file holds, or refuse one that cannot be read."""
    if _NEVER_DATA.fullmatch(file.name) or _NEVER_DATA_SHEET.fullmatch(file.sheet):
        return "other"
    if gct.is_cls(file):
        return "samples"
    if is_anndata(file):
        return "expression"
    head = read_head(file)
    if geo.is_series_matrix(head):
        return "expression" if geo.has_values(head) else "samples"
    if geo.is_platform(head):
        return "genes"
    return "expression" if gct.gct_shape(head) else _kind_of_table(head)


def _kind_of_table(head: Head) -> Kind:
    header = head.header()
    if len(header.names) < 2:
        return "other"
    if gdc.is_sample_sheet(header.names) or gdc.is_clinical_file(header.names):
        return "samples"
    lists_genes = names_genes(header.names[0]) or share(header.column(0), is_gene) > 0.3
    try:
        layout = find_layout(head)
    except InputError:
        if lists_genes:
            return "genes"
        return "samples" if len(header.rows) > 1 or names_ids(header.names[0]) else "other"
    values = [layout.names[at] for at in layout.numbers]
    if layout.genes_in_rows:
        corner = layout.names[layout.texts[0]]
        if lists_genes or names_genes(corner):
            is_annotation = len(layout.texts) > max(3, 2 * len(values)) and not layout.measure
            return "genes" if is_annotation and len(values) > 1 else "expression"
        if not (names_samples(corner) or names_patients(corner)):
            return "expression" if len(values) >= len(layout.texts) else "samples"
    is_mostly_numbers = len(values) >= 4 * len(layout.texts)
    return "expression" if is_mostly_numbers or share(values, is_gene) > 0.5 else "samples"
