import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import zscore
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from snf.metrics import silhouette_score

from analysis import threads
from analysis.subtyping.clustering import eigengaps, partitions, silhouettes
from analysis.subtyping.fusion import _strongest, fuse
from analysis.subtyping.geometry import DENSE_PATIENTS, distances, principal_coordinates
from tests.subtyping.cohorts import plain_fusion


def clouds(patients, layers=3, groups=4, shift=1.0, seed=0):
    rng = np.random.default_rng(seed)
    truth = np.arange(patients) % groups
    points = [
        rng.normal(size=(patients, 15)) + shift * rng.normal(size=(groups, 15))[truth]
        for _ in range(layers)
    ]
    return [cdist(each, each) for each in points], truth


@settings(max_examples=12)
@given(st.integers(10, 50), st.integers(2, 4), st.integers(2, 9), st.integers(0, 99))
def test_fusion_equals_the_plain_formulas(patients, layers, neighbours, seed):
    found, _ = clouds(patients, layers, seed=seed)
    np.testing.assert_allclose(
        fuse(found, neighbours), plain_fusion(found, neighbours), 1e-4, 1e-30
    )


def test_fusion_in_several_strips_is_the_same_on_any_number_of_threads(monkeypatch):
    found, _ = clouds(420, layers=2)
    fused = fuse(found)
    with threads.one_blas_thread:
        np.testing.assert_allclose(fused, plain_fusion(found, 20), rtol=1e-4)
    monkeypatch.setattr(threads, "thread_count", lambda: 1)
    np.testing.assert_array_equal(fuse(found), fused)


def test_a_lone_layer_is_fused_with_itself():
    found, _ = clouds(30, layers=1)
    np.testing.assert_allclose(fuse(found, 6), plain_fusion(found * 2, 6), rtol=1e-4)


def test_ties_between_neighbours_go_to_the_later_patient_as_in_r():
    kept = _strongest(np.array([[1.0, 4, 1, 0, 1, 2]]), 4).toarray()
    np.testing.assert_allclose(kept, [[0, 0.5, 0.125, 0, 0.125, 0.25]])


def test_more_identical_patients_than_neighbours_are_still_fused():
    truth = np.arange(30) % 3
    apart = (truth[:, None] != truth).astype(float)
    assert adjusted_rand_score(truth, partitions(fuse([apart, apart], 5), [3])[3]) == 1


def test_distances_and_components_equal_scipy_and_scikit_learn():
    values = np.random.default_rng(0).normal(5, 2, (DENSE_PATIENTS + 20, 30)).astype(np.float32)
    scores = zscore(values.astype(float), ddof=1)
    found = distances(np.c_[values, np.ones(len(values), np.float32)])
    np.testing.assert_allclose(found, cdist(scores, scores), atol=1e-9)
    expected = PCA(3, svd_solver="full").fit_transform(scores)
    np.testing.assert_allclose(abs(principal_coordinates(found**2, 3)), abs(expected), atol=1e-6)


@pytest.mark.parametrize("shift", [1.0, 50.0])
def test_the_iterative_solver_finds_the_clusters_and_their_eigengap(shift):
    found, truth = clouds(DENSE_PATIENTS + 60, groups=6, shift=shift)
    fused, counts = fuse(found), list(range(2, 9))
    graph = fused.astype(float) - np.eye(len(fused)) / 2
    degree = np.sqrt(graph.sum(axis=1))
    laplacian = np.linalg.eigvalsh(np.eye(len(graph)) - graph / np.outer(degree, degree))
    np.testing.assert_allclose(eigengaps(fused, counts), np.diff(laplacian)[1:8], atol=1e-7)
    assert adjusted_rand_score(truth, partitions(fused, counts)[6]) == 1


def test_silhouettes_equal_snfpy_with_a_cluster_of_one():
    found, truth = clouds(40)
    fused, truth[0] = fuse(found, 8), 4
    widths = silhouettes(fused, truth)
    assert widths[0] == 0
    assert widths.mean() == pytest.approx(silhouette_score(fused.astype(float), truth))
