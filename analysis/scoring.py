"""Read a model's genes from new data, and tell which samples must get no call."""

import numpy as np

from analysis.arrays import Integers, Matrix
from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.gene_names import match_gene_rows
from analysis.io.probes import comparable_with
from analysis.model import Gene, Model, id_table
from analysis.normalisation import normalise
from analysis.progress import steps
from analysis.resemblance import lacks_pattern, landmark_distances, level_distances, panel_distances
from analysis.scale import infer_scale
from analysis.study_settings import SCALES
from analysis.wording import counted, listed

#: A file with under this share of the landmark genes is not a whole transcriptome.
_LEAST_LANDMARKS = 0.5
_FEWEST_LANDMARKS = 10
_UNLOGGED = ("counts", "linear")


class MissingGenes(InputError):
    """The data lack genes that a model needs. ``genes`` holds their ids in the model."""

    def __init__(self, genes: list[Gene]) -> None:
        names = (g.symbol if g.symbol == g.gene else f"{g.symbol} ({g.gene})" for g in genes)
        super().__init__(
            f"The file lacks {counted(len(genes), 'gene')} that the model needs: "
            f"{listed(names, 30)}. No value is ever made up for a gene. Use a file that measures "
            "each of them once, or build a model with this file as its candidates (--candidates)."
        )
        self.genes = tuple(gene.gene for gene in genes)


def as_measured(model: Model, dataset: Dataset) -> Dataset:
    """Return the data with their probes as genes, unless the model is of the same probes."""
    wanted = id_table((*model.genes, *model.reference_genes, *model.landmarks))
    return comparable_with(wanted, dataset)


def read_panel(
    model: Model, dataset: Dataset, scale: str, rows: Integers
) -> tuple[Matrix, Matrix, np.ndarray]:
    """Return the normalised panel and landmarks, and each sample's reason for no call or ``""``.

    ``scale`` is the user's word for the data's scale, or ``auto``.
    """
    needed = (*model.genes, *model.reference_genes)
    columns, references, marks = (
        match_gene_rows(id_table(genes), dataset.genes)
        for genes in (model.genes, model.reference_genes, model.landmarks)
    )
    found = np.concatenate([columns, references])
    if (found < 0).any():
        raise MissingGenes([needed[at] for at in np.flatnonzero(found < 0)])
    is_sparse = bool(np.sum(marks >= 0) < _LEAST_LANDMARKS * len(marks))
    scales = _scales(model, dataset, rows) if scale == "auto" else [scale] * len(rows)
    reasons = np.array([_unfit(model, dataset, each, is_sparse) for each in scales], object)
    if (reasons != "").all():
        blank = np.full((len(rows), len(columns) + len(marks)), np.nan, np.float32)
        return blank[:, : len(columns)], blank[:, len(columns) :], reasons
    both = normalise(
        dataset,
        model.scale,
        model.normalisation,
        rows,
        np.concatenate([columns, marks]),
        references if len(references) else None,
        model.reference_level,
    )
    values, mark_values = both[:, : len(columns)], both[:, len(columns) :]
    # A panel's own genes do not show how the genes lie as a whole.
    measured = (marks >= 0) & ~(is_sparse & np.isin(marks, columns))
    mark_values[:, ~measured] = np.nan
    absent = np.isnan(dataset.values[rows[:, None], found])
    for at in np.flatnonzero(absent.any(axis=1)):
        names = listed(needed[place].symbol for place in np.flatnonzero(absent[at]))
        reasons[at] = f"it has no value for {names}."
    limits = model.limits
    shift, scatter = landmark_distances(mark_values, model.landmarks, limits.allowance)
    if measured.sum() < _FEWEST_LANDMARKS:
        # The scaling holds an assay's references at their level, though not in their pattern.
        free = np.where(np.isin(marks, references), np.nan, mark_values)
        shift = level_distances(values, free, model)
        scatter *= bool(len(references)) or not is_sparse
    unlike = "it is unlike any training sample:"
    checks = {
        "its total, or a reference gene, is zero.": np.isnan(values).any(axis=1),
        f"{unlike} all its genes have the same value.": (
            (np.fmax.reduce(both, axis=1) == np.fmin.reduce(both, axis=1))
            & (len(columns) + measured.sum() > 5)
        ),
        f"{unlike} its genes as a whole follow another pattern.": (
            (scatter > limits.scatter) | lacks_pattern(mark_values, model.landmarks)
        ),
        f"{unlike} its values as a whole are much higher or lower.": shift > limits.shift,
        f"{unlike} a panel gene lies far outside every class.": (
            panel_distances(values, model.genes, limits.allowance) > limits.panel
        ),
    }
    for reason, failed in checks.items():
        reasons[failed & (reasons == "")] = reason
    return values, mark_values, reasons


def _scales(model: Model, dataset: Dataset, rows: Integers) -> list[str]:
    """Return each sample's scale: the file's, unless a few odd samples decided that."""
    if not _fits(dataset.scale, model):
        alone: list[str] = [infer_scale(dataset.values[[row]]) for row in steps(rows.tolist())]
        if len(rows) / 2 <= sum(_fits(scale, model) for scale in alone) < len(rows):
            return alone
    return [dataset.scale] * len(rows)


def _fits(scale: str, model: Model) -> bool:
    return scale == model.scale or (scale in _UNLOGGED and model.scale in _UNLOGGED)


def _unfit(model: Model, dataset: Dataset, scale: str, is_sparse: bool) -> str:
    """Return why a sample on this scale cannot be called whatever its values, or ``""``."""
    if model.normalisation == "per-million" and is_sparse:
        return (
            f"the model scales by a whole transcriptome, and this file has only "
            f"{counted(len(dataset.genes), 'gene')}. Give the full table, or use a "
            "small-assay model."
        )
    if not _fits(scale, model):
        return (
            f"the scale of its values is {SCALES[scale]}, but the model's is "
            f"{SCALES[model.scale]}. Give values on that scale, or correct the scale setting."
        )
    return ""
