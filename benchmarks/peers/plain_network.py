"""The six network methods written plainly with scipy and scikit-learn.

They are the peer of the network benchmark and the independent results of its tests.
"""

import numpy as np
from scipy import stats
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import mutual_info_score

from analysis.arrays import Floats, Integers, Matrix
from analysis.network.forest import MIN_SPLIT


def kendall_row(values: Matrix, gene: int, others: Integers) -> Floats:
    """Return tau-b of one gene with others."""
    return np.array([stats.kendalltau(values[:, gene], values[:, o]).statistic for o in others])


def information_row(binned: Integers, gene: int, others: Integers) -> Floats:
    """Return the mutual information of one binned gene with others."""
    bins = binned.max() + 1
    tables = (np.bincount(binned[:, gene] * bins + binned[:, o], None, bins**2) for o in others)
    return np.array(
        [mutual_info_score(None, None, contingency=t.reshape(bins, -1)) for t in tables]
    )


def clr(information: Matrix) -> Matrix:
    """Return the CLR score of every pair."""
    others = np.where(np.eye(len(information)), np.nan, information)
    z = np.nan_to_num(stats.zscore(others, axis=1, nan_policy="omit")).clip(0)
    return np.hypot(z, z.T)


def mrnetb_row(information: Matrix, target: int) -> Floats:
    """Return the scores of one target's predictors. ``information`` has a zero diagonal."""
    relevance, kept = information[target], np.arange(len(information)) != target
    redundancy = information[kept].sum(axis=0)
    while True:
        others = max(kept.sum() - 1, 1)
        scores = relevance - redundancy / others
        worst = np.flatnonzero(kept)[scores[kept].argmin()]
        if scores[worst] >= 0:
            break
        kept[worst] = False
        redundancy -= information[worst]
    while True:
        scores = relevance - redundancy / others
        worst = np.flatnonzero(kept)[scores[kept].argmin()]
        swapped = np.where(kept, -np.inf, scores + information[worst] / others)
        swapped[target] = -np.inf
        if swapped.max() <= scores[worst] + 1e-12:
            return np.where(kept, scores.clip(0), 0)
        kept[worst], kept[swapped.argmax()] = False, True
        redundancy += information[swapped.argmax()] - information[worst]


def genie3_row(values: Matrix, target: int, trees: int, seed: int = 0) -> Floats:
    """Return the importance of each gene in a forest that predicts the target."""
    forest = RandomForestRegressor(
        trees, max_features="sqrt", min_samples_split=MIN_SPLIT, random_state=seed
    )
    forest.fit(np.delete(values, target, axis=1), stats.zscore(values[:, target]))
    return np.insert(forest.feature_importances_, target, 0)
