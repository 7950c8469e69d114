"""A random forest whose trees grow side by side, one level at a time.

scikit-learn grows one tree per call and sorts one gene at a time. Here one sort serves every
candidate gene of every node of several trees, which is several times faster on expression data.
"""

from dataclasses import dataclass
from math import isqrt

import numpy as np

from analysis.arrays import Floats, Integers, Matrix, blocks
from analysis.progress import checkpoint
from analysis.threads import thread_map

# A sort key holds, from the top: the node, the bits of a non-negative float32, and the class.
_CLASS_BITS = 16
_NODE_SHIFT = 31 + _CLASS_BITS
_BATCH_CELLS = 1 << 18
_BATCH_DRAWS = 1 << 15


@dataclass(frozen=True, eq=False)
class Forest:
    """Every split of a forest, and what its trees say of the tested samples.

    Attributes
    ----------
    trees, genes, gains
        For each split: its tree, its gene, and the Gini impurity that it removed.
    calls
        Class numbers, trees × tested samples.
    """

    trees: Integers
    genes: Integers
    gains: Floats
    calls: Integers

    def used_genes(self, trees: int) -> tuple[Integers, Floats]:
        """Return the genes that the first trees split on, best first, and their importances."""
        kept = self.trees < trees
        genes, places = np.unique(self.genes[kept], return_inverse=True)
        totals = np.bincount(places, self.gains[kept])
        order = np.argsort(-totals, kind="stable")
        return genes[order], totals[order] / totals.sum()

    def running_votes(self, classes: int) -> Floats:
        """Return each class's share of the first 1, 2, … trees, as trees × samples × classes."""
        votes = (self.calls[..., None] == np.arange(classes)).cumsum(axis=0, dtype=np.float32)
        return votes / np.arange(1, len(votes) + 1, dtype=np.float32)[:, None, None]


