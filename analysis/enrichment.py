"""Which biological processes or pathways a gene list is rich in."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.errors import InputError
from analysis.gene_list import find_listed
from analysis.overrepresentation import Background, SetSettings
from analysis.progress import stage
from analysis.results import Result
from analysis.settings import setting
from analysis.study import Study
from analysis.wording import counted, listed, p_value


@dataclass(frozen=True, kw_only=True)
class EnrichmentSettings(SetSettings):
    """The gene list, and the sets to test it against."""

    panel: tuple[str, ...] = setting(
        (), "Genes", "The genes to interpret: a panel, or any other list.", kind="genes"
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class EnrichmentResult(Result):
    """Every tested set, the most significant first. ``listed`` counts the genes that took part."""

    settings: EnrichmentSettings
    terms: pd.DataFrame
    listed: int
    description: str

    @property
    def significant(self) -> pd.DataFrame:
        """The sets below the false discovery rate."""
        return self.terms[self.terms["adjusted_p"] < self.settings.fdr]

    @property
    def headline(self) -> str:
        genes, found = counted(self.listed, "gene"), self.significant
        rate = f"at a false discovery rate of {self.settings.fdr * 100:g}%"
        tested = counted(len(self.terms), "gene set")
        if found.empty:
            return f"The list of {genes} is rich in none of {tested} {rate}."
        best = found.iloc[0]
        return (
            f"The list of {genes} is rich in {len(found):,} of {tested} {rate}, above all "
            f"“{best['term']}” ({counted(best['overlap'], 'gene')}, adjusted "
            f"{p_value(best['adjusted_p'])})."
        )

    @property
    def methods(self) -> str:
        return f"The list held {counted(self.listed, 'gene')} of the background. {self.description}"

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"terms": self.terms}


def enrich(open_study: Study | None, settings: EnrichmentSettings) -> EnrichmentResult:
    """Test a gene list for over-representation, with a study's genes as the background."""
    if not settings.panel:
        raise InputError("No genes are listed. Select a panel, or give a gene list (--panel).")
    with stage("Matching the gene sets", 0, 0.7):
        if open_study is None:
            background = Background(settings, None)
            rows, notes = find_listed(settings.panel, background.genes, "in any of the sets")
            notes.append(
                "No expression data is open, so the background is every gene in the sets. That "
                "favours whatever the tissue expresses: open the data that the list came from "
                "(--expression) for a fair test."
            )
        else:
            rows, notes = find_listed(settings.panel, open_study.genes)
            eligible = np.union1d(open_study.candidates, rows)
            background = Background(settings, open_study.genes.iloc[eligible])
            rows = eligible.searchsorted(rows)
    symbols, counts = background.genes["symbol"].iloc[rows], background.counts(rows)
    if not counts.any():
        raise InputError(
            f"None of the listed genes ({listed(settings.panel, 3)}) is both measured and in some "
            "gene set. Check that the list names human genes of these data, or choose other sets."
        )
    if not counts.all():
        idle = sorted(set(symbols[~counts]))
        notes.append(f"Left out {counted(len(idle), 'gene')} in no set: {listed(idle, 20)}.")
    with stage("Testing the gene sets", 0.7, 1):
        return EnrichmentResult(
            settings=settings,
            study=open_study.summary if open_study else None,
            notes=tuple(notes),
            terms=background.test(rows),
            listed=symbols[counts].nunique(),
            description=background.methods,
        )
