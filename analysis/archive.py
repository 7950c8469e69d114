"""Frozen dataclasses to and from a zip of JSON, NumPy ``.npy`` and Parquet members.

The reader builds only the types that the caller's annotations name, so an archive cannot run code.
"""

import io
import json
import zipfile
from functools import partial
from typing import Any, get_origin

import cattrs
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from analysis.arrays import blocks
from analysis.progress import checkpoint

#: While a table is saved, one repaint of the window waits for dozens of its parts.
_MOST_ROWS_WHOLE, _ROWS_A_PART = 20_000, 2_000


def _is_array(hint: Any) -> bool:
    return (get_origin(getattr(hint, "__value__", hint)) or hint) is np.ndarray


class _Cancellable:
    """A member stream that is a checkpoint for each block that NumPy reads or writes."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def read(self, size: int = -1) -> bytes:
        checkpoint()
        return self._stream.read(size)

    def write(self, data: bytes) -> int:
        checkpoint()
        return self._stream.write(data)


def _as_arrow(table: pd.DataFrame) -> pa.Table:
    """Convert a long table in parts, because its text holds the GIL."""
    if len(table) <= _MOST_ROWS_WHOLE:
        return pa.Table.from_pandas(table)
    parts = blocks(len(table), 1, _ROWS_A_PART)
    convert = partial(pa.Table.from_pandas, preserve_index=True, nthreads=1)
    return pa.concat_tables(
        [convert(table.iloc[part]) for part in parts], promote_options="default"
    )


def write_value(archive: zipfile.ZipFile, name: str, value: Any, hint: Any = None) -> None:
    """Store ``value`` as ``name.json``, with its arrays and tables in the folder ``name``."""

    def member(suffix: str) -> str:
        return f"{name}/{len(archive.filelist)}.{suffix}"

    def store_array(array: np.ndarray) -> str:
        path = member("npy")
        with archive.open(path, "w", force_zip64=True) as stream:
            np.lib.format.write_array(_Cancellable(stream), array, allow_pickle=False)
        return path

    def store_table(table: pd.DataFrame) -> str:
        path, buffer = member("parquet"), io.BytesIO()
        pq.write_table(_as_arrow(table), buffer, compression="zstd")
        archive.writestr(path, buffer.getvalue(), zipfile.ZIP_STORED)
        return path

    converter = cattrs.Converter()
    converter.register_unstructure_hook_func(_is_array, store_array)
    converter.register_unstructure_hook(pd.DataFrame, store_table)
    plain = converter.unstructure(value, hint)
    archive.writestr(
        f"{name}.json", json.dumps(plain, indent=1, default=lambda scalar: scalar.item())
    )


def read_value(archive: zipfile.ZipFile, name: str, hint: Any) -> Any:
    """Rebuild the value of type ``hint`` that :func:`write_value` stored under ``name``."""

    def load_array(path: str, _: Any) -> np.ndarray:
        with archive.open(path) as stream:
            array = np.lib.format.read_array(_Cancellable(stream), allow_pickle=False)
            # A member's checksum is tested at its end, which a spoilt shape may stop short of.
            if stream.read(1):
                raise ValueError(f"{path} is longer than its header says.")
            return array

    def load_table(path: str, _: Any) -> pd.DataFrame:
        return pq.ParquetFile(pa.BufferReader(archive.read(path))).read().to_pandas()

    converter = cattrs.Converter(detailed_validation=False)
    converter.register_structure_hook_func(_is_array, load_array)
    converter.register_structure_hook(pd.DataFrame, load_table)
    return converter.structure(json.loads(archive.read(f"{name}.json")), hint)
