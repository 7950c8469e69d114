"""Which methods choose a gene, and how often."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from analysis.arrays import Integers
from analysis.panel import MOST_DETAILED_GENES, Panel
from analysis.results import Result
from analysis.selection.knowledge import resolve
from analysis.selection.registry import SELECTORS
from analysis.selection.training import Training
from analysis.study import Study
from analysis.validation.pipeline import for_splits
from analysis.validation.result import Validation
from analysis.validation.settings import ValidationSettings
from analysis.validation.splits import make_folds
from analysis.validation.stability import selection_shares


@dataclass(frozen=True)
class Picks:
    """A method's genes on all samples, best first, and the share of resamples that chose a gene.

    ``shares`` is empty where the method was run only once.
    """

    method: str
    genes: tuple[str, ...]
    shares: dict[str, float] = field(default_factory=dict)


def picks_in(result: Result) -> tuple[Picks, ...]:
    """Return the picks of a selection or of its validation, and then those of any voters."""
    if isinstance(result, Validation) and not result.settings.panel:
        panel, shares = result.panel, _shares(result.chosen)
    elif isinstance(result, Panel):
        panel, shares = result, {}
    else:
        return ()
    if len(panel.genes) > MOST_DETAILED_GENES:
        return ()
    found = [Picks(SELECTORS[panel.settings.method].label, tuple(panel.genes["gene"]), shares)]
    if panel.votes and len(panel.votes.evidence.voters) > 1:
        ids = panel.votes.genes["gene"].set_axis(panel.votes.evidence.columns)
        found += [
            Picks(f"{voter.label}, as a voter", tuple(ids[voter.columns]))
            for voter in panel.votes.evidence.voters
        ]
    return tuple(found)


def second_opinion(study: Study, settings: ValidationSettings) -> Picks:
    """Run a method on all samples and on each training fold."""
    knowledge = resolve(study, settings)
    folds = make_folds(study, settings, settings.seed).outer
    label = SELECTORS[settings.method].label

    def choose(rows: Integers) -> list[Integers]:
        return Training(study, rows, knowledge).panels(settings, [settings.size])

    samples = [np.arange(len(study.rows)), *(split.train for split in folds)]
    whole, *others = (each[0] for each in for_splits(study, choose, samples, f"Asking {label}"))
    shares = _shares(selection_shares(study, others, whole))
    return Picks(label, tuple(study.genes.index[whole]), shares)


def distinct(picks: Iterable[Picks]) -> list[Picks]:
    """Keep one entry for each method and size: the first that was resampled, or else the first."""
    kept: dict[tuple[str, int], Picks] = {}
    for each in picks:
        key = each.method, len(each.genes)
        if key not in kept or (each.shares and not kept[key].shares):
            kept[key] = each
    return list(kept.values())


def votes_for(gene: str, picks: Iterable[Picks]) -> pd.DataFrame:
    """Return each ``method``, whether it ``chose`` the gene, and its ``share_of_resamples``."""
    rows = [
        (
            each.method,
            f"yes, {each.genes.index(gene) + 1} of {len(each.genes)}"
            if gene in each.genes
            else f"not among its {len(each.genes)}",
            each.shares.get(gene, 0.0) if each.shares else np.nan,
        )
        for each in distinct(picks)
    ]
    return pd.DataFrame(rows, columns=["method", "chose_it", "share_of_resamples"])


def _shares(chosen: pd.DataFrame) -> dict[str, float]:
    return dict(zip(chosen["gene"], chosen["chosen_share"], strict=True)) if len(chosen) else {}
