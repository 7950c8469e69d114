"""The survival of some groups of patients: curves, tests and hazard ratios."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isnan
from typing import TYPE_CHECKING, Literal, cast

import pandas as pd

from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.io.numbers import read_number
from analysis.progress import stage
from analysis.results import Result
from analysis.study import Study
from analysis.subtyping import fingerprints
from analysis.subtyping.cox import Cox, cox
from analysis.subtyping.follow_up import FollowUp, coding
from analysis.subtyping.kaplan_meier import Curves, kaplan_meier, pairwise_log_rank
from analysis.subtyping.settings import FollowUpSettings, SurvivalSettings
from analysis.wording import counted, listed, p_value

if TYPE_CHECKING:
    from analysis.project import Project
    from analysis.subtyping.result import SubtypeResult

#: Where the patients and their groups came from.
Origin = Literal["study", "layers", "subtype", "score"]


@dataclass(frozen=True, eq=False, kw_only=True)
class SurvivalResult(Result):
    """Survival compared between groups.

    Attributes
    ----------
    grouping
        What the patients were grouped by, as a sentence would name it.
    split
        Whether the groups are the two sides of a median.
    patients, left_out
        ``sample`` with its ``group``, ``time`` and ``event``; and with the ``reason`` it has none.
    """

    settings: SurvivalSettings
    grouping: str
    split: bool = False
    curves: Curves
    pairwise: pd.DataFrame
    cox: Cox
    patients: pd.DataFrame
    left_out: pd.DataFrame
    event_values: tuple[str, ...]
    origin: Origin = "subtype"
    fingerprint: str = ""
    simulated: bool = False

    @property
    def headline(self) -> str:
        """The log-rank test in one sentence."""
        curves = self.curves
        size = f"{counted(curves.events, 'event')} in {counted(curves.patients, 'patient')}"
        if isnan(curves.p_value):
            why = "fewer than two groups were followed" if curves.events else "there was no event"
            return f"Survival cannot be compared by {self.grouping}: {why} ({size})."
        verb = "differs" if curves.p_value < 0.05 else "shows no clear difference"
        return f"Survival {verb} by {self.grouping}: log-rank {p_value(curves.p_value)} ({size})."

    @property
    def coding(self) -> str:
        """Which columns were read, and which value meant the event."""
        return coding(self.settings, self.event_values)

    @property
    def methods(self) -> str:
        """A paragraph for a manuscript."""
        covariates = listed(self.settings.covariates, 30)
        return (
            f"Patients were grouped by {self.grouping}"
            f"{', split at the median with no search for a cut-point' * self.split}. {self.coding} "
            "Kaplan-Meier curves with log-log 95% intervals, log-rank tests and a Cox model with "
            f"Efron's rule for ties{f', adjusted for {covariates},' * bool(covariates)} were "
            "computed with lifelines (Davidson-Pilon 2019). Pairwise p-values were adjusted for "
            "their number (Benjamini and Hochberg 1995), and proportional hazards were checked by "
            "a score test against Kaplan-Meier time."
        )

    @property
    def figures(self) -> dict[str, float]:
        """The rows that survival adds to ``metrics.csv``."""
        curves = self.curves
        return {"events": curves.events, "logrank_chi2": curves.chi2, "logrank_p": curves.p_value}

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the tables that a command writes."""
        tables = {
            "metrics": metrics_table({"patients": self.curves.patients} | self.figures),
            "survival_groups": self.curves.summary(),
            "survival_curves": self.curves.points(),
            "survival_pairwise": self.pairwise,
            "survival_hazards": self.cox.hazards,
            "survival_proportionality": self.cox.proportionality,
            "survival_patients": self.patients,
            "survival_left_out": self.left_out,
        }
        return {name: table for name, table in tables.items() if len(table.columns)}

    @property
    def of_simulated_data(self) -> bool:
        """Whether the data behind it is simulated."""
        return self.simulated

    def is_current(self, project: Project) -> bool:
        """Tell whether the patients and their groups are still as they were."""
        now = fingerprint(self.origin, project.open_study, project.layers, project.results)
        return now == self.fingerprint


