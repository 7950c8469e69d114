"""Selectors vote for genes over resamples, each with as many genes as served it best."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import singledispatch

import numpy as np
from sklearn.base import clone

from analysis.arrays import Floats, Integers, Matrix
from analysis.selection.base import Selector
from analysis.selection.evidence import ConsensusEvidence, VoterEvidence
from analysis.selection.gram_svm import GramSvm, ZScores
from analysis.selection.screening import Screen, thinned
from analysis.threads import thread_map
from analysis.validation.folds import assign_folds

RESAMPLES = 5
#: How many genes the voters choose among in each resample.
SHORTLIST = 1_000
SIZES = (5, 10, 20, 30, 50, 100)


@dataclass(frozen=True, eq=False)
class Resample:
    """One inner fold: the shortlisted genes of its training samples, then of its held-out ones."""

    X: Matrix
    y: Integers
    groups: Integers
    held_out: Matrix
    seed: int


@dataclass(frozen=True, eq=False)
class Trial:
    """A voter's genes on one resample, and its calls of the held-out samples, at each size."""

    unit: str
    sizes: Integers
    panels: list[Integers]
    calls: Integers


@dataclass(frozen=True, eq=False)
class Vote:
    """Every column, best first; the votes for each column; and how many ballots were cast."""

    ranking: Integers
    votes: Integers
    ballots: int
    evidence: ConsensusEvidence


@singledispatch
def trial(voter: Selector, resample: Resample) -> Trial:
    """Try panels of several sizes with a linear SVM. A voter that classifies registers its own."""
    X = resample.X
    sizes = np.unique(np.minimum(SIZES, X.shape[1]))
    panels = clone(voter).panels(X, resample.y, resample.groups, sizes.tolist())
    z, svm, calls = ZScores.fit(X), GramSvm(resample.y, balanced=True), []
    for panel in panels:
        values = z.of(X, panel)
        svm.fit(values @ values.T)
        calls.append(svm.calls(svm.margins(z.of(resample.held_out, panel) @ values.T)))
    return Trial("genes", sizes, panels, np.array(calls))


def hold_vote(
    voters: Sequence[Selector], X: Matrix, y: Integers, groups: Integers, seed: int
) -> Vote:
    """Rank genes by votes, then by their places in the voters' lists, then by the screen."""
    folds = assign_folds(y, groups, RESAMPLES, seed)
    screen = Screen(X, y, folds)
    usable = [int(fold) for fold in np.unique(folds) if len(set(y[folds != fold])) == y.max() + 1]
    # Where no patient can be spared, the one resample is all the samples, scored on themselves.
    held = {fold: np.flatnonzero(folds == fold) for fold in usable} or {-1: np.arange(len(y))}

    def try_voters(fold: int) -> tuple[Integers, list[Trial]]:
        genes, own_seed = screen.ranking(without=fold)[:SHORTLIST], seed + 1 + fold
        rows = np.flatnonzero(folds != fold)
        rows, values = rows[thinned(y[rows], own_seed)], X.take(genes, axis=1)
        resample = Resample(values[rows], y[rows], groups[rows], values[held[fold]], own_seed)
        return genes, [trial(voter, resample) for voter in voters]

    shortlists, trials = zip(*thread_map(try_voters, held), strict=True)
    truth = y[np.concatenate(list(held.values()))]
    by_voter = zip(voters, zip(*trials, strict=True), strict=True)
    tallies = [_tally(voter.label, own, shortlists, truth, X.shape[1]) for voter, own in by_voter]
    votes, merits, curves = zip(*tallies, strict=True)
    total = np.sum(votes, axis=0)
    return Vote(
        ranking=_ranked(screen.ranking(), total, np.sum(merits, axis=0)),
        votes=total,
        ballots=len(voters) * len(held),
        evidence=ConsensusEvidence(voters=curves, metric="Balanced accuracy", resamples=len(held)),
    )


def _tally(
    label: str, trials: Sequence[Trial], shortlists: Sequence[Integers], truth: Integers, width: int
) -> tuple[Integers, Floats, VoterEvidence]:
    """Find one voter's best size, and count its votes and reciprocal ranks for every column."""
    right = np.hstack([each.calls for each in trials]) == truth
    scores = np.mean([right[:, truth == name].mean(axis=1) for name in np.unique(truth)], axis=0)
    peak = int(scores.round(12).argmax())
    votes, merit = np.zeros(width, np.intp), np.zeros(width)
    for genes, each in zip(shortlists, trials, strict=True):
        votes[genes[each.panels[peak]]] += 1
        merit[genes[each.panels[-1]]] += 1 / np.arange(1, len(each.panels[-1]) + 1)
    length = round(votes.sum() / len(trials))
    evidence = VoterEvidence(
        label=label,
        unit=trials[0].unit,
        sizes=trials[0].sizes,
        scores=scores,
        peak=int(trials[0].sizes[peak]),
        columns=_ranked(np.flatnonzero(votes), votes, merit)[:length],
    )
    return votes, merit, evidence


def _ranked(columns: Integers, votes: Integers, merit: Floats) -> Integers:
    return columns[np.lexsort((-merit[columns], -votes[columns]))]
