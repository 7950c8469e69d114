"""Simulated cohorts of any size, with a known truth, for the example, tests and benchmarks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from analysis.arrays import Floats, Integers, Matrix, blocks
from analysis.threads import thread_map

SUBTYPES = ("A", "B", "C")

#: The first genes form co-regulated modules: one raised in each subtype, then one raised and one
#: lowered in all tumours, then one that varies from sample to sample.
MODULES = len(SUBTYPES) + 3
MODULE_SIZE = 40

_MEDIAN_SURVIVAL_DAYS = np.array([2600.0, 1100.0, 380.0])


@dataclass(frozen=True, eq=False)
class Cohort:
    """Simulated samples: one tumour for each patient, then the normals of the first patients.

    Attributes
    ----------
    samples
        The sample table, as text.
    subtype
        Each sample's index into ``SUBTYPES``; a normal has its patient's.
    purity
        The share of tumour cells in each sample.
    """

    samples: pd.DataFrame
    subtype: Integers
    purity: Floats
    seed: int

    @property
    def is_tumour(self) -> np.ndarray:
        """Which samples are tumours."""
        return (self.samples["group"] == "tumour").to_numpy()

    @property
    def subtype_strength(self) -> Floats:
        """Samples × subtypes: how strongly each sample shows each subtype."""
        return np.eye(len(SUBTYPES))[self.subtype] * np.sqrt(self.purity * self.is_tumour)[:, None]


def simulate_cohort(tumours: int, normals: int, seed: int = 0) -> Cohort:
    """Draw patients with a subtype, a survival time that depends on it, and a paired normal."""
    rng = np.random.default_rng([seed, 0])
    patients = max(tumours, normals)
    subtype = rng.permutation(np.arange(patients) * 7 // patients) * len(SUBTYPES) // 7
    age = rng.normal(63, 9, patients).round()
    death = rng.exponential(_MEDIAN_SURVIVAL_DAYS[subtype] / np.log(2) * np.exp(-0.02 * (age - 63)))
    last_seen = rng.uniform(500, 3300, patients)
    stage = np.clip(np.rint(0.5 * subtype + rng.normal(0.6, 0.9, patients)), 0, 3).astype(int)
    clinical = pd.DataFrame(
        {
            "patient": [f"SIM{i + 1:0{len(str(patients))}d}" for i in range(patients)],
            "time": np.ceil(np.minimum(death, last_seen)).astype(int),
            "event": (death <= last_seen).astype(int),
            "age": age.astype(int),
            "sex": rng.choice(["female", "male"], patients),
            "stage": np.array(["I", "II", "III", "IV"])[stage],
            "planted_subtype": np.array(SUBTYPES)[subtype],
        }
    )
    owner = np.r_[:tumours, :normals]
    is_tumour = np.arange(len(owner)) < tumours
    samples = clinical.iloc[owner].astype(str)
    samples.index = pd.Index(samples["patient"] + np.where(is_tumour, "-T", "-N"), name="sample")
    samples.insert(0, "group", np.where(is_tumour, "tumour", "normal"))
    samples.loc[~is_tumour, "planted_subtype"] = ""
    samples["batch"] = rng.choice(["run 1", "run 2"], len(owner))
    samples["source"] = "simulated"
    purity = np.where(is_tumour, 0.12 + 0.88 * rng.beta(2.5, 1.6, len(owner)), 0)
    return Cohort(samples, subtype[owner], purity, seed)


def simulate_counts(cohort: Cohort, genes: int, stream: int = 1) -> Matrix:
    """Draw negative binomial read counts, samples × genes. Each ``stream`` is another assay."""
    rng = np.random.default_rng([cohort.seed, stream])
    factors, loadings = _programmes(cohort, genes, rng)
    level = rng.normal(4.2, 2.0, genes)
    level[: MODULES * MODULE_SIZE] = rng.normal(5.5, 1.0, genes)[: MODULES * MODULE_SIZE]
    # Like cancer-testis antigens, these genes are all but silent except in a few tumours.
    sporadic = np.arange(MODULES * MODULE_SIZE, genes)[::50]
    level[sporadic] = 0.5
    shape = (1 / (0.05 + rng.gamma(2, 0.04, genes))).astype(np.float32)
    depth = rng.normal(0, 0.35, len(factors))
    counts = np.empty((len(factors), genes), np.float32)

    def fill(rows: slice) -> None:
        own = np.random.default_rng([cohort.seed, stream, rows.start + 1])
        log_mean = factors[rows] @ loadings + level + depth[rows, None]
        active = own.random((len(log_mean), len(sporadic))) < 0.1 * cohort.is_tumour[rows, None]
        log_mean[:, sporadic] += active * own.normal(4.5, 0.8, active.shape)
        spread = own.standard_gamma(shape, log_mean.shape, np.float32) / shape
        counts[rows] = own.poisson(np.exp(log_mean) * spread)

    thread_map(fill, blocks(*counts.shape), "Simulating")
    return counts


def simulate_methylation(cohort: Cohort, probes: int) -> Matrix:
    """Draw beta values, samples × probes, of which a fifth differ between subtypes."""
    rng = np.random.default_rng([cohort.seed, 100])
    level = rng.choice([-2.2, 0.0, 2.0], probes, p=[0.45, 0.2, 0.35])
    effects = rng.normal(0, 1.1, (len(SUBTYPES), probes)) * (rng.random(probes) < 0.2)
    noise = rng.standard_normal((len(cohort.samples), probes), np.float32)
    return expit(level + cohort.subtype_strength @ effects + 0.55 * noise).astype(np.float32)


def _programmes(cohort: Cohort, genes: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Return samples × programmes and programmes × genes, whose product shifts the log means."""
    samples = len(cohort.samples)

    def scattered(rows: int, share: float, size: float) -> Floats:
        return rng.normal(0, size, (rows, genes)) * (rng.random((rows, genes)) < share)

    activity = rng.normal(0, 0.25, (samples, MODULES)) * (1 + cohort.is_tumour[:, None] / 2)
    activity += np.c_[1.3 * cohort.subtype_strength, np.outer(cohort.purity, [1.2, -1.2, 0])]
    members = np.arange(genes) // MODULE_SIZE == np.arange(MODULES)[:, None]
    programmes = [
        (activity, members * rng.uniform(0.6, 1.3, genes)),
        (cohort.purity[:, None], scattered(1, 0.2, 0.6)),
        (cohort.subtype_strength, scattered(len(SUBTYPES), 0.08, 0.6)),
        (rng.normal(size=(samples, 8)) * (0.5 + cohort.purity[:, None]), scattered(8, 0.1, 0.2)),
        ((cohort.samples[["batch"]] == "run 2").to_numpy(), scattered(1, 0.3, 0.1)),
    ]
    return np.hstack([f for f, _ in programmes]), np.vstack([g for _, g in programmes])
