"""What a vote among selectors rests on: each voter's curve and genes, and how they overlap."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers


@dataclass(frozen=True, eq=False, kw_only=True)
class VoterEvidence:
    """One method's incremental curve, and the genes at its peak.

    Attributes
    ----------
    unit
        What ``sizes`` counts: ``genes`` or ``trees``.
    scores
        The held-out score at each size.
    peak
        The size that was chosen.
    columns
        The genes at that size, best first.
    """

    label: str
    unit: str
    sizes: Integers
    scores: Floats
    peak: int
    columns: Integers

    @property
    def peak_score(self) -> float:
        """The height of the curve at the chosen size."""
        return float(self.scores[self.sizes == self.peak][0])


@dataclass(frozen=True, eq=False, kw_only=True)
class ConsensusEvidence:
    """The voters' curves and genes. Genes are columns of the matrix that the voters were given.

    Attributes
    ----------
    metric
        The name of the curves' score.
    resamples
        The number of inner folds; 0 when the peaks were chosen on a test set, as published.
    """

    voters: tuple[VoterEvidence, ...]
    metric: str
    resamples: int

    @property
    def columns(self) -> Integers:
        """Every gene that a voter chose: those with most voters first, then by mean place."""
        votes: Counter[int] = Counter()
        places: dict[int, float] = defaultdict(float)
        for voter in self.voters:
            for place, column in enumerate(voter.columns.tolist()):
                votes[column] += 1
                places[column] += place / len(voter.columns)
        return np.array(sorted(votes, key=lambda c: (-votes[c], places[c], c)), np.intp)

    @property
    def membership(self) -> np.ndarray:
        """Which voter chose which of :attr:`columns`, as genes × voters."""
        columns = self.columns
        return np.column_stack([np.isin(columns, voter.columns) for voter in self.voters])

    def found_by(self, least: int) -> Integers:
        """Return the genes that at least this many voters chose."""
        return self.columns[self.membership.sum(axis=1) >= least]

    @property
    def found_by_all(self) -> Integers:
        """The strict intersection."""
        return self.found_by(len(self.voters))

    def regions(self) -> dict[tuple[int, ...], list[int]]:
        """Return the Venn diagram: for each set of voters, the genes that only they chose.

        The genes are positions in :attr:`columns`. Empty regions are left out.
        """
        regions = defaultdict(list)
        for position, chosen in enumerate(self.membership):
            regions[tuple(np.flatnonzero(chosen).tolist())].append(position)
        return dict(regions)

    def tables(self, genes: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """Return the tables ``overlap`` and ``curves``, given the gene table of :attr:`columns`."""
        membership, labels = self.membership, np.array([voter.label for voter in self.voters])
        overlap = genes.reset_index(drop=True).assign(
            methods=membership.sum(axis=1), found_by=[", ".join(labels[row]) for row in membership]
        )
        curves = [
            pd.DataFrame(
                {
                    "method": voter.label,
                    "unit": voter.unit,
                    "size": voter.sizes,
                    self.metric.lower().replace(" ", "_"): voter.scores,
                    "chosen": voter.sizes == voter.peak,
                }
            )
            for voter in self.voters
        ]
        return {"overlap": overlap, "curves": pd.concat(curves, ignore_index=True)}
