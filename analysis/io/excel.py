"""Sheets of a workbook, each offered as tab-separated text so that one reader serves both."""

import csv
import datetime
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from analysis.errors import InputError
from analysis.io.files import InputFile
from analysis.io.limits import check_memory
from analysis.progress import checkpoint

_OLD_EXCEL_MARK = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_LAST_CELL = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_BYTES_PER_CELL = 32
#: Loading a sheet cannot be interrupted, so that of a larger file runs in a process of its own.
_QUICK_BYTES = 3 << 20
#: A merged cell of more rows than this is formatting, not a label that several samples share.
_MOST_MERGED_ROWS = 5_000


def is_workbook(file: InputFile) -> bool:
    """Tell a spreadsheet by its content, since many a ``.xls`` is plain text."""
    start = file.first_bytes(4)
    if not start.startswith(b"PK\x03\x04"):
        return start == _OLD_EXCEL_MARK
    with file.open() as (content, _), zipfile.ZipFile(content) as archive:
        return not _WORKBOOK_PARTS.isdisjoint(archive.namelist())


def sheets_of(file: InputFile) -> list[InputFile]:
    """Return the visible sheets. Each is loaded when it is first read."""
    with file.open() as (content, _):
        _check_size(file.label, content)
        content.seek(0)
        data = np.frombuffer(content.read(), np.uint8)
    with _workbook(data, file.label) as workbook:
        names = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]

    @cache
    def text(sheet: str) -> bytes:
        if len(data) < _QUICK_BYTES:
            return sheet_text(data, file.label, sheet).tobytes()
        from analysis.process import in_process

        return in_process(sheet_text, data, file.label, sheet).tobytes()

    def opener(sheet: str) -> io.BytesIO:
        return io.BytesIO(text(sheet))

    return [
        InputFile(file.name, file.folder, file.path, file.size, partial(opener, name), name)
        for name in names
    ]


def _check_size(label: str, content: Any) -> None:
    """Refuse a workbook by the sizes that it declares, before any of it is unpacked."""
    if not zipfile.is_zipfile(content):
        return
    with zipfile.ZipFile(content) as archive:
        for part in archive.infolist():
            check_memory(label, 3 * part.file_size)
            with archive.open(part) as stream:
                last = _LAST_CELL.search(stream.read(2048))
            if last:
                columns = sum((letter - 64) * 26**at for at, letter in enumerate(last[1][::-1]))
                check_memory(label, columns * int(last[2]) * _BYTES_PER_CELL)


@contextmanager
def _workbook(data: NDArray[np.uint8], label: str) -> Iterator[CalamineWorkbook]:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data.data)) as workbook:
            yield workbook
    except CalamineError as error:
        raise InputError(
            f"{label} could not be opened as a workbook ({error}). Remove any password, and save "
            "it again as .xlsx or CSV."
        ) from error


def sheet_text(data: NDArray[np.uint8], label: str, name: str) -> NDArray[np.uint8]:
    """Return one sheet as UTF-8 text, with the sheet's own row numbers."""
    has_merges = not label.lower().endswith(".ods")
    with _workbook(data, label) as workbook:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=has_merges)
    if sheet.start is None:
        return np.empty(0, np.uint8)
    merged = defaultdict(list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
        for below in range(top + 1, min(bottom + 1, top + _MOST_MERGED_ROWS)):
            merged[below].append(left - sheet.start[1])
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    above: list[str] = []
    for number, row in enumerate(sheet.iter_rows()):
        checkpoint()
        cells = list(map(_cell_text, row))
        for at in merged.get(number, ()):
            if 0 <= at < len(cells):
                cells[at] = above[at]
        writer.writerow(above := cells)
    return np.frombuffer(text.getvalue().encode(), np.uint8)


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)
