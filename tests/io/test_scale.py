import numpy as np
import pytest

from analysis.scale import infer_scale

RANDOM = np.random.default_rng(0)
MEANS = RANDOM.lognormal(4, 2.5, 3000) * RANDOM.uniform(0.5, 2, (20, 1))
COUNTS = RANDOM.poisson(MEANS).astype(float)
TPM = COUNTS / COUNTS.sum(axis=1, keepdims=True) * 1e6
KINDS = {
    "counts": (COUNTS, "counts"),
    "estimated counts": (COUNTS * np.where(RANDOM.random(COUNTS.shape) < 0.3, 0.93, 1), "counts"),
    "TPM": (TPM, "linear"),
    "FPKM": (TPM / 3, "linear"),
    "intensities": (RANDOM.lognormal(6, 1, COUNTS.shape).round(1), "linear"),
    "intensities less background": (RANDOM.lognormal(5, 2, COUNTS.shape) - 100, "linear"),
    "log counts": (np.log2(COUNTS + 1), "log"),
    "log FPKM-UQ": (np.log2(TPM * 30_000 + 1), "log"),
    "Ct": (RANDOM.uniform(18, 38, COUNTS.shape), "log"),
    "z-scores": (RANDOM.normal(size=COUNTS.shape), "log"),
    "widely spread round zero": (RANDOM.normal(0, 60, COUNTS.shape), "log"),
    "beta": (RANDOM.beta(0.5, 0.5, COUNTS.shape), "beta"),
}


@pytest.mark.parametrize(("values", "scale"), KINDS.values(), ids=KINDS)
def test_the_scale_holds_for_a_cohort_one_sample_and_a_small_assay(values, scale):
    values = values.astype(np.float32)
    values[0, 5] = np.nan
    assert [infer_scale(part) for part in (values, values[:1], values[:, :30])] == [scale] * 3


def test_counts_that_are_all_fractional_are_told_by_their_depths():
    assert infer_scale(MEANS) == "counts"


def test_a_few_wild_z_scores_are_still_z_scores():
    values = KINDS["z-scores"][0].copy()
    values[0, :20] = 5_000
    assert infer_scale(values) == "log"


def test_whole_intensities_of_an_array_are_no_counts():
    assert infer_scale(KINDS["intensities"][0].round(), is_array=True) == "linear"
