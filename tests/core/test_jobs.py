import io
import time
import zipfile

import numpy as np
import pandas as pd
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.archive import read_value, write_value
from analysis.dataset import Dataset
from analysis.errors import Cancelled, InputError
from analysis.normalisation import find_references, library_sizes
from analysis.process import in_process
from analysis.progress import checkpoint, stage, steps, watching
from analysis.selection.settings import SelectionSettings
from analysis.settings import parse_sizes, write_sizes
from analysis.threads import thread_map
from analysis.wording import listed, rate
from tests.simulated import planted_dataset


def test_nested_stages_share_one_rising_fraction():
    seen = []
    with watching(lambda fraction, label: seen.append((fraction, label))), stage("outer", 0.5, 1):
        for _ in steps(range(2)):
            list(steps(range(2), "inner"))
    assert [f for f, label in seen if label == "inner"] == [0.5, 0.625, 0.75, 0.875]


def test_cancel_reaches_work_on_other_threads():
    started = []

    def endless(item):
        started.append(item)
        while True:
            checkpoint()
            time.sleep(0.001)

    with pytest.raises(Cancelled), watching(cancel=lambda: bool(started)):
        thread_map(endless, range(100))
    assert len(started) < 100


@pytest.mark.parametrize("index", [None, "gene"])
def test_a_long_table_is_stored_whole(index):
    rows = np.arange(45_000)
    text = np.where(rows < 30_000, None, "late")
    table = pd.DataFrame({"gene": rows.astype(str).astype(object), "z": rows / 7, "note": text})
    table = table.set_index(index) if index else table
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        write_value(archive, "table", table, pd.DataFrame)
        pd.testing.assert_frame_equal(read_value(archive, "table", pd.DataFrame), table)


def test_a_child_process_returns_results_and_refusals():
    data = planted_dataset()
    np.testing.assert_array_equal(in_process(library_sizes, data), library_sizes(data))
    with pytest.raises(InputError, match="lack the reference genes nothing"):
        in_process(find_references, ("nothing",), data.genes)


def test_cancel_ends_the_child_process():
    before = set(psutil.Process().children())
    with (
        pytest.raises(Cancelled),
        watching(cancel=lambda: set(psutil.Process().children()) > before),
    ):
        in_process(library_sizes, planted_dataset())
    assert set(psutil.Process().children()) == before


def test_an_archive_gives_back_a_dataset():
    data, buffer = planted_dataset(), io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        write_value(archive, "data", data)
    with zipfile.ZipFile(buffer) as archive:
        back = read_value(archive, "data", Dataset)
    assert back.fingerprint == data.fingerprint
    assert back.samples.equals(data.samples)


@given(st.sets(st.integers(1, 60), min_size=1))
def test_sizes_read_back(sizes):
    assert parse_sizes(write_sizes(tuple(sorted(sizes)))) == tuple(sorted(sizes))


@pytest.mark.parametrize("bad", [{"size": 0}, {"threshold": float("nan")}, {"method": "magic"}])
def test_settings_refuse_values_out_of_range(bad):
    with pytest.raises(InputError, match=r"out of range|not known"):
        SelectionSettings(**bad)


def test_rounding_never_makes_a_rate_look_perfect():
    assert [rate(x) for x in (0.5, 0.996, 0.99999, 1)] == ["0.50", "0.996", "0.9999", "1.00"]


def test_lists_read_as_sentences():
    assert [listed("a"), listed("abc"), listed("abc", 2)] == ["a", "a, b and c", "a, b and 1 more"]
