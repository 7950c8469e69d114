"""What the figures of subtypes show: a map, the similarity picture and each layer's features."""

import numpy as np
from snf.metrics import nmi

from analysis.arrays import Floats, Integers, Matrix
from analysis.moments import column_moments, standardised
from analysis.selection.base import best_first
from analysis.subtyping.clustering import partitions
from analysis.subtyping.features import Selection
from analysis.subtyping.fusion import fuse
from analysis.subtyping.geometry import principal_coordinates
from analysis.subtyping.layers import Layer
from analysis.subtyping.matching import Matched
from analysis.subtyping.result import LayerResult, picture_starts

SHOWN_FEATURES = 24


def patient_map(fused: Matrix) -> Floats:
    """Return two principal coordinates, taking minus the log similarity as a squared distance."""
    squares = np.log(np.maximum(fused, np.finfo(np.float32).tiny), dtype=np.float64)
    np.fill_diagonal(squares, -np.inf)
    np.fill_diagonal(squares, squares.max(axis=1))
    return principal_coordinates(np.negative(squares, out=squares), 2)


def similarity_picture(fused: Matrix, order: Integers) -> Matrix:
    """Return the similarities in an order, over their mean, averaging a large cohort's in runs."""
    picture = fused[order].take(order, axis=1)
    np.fill_diagonal(picture, 0)
    # A patient's similarity to themself would outshine all others.
    np.fill_diagonal(picture, picture.max(axis=1))
    starts = picture_starts(len(order))
    sizes = np.diff(np.r_[starts, len(order)]).astype(np.float32)
    picture = np.add.reduceat(np.add.reduceat(picture, starts, 1), starts, 0) / np.outer(
        sizes, sizes
    )
    return picture / picture.mean()


def describe_layer(
    layer: Layer, matched: Matched, selection: Selection, labels: Integers, neighbours: int
) -> LayerResult:
    """Return how a layer agrees with the subtypes, and the features that show them best."""
    features, count = layer.features, int(labels.max()) + 1
    columns, total = features.columns(selection), features.values.shape[1]
    alone = partitions(fuse([features.distances(selection)], neighbours), [count])[count]
    shown = _most_different(features.values, columns, labels)
    return LayerResult(
        name=layer.name,
        study_settings=layer.settings,
        samples=tuple(matched.samples.loc[matched.patients.index, layer.name]),
        normals=matched.normals(layer.name),
        features=total,
        used=selection.size_for(total) if selection.method == "pca" else len(columns),
        agreement=float(nmi([labels, alone])[0, 1]),
        chosen=layer.genes.iloc[columns if features.picks(selection) else []].reset_index(
            drop=True
        ),
        shown=layer.genes.iloc[shown].reset_index(drop=True),
        z_scores=standardised(features.values[:, shown], ddof=1).T.astype(np.float32),
        notes=layer.notes,
    )


def _most_different(values: Matrix, columns: Integers, labels: Integers) -> Integers:
    """Return the features that each subtype sets apart most, grouped by subtype, raised first."""
    mean, spread, _ = column_moments(values, np.arange(len(values)))
    count = int(labels.max()) + 1
    means = np.stack([column_moments(values, np.flatnonzero(labels == c))[0] for c in range(count)])
    shares = np.bincount(labels)[:, None] / len(labels)
    scores = ((means - mean) / spread)[:, columns] * np.sqrt(shares / (1 - shares))
    owners, shown = np.abs(scores).argmax(axis=0), []
    each = SHOWN_FEATURES if len(columns) <= SHOWN_FEATURES else max(SHOWN_FEATURES // count, 1)
    for subtype, row in enumerate(scores):
        own = np.flatnonzero(owners == subtype)
        own = own[best_first(np.abs(row[own]), each)]
        shown += list(own[best_first(row[own], each)])
    return columns[shown]