def grow_forest(X: Matrix, y: Integers, bags: Integers, tested: Integers, seed: int) -> Forest:
    """Grow an unpruned Gini tree on each row of ``bags``, and classify the ``tested`` samples.

    Breiman (2001), Machine Learning 45:5-32. Each node tries √genes genes, drawn with replacement.
    """
    table = np.empty(X.shape[::-1], np.float32)
    tried = isqrt(X.shape[1])

    def fill(genes: slice) -> None:
        table[genes] = (X[:, genes] - X[:, genes].min(axis=0)).T

    def grow(batch: slice) -> Forest:
        rng = np.random.default_rng([seed, batch.start])
        # Samples in ascending order read each gene's row from left to right, which is far faster.
        return _grow_batch(table, y, np.sort(bags[batch]), tested, tried, rng)

    thread_map(fill, blocks(len(table), len(X)))
    batches = blocks(len(bags), bags.shape[1], min(_BATCH_DRAWS, _BATCH_CELLS // tried))
    parts = thread_map(grow, batches)
    return Forest(
        trees=np.concatenate([p.trees + b.start for p, b in zip(parts, batches, strict=True)]),
        genes=np.concatenate([part.genes for part in parts]),
        gains=np.concatenate([part.gains for part in parts]),
        calls=np.concatenate([part.calls for part in parts]),
    )


def _grow_batch(
    table: Matrix,
    y: Integers,
    bags: Integers,
    tested: Integers,
    tried: int,
    rng: np.random.Generator,
) -> Forest:
    """Send the drawn and the tested samples down the trees together, until every node is a leaf."""
    classes, tree_of = int(y.max()) + 1, np.arange(len(bags))
    rows, nodes = bags.ravel(), tree_of.repeat(bags.shape[1])
    calls = np.zeros(len(bags) * len(tested), np.int16)
    slots, slot_nodes = np.arange(len(calls)), tree_of.repeat(len(tested))
    slot_rows = np.tile(tested, len(bags))
    splits = [(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0))]
    while True:
        checkpoint()
        cells = nodes * classes + y[rows]
        counts = np.bincount(cells, minlength=len(tree_of) * classes).reshape(-1, classes)
        calls[slots] = counts.argmax(axis=1)[slot_nodes]
        mixed = np.count_nonzero(counts, axis=1) > 1
        if not mixed.any():
            break
        order = np.argsort(nodes, kind="stable")
        order = order[mixed[nodes[order]]]
        genes, cuts, gains = np.zeros(len(mixed), np.intp), *np.zeros((2, len(mixed)))
        candidates = rng.integers(len(table), size=(tried, mixed.sum()))
        genes[mixed], cuts[mixed], gains[mixed] = _best_splits(
            table, rows[order], y[rows[order]], counts[mixed], candidates
        )
        split = gains > 0
        splits.append((tree_of[split], genes[split], gains[split]))
        tree_of, left_child = tree_of[split].repeat(2), 2 * split.cumsum() - 2
        rows, nodes = rows[split[nodes]], nodes[split[nodes]]
        nodes = left_child[nodes] + (table[genes[nodes], rows] > cuts[nodes])
        slots, at = slots[split[slot_nodes]], slot_nodes[split[slot_nodes]]
        slot_nodes = left_child[at] + (table[genes[at], slot_rows[slots]] > cuts[at])
    trees, genes, gains = map(np.concatenate, zip(*splits, strict=True))
    return Forest(trees, genes, gains, calls.reshape(len(bags), len(tested)))


def _best_splits(
    table: Matrix, rows: Integers, labels: Integers, counts: Integers, candidates: Integers
) -> tuple[Integers, Floats, Floats]:
    """Return each node's best gene, its cut and its gain, which is 0 if no candidate can split.

    ``rows`` and ``labels`` list the samples node by node, ``counts`` is nodes × classes, and
    ``candidates`` is tried genes × nodes.
    """
    sizes = counts.sum(axis=1)
    starts, nodes = sizes.cumsum() - sizes, np.arange(len(sizes)).repeat(sizes)
    keys = (candidates * table.shape[1]).repeat(sizes, axis=1)
    keys += rows
    np.left_shift(table.view(np.int32).take(keys), _CLASS_BITS, out=keys, dtype=np.int64)
    keys += (nodes << _NODE_SHIFT) + labels
    keys.sort()
    sorted_labels = keys.astype(np.int16)
    bits = np.right_shift(keys, _CLASS_BITS, out=keys).astype(np.int32)
    gains = _gini_gains(sorted_labels, counts, np.arange(1, len(rows) + 1) - starts[nodes], nodes)
    gains[:, :-1] *= bits[:, :-1] != bits[:, 1:]
    places = np.lexsort((-gains.max(axis=0), nodes))[starts]
    best = gains[:, places].argmax(axis=0)
    sides = (bits[best, [places, places + 1]] & 0x7FFFFFFF).view(np.float32)
    cuts = sides.mean(axis=0, dtype=np.float64)
    return candidates[best, np.arange(len(sizes))], cuts, gains[best, places]


def _gini_gains(labels: Integers, counts: Integers, left: Integers, nodes: Integers) -> Floats:
    """Return the impurity that a cut after each sorted sample removes.

    That is Σ excess² · size / (left · right), where a class's excess is how many more of it lie
    on the left than its share of the node would put there.
    """
    size = counts.sum(axis=1)[nodes]
    earlier = counts.cumsum(axis=0) - counts
    # Of two classes, one's excess is the other's lack, so counting one of them is enough.
    two = counts.shape[1] == 2
    gains = np.zeros(labels.shape, np.float32)
    for label in range(two, counts.shape[1]):
        expected = earlier[nodes, label] + counts[nodes, label] * left / size
        excess = (labels == label).astype(np.int32)
        excess = excess.cumsum(axis=1, out=excess).astype(np.float32)
        excess -= expected.astype(np.float32)
        gains += np.square(excess, out=excess)
    weights = (1 + two) * size / np.where(left < size, left * (size - left), np.inf)
    gains *= weights.astype(np.float32)
    return gains
