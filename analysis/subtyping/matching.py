"""Match patients across omics layers, and gather their clinical columns."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.dataset import PATIENT, Dataset
from analysis.errors import InputError
from analysis.sample_ids import id_key, match_samples, patient_key
from analysis.subtyping.tumours import NORMAL, Tumours, patient_ids, primary_tumours
from analysis.wording import counted, listed

MIN_PATIENTS = 10
#: The similarities between this many patients take about 6 GB for three layers.
MAX_PATIENTS = 10_000


@dataclass(frozen=True, eq=False)
class Matched:
    """Who is in which layer.

    Attributes
    ----------
    samples
        Patients of any layer × layers: the id of the patient's tumour there, or ``""``. A patient
        goes by their sample id where the layers agree on it, and otherwise by their patient id.
    patients
        The clinical columns of the patients who are in every layer, sorted by id.
    left_out
        ``sample``, ``layer`` and ``reason`` for each sample that is not a patient's first tumour.
    """

    samples: pd.DataFrame
    patients: pd.DataFrame
    left_out: pd.DataFrame

    @property
    def missing(self) -> pd.DataFrame:
        """``sample`` and the layers it is ``missing_from``, for those who cannot be clustered."""
        absent = self.samples[(self.samples == "").any(axis=1)] == ""
        layers = [listed(absent.columns[row], 30) for row in absent.to_numpy()]
        return pd.DataFrame({"sample": absent.index.to_numpy(), "missing_from": layers})

    def normals(self, layer: str) -> tuple[str, ...]:
        """Return the ids of a layer's normal samples."""
        own = (self.left_out["layer"] == layer) & (self.left_out["reason"] == NORMAL)
        return tuple(self.left_out.loc[own, "sample"])

    def require_enough(self) -> None:
        """Refuse too few or too many patients."""
        count = len(self.patients)
        if count > MAX_PATIENTS:
            raise InputError(
                f"{count:,} patients are more than the {MAX_PATIENTS:,} that can be subtyped at "
                "once. Keep some of them with a sample filter (--where)."
            )
        if count >= MIN_PATIENTS:
            return
        contents = "; ".join(
            f"{name} has {counted((ids != '').sum(), 'tumour')} ({listed(ids[ids != ''], 2)})"
            for name, ids in self.samples.items()
        )
        shared = (
            f"Only {counted(count, 'patient is', 'patients are')}" if count else "No patient is"
        )
        raise InputError(
            f"{shared} shared by all layers, and subtypes need at least {MIN_PATIENTS}: "
            f"{contents}. "
            "Check that the layers name their samples alike, add a patient column to the clinical "
            "table, or remove the layer with the fewest patients."
        )


@contextmanager
def in_layer(name: str) -> Iterator[None]:
    """Name the layer in any refusal."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Layer {name!r}: {error}") from error


def match_layers(layers: dict[str, Dataset]) -> Matched:
    """Match all the samples of some layers, with no filter."""
    return match_tables({name: layers[name].samples for name in layers})


def match_tables(
    tables: dict[str, pd.DataFrame],
    tissue: str | None = None,
    normal: str | None = None,
    exclude: tuple[str, ...] = (),
) -> Matched:
    """Match the layers' sample tables by patient, leaving out the excluded patients."""
    tumours: dict[str, Tumours] = {}
    for name in sorted(tables):
        with in_layer(name):
            tumours[name] = primary_tumours(tables[name], tissue, normal)
    samples = _aligned({name: found.samples for name, found in tumours.items()})
    samples = _without(samples, exclude)
    first = pd.Series(
        [next(filter(None, row)) for row in samples.to_numpy()], samples.index, object
    )
    names = first.copy()
    for name, ids in samples.items():
        differs = (ids != "") & (ids.map(id_key) != first.map(id_key))
        names[differs] = patient_ids(tables[name].loc[ids[differs]]).to_numpy()
    samples = samples.set_axis(pd.Index(names, name="sample", dtype=object)).sort_index()
    left_out = [
        (sample, name, reason)
        for name, found in tumours.items()
        for sample, reason in found.left_out.items()
    ]
    return Matched(
        samples,
        _clinical(tables, samples[(samples != "").all(axis=1)]),
        pd.DataFrame(left_out, columns=["sample", "layer", "reason"], dtype=object),
    )


def _aligned(tumours: dict[str, pd.Series]) -> pd.DataFrame:
    """Join by sample id, and then by patient: a layer may lack the table that names patients."""
    keys: dict[str, str] = {}
    columns = {}
    for name, ids in tumours.items():
        found = match_samples(ids, keys)
        own = np.where(found >= 0, np.array([*keys.values(), ""], object)[found], ids.index)
        columns[name] = ids.set_axis(own)[~pd.Index(own).duplicated()]
        keys = dict(zip(ids, own, strict=True)) | keys
    return pd.DataFrame(columns, dtype=object).fillna("")


def _without(samples: pd.DataFrame, exclude: tuple[str, ...]) -> pd.DataFrame:
    keep = np.ones(len(samples), bool)
    keys = samples.map(id_key).to_numpy()
    for name in exclude:
        meant = (samples.index == patient_key(name)) | (keys == id_key(name)).any(axis=1)
        if not meant.any():
            raise InputError(f"There is no patient or tumour called {name!r} to exclude.")
        keep &= ~meant
    return samples[keep]


def _clinical(tables: dict[str, pd.DataFrame], samples: pd.DataFrame) -> pd.DataFrame:
    """Merge the layers' columns. One on which they disagree, such as a batch, is kept for each."""
    columns: dict[str, pd.Series] = {}
    for layer, ids in samples.items():
        own = tables[layer].loc[ids].set_axis(samples.index)
        for name, cells in own.items():
            earlier = columns.get(name, cells)
            if name != PATIENT and ((cells != earlier) & (cells != "") & (earlier != "")).any():
                columns[f"{name} ({layer})"] = cells
            else:
                columns[name] = earlier.mask(earlier == "", cells)
    return pd.DataFrame(columns, samples.index)