def metrics_table(values: dict[str, float]) -> pd.DataFrame:
    """Return the rows of ``metrics.csv`` for figures that have no interval."""
    table = pd.DataFrame({"metric": list(values), "value": list(values.values())})
    return table.assign(low=float("nan"), high=float("nan"))


def fingerprint(
    origin: Origin, study: Study | None, layers: dict[str, Dataset], results: Mapping[str, Result]
) -> str:
    """Return a digest of all that a grouping of this origin rests on."""
    parts = []
    if origin in ("layers", "subtype"):
        parts.append(fingerprints.of_layers(layers))
    elif study is not None:
        parts += [fingerprints.of_dataset(study.dataset), repr(study.summary)]
    if origin == "subtype" and "subtype" in results:
        parts.append(cast("SubtypeResult", results["subtype"]).assignment_digest)
    if origin == "score" and "validate" in results:
        parts += [repr(results["validate"].settings), repr(results["validate"].study)]
    return " ".join(parts)


def grouped(follow_up: FollowUp, groups: pd.Series) -> pd.DataFrame:
    """Return ``time``, ``event`` and ``group`` for the patients who have all three."""
    patients = follow_up.patients.assign(group=groups).dropna()
    if patients.empty:
        raise InputError(
            "No patient has both survival data and a group. Choose another grouping, or add a "
            "clinical table for these patients."
        )
    return patients


def compare_survival(follow_up: FollowUp, groups: pd.Series, grouping: str) -> SurvivalResult:
    """Compare survival between the categories of ``groups``, which is indexed by sample."""
    patients = grouped(follow_up, groups)
    ungrouped = pd.Series("no group", follow_up.patients.index.difference(patients.index), object)
    left_out = pd.concat([follow_up.left_out, ungrouped]).sort_index()
    with stage("Drawing the survival curves", 0, 0.4):
        curves = kaplan_meier(patients, follow_up.time_title)
    with stage("Comparing each pair of groups", 0.4, 0.7):
        pairwise = pairwise_log_rank(patients)
    with stage("Fitting the Cox model", 0.7, 1):
        terms = patients["group"].to_frame(grouping).join(follow_up.covariates, rsuffix=" (column)")
        model = cox(patients["time"], patients["event"], terms)
    listing = patients.astype({"group": str, "event": int})[["group", "time", "event"]]
    return SurvivalResult(
        settings=SurvivalSettings.like(FollowUpSettings.like(follow_up.settings)),
        grouping=grouping,
        curves=curves,
        pairwise=pairwise,
        cox=model,
        patients=listing.rename_axis("sample").reset_index(),
        left_out=left_out.rename_axis("sample").reset_index(name="reason"),
        event_values=follow_up.event_values,
        notes=(*_convention(follow_up), *_omissions(left_out), *model.notes),
    )


def _convention(follow_up: FollowUp) -> list[str]:
    """Say so where the coding of the event rests on R's convention and not on its words."""
    settings, codes = follow_up.settings, set(map(read_number, follow_up.event_values))
    if settings.event_value:
        return []
    if codes == {2}:
        return [
            f"Column {settings.event!r} holds 1 and 2. As in R, 2 was read as the event and 1 as "
            "censored; if it is the other way round, choose the value for the event."
        ]
    if codes == {1} and follow_up.patients["event"].all():
        return [f"Column {settings.event!r} is 1 for everyone, which was read as the event."]
    return []


def _omissions(left_out: pd.Series) -> list[str]:
    return [
        f"Survival leaves out {counted(len(ids), 'patient')} with {reason}: {listed(ids, 4)}."
        for reason, ids in left_out.groupby(left_out).groups.items()
    ]
