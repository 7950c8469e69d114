"""Write tables as CSV or xlsx that Excel, R and pandas all read as they were meant."""

import io
import math
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analysis.arrays import blocks
from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.io.atomic import atomic_write
from analysis.io.delimited import FORMULA
from analysis.io.numbers import is_number
from analysis.io.pipeline import in_order
from analysis.progress import checkpoint, steps

_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_576, 16_384
_BLOCK_CELLS = 1 << 18


def inspection_tables(dataset: Dataset) -> dict[str, pd.DataFrame]:
    """Return ``matrix``, with genes in rows and the values as read, and ``samples``."""
    matrix = pd.DataFrame(dataset.values.T, columns=dataset.samples.index.tolist(), copy=False)
    matrix.insert(0, "gene", dataset.genes.index.to_numpy(), allow_duplicates=True)
    return {"matrix": matrix, "samples": dataset.samples.reset_index(names="sample")}


def write_table(frame: pd.DataFrame, path: str | Path) -> None:
    """Write a table without its index: as a workbook if the name ends in .xlsx, else as CSV."""
    write = _write_workbook if Path(path).suffix.lower() == ".xlsx" else _write_csv
    with atomic_write(path) as temporary:
        write(frame, temporary)


def _csv_cell(value: object) -> str:
    text = "" if value is None or value is pd.NA or value != value else str(value)
    if FORMULA.match(text) and not (is_number(text) and text[0] != "'"):
        text = "'" + text
    # A spreadsheet that splits at semicolons or tabs must not find a formula after one either.
    if any(mark in text for mark in ',";\t\r\n') or text.startswith("#"):
        return '"' + text.replace('"', '""') + '"'
    return text


def _runs(frame: pd.DataFrame) -> Iterator[np.ndarray]:
    """Yield the columns as 2-D arrays, with neighbours of one numeric type together."""
    kinds = [
        kind if isinstance(kind, np.dtype) and kind.kind in "fiu" else None for kind in frame.dtypes
    ]
    start = 0
    for end, kind in enumerate(kinds, 1):
        if kind is None or end == len(kinds) or kinds[end] is None or kinds[end] != kind:
            yield frame.iloc[:, start:end].to_numpy(object if kind is None else kind)
            start = end


def _joined(cells: pa.Array, width: int, separator: str) -> pa.Array:
    offsets = np.arange(0, len(cells) + 1, width, dtype=np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, cells), separator)


def _csv_columns(values: np.ndarray) -> pa.Array:
    """Return each row of a run of columns as text. Floats get their shortest exact form."""
    if values.dtype == object:
        return pa.array([_csv_cell(value) for value in values[:, 0]], pa.string())
    flat = values.ravel()
    if flat.dtype.kind == "f" and (np.abs(flat) < 1e15).all() and (np.floor(flat) == flat).all():
        flat = flat.astype(np.int64)
    cells = pa.array(flat, from_pandas=True).cast(pa.string())
    return _joined(cells.fill_null("") if cells.null_count else cells, values.shape[1], ",")


def _write_csv(frame: pd.DataFrame, path: Path) -> None:
    runs = list(_runs(frame))
    header = ",".join(map(_csv_cell, frame.columns))
    has_accents = not header.isascii() or not all(
        str(value).isascii() for run in runs if run.dtype == object for value in run[:, 0]
    )

    def text(rows: slice) -> pa.Buffer:
        lines = pc.binary_join_element_wise(*(_csv_columns(run[rows]) for run in runs), ",")
        return _joined(lines, len(lines), "\n")[0].as_buffer()

    with path.open("wb") as stream:
        # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
        stream.write(f"{header}\n".encode("utf-8-sig" if has_accents else "ascii"))
        for block in in_order(
            text, steps(blocks(len(frame), frame.shape[1], _BLOCK_CELLS) if runs else [])
        ):
            stream.writelines([block, b"\n"])


class _CancellableBuffer(io.BytesIO):
    """Lets Cancel bite while a workbook is being compressed, which is one long call."""

    _is_cancelled = False

    def write(self, data: Any) -> int:
        if not self._is_cancelled:
            self._is_cancelled = True  # The zip still writes its ending as it unwinds.
            checkpoint()
            self._is_cancelled = False
        return super().write(data)


def _write_workbook(frame: pd.DataFrame, path: Path) -> None:
    import xlsxwriter

    if len(frame) >= _EXCEL_ROWS or frame.shape[1] > _EXCEL_COLUMNS:
        raise InputError(
            f"A sheet holds {_EXCEL_ROWS:,} rows and {_EXCEL_COLUMNS:,} columns, but this table "
            f"has {len(frame):,} and {frame.shape[1]:,}. Export it as CSV."
        )
    runs = list(_runs(frame))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        workbook = xlsxwriter.Workbook(packed := _CancellableBuffer(), options)
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        bold = workbook.add_format({"bold": True})
        for at, name in enumerate(frame.columns):
            sheet.write_string(0, at, str(name), bold)
        for rows in steps(blocks(len(frame), frame.shape[1], 1 << 14)):
            cells = np.hstack([_sheet_values(run[rows]) for run in runs])
            for row, values in enumerate(cells.tolist(), rows.start + 1):
                for at, value in enumerate(values):
                    if isinstance(value, bool):
                        sheet.write_boolean(row, at, value)
                    elif isinstance(value, int | float) and math.isfinite(value):
                        sheet.write_number(row, at, value)
                    elif not pd.isna(value) and value != "":
                        sheet.write_string(row, at, str(value))
        workbook.close()
    path.write_bytes(packed.getbuffer())


def _sheet_values(values: np.ndarray) -> np.ndarray:
    """Return Python values, with float32 as the decimal that it was read from."""
    if values.dtype == np.float32:
        exact = pa.array(values.ravel()).cast(pa.string()).cast(pa.float64())
        values = exact.to_numpy().reshape(values.shape)
    return values.astype(object)
