"""The two methods that rest on mutual information: CLR and MRNETB."""

import numpy as np
from scipy import special

from analysis.arrays import Integers, Mask, Matrix, blocks
from analysis.progress import checkpoint
from analysis.threads import thread_map

MAX_BINS = 8


def equal_bins(ranks: Matrix) -> Integers:
    """Cut each gene into about the cube root of n equally full bins. Ties stay together."""
    bins = int(np.clip(round(len(ranks) ** (1 / 3)), 2, MAX_BINS))
    return ((ranks - 0.5) * bins / len(ranks)).astype(np.intp)


def binned_information(binned: Integers) -> Matrix:
    """Return the mutual information, in nats, of every pair of columns of bin numbers."""
    (samples, genes), bins = binned.shape, int(binned.max()) + 1
    indicators = (binned.T[:, None] == np.arange(bins)[:, None]).astype(np.float32)
    indicators = indicators.reshape(genes * bins, samples)
    entropy_of_count = special.entr(np.arange(samples + 1) / samples)
    joint = np.zeros((genes, genes))

    def fill(run: slice) -> None:
        counts = indicators[run.start * bins : run.stop * bins] @ indicators[run.start * bins :].T
        cells = entropy_of_count.take(counts.astype(np.intp))
        by_gene = cells.reshape(-1, bins, cells.shape[1]).sum(axis=1)
        joint[run, run.start :] = by_gene.reshape(len(by_gene), -1, bins).sum(axis=2)

    thread_map(fill, blocks(genes, genes * bins * bins))
    joint = np.triu(joint) + np.triu(joint, 1).T
    return np.add.outer(np.diag(joint), np.diag(joint)) - joint


def clr(information: Matrix) -> Matrix:
    """Score each pair by how far it stands out for both its genes: Faith et al. (2007)."""
    others = ~np.eye(len(information), dtype=bool)
    centred = information - information.mean(axis=1, where=others, keepdims=True)
    spread = information.std(axis=1, where=others, keepdims=True)
    z = others * np.maximum(centred, 0) / np.where(spread > 1e-12, spread, np.inf)
    return np.hypot(z, z.T)


def mrnetb(correlations: Matrix) -> Matrix:
    """Score each pair by relevance less redundancy, by backward elimination: Meyer et al. (2010).

    A pair takes the higher score of its two directions.
    """
    information = -0.5 * np.log1p(-np.minimum(correlations**2, 1 - 1e-6))
    np.fill_diagonal(information, 0)
    genes = np.arange(len(information))
    runs = blocks(len(genes), len(genes), 1 << 15)
    scores = np.vstack(thread_map(lambda run: _predictor_scores(information, genes[run]), runs))
    return np.maximum(scores, scores.T)


def _predictor_scores(information: Matrix, targets: Integers) -> Matrix:
    """Return targets × predictors, with 0 for a predictor that was removed."""
    scores = np.zeros((len(targets), len(information)))
    for row, kept in enumerate(_eliminate(information, targets)):
        checkpoint()
        relevance, others = information[targets[row]], max(kept.sum() - 1, 1)
        redundancy = information @ kept
        while True:
            merit = relevance - redundancy / others
            worst = np.where(kept, merit, np.inf).argmin()
            in_its_place = np.where(kept, -np.inf, merit + information[worst] / others)
            in_its_place[targets[row]] = -np.inf
            best = in_its_place.argmax()
            if in_its_place[best] <= merit[worst] + 1e-12:
                break
            kept[[worst, best]] = False, True
            redundancy += information[best] - information[worst]
        scores[row] = kept * np.maximum(merit, 0)
    return scores


def _eliminate(information: Matrix, targets: Integers) -> Mask:
    """For each target, remove its worst predictor for as long as that one scores below zero."""
    relevance, rows = information[targets], np.arange(len(targets))
    # Each score times the number of other predictors, which a removal changes by two additions.
    margins = relevance * (len(information) - 2) - (information.sum(axis=0) - relevance)
    margins[rows, targets] = np.inf
    going = np.ones(len(targets), bool)
    for _ in range(len(information) - 2):
        worst = margins.argmin(axis=1)
        going &= margins[rows, worst] < 0
        if not going.any():
            break
        margins[rows[going], worst[going]] = np.inf
        margins += information[worst]
        margins -= relevance
    return np.isfinite(margins)
