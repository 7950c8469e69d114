"""Read a model's genes from new data, and tell which samples must get no call."""

import numpy as np

from analysis.arrays import Integers, Mask, Matrix
from analysis.dataset import Dataset, Scale
from analysis.errors import InputError
from analysis.gene_names import match_gene_rows
from analysis.model import Gene, Model, id_table
from analysis.normalisation import normalise
from analysis.resemblance import landmark_distances, panel_distances
from analysis.study_settings import SCALES
from analysis.wording import counted, listed

#: A file with under this share of the landmark genes is not a whole transcriptome.
_LEAST_LANDMARKS = 0.5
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


def read_panel(
    model: Model, dataset: Dataset, scale: Scale, rows: Integers
) -> tuple[Matrix, np.ndarray]:
    """Return the samples' normalised panel values, and each one's reason for no call or ``""``."""
    needed = (*model.genes, *model.reference_genes)
    columns, references, marks = (
        match_gene_rows(id_table(genes), dataset.genes)
        for genes in (model.genes, model.reference_genes, model.landmarks)
    )
    found = np.concatenate([columns, references])
    if (found < 0).any():
        raise MissingGenes([needed[at] for at in np.flatnonzero(found < 0)])
    reasons = np.full(len(rows), _unfit_file(model, dataset, scale, marks >= 0), object)
    if reasons[0]:
        return np.full((len(rows), len(columns)), np.nan, np.float32), reasons
    both = normalise(
        dataset,
        scale,
        model.normalisation,
        rows,
        np.concatenate([columns, marks]),
        references if len(references) else None,
        model.reference_level,
    )
    values, mark_values = both[:, : len(columns)], both[:, len(columns) :]
    mark_values[:, marks < 0] = np.nan
    absent = np.isnan(dataset.values[rows[:, None], found])
    for at in np.flatnonzero(absent.any(axis=1)):
        names = listed(needed[place].symbol for place in np.flatnonzero(absent[at]))
        reasons[at] = f"it has no value for {names}."
    limits = model.limits
    shift, scatter = landmark_distances(mark_values, model.landmarks, limits.allowance)
    unlike = "it is unlike any training sample:"
    checks = {
        "its total, or a reference gene, is zero.": np.isnan(values).any(axis=1),
        f"{unlike} its genes as a whole follow another pattern.": scatter > limits.scatter,
        f"{unlike} its values as a whole are much higher or lower.": shift > limits.shift,
        f"{unlike} a panel gene lies far outside every class.": (
            panel_distances(values, model.genes, limits.allowance) > limits.panel
        ),
    }
    for reason, failed in checks.items():
        reasons[failed & (reasons == "")] = reason
    return values, reasons


def _unfit_file(model: Model, dataset: Dataset, scale: Scale, has_landmark: Mask) -> str:
    """Return why no sample of a file can be called, or ``""``."""
    sparse = has_landmark.sum() < _LEAST_LANDMARKS * len(has_landmark)
    if model.normalisation == "per-million" and sparse:
        return (
            f"the model scales by a whole transcriptome, and this file has only "
            f"{counted(len(dataset.genes), 'gene')}. Give the full table, or use a "
            "small-assay model."
        )
    if scale != model.scale and not (scale in _UNLOGGED and model.scale in _UNLOGGED):
        return (
            f"the scale of this file is {SCALES[scale]}, but the model's is "
            f"{SCALES[model.scale]}. Give values on that scale, or correct the scale setting."
        )
    return ""
