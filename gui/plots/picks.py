"""The genes or samples that the parts of a mark stand for."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gui.content import Focus, Subject
from gui.plots.pane import Hit


@dataclass(frozen=True, eq=False)
class Picks:
    """For each point, bar or row: the id that a click selects, and its name in a tooltip."""

    subject: Subject
    ids: np.ndarray
    labels: np.ndarray

    @classmethod
    def of(
        cls,
        count: int = 0,
        genes: ArrayLike | None = None,
        samples: ArrayLike | None = None,
        labels: ArrayLike | None = None,
    ) -> Self:
        """Return picks of genes, of samples, or of ``count`` parts that select nothing."""
        given = genes if samples is None else samples
        ids = np.full(count, "", object) if given is None else np.asarray(given, object)
        names = ids if labels is None else np.asarray(labels, object)
        return cls("gene" if samples is None else "sample", ids, names)

    def selected(self, focus: Focus) -> list[int]:
        """Return the parts that stand for what is selected."""
        wanted = getattr(focus, self.subject)
        return np.flatnonzero(self.ids == wanted).tolist() if wanted else []

    def hit(self, index: int, details: Iterable[str], distance: float = 0.0) -> Hit:
        """Return the hit on one part, with more lines for its tooltip."""
        lines = dict.fromkeys(filter(None, [str(self.labels[index]), *details]))
        return Hit("\n".join(lines), distance=distance, **{self.subject: self.ids[index]})
