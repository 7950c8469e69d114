"""Modules of a weighted network, by the Louvain method: Blondel et al. (2008)."""

import numpy as np
from scipy import sparse

from analysis.arrays import Integers
from analysis.progress import checkpoint, steps

#: The method is greedy, so it is run from several orders and the best outcome is kept.
ATTEMPTS = 4


def find_modules(links: sparse.csr_array, seed: int) -> Integers:
    """Number each node's module from 1, the largest first. A node with no link gets 0."""
    linked = np.flatnonzero(links.sum(axis=1))
    modules = np.zeros(links.shape[0], np.intp)
    if len(linked):
        graph, random = links[linked][:, linked], np.random.default_rng(seed)
        attempts = [_louvain(graph, random) for _ in steps(range(ATTEMPTS), "Finding modules")]
        best = max(attempts, key=lambda groups: modularity(graph, groups))
        modules[linked] = np.argsort(np.argsort(-np.bincount(best), kind="stable"))[best] + 1
    return modules


def modularity(links: sparse.csr_array, modules: Integers) -> float:
    """Return the share of weight within modules, less the share expected by chance."""
    if not links.nnz:
        return 0.0
    shares = _merged(links, modules) / links.sum()
    return float(shares.trace() - (shares.sum(axis=1) ** 2).sum())


def _merged(links: sparse.csr_array, groups: Integers) -> sparse.csr_array:
    pairs, count = links.tocoo(), groups.max() + 1
    return sparse.csr_array((pairs.data, (groups[pairs.row], groups[pairs.col])), (count, count))


def _louvain(graph: sparse.csr_array, random: np.random.Generator) -> Integers:
    groups = np.arange(graph.shape[0])
    while True:
        moved = _move_nodes(graph, random)
        if moved.max() + 1 == graph.shape[0]:
            return groups
        groups, graph = moved[groups], _merged(graph, moved)


def _move_nodes(graph: sparse.csr_array, random: np.random.Generator) -> Integers:
    """Move single nodes to the neighbouring group that raises modularity most, while any does."""
    degrees, count = graph.sum(axis=1), graph.shape[0]
    groups, totals, loops = np.arange(count), degrees.copy(), graph.diagonal()
    shares, moving = degrees / degrees.sum(), True
    while moving:
        checkpoint()
        moving = False
        for node in random.permutation(count).tolist():
            row, own = slice(graph.indptr[node], graph.indptr[node + 1]), groups[node]
            near = groups[graph.indices[row]]
            totals[own] -= degrees[node]
            gains = np.bincount(near, graph.data[row], count) - shares[node] * totals
            gains[own] -= loops[node]
            best = near[gains[near].argmax()]
            if gains[best] > gains[own] + 1e-9:
                groups[node], moving = best, True
            totals[groups[node]] += degrees[node]
    return np.unique(groups, return_inverse=True)[1]
