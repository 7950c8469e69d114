"""Cox regression with Efron's rule for ties, and the score test of proportional hazards."""

import warnings
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.stats import chi2

from analysis.arrays import Floats, Mask
from analysis.wording import counted, listed, p_value

#: Fewer events than this for each coefficient make the estimates unreliable.
EVENTS_PER_COEFFICIENT = 5

_COLUMNS = {
    "exp(coef)": "hazard_ratio",
    "exp(coef) lower 95%": "low",
    "exp(coef) upper 95%": "high",
    "p": "p_value",
    "coef": "coefficient",
    "se(coef)": "standard_error",
}
_NO_FIT = (
    "The hazard ratios have no finite estimate: the events are too few, or one group or covariate "
    "predicts them, or another covariate, perfectly."
)


@dataclass(frozen=True, eq=False)
class Cox:
    """A fitted model. Its tables are empty, and a note says why, if none could be fitted.

    Attributes
    ----------
    hazards
        For each coefficient: its ``term``, the ``comparison``, and the hazard ratio.
    proportionality
        For each term and for all together: the test that its hazard ratio is constant over time.
    """

    notes: tuple[str, ...]
    patients: int = 0
    hazards: pd.DataFrame = field(default_factory=pd.DataFrame)
    proportionality: pd.DataFrame = field(default_factory=pd.DataFrame)


def cox(time: pd.Series, event: pd.Series, terms: pd.DataFrame) -> Cox:
    """Regress the hazard on columns that are numeric or categorical; the first is the grouping.

    A category is compared with the first of its column.
    """
    notes: list[str] = []
    terms = _estimable(event, terms, notes)
    if terms.empty:
        return Cox(tuple(notes))
    design = _design(terms)
    times, events = time[terms.index].to_numpy(float), event[terms.index].to_numpy(bool)
    hazards = _fit(times, events, design)
    if hazards is None:
        return Cox((*notes, _NO_FIT))
    if events.sum() < EVENTS_PER_COEFFICIENT * design.shape[1]:
        notes.append(
            f"The Cox model rests on {counted(events.sum(), 'event')} for "
            f"{counted(design.shape[1], 'hazard ratio')}, so its estimates are rough."
        )
    checks = _proportionality(times, events, design, hazards["coefficient"].to_numpy())
    notes += [
        f"The hazard ratio of {term} changes over time ({p_value(p)}), so read it as an average."
        for term, p in checks[["term", "p_value"]].to_numpy()[: terms.shape[1]]
        if p < 0.05
    ]
    return Cox(tuple(notes), len(terms), hazards, checks)


def _estimable(event: pd.Series, terms: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Drop incomplete patients, categories with no event, and terms that then do not vary."""
    if lacking := terms.isna().any(axis=1).sum():
        names = listed(terms.columns[terms.isna().any()])
        notes.append(f"The Cox model leaves out {counted(lacking, 'patient')} lacking {names}.")
    terms = terms.dropna()
    for name in terms.select_dtypes("category"):
        events = event[terms.index].groupby(terms[name], observed=True).sum()
        if len(eventless := events.index[events == 0]):
            notes.append(
                f"There was no event in {name} {listed(map(repr, eventless))}, so no hazard ratio "
                "can be estimated there, and the Cox model leaves those patients out."
            )
            terms = terms[~terms[name].isin(eventless)]
    constant = terms.columns[terms.nunique() < 2]
    if terms.columns[0] in constant:
        return pd.DataFrame()
    if len(constant):
        notes.append(f"The Cox model omits {listed(constant)}, which is the same for everyone.")
    return terms.drop(columns=constant)


def _design(terms: pd.DataFrame) -> pd.DataFrame:
    columns: dict[tuple[str, str], pd.Series] = {}
    for name, values in terms.items():
        if values.dtype == "category":
            baseline, *levels = values.cat.remove_unused_categories().cat.categories
            columns |= {(name, f"{level} against {baseline}"): values == level for level in levels}
        else:
            columns[name, "each unit more"] = values
    return pd.DataFrame(columns, dtype=float).rename_axis(columns=["term", "comparison"])


def _fit(time: Floats, event: Mask, design: pd.DataFrame) -> pd.DataFrame | None:
    from lifelines import CoxPHFitter
    from lifelines.exceptions import ConvergenceError

    spread = design.std().to_numpy()
    scores = (design - design.mean()).to_numpy() / spread
    if np.linalg.matrix_rank(scores) < scores.shape[1]:
        return None
    frame = pd.DataFrame((design - design.mean()).to_numpy()).rename(columns=str)
    options = {"precision": 1e-14, "r_precision": 1e-16, "max_steps": 60}
    with warnings.catch_warnings(action="ignore"):
        try:
            fit = CoxPHFitter().fit(
                frame.assign(time=time, event=event), "time", "event", fit_options=options
            )
        except ConvergenceError:
            return None
        table = fit.summary[list(_COLUMNS)].rename(columns=_COLUMNS)
    # A coefficient on its way to infinity stops somewhere, with a huge standard error.
    if not (table["standard_error"] * spread < 20).all():
        return None
    return table.set_axis(design.columns).reset_index()


def _proportionality(
    time: Floats, event: Mask, design: pd.DataFrame, coefficients: Floats
) -> pd.DataFrame:
    """Test each term for a trend in Kaplan-Meier time, as R's ``cox.zph`` does.

    lifelines has only the approximation that R gave up in survival 3.0.
    """
    order = np.lexsort((~event, time))
    time, event, x = time[order], event[order], (design - design.mean()).to_numpy()[order]
    deaths = np.flatnonzero(event)
    _, first, tie, tied = np.unique(
        time[deaths], return_index=True, return_inverse=True, return_counts=True
    )
    start = deaths[first][tie]
    share = (np.arange(len(deaths)) - first[tie]) / tied[tie]
    risk = np.exp(x @ coefficients)[:, None]

    def at_risk(values: Floats) -> Floats:
        later = np.vstack([np.cumsum((risk * values)[::-1], axis=0)[::-1], 0 * values[0]])
        return later[start] - share[:, None] * (later[start] - later[start + tied[tie]])

    total = at_risk(np.ones_like(risk))
    means = at_risk(x) / total
    trend = 1 - np.r_[1, np.cumprod(1 - tied / (len(time) - deaths[first]))][tie]
    trend -= trend.mean()
    powers = np.stack([trend**0, trend, trend**2])
    plain, crossed, squared = np.stack(
        [
            powers @ (at_risk(x * x[:, [j]]) / total - means * means[:, [j]])
            for j in range(len(x.T))
        ],
        axis=1,
    )
    score = trend @ (x[deaths] - means)
    information = squared - crossed @ np.linalg.solve(plain, crossed)
    names = design.columns.get_level_values("term")
    tests = {name: names == name for name in names.unique()}
    if len(tests) > 1:
        tests["all together"] = np.ones(len(names), bool)
    rows = []
    for name, own in tests.items():
        statistic = score[own] @ np.linalg.pinv(information[np.ix_(own, own)]) @ score[own]
        rows.append((name, statistic, int(own.sum()), chi2.sf(statistic, own.sum())))
    return pd.DataFrame(rows, columns=["term", "chi_squared", "degrees_of_freedom", "p_value"])
