"""Digests by which subtype and survival results tell that their inputs changed."""

import hashlib
from weakref import WeakKeyDictionary

import pandas as pd

from analysis.dataset import Dataset

_known: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()


def of_table(table: pd.DataFrame) -> str:
    """Return a digest of a table's names and cells."""
    return hashlib.sha256(table.to_csv(lineterminator="\n").encode()).hexdigest()


def of_dataset(dataset: Dataset) -> str:
    """Return a digest of a dataset with its scale and its clinical columns."""
    if dataset not in _known:
        _known[dataset] = f"{dataset.fingerprint} {dataset.scale} {of_table(dataset.samples)}"
    return _known[dataset]


def of_layers(layers: dict[str, Dataset]) -> str:
    """Return a digest of all layers."""
    lines = [f"{name} {of_dataset(layers[name])}" for name in sorted(layers)]
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()
