"""Select a gene panel from all of a study's samples."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers, gather
from analysis.errors import InputError
from analysis.gene_evidence import GeneValues, gene_figures, gene_values, mean_correlation
from analysis.memo import remembered
from analysis.moments import filled
from analysis.progress import stage
from analysis.results import Result
from analysis.selection.evidence import ConsensusEvidence
from analysis.selection.knowledge import resolve
from analysis.selection.prior import Prior
from analysis.selection.registry import SELECTORS
from analysis.selection.settings import SelectionSettings
from analysis.selection.training import Training, ranked_size, selection_key
from analysis.study import Study
from analysis.threads import one_blas_thread
from analysis.wording import counted, listed

#: The heatmap and the figures of single genes stop here, which only "no selection" passes.
MOST_DETAILED_GENES = 1_000
_WHOLE_DETAILS = {"round": "Int64", "votes": "Int64", "in_pool": "boolean"}
_ABDELWAHAB_METHODS = ("consensus", "mi", "rfe", "forest")


@dataclass(frozen=True, eq=False)
class Votes:
    """The evidence of a vote, with the gene table of its columns.

    ``figures`` holds each method's figures on the test set of the published recipe.
    """

    evidence: ConsensusEvidence
    genes: pd.DataFrame
    figures: pd.DataFrame | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Panel(Result):
    """A panel and what its genes show on the samples that chose them.

    Attributes
    ----------
    genes
        ``rank``, the columns of :func:`~analysis.gene_evidence.gene_figures`, then the method's
        own. DTA gives ``added_coverage``, ``coverage`` (so far in the round) and ``round``.
    """

    settings: SelectionSettings
    genes: pd.DataFrame
    values: GeneValues
    mean_correlation: float
    description: str
    votes: Votes | None = None

    @property
    def headline(self) -> str:
        method = SELECTORS[self.settings.method].label
        return (
            f"{method} chose {counted(len(self.genes), 'gene')}: {listed(self.genes.symbol, 10)}."
        )

    @property
    def methods(self) -> str:
        return self.description

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {"genes": self.genes}
        if self.votes is not None:
            tables |= self.votes.evidence.tables(self.votes.genes)
            if self.votes.figures is not None:
                tables["published"] = self.votes.figures
        return tables


@dataclass(frozen=True, eq=False)
class _Ranking:
    columns: Integers
    details: dict[str, Floats]
    description: str
    votes: Votes | None


def follows_published_recipe(settings: SelectionSettings) -> bool:
    """Tell whether the genes come from Abdelwahab 2022's recipe, which looks at its test set."""
    return settings.published and settings.method in _ABDELWAHAB_METHODS


def select(study: Study, settings: SelectionSettings) -> Panel:
    """Choose a panel. Only a validation says how well it works."""
    settings = SelectionSettings.like(settings)
    unlabelled = settings.reference == "cohort" and settings.method.startswith("dta")
    if not (unlabelled or settings.method == "variance") or len(study.classes) > 1:
        study.require_classes()
    knowledge = resolve(study, settings)
    if len(knowledge.prior.required) > settings.size:
        raise InputError(
            f"{len(knowledge.prior.required)} genes must be in, but the panel holds only "
            f"{settings.size}. Raise its size, or require fewer."
        )
    training = Training(study, np.arange(len(study.rows)), knowledge)
    notes = [*study.outcome_warnings, *knowledge.notes]
    published = follows_published_recipe(settings)
    asked = replace(settings, size=ranked_size(settings.method, settings.size))
    with stage("Selecting genes", 0, 0.9), one_blas_thread:
        rank = _rank_as_published if published else _rank
        key = ("ranking", selection_key(settings), asked.size)
        ranking = remembered(study, key, lambda: rank(training, asked))
    size = len(ranking.columns) if published or settings.method == "none" else settings.size
    if published:
        notes.append(
            "As published, the peaks are chosen on the test set and the panel is what every "
            "method found, whatever the size. Its figures are optimistic."
        )
    elif len(ranking.columns) < size:
        notes.append(f"Only {counted(len(ranking.columns), 'gene')} could be chosen, not {size}.")
    details = {name: figures[:size] for name, figures in ranking.details.items()}
    panel = describe(study, ranking.columns[:size], settings, ranking.description, details)
    return replace(panel, notes=tuple(notes), votes=ranking.votes)


def describe(
    study: Study,
    columns: Integers,
    settings: SelectionSettings,
    description: str,
    details: dict[str, Floats] | None = None,
) -> Panel:
    """Return the panel of the given columns, however they were chosen."""
    shown = columns[:MOST_DETAILED_GENES]
    figures = gene_figures(study, shown, settings).drop(columns=["gene", "symbol"])
    genes = study.gene_table(columns).join(figures).assign(**(details or {}))
    genes.insert(0, "rank", np.arange(1, len(genes) + 1))
    genes = genes.astype({name: kind for name, kind in _WHOLE_DETAILS.items() if name in genes})
    if "for_class" in genes:
        genes["for_class"] = np.array(study.classes)[genes["for_class"].astype(int)]
    values = gene_values(study, shown)
    return Panel(
        settings=settings,
        study=study.summary,
        genes=genes,
        values=values,
        mean_correlation=mean_correlation(values.z),
        description=description,
    )


def _rank(training: Training, settings: SelectionSettings) -> _Ranking:
    study, selector = training.study, training.selector(settings)
    selector.fit(training.data_for(selector), study.labels, training.patients)
    words = selector.get_params() | {"voters": listed(SELECTORS[n].label for n in settings.voters)}
    if settings.reference == "controls" and not (study.has_control and len(study.classes) == 2):
        words["reference"] = "other classes, for each class in turn,"
    evidence = getattr(selector, "evidence_", None)
    votes = evidence and Votes(evidence, study.gene_table(training.columns[evidence.columns]))
    description = selector.description.format(**words) + _prior_sentence(settings)
    return _Ranking(training.columns[selector.order_], selector.details_, description, votes)


def _rank_as_published(training: Training, settings: SelectionSettings) -> _Ranking:
    from analysis.selection.published import DESCRIPTION, published_consensus

    if training.knowledge.prior != Prior():
        raise InputError(
            "The published recipe has no place for required, favoured or related genes. "
            "Remove those, or turn off As published."
        )
    voters = settings.voters if settings.method == "consensus" else (settings.method,)
    study = training.study
    as_read = replace(study, values=gather(study.dataset.values, study.rows, study.columns))
    matrix = filled(as_read, training.rows, training.columns)
    found = published_consensus(matrix, study.labels, settings.seed, voters)
    genes = study.gene_table(training.columns[found.evidence.columns])
    columns, description = found.columns, DESCRIPTION
    if not len(columns):
        columns = found.evidence.found_by(found.evidence.membership.sum(axis=1).max())
        description += " No gene was found by every method, so those found by the most were kept."
    return _Ranking(
        training.columns[columns], {}, description, Votes(found.evidence, genes, found.figures)
    )


def _prior_sentence(settings: SelectionSettings) -> str:
    parts = [
        f"required {listed(settings.require)}" * bool(settings.require),
        f"ruled out {listed(settings.forbid)}" * bool(settings.forbid),
        f"favoured {listed(settings.favour)}" * bool(settings.favour),
        "allowed one gene per family" * settings.one_per_family,
        "allowed one gene per set" * bool(settings.one_per_set),
    ]
    return f" Prior knowledge {'; '.join(filter(None, parts))}." if any(parts) else ""
