"""A small assay: the classifier reads the panel against a few stable reference genes."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Integers, Matrix
from analysis.errors import InputError
from analysis.memo import remembered
from analysis.moments import column_moments
from analysis.normalisation import find_references, normalise
from analysis.study import Study

REFERENCE_GENES = 5


@dataclass(frozen=True, eq=False)
class Assay:
    """The study's columns of the reference genes, and the level that they are scaled to."""

    references: Integers
    level: float

    def values(self, study: Study, rows: Integers, columns: Integers) -> Matrix:
        """Return some values as the assay would give them, using no other gene."""
        return normalise(
            study.dataset,
            study.scale,
            "reference-genes",
            study.rows[rows],
            study.columns[columns],
            study.columns[self.references],
            self.level,
        )


def design_assay(study: Study, rows: Integers, panel: Integers, names: tuple[str, ...]) -> Assay:
    """Take the named reference genes, or else the steadiest outside the panel in these rows."""
    if names:
        references = find_references(names, study.genes)
    else:
        steadiest = remembered(study, ("steady", rows.tobytes()), lambda: _steadiest(study, rows))
        references = steadiest[~np.isin(steadiest, panel)][:REFERENCE_GENES]
    if not len(references):
        raise InputError(
            "No gene outside the panel is measured well in every sample, so none can be the "
            "assay's reference. Name reference genes, or loosen the gene filters."
        )
    # Keeping the references at their usual level keeps the meaning of the 1 in log2(x + 1).
    usual = float(np.nanmean(study.values[rows[:, None], references], dtype=np.float64))
    return Assay(references, 1.0 if study.scale in ("log", "beta") else 2 ** min(usual, 30))


def _steadiest(study: Study, rows: Integers) -> Integers:
    """Rank the well-expressed candidates by their spread within and between the classes."""
    labels, genes = study.labels[rows], study.candidates
    moments = [column_moments(study.values, rows[labels == each]) for each in np.unique(labels)]
    means, deviations, counts = (np.array(part)[:, genes] for part in zip(*moments, strict=True))
    level, spread = means.mean(axis=0), deviations.max(axis=0) + np.ptp(means, axis=0)
    usable = (counts.sum(axis=0) == len(rows)) & (deviations.min(axis=0) > 0)
    if usable.any():
        usable &= level >= np.quantile(level[usable], 0.75)
    return genes[usable][np.argsort(spread[usable], kind="stable")][:2_000]
