"""Find patient subtypes in omics layers (Rana et al. 2021, section 2.6)."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.progress import silently, stage, steps
from analysis.subtyping import fingerprints
from analysis.subtyping.clustering import eigengaps, silhouettes
from analysis.subtyping.continuum import DISTINCT, separation
from analysis.subtyping.crossing import associations, coincidences, with_site
from analysis.subtyping.features import Selection
from analysis.subtyping.follow_up import FollowUp, read_follow_up, with_columns
from analysis.subtyping.fusion import NEIGHBOURS
from analysis.subtyping.kaplan_meier import log_rank
from analysis.subtyping.layers import prepare
from analysis.subtyping.matching import Matched
from analysis.subtyping.portraits import describe_layer, patient_map, similarity_picture
from analysis.subtyping.result import SubtypeResult, display_order
from analysis.subtyping.settings import SELECTIONS, FollowUpSettings, SubtypeSettings
from analysis.subtyping.stability import Plan, Trial, best_partition, run_trial
from analysis.subtyping.survival_result import grouped
from analysis.wording import counted, listed

#: The numbers of subtypes that are tried run up to this, if each could have five patients.
_MOST_TRIED = 10
_PUBLISHED_SIZE = 10


def subtype(layers: dict[str, Dataset], settings: SubtypeSettings) -> SubtypeResult:
    """Cluster the patients whom all layers share, then test the subtypes against survival."""
    with stage("Matching the layers", 0, 0.05):
        matched, prepared = prepare(layers, settings)
        plan = _plan(len(matched.patients), settings)
        follow_up, unread = _follow_up(matched.patients, settings)
    features, eligible = [layer.features for layer in prepared], _eligible(settings)
    with stage("", 0.05, 0.75):
        trials = {
            method: run_trial(features, _selection(method, settings), plan)
            for method in steps(list(SELECTIONS) if settings.compare else eligible)
        }
    trial, count = best_partition([trials[method] for method in eligible], settings.clusters)
    suggested = best_partition([trial])[1] if settings.clusters else count
    found, patients = trial.partitions[count], with_site(matched.patients)
    with stage("", 0.75, 0.8):
        apart = separation(features, trial.selection, count if found.is_stable else suggested, plan)
    with stage("Describing the subtypes", 0.8, 0.97), silently():
        labels, formed = found.labels, int(found.labels.max()) + 1
        widths = silhouettes(trial.fused, labels)
        links = associations(labels, _without_survival(patients, follow_up))
        doubts = _doubts(trial, count, suggested, apart)
        result = SubtypeResult(
            settings=replace(
                settings, select=trial.selection.method, clusters=count, neighbours=plan.neighbours
            ),
            names=tuple(str(number + 1) for number in range(formed)),
            labels=labels,
            patients=patients,
            layers=tuple(
                describe_layer(layer, matched, trial.selection, labels, plan.neighbours)
                for layer in prepared
            ),
            fused=trial.fused,
            picture=similarity_picture(trial.fused, display_order(labels, widths)),
            places=patient_map(trial.fused),
            silhouettes=widths,
            stability=found.agreement,
            recovery=found.recovery[:formed],
            separation=apart,
            counts=_counts_table(trial, plan, suggested),
            selections=_selections_table(trials.values(), trial, count, patients.index, follow_up),
            associations=links,
            missing=matched.missing,
            left_out=matched.left_out,
            survival=None,
            chosen_automatically=_automatic(settings),
            fingerprint=fingerprints.of_layers(layers),
            simulated=any(dataset.simulated for dataset in layers.values()),
            notes=(*doubts, *coincidences(links), *_omissions(matched), *unread),
        )
    with stage("", 0.97, 1):
        return result.with_survival(follow_up) if follow_up else result


def _plan(patients: int, settings: SubtypeSettings) -> Plan:
    neighbours = settings.neighbours or min(NEIGHBOURS, patients // 3)
    if neighbours >= patients:
        raise InputError(
            f"{patients} patients are too few for {neighbours} neighbours each. Leave the "
            f"neighbours automatic, or use about {patients // 3}."
        )
    if settings.clusters and settings.clusters > patients // 3:
        raise InputError(
            f"{patients} patients are too few for {settings.clusters} subtypes. Ask for "
            f"{patients // 3} or fewer (--clusters)."
        )
    counts = {*range(2, min(_MOST_TRIED, patients // 5) + 1), settings.clusters or 2}
    return Plan(sorted(counts), neighbours, settings.resamples, settings.seed)


def _follow_up(
    patients: pd.DataFrame, settings: SubtypeSettings
) -> tuple[FollowUp | None, list[str]]:
    """Read survival before the long work. Columns that were only inferred cannot stop the run."""
    own = with_columns(patients, FollowUpSettings.like(settings))
    if not own.time:
        return None, []
    try:
        return read_follow_up(patients, own), []
    except InputError as error:
        if settings.time or settings.event or settings.event_value or settings.covariates:
            raise
        return None, [f"Survival was not compared. {error}"]


def _without_survival(patients: pd.DataFrame, follow_up: FollowUp | None) -> pd.DataFrame:
    """Drop the survival columns, whose cross-tables would ignore censoring."""
    if follow_up is None:
        return patients
    used = follow_up.settings
    return patients.drop(columns=[used.time, used.event])


def _eligible(settings: SubtypeSettings) -> list[str]:
    """Return the selections that the result may use, the preferred one first."""
    if settings.select != "auto":
        return [settings.select]
    return ["dta"] if settings.published else ["variance", "all"]


def _selection(method: str, settings: SubtypeSettings) -> Selection:
    size = settings.size if method in _eligible(settings) else None
    if settings.published:
        return Selection(method, size or _PUBLISHED_SIZE, published=True)
    return Selection(method, size)


def _automatic(settings: SubtypeSettings) -> tuple[str, ...]:
    choices = {
        "the number of subtypes": settings.clusters is None,
        "the choice between top variance and all features": len(_eligible(settings)) > 1,
    }
    return tuple(choice for choice, automatic in choices.items() if automatic)


def _counts_table(trial: Trial, plan: Plan, suggested: int) -> pd.DataFrame:
    found = trial.partitions.values()
    return pd.DataFrame(
        {
            "subtypes": plan.counts,
            "eigengap": eigengaps(trial.fused, plan.counts),
            "stability": [each.agreement.mean() for each in found],
            "least_recovery": [each.recovery.min() for each in found],
            "stable": [each.is_stable for each in found],
            "suggested": [count == suggested for count in plan.counts],
        }
    )


def _selections_table(
    trials: Iterable[Trial], used: Trial, count: int, ids: pd.Index, follow_up: FollowUp | None
) -> pd.DataFrame:
    rows = []
    for trial in trials:
        found = trial.partitions[count]
        groups = pd.Series(found.labels, ids, "category")
        p = log_rank(grouped(follow_up, groups))[1] if follow_up else np.nan
        width = silhouettes(trial.fused, found.labels).mean()
        rows.append((trial.selection.method, trial is used, width, found.agreement.mean(), p))
    return pd.DataFrame(rows, columns=["selection", "used", "silhouette", "stability", "logrank_p"])


def _doubts(trial: Trial, count: int, best: int, apart: float) -> list[str]:
    found = trial.partitions[count]
    formed = int(found.labels.max()) + 1
    notes = [f"Only {formed} of the {count} subtypes asked for have any patient."] * (
        formed < count
    )
    if not trial.partitions[best].is_stable:
        notes.append(
            f"With {SELECTIONS[trial.selection.method]}, no number of subtypes survives "
            "resampling. The groups shown change with the patients included, so do not treat "
            "them as subtypes."
        )
    elif apart < DISTINCT:
        notes.append(
            "The groups are no further apart than slices of one gradual trend would be. "
            "They may mark a gradient, but do not treat them as separate subtypes."
        )
    elif not found.is_stable:
        notes.append(f"Not all {count} subtypes survive resampling; the data support {best}.")
    return notes


def _omissions(matched: Matched) -> list[str]:
    parts = []
    if len(missing := matched.missing["sample"]):
        parts.append(
            f"{counted(len(missing), 'patient')} whom a layer lacks ({listed(missing, 3)})"
        )
    if others := matched.left_out["sample"].nunique():
        parts.append(counted(others, "normal, non-primary or repeated sample"))
    return [f"Not clustered: {listed(parts)}."] if parts else []
