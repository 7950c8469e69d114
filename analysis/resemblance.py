"""How far a sample lies from a model's training data.

Deviations are widened by an *allowance*, since another laboratory or platform moves every gene a
little. Each distance concerns one sample alone:

shift    how far the landmark genes lie above or below their usual levels, as a median
scatter  the root mean square of the landmark genes' z-scores
panel    the largest z-score of a panel gene, in the class where that is smallest
"""

import numpy as np

from analysis.arrays import Floats, Matrix
from analysis.model import Landmark, PanelGene


def landmark_distances(
    values: Matrix, landmarks: tuple[Landmark, ...], allowance: float
) -> tuple[Floats, Floats]:
    """Return each sample's shift and scatter. Landmarks that were not measured do not count."""
    means, deviations = np.array([(g.mean, g.deviation) for g in landmarks]).reshape(-1, 2).T
    away = np.ma.masked_invalid(values - means)
    if not away.count():
        return np.zeros(len(values)), np.zeros(len(values))
    scatter = np.sqrt(np.square(away / np.hypot(deviations, allowance)).mean(axis=1))
    return np.abs(np.ma.median(away, axis=1)).filled(0), scatter.filled(0)


def panel_distances(values: Matrix, genes: tuple[PanelGene, ...], allowance: float) -> Floats:
    """Return each sample's panel distance."""
    means = np.array([gene.means for gene in genes]).T
    spreads = np.hypot(np.array([gene.deviations for gene in genes]).T, allowance)
    by_class = [
        np.nan_to_num(np.abs(values - mean) / spread).max(axis=1)
        for mean, spread in zip(means, spreads, strict=True)
    ]
    return np.min(by_class, axis=0)
