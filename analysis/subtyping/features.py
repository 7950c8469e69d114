"""The four ways to describe the patients of a layer: all features, DTA, variance and PCA."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Integers, Matrix
from analysis.moments import column_moments
from analysis.selection.base import best_first
from analysis.selection.dta import DtaSelector
from analysis.subtyping.geometry import distances, principal_coordinates


@dataclass(frozen=True)
class Selection:
    """A method, and how many features or components it keeps in each layer."""

    method: str
    size: int | None = None
    published: bool = False

    def size_for(self, features: int) -> int:
        """Return how many features or components are kept out of so many."""
        if self.method == "all":
            return features
        usual = min(max(features // 10, 50), 2000) if self.method == "variance" else 10
        return min(self.size or usual, features)


class Features:
    """A layer's values, patients × features, with none missing and no feature constant.

    Attributes
    ----------
    equally_variable
        Whether the features are z-scores already, so that variance cannot choose among them.
    """

    def __init__(self, values: Matrix) -> None:
        self.values = values
        self._everyone = np.arange(len(values))
        low, high = np.quantile(column_moments(values, self._everyone)[1], [0.1, 0.9])
        self.equally_variable = values.shape[1] > 1 and bool(high < 1.02 * low)
        self._chosen: dict[Selection, Integers] = {}
        self._components: dict[Selection, Floats] = {}
        self._on_all: Floats | None = None

    def columns(self, selection: Selection) -> Integers:
        """Return the features that the whole cohort's distances rest on, best first."""
        if selection not in self._chosen:
            self._chosen[selection] = self._choose(selection, self._everyone)
        return self._chosen[selection]

    def distances(self, selection: Selection, rows: Integers | None = None) -> Floats:
        """Return the distances between all patients, or between some of them.

        For some, features and components are chosen afresh from those patients alone. All must be
        asked for first, and the answer must be left unchanged.
        """
        if self.picks(selection):
            if rows is None:
                return distances(self.values[:, self.columns(selection)])
            return distances(self.values[np.ix_(rows, self._choose(selection, rows))])
        if self._on_all is None:
            self._on_all = distances(self.values)
        on_all = self._on_all if rows is None else self._on_all[np.ix_(rows, rows)]
        if selection.method != "pca":
            return on_all
        scores = self._components.get(selection) if rows is None else None
        if scores is None:
            scores = principal_coordinates(on_all**2, selection.size_for(self.values.shape[1]))
            self._components.setdefault(selection, scores)
        return distances(scores, on_z_scores=False)

    def picks(self, selection: Selection) -> bool:
        """Tell whether a selection leaves some features out of this layer."""
        by_variance = selection.method == "variance" and not self.equally_variable
        return by_variance or selection.method == "dta"

    def _choose(self, selection: Selection, rows: Integers) -> Integers:
        if not self.picks(selection):
            return np.arange(self.values.shape[1])
        size = selection.size_for(self.values.shape[1])
        if selection.method == "variance":
            return best_first(column_moments(self.values, rows)[1], size)
        dta = DtaSelector(
            size, has_control=False, reference="cohort", published=selection.published
        )
        values = self.values if rows is self._everyone else self.values[rows]
        return dta.fit(values, np.zeros(len(rows), np.intp)).order_
