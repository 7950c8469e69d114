"""Everything that is known about one gene."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.errors import InputError
from analysis.gene_evidence import GeneValues, gene_figures, gene_values
from analysis.gene_names import gene_aliases, gene_description, match_genes, named_genes
from analysis.gene_ontology import terms_of
from analysis.project import Project
from analysis.review.evidence import Changes, changes, evidence_table, marks
from analysis.review.picks import picks_in, votes_for
from analysis.review.result import Review
from analysis.review.substitutes import closest
from analysis.selection.settings import ProfileSettings
from analysis.study import Study
from analysis.subtyping.kaplan_meier import Curves
from analysis.subtyping.settings import FollowUpSettings
from analysis.subtyping.survival import curves_at_median
from analysis.wording import listed


@dataclass(frozen=True, eq=False, kw_only=True)
class GeneCard:
    """The evidence on a gene.

    Attributes
    ----------
    figures
        Its row of :func:`~analysis.review.evidence.evidence_table`, from the tests in ``changes``.
    votes
        The table of :func:`~analysis.review.picks.votes_for`.
    survival
        The patients split at the gene's median, where the study has follow-up.
    substitutes
        ``gene``, ``symbol``, ``correlation``, ``auc`` and ``marks``, the closest first.
    """

    gene: str
    symbol: str
    full_name: str
    aliases: tuple[str, ...]
    ensembl: str
    entrez: str
    figures: pd.Series
    changes: Changes
    values: GeneValues
    votes: pd.DataFrame
    survival: Curves | None
    terms: pd.DataFrame
    substitutes: pd.DataFrame


def gene_card(project: Project, gene: str, settings: ProfileSettings) -> GeneCard:
    """Gather the evidence on a gene, given by its id. Work on the whole study is done only once."""
    study = project.study
    study.require_classes(1)
    if gene not in study.genes.index:
        raise InputError(f"{gene} is not in the data that is open now. Its decision is kept.")
    columns = study.genes.index.get_indexer([gene])
    names = study.genes.iloc[columns[0]]
    return GeneCard(
        gene=gene,
        symbol=names["symbol"],
        full_name=gene_description(names["symbol"]),
        aliases=gene_aliases(names["symbol"]),
        ensembl=names["ensembl"],
        entrez=names["entrez"],
        figures=evidence_table(study, project.new_samples, columns, settings).iloc[0],
        changes=changes(study),
        values=gene_values(study, columns),
        votes=_votes(project, gene),
        survival=_survival(project, columns[0]),
        terms=terms_of(names["symbol"]),
        substitutes=_substitutes(project, closest(study, columns)[0], settings),
    )


def find_gene(study: Study, name: str) -> tuple[str, str]:
    """Return the id and symbol of the gene that goes by any id, symbol or former symbol."""
    name = name.strip()
    column = match_genes([name], study.genes)[0]
    if column >= 0:
        return study.genes.index[column], study.genes["symbol"].iloc[column]
    if len(several := study.genes.index[named_genes([name], study.genes)]):
        raise InputError(f"{name} names several rows: {listed(several)}. Type one of these ids.")
    raise InputError(
        f"No gene in the data is called {name!r}. Type a symbol, a former symbol, or an Ensembl "
        "or Entrez id."
    )


def _votes(project: Project, gene: str) -> pd.DataFrame:
    picks = [
        each
        for name in ("review", "validate", "select")
        if (result := project.results.get(name)) and project.is_current(name)
        for each in (result.picks if isinstance(result, Review) else picks_in(result))
    ]
    return votes_for(gene, picks)


def _survival(project: Project, column: int) -> Curves | None:
    """Use the columns that the user chose for survival, or else those that are recognised."""
    study = project.study
    values = pd.Series(study.values[:, column], study.samples.index, float)
    chosen = [project.results[n].settings for n in ("survival", "subtype") if n in project.results]
    for settings in (*map(FollowUpSettings.like, chosen), FollowUpSettings()):
        try:
            curves = curves_at_median(study.samples, values, settings)
        except InputError:
            continue
        return curves if len(curves.groups) > 1 else None
    return None


def _substitutes(project: Project, found: pd.Series, settings: ProfileSettings) -> pd.DataFrame:
    study, columns = project.study, np.asarray(found.index, np.intp)
    return study.gene_table(columns).assign(
        correlation=found.to_numpy(),
        auc=gene_figures(study, columns, settings)["auc"] if len(columns) else np.nan,
        marks=marks(study, project.new_samples, columns),
    )
