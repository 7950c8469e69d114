"""Hierarchical clustering for heatmaps."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy

from analysis.arrays import Floats, Integers, Matrix

#: ``linkage`` holds the GIL for a time that grows with the square of this.
MOST_LEAVES = 1_200


@dataclass(frozen=True, eq=False)
class Tree:
    """An order of leaves, and the lines that join them.

    Attributes
    ----------
    places, heights
        Joins × 4: the corners of each join's bracket. The leaf in place ``i`` stands at ``i`` and
        height 0; the root has height 1.
    """

    order: Integers
    places: Floats
    heights: Floats


def cluster(items: Matrix) -> Tree:
    """Cluster the rows by Ward's method.

    Beyond ``MOST_LEAVES``, evenly spaced rows are clustered and each other row joins its nearest.
    """
    if len(items) < 2:
        return Tree(np.arange(len(items)), np.empty((0, 4)), np.empty((0, 4)))
    anchors = np.unique(np.linspace(0, len(items) - 1, MOST_LEAVES).astype(int))
    chosen = items[anchors].astype(np.float64)
    # Distances from a matrix product leave the GIL free, which ``pdist`` would not.
    nearness = 2 * items @ chosen.T - np.square(chosen).sum(axis=1)
    squares = np.square(chosen).sum(axis=1)[:, None] - nearness[anchors]
    distances = np.sqrt(squares[np.triu_indices(len(anchors), 1)].clip(0))
    merges = hierarchy.linkage(distances, "ward")
    leaves = hierarchy.leaves_list(merges)
    home = nearness.argmax(axis=1)
    home[anchors] = np.arange(len(anchors))
    sizes = np.bincount(home)[leaves]
    position = np.empty(2 * len(anchors) - 1)
    position[leaves] = np.cumsum(sizes) - (sizes + 1) / 2
    height = np.append(np.zeros(len(anchors)), merges[:, 2] / (merges[-1, 2] or 1))
    joined = merges[:, :2].astype(int)
    for node, (left, right) in enumerate(joined, len(anchors)):
        position[node] = (position[left] + position[right]) / 2
    tops = height[len(anchors) :]
    return Tree(
        order=np.argsort(np.argsort(leaves)[home], kind="stable"),
        places=position[joined].repeat(2, axis=1),
        heights=np.column_stack([height[joined[:, 0]], tops, tops, height[joined[:, 1]]]),
    )
