from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.catalogue import ANALYSES
from analysis.errors import InputError
from analysis.io.reading import join_samples
from analysis.project import Project
from analysis.study_settings import StudySettings
from analysis.subtyping.follow_up import AmbiguousEvent, read_follow_up
from analysis.subtyping.settings import SurvivalSettings
from analysis.subtyping.survival import curves_at_median
from tests.simulated import as_dataset, planted_dataset
from tests.subtyping.cohorts import planted_layers, quickly, with_columns

REFERENCE = Path(__file__).parent / "reference"
PATIENTS = pd.read_csv(REFERENCE / "simulated_patients.csv", dtype=str, index_col="sample")


def run(project, **settings):
    return ANALYSES["survival"].run(project, SurvivalSettings(**settings))


def project_of(table):
    values = np.random.default_rng(0).normal(size=(len(table), 3))
    return Project(dataset=as_dataset(values, **table))


def by_arm(table=PATIENTS, **settings):
    return run(project_of(table), **{"column": "arm"} | settings)


def assert_like_r(ours, name, rows=slice(None)):
    theirs = pd.read_csv(REFERENCE / f"{name}.csv")[rows].select_dtypes("number")
    np.testing.assert_allclose(ours[theirs.columns], theirs, rtol=1e-6)


def test_curves_medians_and_log_rank_equal_r():
    result = by_arm()
    points = result.curves.points()
    assert_like_r(points[points["events"] + points["censored"] > 0], "curves")
    assert_like_r(result.curves.summary(), "medians")
    assert_like_r(result.pairwise, "log_rank", slice(1, None))
    overall = pd.read_csv(REFERENCE / "log_rank.csv").iloc[0, :2]
    assert [result.curves.chi2, result.curves.p_value] == pytest.approx(list(overall))


def test_cox_and_its_check_equal_r():
    result = by_arm(covariates=("age", "sex"))
    assert_like_r(result.cox.hazards, "cox")
    assert_like_r(result.cox.proportionality, "proportionality")
    assert any("arm changes over time" in note for note in result.notes)


def test_a_curve_that_rests_at_a_half_has_its_median_in_the_middle():
    table = pd.DataFrame({"time": [1, 2, 6, 8] * 2, "event": [1] * 7 + [0], "arm": [*"aaaabbbb"]})
    curve = by_arm(table).curves.groups[0]
    assert curve.medians[0] == 4
    assert list(curve.at_risk_at(np.array([0, 2, 3, 9]))) == [4, 3, 2, 0]


@pytest.mark.parametrize(
    ("alive", "dead"),
    [
        ("1", "2"),
        ("0.0", "1.0"),
        ("FALSE", "TRUE"),
        ("no", "Yes"),
        ("Alive", "Dead"),
        ("0:LIVING", "1:DECEASED"),
        ("0:DiseaseFree", "1:Recurred/Progressed"),
        ("no recurrence", "recurrence"),
        ("Progression-free", "Progression"),
        ("Alive with disease", "Died of disease"),
    ],
)
def test_events_are_read_as_people_code_them(alive, dead):
    result = by_arm(PATIENTS.replace({"event": {"0": alive, "1": dead}}))
    assert result.event_values == (dead,)
    assert repr(dead) in result.coding
    assert_like_r(result.curves.summary(), "medians")


@pytest.mark.parametrize(
    ("column", "alive", "dead"), [("event", "A", "B"), ("censored", "1", "0"), ("event", "0", "2")]
)
def test_an_unclear_event_is_asked_about(column, alive, dead):
    table = PATIENTS.assign(**{column: PATIENTS["event"].map({"0": alive, "1": dead})})
    with pytest.raises(AmbiguousEvent, match="--event-value"):
        by_arm(table, time="time", event=column)
    result = by_arm(table, time="time", event=column, event_value=dead.lower())
    assert_like_r(result.curves.summary(), "medians")


def test_a_coding_that_rests_on_convention_is_pointed_out():
    assert "2 was read as the event" in by_arm(PATIENTS.replace({"event": {"0": "2"}})).notes[0]
    assert "1 for everyone" in by_arm(PATIENTS.assign(event="1")).notes[0]


def test_a_sample_filter_reaches_layers_when_no_study_is_open():
    filtered = StudySettings(where=("sex=f",))
    project = Project(layers={"a": project_of(PATIENTS).dataset}, study_settings=filtered)
    assert run(project, column="arm").curves.patients == (PATIENTS["sex"] == "f").sum()


def test_missing_and_negative_times_are_left_out_and_listed():
    table = PATIENTS.copy()
    table.loc[["S001", "S002", "S003"], "time"] = ["", "[Not Available]", "-4"]
    table.loc["S004", "event"], table.loc["S005", "arm"] = "NA", ""
    result = by_arm(table)
    reasons = ["no time", "no time", "a negative time", "no event status", "no group"]
    assert list(result.left_out["reason"]) == reasons
    assert result.curves.patients == len(table) - 5
    assert "Survival leaves out 2 patients with no time: S001 and S002." in result.notes


