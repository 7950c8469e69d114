import numpy as np
import pytest
from scipy import stats

from analysis.overview import overview
from analysis.profiles import profile
from analysis.selection.peep import Reference
from analysis.selection.settings import ProfileSettings
from analysis.settings import Settings
from analysis.study import make_study
from analysis.study_settings import StudySettings
from tests.simulated import planted_dataset, planted_study

NOMINAL_RATE = 2 * stats.norm.sf(2.5)


@pytest.mark.parametrize("controls", [3, 5, 40])
def test_healthy_values_are_flagged_at_the_nominal_rate(controls):
    study = planted_study(controls=controls, cases=10, genes=20_000, markers=0)
    assert profile(study, ProfileSettings()).genes["share"].mean() == pytest.approx(
        NOMINAL_RATE, rel=0.1
    )


def test_a_small_cohort_against_itself_keeps_the_nominal_rate():
    study = planted_study(controls=3, cases=8, genes=20_000, markers=0)
    found = profile(study, ProfileSettings(reference="cohort"))
    assert found.genes["share"].mean() == pytest.approx(NOMINAL_RATE, rel=0.1)


def test_counts_equal_a_plain_computation_with_missing_values():
    data = planted_dataset(controls=12, cases=15, genes=60)
    data.values[np.random.default_rng(1).random(data.values.shape) < 0.1] = np.nan
    controls, cases = data.values[:12].astype(float), data.values[12:]
    n = (~np.isnan(controls)).sum(axis=0)
    z = (cases - np.nanmean(controls, axis=0)) / np.nanstd(controls, axis=0, ddof=1)
    cut = stats.t.isf(NOMINAL_RATE / 2, n - 1) * np.sqrt(1 + 1 / n)
    found = profile(make_study(data), ProfileSettings())
    samples = found.samples.set_index("sample").loc[data.samples.index[12:]]
    assert samples["up"].tolist() == (z > cut).sum(axis=1).tolist()
    assert samples["down"].tolist() == (z < -cut).sum(axis=1).tolist()
    assert set(found.genes_of("S012")["gene"]) == set(data.genes.index[np.abs(z[0]) > cut])


def test_a_gene_that_is_constant_in_the_controls_has_a_finite_z():
    values = np.random.default_rng(0).normal(size=(10, 5)).astype(np.float32)
    values[:6, 0] = 0.1
    z = Reference.fit(values, np.arange(6)).z(values)
    assert np.isfinite(z).all()
    assert np.abs(z[:, 0]).max() < 10


def test_the_overview_marks_an_outlier_and_keeps_an_excluded_sample_on_the_map():
    data = planted_dataset()
    data.values[7] += np.random.default_rng(0).normal(0, 3, 200)
    samples = overview(make_study(data), Settings()).samples
    assert samples["sample"][samples["outlier"]].tolist() == ["S007"]
    samples = overview(make_study(data, StudySettings(exclude=("S007",))), Settings()).samples
    assert samples["sample"][samples["excluded"]].tolist() == ["S007"]


def test_the_map_is_the_principal_components():
    from sklearn.decomposition import PCA

    study = planted_study()
    expected = PCA(2).fit(study.values)
    found = overview(study, Settings())
    assert found.explained[0] == pytest.approx(expected.explained_variance_ratio_[0], rel=1e-4)
    np.testing.assert_allclose(
        found.samples["pc1"], expected.transform(study.values)[:, 0], atol=1e-3
    )
