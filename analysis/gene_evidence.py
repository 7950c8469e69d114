"""What each of a few genes shows by itself."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers, Matrix
from analysis.dendrogram import Tree, cluster
from analysis.moments import filled, standardised
from analysis.profiles import reference_rows
from analysis.selection.peep import Reference
from analysis.selection.settings import ProfileSettings
from analysis.study import Study
from analysis.validation.curves import auc, roc_curve


@dataclass(frozen=True, eq=False)
class GeneValues:
    """The normalised values of some genes, with all that their heatmap, box plots and ROCs need.

    Attributes
    ----------
    values, z
        ``samples`` × ``genes``: as normalised (NaN is missing), and standardised by gene.
    """

    genes: tuple[str, ...]
    symbols: tuple[str, ...]
    samples: tuple[str, ...]
    classes: tuple[str, ...]
    labels: Integers
    values: Matrix
    z: Matrix
    gene_tree: Tree
    sample_tree: Tree

    def by_class(self, gene: str) -> dict[str, pd.Series]:
        """Return a gene's measured values in each class, indexed by sample."""
        column = pd.Series(self.values[:, self.genes.index(gene)], self.samples)
        return {name: column[self.labels == k].dropna() for k, name in enumerate(self.classes)}

    def roc(self, gene: str) -> tuple[pd.DataFrame, float, str]:
        """Return a gene's own ROC curve, its area, and a phrase such as ``lower in tumour``."""
        column = self.values[:, self.genes.index(gene)]
        label, sign, area = _best_contrast(column, self.labels, len(self.classes))
        measured = ~np.isnan(column)
        curve = roc_curve(sign * column[measured], self.labels[measured] == label)
        phrase = f"{'higher' if sign > 0 else 'lower'} in {self.classes[label]}"
        return curve.assign(threshold=sign * curve.threshold), area, phrase


def gene_values(study: Study, columns: Integers) -> GeneValues:
    """Gather and cluster some of a study's genes."""
    z = standardised(filled(study, np.arange(len(study.rows)), columns)).astype(np.float32)
    names = study.gene_table(columns)
    return GeneValues(
        genes=tuple(names["gene"]),
        symbols=tuple(names["symbol"]),
        samples=tuple(study.samples.index),
        classes=study.classes,
        labels=study.labels,
        values=study.values[:, columns],
        z=z,
        gene_tree=cluster(z.T),
        sample_tree=cluster(z),
    )


def gene_figures(study: Study, columns: Integers, settings: ProfileSettings) -> pd.DataFrame:
    """Return a row for each gene, on all samples.

    After ``gene``, ``symbol`` and ``gene_type`` come its own ``auc``, its ``direction`` and the
    ``mean_difference`` of normalised values in the positive class (of several, the class that it
    sets apart best, named in ``class``), and the ``perturbed_share`` of the cases. A study
    of one class or none has only the last.
    """
    values = study.values[:, columns]
    rows = reference_rows(study, settings)
    within = bool(study.is_case[rows].all())
    low, high = Reference.fit(values, rows, settings.threshold, within).limits()
    table = study.gene_table(columns).assign(gene_type=study.genes["gene_type"].to_numpy()[columns])
    perturbed = ((values < low) | (values > high))[study.is_case].mean(axis=0)
    if len(study.classes) < 2:
        return table.assign(perturbed_share=perturbed)
    found = [_best_contrast(column, study.labels, len(study.classes)) for column in values.T]
    labels, signs, areas = (np.array(each) for each in zip(*found, strict=True))
    member = study.labels[:, None] == labels
    frame = pd.DataFrame(values.astype(np.float64))
    table = table.assign(
        auc=areas,
        direction=np.where(signs > 0, "up", "down"),
        mean_difference=frame.where(member).mean() - frame.mask(member).mean(),
        perturbed_share=perturbed,
    )
    if len(study.classes) > 2:
        table.insert(5, "class", np.array(study.classes)[labels])
    return table


def mean_correlation(values: Matrix) -> float:
    """Return the mean absolute Pearson correlation between the columns; NaN for a single one."""
    genes = values.shape[1]
    if genes < 2:
        return float("nan")
    z = standardised(values)
    return float(np.abs(np.triu(z.T @ z, 1)).sum() / len(z) / (genes * (genes - 1) / 2))


def _best_contrast(column: Floats, labels: Integers, classes: int) -> tuple[int, int, float]:
    """Return the class that a gene sets apart best, the sign of the change, and the AUC."""
    measured = ~np.isnan(column)
    tried = [1] if classes == 2 else list(range(classes))
    areas = np.nan_to_num([auc(column[measured], labels[measured] == k) for k in tried], nan=0.5)
    best = int(np.abs(areas - 0.5).argmax())
    return tried[best], 1 if areas[best] >= 0.5 else -1, float(max(areas[best], 1 - areas[best]))
