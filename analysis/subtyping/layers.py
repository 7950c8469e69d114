"""Turn omics layers into normalised features of the patients whom they share."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.arrays import Integers, Mask, blocks
from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.gene_names import named_genes
from analysis.moments import column_moments, filled
from analysis.progress import steps
from analysis.study import Study, make_study
from analysis.study_settings import StudySettings
from analysis.subtyping.features import Features
from analysis.subtyping.matching import Matched, in_layer, match_tables
from analysis.subtyping.settings import SubtypeSettings
from analysis.wording import counted, listed


@dataclass(frozen=True, eq=False)
class Layer:
    """A layer that is ready to cluster. ``genes`` has ``gene`` and ``symbol`` for each feature."""

    name: str
    settings: StudySettings
    features: Features
    genes: pd.DataFrame
    notes: tuple[str, ...]


def prepare(datasets: dict[str, Dataset], settings: SubtypeSettings) -> tuple[Matched, list[Layer]]:
    """Normalise each layer and match their patients. The layers come back sorted by name."""
    if not datasets:
        raise InputError("There is no layer to find subtypes in. Add one (--layer NAME=PATH).")
    studies = {}
    for name in steps(sorted(datasets)):
        scale = settings.scale_of(name, list(datasets))
        own = StudySettings(outcome="", where=settings.where, scale=scale)
        with in_layer(name):
            studies[name] = make_study(datasets[name], own)
    tables = {name: _well_measured(study) for name, study in studies.items()}
    matched = match_tables(tables, settings.outcome, settings.control, settings.exclude)
    matched.require_enough()
    candidates = _candidates(studies, settings)
    layers = []
    for name, ids in matched.samples.loc[matched.patients.index].items():
        with in_layer(name):
            layers.append(_layer(name, studies.pop(name), ids, candidates[name]))
    return matched, layers


def _well_measured(study: Study) -> pd.DataFrame:
    """Return the samples that have at least half as many values as is usual in the layer.

    Filled in with means, the others would resemble each other and form a false subtype.
    """
    if not study.has_missing:
        return study.samples
    parts = [np.isfinite(study.values[rows]).sum(axis=1) for rows in blocks(*study.values.shape)]
    measured = np.concatenate(parts)
    return study.samples[2 * measured >= np.median(measured)]


def _candidates(studies: dict[str, Study], settings: SubtypeSettings) -> dict[str, Integers]:
    """Apply each gene filter to the layers that have genes which pass it."""
    passes = {name: np.ones(len(study.genes), bool) for name, study in studies.items()}
    filters = {}
    if settings.protein_coding:
        filters["a gene known to be protein-coding"] = {
            name: (study.genes["gene_type"] == "protein_coding").to_numpy()
            for name, study in studies.items()
        }
    if settings.candidates:
        filters[f"any of the candidate genes ({listed(settings.candidates, 3)})"] = {
            name: named_genes(settings.candidates, study.genes) for name, study in studies.items()
        }
    for what, masks in filters.items():
        if not any(mask.any() for mask in masks.values()):
            raise InputError(f"No layer measures {what}. Turn that filter off.")
        passes |= {name: passes[name] & mask for name, mask in masks.items() if mask.any()}
    return {name: np.flatnonzero(mask) for name, mask in passes.items()}


def _layer(name: str, study: Study, ids: pd.Series, candidates: Integers) -> Layer:
    rows = study.samples.index.get_indexer(ids)
    _, spread, measured = (each[candidates] for each in column_moments(study.values, rows))
    sparse = 2 * measured < len(rows)
    constant = ~sparse & ((spread == 0) | _constant_as_read(study, rows)[candidates])
    columns = candidates[~sparse & ~constant]
    if not len(columns):
        raise InputError(
            "Every feature is constant, or missing in over half of the patients, so this layer "
            "cannot tell patients apart. Remove it, or check its file."
        )
    features = Features(filled(study, rows, columns))
    gaps = int((len(rows) - measured[~sparse & ~constant]).sum())
    remarks = {
        f"Left out {counted(int(constant.sum()), 'constant feature')}.": constant.any(),
        f"Left out {counted(int(sparse.sum()), 'feature')} that most patients lack.": sparse.any(),
        f"Gave {counted(gaps, 'missing value')} the mean of the feature.": gaps,
        "Already standardised, so top variance keeps every feature.": features.equally_variable,
    }
    filtered = study.notes[len(study.dataset.notes) :]
    notes = [note.message for note in filtered if note.kind != "inferred"]
    notes += [remark for remark, applies in remarks.items() if applies]
    return Layer(name, study.settings, features, study.gene_table(columns), tuple(notes))


def _constant_as_read(study: Study, rows: Integers) -> Mask:
    """Find features that vary only through the library size that they were divided by."""
    return column_moments(study.dataset.values, study.rows[rows])[1][study.columns] == 0
