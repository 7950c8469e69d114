"""Place the genes of a network on a plane, so that modules lie apart and linked genes together."""

import numpy as np
from scipy import sparse

from analysis.arrays import Floats, Integers, blocks
from analysis.progress import steps

#: A drawing shows this many of each gene's strongest links; all of them would hide the genes.
DRAWN_LINKS = 3
_ROUNDS = 120
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def strongest_links(links: sparse.csr_array) -> Integers:
    """Return the pairs of nodes, one a row, that are among the strongest links of either node."""
    pairs = links.tocoo()
    order = np.lexsort([-pairs.data, pairs.row])
    kept = order[np.arange(len(order)) - links.indptr[pairs.row[order]] < DRAWN_LINKS]
    return np.unique(np.sort(np.column_stack([pairs.row[kept], pairs.col[kept]]), axis=1), axis=0)


def positions(pairs: Integers, modules: Integers) -> Floats:
    """Return nodes × 2, by forces after Fruchterman and Reingold (1991).

    Nodes repel each other, links pull, and each node is drawn to the middle of its module and of
    the picture, which is wider than it is high.
    """
    count = len(modules)
    # Modules start apart, on a spiral, with their genes on smaller spirals.
    places = _spiral(modules) * np.sqrt(count / (modules.max() + 1)) + _spiral(np.arange(count)) / 8
    sizes, inside = np.bincount(modules), modules[pairs[:, 0]] == modules[pairs[:, 1]]
    for heat in steps(np.geomspace(np.sqrt(count) / 6, 0.05, _ROUNDS), "Laying out the network"):
        centres = _sums(modules, places, len(sizes)) / np.maximum(sizes, 1)
        spans = places[pairs[:, 1]] - places[pairs[:, 0]]
        pulls = spans * np.where(inside, 0.35, 0.03)
        force = _repulsion(places) + _sums(pairs[:, 0], pulls, count)
        force -= _sums(pairs[:, 1], pulls, count)
        force += 0.6 * (centres[modules] - places) - 0.35 * places.real - 0.65j * places.imag
        places += force * 0.3 / np.maximum(np.abs(force) * 0.3 / heat, 1)
    return np.column_stack([places.real, places.imag])


def _spiral(steps_out: Integers) -> np.ndarray:
    return np.sqrt(steps_out) * np.exp(1j * _GOLDEN_ANGLE * steps_out)


def _sums(codes: Integers, points: np.ndarray, count: int) -> np.ndarray:
    return np.bincount(codes, points.real, count) + 1j * np.bincount(codes, points.imag, count)


def _repulsion(places: np.ndarray) -> np.ndarray:
    x, y = places.real.astype(np.float32), places.imag.astype(np.float32)
    force = np.empty_like(places)
    for run in blocks(len(x), len(x), 1 << 16):
        across, down = x[run, None] - x, y[run, None] - y
        nearness = 1 / (across * across + down * down + 0.01)
        force[run] = np.einsum("ij,ij->i", across, nearness)
        force[run] += 1j * np.einsum("ij,ij->i", down, nearness)
    return force