@pytest.mark.parametrize(
    ("cells", "times"),
    [(["1,5", "12", "3,25"], [1.5, 12, 3.25]), (["1,250", "12", "900"], [1250, 12, 900])],
)
def test_times_may_hold_commas(cells, times):
    table = pd.DataFrame({"OS_MONTHS": cells, "OS_STATUS": ["0", "1", "1"]})
    follow_up = read_follow_up(table, SurvivalSettings())
    assert list(follow_up.patients["time"]) == times
    assert follow_up.time_title == "Time (months)"


def test_text_among_the_times_is_refused_with_its_place():
    table = PATIENTS.copy()
    table.loc["S007", "time"] = "3 years"
    with pytest.raises(InputError, match=r"'time', sample S007: '3 years'"):
        by_arm(table)


def test_times_of_death_and_of_last_follow_up_are_joined():
    died = PATIENTS["event"] == "1"
    table = pd.DataFrame(
        {
            "arm": PATIENTS["arm"],
            "vital_status": np.where(died, "Dead", "Alive"),
            "days_to_death": PATIENTS["time"].where(died, "'--"),
            "days_to_last_follow_up": PATIENTS["time"].where(~died, "0"),
        }
    )
    dataset = join_samples(as_dataset(np.eye(len(table))), table)
    assert_like_r(run(Project(dataset=dataset), column="arm").curves.summary(), "medians")
    with pytest.raises(InputError, match="would bias survival"):
        by_arm(table, time="days_to_death", event="vital_status")


def test_one_endpoints_time_is_not_paired_with_anothers_event():
    with pytest.raises(InputError, match="both a time column and an event column"):
        by_arm(PATIENTS.rename(columns={"time": "dfs_time"}), time="dfs_time")


def test_groups_without_events_get_a_statement():
    table = PATIENTS.copy()
    table.loc[table["arm"] == "a", "event"] = "0"
    result = by_arm(table)
    assert any("no event in arm 'a'" in note for note in result.notes)
    assert list(result.cox.hazards["comparison"]) == ["c against b"]
    assert result.curves.p_value < 0.001
    assert "there was no event" in by_arm(table.assign(event="0")).headline


def test_a_covariate_that_repeats_the_groups_gets_a_statement():
    result = by_arm(PATIENTS.assign(copy=PATIENTS["arm"]), covariates=("copy",))
    assert result.cox.hazards.empty
    assert "no finite estimate" in result.notes[-1]


@settings(max_examples=12)
@given(st.lists(st.tuples(st.integers(0, 4), st.booleans(), st.sampled_from("abc")), min_size=2))
def test_any_small_cohort_gives_sound_curves(rows):
    table = pd.DataFrame(rows, columns=["time", "event", "arm"])
    result = by_arm(table)
    assert result.curves.events == table["event"].sum()
    assert not result.curves.p_value > 1
    assert all((np.diff(curve.survival) <= 0).all() for curve in result.curves.groups)
    assert np.isfinite(result.cox.hazards.select_dtypes("number")).all(axis=None)


def test_a_measurement_is_split_at_its_median():
    result = by_arm(column="age")
    age = PATIENTS["age"].astype(int)
    assert list(result.curves.summary()["patients"]) == list(np.bincount(age > age.median()))
    assert "no search for a cut-point" in result.methods


def followed_study():
    dataset = planted_dataset(controls=20, cases=40)
    marker = dataset.values[:, 0]
    samples = dataset.samples.assign(
        patient=[f"P{i % 40}" for i in range(20, 80)],
        time=(np.exp(12 - marker)).round(2).astype(str),
        event="dead",
    )
    return Project(dataset=replace(dataset, samples=samples))


def test_a_gene_is_split_among_the_tumours_alone():
    project = followed_study()
    result = run(project, gene="g00000")
    assert list(result.curves.summary()["patients"]) == [20, 20]
    assert result.curves.p_value < 1e-6
    study = project.study
    alone = curves_at_median(study.samples, pd.Series(study.values[:, 0], study.samples.index))
    assert alone.p_value == result.curves.p_value


def test_the_panel_score_is_the_held_out_one():
    project, validate = followed_study(), ANALYSES["validate"]
    with pytest.raises(InputError, match="Validate a panel first"):
        run(project, by="score")
    validation = validate.run(project, validate.settings_type(size=2))
    result = run(project.with_result("validate", validation), by="score")
    scores = validation.tables()["predictions"].set_index("sample")["score"]
    scores = scores[result.patients["sample"]]
    assert list(result.patients["group"] == "high") == list(scores > scores.median())


def test_survival_by_subtype_equals_that_in_the_subtypes_and_goes_out_of_date():
    layers = planted_layers()
    found = quickly(layers)
    project = Project(layers=layers).with_result("subtype", found)
    project = project.with_result("survival", run(project))
    assert project.results["survival"].curves.chi2 == found.survival.curves.chi2
    assert run(project, column="truth").curves.chi2 == pytest.approx(found.survival.curves.chi2)
    assert project.is_current("survival")
    edited = project.changed(layers=with_columns(layers, time="5"))
    assert not edited.is_current("survival")
    with pytest.raises(InputError, match="layers have changed"):
        run(edited)
