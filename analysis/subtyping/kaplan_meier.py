"""Kaplan-Meier curves and log-rank tests, with the numbers of R's survival package."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers
from analysis.false_discovery import adjusted
from analysis.progress import steps


@dataclass(frozen=True, eq=False)
class Curve:
    """One group's survival at time 0 and at each later time of an event or a censoring.

    ``low`` and ``high`` are 95% log-log limits, NaN where survival is 0 or 1.
    """

    group: str
    time: Floats
    survival: Floats
    low: Floats
    high: Floats
    at_risk: Integers
    events: Integers
    censored: Integers

    def at_risk_at(self, times: Floats) -> Integers:
        """Return how many patients were still followed, and free of the event, at some times."""
        return np.r_[self.at_risk, 0][np.searchsorted(self.time, times)]

    @property
    def medians(self) -> tuple[float, float, float]:
        """The median time and its 95% limits; NaN where the curve does not fall to a half."""
        return self._halfway(self.survival), self._halfway(self.low), self._halfway(self.high)

    def _halfway(self, shares: Floats) -> float:
        """Return when a curve reaches 0.5; if it rests there, the middle of that stretch."""
        reached, passed = (np.flatnonzero(shares < 0.5 + margin) for margin in (1e-9, -1e-9))
        if not len(reached):
            return np.nan
        return float(self.time[reached[0]] + self.time[passed[0] if len(passed) else -1]) / 2


@dataclass(frozen=True, eq=False)
class Curves:
    """The curves of some groups, and the log-rank test of them all; NaN if none is possible."""

    groups: tuple[Curve, ...]
    time_title: str
    chi2: float
    p_value: float

    @property
    def patients(self) -> int:
        """How many patients the curves follow."""
        return sum(int(curve.at_risk[0]) for curve in self.groups)

    @property
    def events(self) -> int:
        """How many of them had the event."""
        return sum(int(curve.events.sum()) for curve in self.groups)

    def summary(self) -> pd.DataFrame:
        """Return each group's size, events and median time."""
        rows = [(c.group, c.at_risk[0], c.events.sum(), *c.medians) for c in self.groups]
        return pd.DataFrame(rows, columns=["group", "patients", "events", "median", "low", "high"])

    def points(self) -> pd.DataFrame:
        """Return every step of every curve."""
        return pd.concat([pd.DataFrame(vars(curve)) for curve in self.groups], ignore_index=True)


def kaplan_meier(patients: pd.DataFrame, time_title: str) -> Curves:
    """Return curves and their test, from the columns ``time``, ``event`` and ``group``.

    ``group`` is categorical, and gives the order of the curves.
    """
    groups = list(patients.groupby("group", observed=True))
    curves = tuple(_curve(str(name), members) for name, members in steps(groups))
    return Curves(curves, time_title, *log_rank(patients))


def log_rank(patients: pd.DataFrame) -> tuple[float, float]:
    """Return the chi-squared statistic and its p-value, or NaN if there is nothing to compare."""
    from lifelines.statistics import multivariate_logrank_test

    # A group that nobody was left in by the first event adds no degree of freedom.
    followed = patients[patients["time"] >= patients.loc[patients["event"], "time"].min()]
    if followed["group"].nunique() < 2:
        return np.nan, np.nan
    test = multivariate_logrank_test(
        followed["time"], followed["group"].cat.codes, followed["event"]
    )
    return float(test.test_statistic), float(test.p_value)


def pairwise_log_rank(patients: pd.DataFrame) -> pd.DataFrame:
    """Return the test of each pair of groups, with Benjamini-Hochberg adjusted p-values."""
    pairs = list(combinations(patients["group"].cat.remove_unused_categories().cat.categories, 2))
    rows = [(*pair, *log_rank(patients[patients["group"].isin(pair)])) for pair in steps(pairs)]
    table = pd.DataFrame(rows, columns=["group", "against", "logrank_chi2", "p_value"])
    return table.assign(adjusted_p=adjusted(table["p_value"].to_numpy(float)))


def _curve(name: str, members: pd.DataFrame) -> Curve:
    from lifelines import KaplanMeierFitter

    fit = KaplanMeierFitter().fit(members["time"], members["event"])
    survival = fit.survival_function_.to_numpy()[:, 0]
    limits = fit.confidence_interval_.to_numpy().T
    low, high = np.where((survival > 0) & (survival < 1), limits, np.nan)
    counts = fit.event_table[["at_risk", "observed", "censored"]].to_numpy(np.int64).T
    return Curve(name, fit.timeline, survival, low, high, *counts)
