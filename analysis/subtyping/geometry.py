"""Distances between patients, and the coordinates that best keep them."""

from functools import partial

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from analysis.arrays import Floats, Matrix, blocks
from analysis.moments import standardised
from analysis.progress import checkpoint, silently, steps
from analysis.threads import one_blas_thread, thread_map

#: Up to this size, finding every eigenvector is quicker than iterating for a few.
DENSE_PATIENTS = 300


def distances(values: Matrix, on_z_scores: bool = True) -> Floats:
    """Return the Euclidean distances between rows, by default on standardised columns."""
    count = len(values)
    products = np.zeros((count, count))
    strips = blocks(count, 1, 256)

    def add(features: Floats, rows: slice) -> None:
        products[rows, rows.start :] += features[rows] @ features[rows.start :].T

    def finish(rows: slice) -> None:
        squares = norms[rows, None] + norms[rows.start :] - 2 * products[rows, rows.start :]
        products[rows, rows.start :] = np.sqrt(np.maximum(squares, 0))
        products[rows.start :, rows] = products[rows, rows.start :].T

    for columns in steps(blocks(values.shape[1], count, 1 << 22)):
        features = standardised(values[:, columns], ddof=1) if on_z_scores else values[:, columns]
        with silently():
            thread_map(partial(add, features), strips)
    norms = products.diagonal().copy()
    with silently():
        thread_map(finish, strips)
    return products


def leading_eigenvectors(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    """Return the largest eigenvalues of a symmetric matrix, largest first, and their vectors."""

    def multiply(vector: Floats) -> Floats:
        checkpoint()
        return matrix @ vector

    with one_blas_thread:
        if len(matrix) <= max(DENSE_PATIENTS, 3 * count):
            values, vectors = np.linalg.eigh(matrix)
        else:
            operator = LinearOperator(matrix.shape, multiply, dtype=np.float64)
            start = np.random.default_rng(0).normal(size=len(matrix))
            values, vectors = eigsh(
                operator, count, which="LA", v0=start, ncv=max(40, 3 * count), tol=1e-10
            )
    values, vectors = values[::-1][:count], vectors[:, ::-1][:, :count]
    signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(len(values))])
    return values, vectors * signs


def principal_coordinates(squares: Floats, count: int) -> Floats:
    """Return the principal component scores of points, given their squared distances.

    ``squares`` is overwritten.
    """
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    squares *= -0.5
    values, vectors = leading_eigenvectors(squares, min(count, len(squares) - 1))
    return vectors * np.sqrt(np.maximum(values, 0))
