"""What the user knows before selection: genes that must be in, are favoured, or are related."""

from dataclasses import dataclass, field

import numpy as np

from analysis.arrays import Integers

#: A favoured gene's coverage counts this many times, or its rank is divided by it.
FAVOUR = 2.0

#: How far down a ranking the prior looks for favoured and unrelated genes.
_SEARCH_DEPTH = 200


@dataclass(frozen=True)
class Prior:
    """Prior knowledge in terms of columns. Genes that must be out never reach a selector.

    Attributes
    ----------
    families
        For a column, the sets that it belongs to. A panel takes at most one gene from each.
    """

    required: tuple[int, ...] = ()
    favoured: frozenset[int] = frozenset()
    families: dict[int, frozenset[int]] = field(default_factory=dict)

    def depth(self, size: int) -> int:
        """Return how long a ranking must be to fill a panel of this size."""
        return max(_SEARCH_DEPTH, 5 * size) if self.favoured or self.families else size

    def within(self, columns: Integers) -> Prior:
        """Return this prior for a matrix that holds only these columns, required ones included."""
        if self == Prior():
            return self
        new = {column: place for place, column in enumerate(columns.tolist())}
        return Prior(
            tuple(new[column] for column in self.required),
            frozenset(new[column] for column in self.favoured if column in new),
            {new[column]: sets for column, sets in self.families.items() if column in new},
        )

    def relatives(self, column: int) -> list[int]:
        """Return the columns that share a family with this one."""
        own = self.families.get(column)
        return [other for other, sets in self.families.items() if own & sets] if own else []

    def arrange(self, ranking: Integers, size: int) -> Integers:
        """Return a panel: the required genes, then the best of a ranking that the prior allows."""
        favour = np.where(np.isin(ranking, list(self.favoured)), FAVOUR, 1.0)
        places = np.arange(1, len(ranking) + 1) / favour
        panel = list(self.required)
        barred = {*panel, *(other for column in panel for other in self.relatives(column))}
        for column in ranking[np.argsort(places, kind="stable")].tolist():
            if len(panel) >= size:
                break
            if column not in barred:
                panel.append(column)
                barred.update(self.relatives(column))
        return np.array(panel[:size], np.intp)
