"""Simulated layers with planted subtypes, and fusion written plainly from its formulas."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.subtyping.settings import SubtypeSettings
from analysis.subtyping.subtypes import subtype
from tests.simulated import as_dataset


def planted_layers(patients=75, subtypes=3, features=200, shift=1.5, seed=0, **columns):
    """Three layers in which 20 features carry the subtypes. Column ``truth`` names them."""
    rng = np.random.default_rng(seed)
    truth = rng.permutation(np.arange(patients) % subtypes)
    columns = {
        "truth": truth,
        "time": np.ceil(rng.exponential(900 / (1 + 3 * truth))),
        "event": (rng.random(patients) < 0.8).astype(int),
    } | columns
    layers = {}
    for name in ("a", "b", "c"):
        values = rng.normal(size=(patients, features))
        values[:, :20] += shift * rng.normal(size=(subtypes, 20))[truth]
        layers[name] = as_dataset(values, **columns)
    return layers


def quickly(layers, **settings):
    return subtype(layers, SubtypeSettings(**{"compare": False, "resamples": 5} | settings))


def with_columns(layers, **columns):
    return {n: replace(x, samples=x.samples.assign(**columns)) for n, x in layers.items()}


def taken(dataset, rows, ids=None):
    """Some rows of a dataset, perhaps under other ids."""
    samples = dataset.samples.iloc[rows]
    if ids is not None:
        samples = samples.set_axis(pd.Index(ids, name="sample"))
    return replace(dataset, values=dataset.values[rows], samples=samples)


def plain_fusion(distances, neighbours):
    def normalised(w):
        w = w / (2 * (w.sum(axis=1) - w.diagonal()))[:, None]
        np.fill_diagonal(w, 0.5)
        return (w + w.T) / 2

    networks, kernels = [], []
    for d in distances:
        near = np.sort(d, axis=1)[:, 1 : neighbours + 1].mean(axis=1) + np.finfo(float).eps
        s = (near[:, None] + near + d) / 6
        networks.append(normalised(np.exp(-(d**2) / (2 * s**2)) / s))
        kernel = networks[-1].copy()
        np.put_along_axis(kernel, np.argsort(kernel, kind="stable")[:, :-neighbours], 0, axis=1)
        kernels.append(kernel / kernel.sum(axis=1, keepdims=True))
    for _ in range(20):
        networks = [
            normalised(s @ np.mean(networks[:v] + networks[v + 1 :], axis=0) @ s.T)
            for v, s in enumerate(kernels)
        ]
    return normalised(np.mean(networks, axis=0))
