"""Similarity network fusion (Wang et al. 2014), with the numbers of R's SNFtool 2.3.1.

Neighbours are chosen in float64, where a rounding error could change who they are. The diffusion
only adds positive numbers, so float32 is accurate enough there.
"""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from analysis.arrays import Floats, Matrix, blocks
from analysis.progress import silently, steps
from analysis.threads import thread_map

NEIGHBOURS = 20
SIGMA = 0.5
ITERATIONS = 20

#: A strip of this many cells, and its transpose, stay in a core's cache.
_STRIP_CELLS = 1 << 17
_EPSILON = np.finfo(np.float64).eps


def fuse(distances: Iterable[Floats], neighbours: int = NEIGHBOURS) -> Matrix:
    """Return the fused similarity of patients from each layer's distances between them.

    The result is symmetric, with 0.5 on the diagonal. SNFtool needs two layers or more; here a
    lone layer is fused with itself, since its raw affinities let outliers dominate the clustering.
    """
    with silently():
        networks, kernels = zip(*(_network(each, neighbours) for each in distances), strict=True)
    fused = _diffuse(networks, kernels)
    _normalise(fused, _row_weights(fused))
    return fused


def _strips(count: int) -> list[slice]:
    return blocks(count, count, max(_STRIP_CELLS, 48 * count))


def _network(distances: Floats, neighbours: int) -> tuple[Matrix, sparse.csr_array]:
    """Return a layer's normalised affinities, and the same cut down to the nearest neighbours."""
    count = len(distances)
    affinity, network = np.empty((count, count)), np.empty((count, count), np.float32)

    def local_scale(rows: slice) -> Floats:
        nearest = np.partition(distances[rows], neighbours, axis=1)[:, : neighbours + 1]
        return nearest.sum(axis=1) / neighbours + _EPSILON

    def fill(rows: slice) -> Floats:
        width = (scale[rows, None] + scale + distances[rows]) * (SIGMA / 3)
        affinity[rows] = np.exp(-0.5 * (distances[rows] / width) ** 2) / width
        return _row_weights(affinity, rows)

    def keep_strongest(rows: slice) -> sparse.csr_array:
        _normalise(affinity, weights, rows)
        network[rows] = affinity[rows]
        return _strongest(affinity[rows], neighbours)

    scale = np.concatenate(thread_map(local_scale, _strips(count)))
    weights = np.concatenate(thread_map(fill, _strips(count)))
    return network, sparse.vstack(thread_map(keep_strongest, _strips(count)), format="csr")


def _strongest(rows: Floats, count: int) -> sparse.csr_array:
    """Keep each row's ``count`` largest cells, later ones on a tie, scaled to sum to 1."""
    cut = np.partition(rows, -count, axis=1)[:, -count, None]
    kept = rows >= cut
    for row in np.flatnonzero(kept.sum(axis=1) > count):
        kept[row, np.flatnonzero(rows[row] == cut[row])[: kept[row].sum() - count]] = False
    values = rows[kept].reshape(-1, count)
    shares = (values / values.sum(axis=1, keepdims=True)).astype(np.float32)
    starts = np.arange(len(rows) + 1) * count
    return sparse.csr_array(
        (shares.ravel(), np.flatnonzero(kept) % rows.shape[1], starts), rows.shape
    )


def _row_weights(network: Floats, rows: slice = slice(0, None)) -> Floats:
    """Clear the diagonal in some rows, and return the weights that :func:`_normalise` needs."""
    np.fill_diagonal(network[rows, rows], 0)
    sums = network[rows].sum(axis=1)
    return 0.25 / np.where(sums > 0, sums, 1)


def _normalise(network: Floats, weights: Floats, rows: slice = slice(0, None)) -> None:
    """Scale rows to give half to the patient and half to the others, keeping the symmetry."""
    network[rows] *= weights[rows, None] + weights
    np.fill_diagonal(network[rows, rows], 0.5)


def _diffuse(networks: Sequence[Matrix], kernels: Sequence[sparse.csr_array]) -> Matrix:
    """Pass each layer the others' similarities through its own neighbours; return the sum."""
    count, layers = len(networks[0]), range(len(networks))
    strips = _strips(count)
    others = [np.empty_like(network) for network in networks]
    heads = [[kernel[rows] for rows in strips] for kernel in kernels]
    tails = [[kernel[rows.start :] for rows in strips] for kernel in kernels]
    weights: list[Floats] = []

    def gather(rows: slice) -> None:
        for network, weight in zip(networks, weights, strict=False):
            _normalise(network, weight, rows)
        for layer in layers:
            partners = [other for other in layers if other != layer] or [layer]
            first, *rest = (networks[other][rows] for other in partners)
            others[layer][rows] = sum(rest, first)

    def spread(job: tuple[int, int]) -> None:
        # The product is symmetric, so each strip is computed from the diagonal onwards only.
        layer, strip = job
        rows = strips[strip]
        product = tails[layer][strip] @ (heads[layer][strip] @ others[layer]).T
        networks[layer][rows.start :, rows] = product
        networks[layer][rows, rows.start :] = product.T

    for _ in steps(range(ITERATIONS)):
        with silently():
            thread_map(gather, strips)
            thread_map(spread, itertools.product(layers, range(len(strips))))
            weights = thread_map(_row_weights, networks)
    for network, weight in zip(networks, weights, strict=True):
        _normalise(network, weight)
    return sum(networks[1:], networks[0])
