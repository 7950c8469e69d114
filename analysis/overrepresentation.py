"""The hypergeometric test of a gene list against gene sets, within a background of genes."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.arrays import Integers, Mask
from analysis.errors import InputError
from analysis.false_discovery import adjusted, fdr_setting
from analysis.gene_names import annotate, match_genes
from analysis.gene_ontology import GeneSets, go_sets
from analysis.progress import checkpoint, steps
from analysis.settings import Settings, setting
from analysis.wording import counted, listed

#: Smaller GO terms cannot reach significance, and larger ones say little.
GO_SIZES = (5, 500)


@dataclass(frozen=True, kw_only=True)
class SetSettings(Settings):
    """Which gene sets are tested, and against what."""

    sets: dict[str, tuple[str, ...]] = setting(
        {},
        "Gene sets",
        "A GMT file of pathways or signatures to use in place of GO Biological Process.",
        kind="gene sets",
    )
    background: str = setting(
        "auto",
        "Background",
        "The genes that chance could have picked: by default those measured, less any that the "
        "sets could not have named.",
        choices={
            "auto": "automatic",
            "measured": "all measured genes",
            "annotated": "measured genes that are in some set",
        },
        advanced=True,
    )
    min_set_size: int | None = setting(
        None,
        "Smallest set",
        f"Skips sets with fewer measured genes: by default {GO_SIZES[0]} for GO, and 1 for a file.",
        minimum=1,
        advanced=True,
    )
    max_set_size: int | None = setting(
        None,
        "Largest set",
        f"Skips sets with more measured genes: by default {GO_SIZES[1]} for GO, and no limit for "
        "a file.",
        minimum=1,
        advanced=True,
    )
    fdr: float = fdr_setting()


class Background:
    """Gene sets cut down to the genes that could have been listed.

    ``genes`` is the table of measured genes; without one, the genes of the sets stand in. Rows
    that share a symbol, such as the probes of one gene, count once.
    """

    def __init__(self, settings: SetSettings, genes: pd.DataFrame | None) -> None:
        self._sets = sets = GeneSets.from_lists(settings.sets) if settings.sets else go_sets()
        self.genes = annotate(sets.genes) if genes is None else genes
        checkpoint()
        self._codes, self._symbols = pd.factorize(self.genes["symbol"])
        distinct = self.genes.iloc[np.unique(self._codes, return_index=True)[1]]
        places = match_genes(sets.genes, distinct)
        found = np.flatnonzero(places >= 0)
        renaming = sparse.csr_array(
            (np.ones(len(found), np.int32), (found, places[found])),
            (len(places), len(self._symbols)),
        )
        members = (sets.members @ renaming).astype(bool)
        self._counted, scope = _scope(settings, members.sum(axis=0) > 0, distinct)
        default = (1, len(self._symbols)) if settings.sets else GO_SIZES
        low, high = settings.min_set_size or default[0], settings.max_set_size or default[1]
        sizes = members.sum(axis=1)
        self._tested = np.flatnonzero((sizes >= low) & (sizes <= high))
        self._members, self._sizes = members[self._tested], sizes[self._tested]
        if not len(self._tested):
            raise InputError(
                f"No set (of {sets.source}) holds {low:,} to {high:,} of the measured genes "
                f"({listed(self.genes.index, 3)}). The sets name genes such as "
                f"{listed(sets.genes[:3])}. Add a gene table that gives symbols (--genes), choose "
                "other sets (--sets), or widen the limits on set size."
            )
        scope = "genes of the sets" if genes is None else scope
        self.methods = (
            f"{counted(len(self._tested), 'set')} from {sets.source}"
            f"{' (Ashburner et al. 2000)' * (not settings.sets)}, each with {self._sizes.min():,} "
            f"to {self._sizes.max():,} genes in the background, were tested for "
            "over-representation by the one-sided hypergeometric test. The background was the "
            f"{self._counted.sum():,} {scope}. P-values were "
            "adjusted over all tested sets (Benjamini and Hochberg 1995)."
        )

    def counts(self, rows: Integers) -> Mask:
        """Tell which rows of the gene table are part of the background."""
        return self._counted[self._codes[rows]]

    def test(self, rows: Integers) -> pd.DataFrame:
        """Test some rows of the gene table against every set; the most significant comes first."""
        from scipy.stats import hypergeom

        chosen = np.unique(self._codes[rows[self.counts(rows)]])
        chosen = chosen[np.argsort(self._symbols[chosen])]
        hits, total = self._members[:, chosen].sorted_indices(), self._counted.sum()
        overlaps = hits.sum(axis=1)
        cases, place = np.unique([overlaps, self._sizes], axis=1, return_inverse=True)
        p_values = np.concatenate(
            [
                hypergeom.sf(overlap - 1, total, size, len(chosen))
                for overlap, size in steps(np.array_split(cases, 1 + cases.shape[1] // 200, axis=1))
            ]
        )[place.ravel()].clip(0, 1)
        symbols = self._symbols[chosen].to_numpy()[hits.indices]
        expected = self._sizes * len(chosen) / total
        terms = pd.DataFrame(
            {
                "term": np.array(self._sets.names, object)[self._tested],
                "overlap": overlaps.astype(int),
                "size": self._sizes.astype(int),
                "p_value": p_values,
                "adjusted_p": adjusted(p_values),
                "fold_enrichment": overlaps / np.where(expected > 0, expected, 1),
                "id": np.array(self._sets.ids, object)[self._tested],
                "genes": [", ".join(symbols[a:b]) for a, b in pairwise(hits.indptr)],
            }
        )
        return terms.sort_values(["p_value", "term"], ignore_index=True)


def _scope(settings: SetSettings, annotated: Mask, genes: pd.DataFrame) -> tuple[Mask, str]:
    """Return which genes form the background, and those genes in words.

    A few signatures do not say which genes are annotated, so a file's sets never narrow it that
    far. But against a whole genome any protein-coding list would look rich in protein-coding sets.
    """
    automatic = settings.background == "auto"
    if settings.background == "annotated" or (automatic and not settings.sets):
        return annotated, "measured genes that belong to some set"
    coding = (genes["gene_type"] == "protein_coding").to_numpy()
    if automatic and coding.mean() < 0.75 and coding[annotated].sum() > 0.9 * annotated.sum():
        return coding | annotated, "measured genes that code for a protein or belong to some set"
    return np.ones(len(genes), bool), "measured genes"
