"""Spectral clustering of a similarity matrix as in R's SNFtool, and measures of its clusters."""

import numpy as np

from analysis.arrays import Floats, Integers, Matrix
from analysis.subtyping.geometry import leading_eigenvectors

_ROTATIONS = 20


def partitions(similarity: Matrix, counts: list[int]) -> dict[int, Integers]:
    """Return labels from 0, largest cluster first, for each number of clusters."""
    vectors = leading_eigenvectors(_by_degree(similarity.astype(np.float64)), max(counts))[1]
    return {count: _by_size(_discretise(vectors[:, :count])) for count in counts}


def eigengaps(similarity: Matrix, counts: list[int]) -> Floats:
    """Return the gap that follows each number of eigenvalues of the normalised Laplacian."""
    graph = similarity.astype(np.float64)
    np.fill_diagonal(graph, 0)
    values = leading_eigenvectors(_by_degree(graph), max(counts) + 1)[0]
    return -np.diff(values)[np.array(counts) - 1]


def silhouettes(similarity: Matrix, labels: Integers) -> Floats:
    """Return each patient's silhouette on similarities: (own − next best) / the larger of them.

    A patient alone in a cluster has 0.
    """
    members = np.eye(labels.max() + 1)[labels]
    sums = np.stack(
        [similarity[labels == c].sum(0, np.float64) for c in range(members.shape[1])], 1
    )
    sums -= members * similarity.diagonal()[:, None]
    others = members.sum(axis=0) - members
    means = sums / np.maximum(others, 1)
    own, rival = means[members > 0], np.where(members > 0, 0, means).max(axis=1)
    return np.where(others[members > 0] > 0, (own - rival) / np.maximum(own, rival), 0)


def _by_degree(graph: Floats) -> Floats:
    factors = graph.sum(axis=1) ** -0.5
    graph *= factors[:, None]
    graph *= factors
    return graph


def _discretise(vectors: Floats) -> Integers:
    """Rotate the patients' directions towards the axes (Yu and Shi 2003); label by nearest axis."""
    count = vectors.shape[1]
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    axes, overlap = [directions[round(len(directions) / 2) - 1]], np.zeros(len(directions))
    for _ in range(count - 1):
        overlap += np.abs(directions @ axes[-1])
        axes.append(directions[overlap.argmin()])
    labels = (directions @ np.transpose(axes)).argmax(axis=1)
    for _ in range(_ROTATIONS - 1):
        left, _, right = np.linalg.svd(np.eye(count)[labels].T @ directions)
        previous, labels = labels, (directions @ (left @ right).T).argmax(axis=1)
        if np.array_equal(previous, labels):
            break
    return labels


def _by_size(labels: Integers) -> Integers:
    _, first, codes, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    return np.argsort(np.lexsort((first, -sizes)))[codes]
