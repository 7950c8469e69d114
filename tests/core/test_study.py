import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.errors import InputError
from analysis.outcome import guess_control
from analysis.study import make_study
from analysis.study_settings import StudySettings
from tests.simulated import as_dataset, planted_dataset, shuffled


def counts(samples=8, genes=150, seed=0, **columns):
    values = np.random.default_rng(seed).poisson(30, (samples, genes))
    columns = columns or {"group": ["normal", "tumour"] * (samples // 2)}
    return as_dataset(values, "counts", **columns)


def test_counts_become_log_per_million():
    data = counts()
    expected = np.log2(data.values / data.values.sum(axis=1, keepdims=True) * 1e6 + 1)
    np.testing.assert_allclose(make_study(data).values, expected, rtol=1e-6)


def test_filters_never_change_the_normalisation():
    data = counts()
    whole = make_study(data)
    part = make_study(data, StudySettings(where=("GROUP=Tumour",), candidates=("G00003", "G00007")))
    assert part.candidates.tolist() == [3, 7]
    np.testing.assert_array_equal(part.values, whole.values[1::2])


@pytest.mark.parametrize(
    ("scale", "lowest", "expected"),
    [
        ("linear", 0, "per-million"),
        ("linear", -40, "log"),
        ("linear", 20, "log"),
        ("log", 0, "none"),
    ],
)
def test_the_normalisation_suits_the_scale(scale, lowest, expected):
    values = np.random.default_rng(0).uniform(20, 900, (4, 200))
    values[0, 0] = lowest
    assert make_study(as_dataset(values, scale)).settings.normalisation == expected


def test_logged_values_are_never_logged_again():
    with pytest.raises(InputError, match="already logged"):
        make_study(planted_dataset(), StudySettings(normalisation="per-million"))


@given(st.floats(0.01, 100))
def test_reference_genes_cancel_the_amount_of_input(factor):
    data = counts()
    settings = StudySettings(reference_genes=("G00001", "G00002"))
    more = as_dataset(data.values * factor, "linear")
    np.testing.assert_allclose(
        make_study(more, settings).values, make_study(data, settings).values, atol=1e-4
    )


@given(st.integers(0, 1000))
def test_file_order_does_not_matter(seed):
    data = counts()
    one, other = make_study(data), make_study(shuffled(data, seed))
    np.testing.assert_array_equal(one.values, other.values)
    np.testing.assert_array_equal(one.labels, other.labels)


def test_samples_without_an_outcome_or_reads_are_left_out_and_listed():
    data = counts(group=["normal", "tumour", "", "tumour", "normal", "tumour", "normal", "normal"])
    data.values[5] = 0
    study = make_study(data)
    assert {note.items for note in study.notes if note.kind == "dropped"} == {("S002",), ("S005",)}
    assert study.summary.class_sizes == (4, 2)


@pytest.mark.parametrize(
    ("classes", "control"),
    [
        (["Primary Tumor", "Solid Tissue Normal"], "Solid Tissue Normal"),
        (["non-tumor", "tumor"], "non-tumor"),
        (["abnormal", "healthy"], "healthy"),
        (["0", "1"], "0"),
        (["case", "ctl"], "ctl"),
        (["case", "reference"], "reference"),
        (["affected", "unaffected"], "unaffected"),
        (["Negative", "Positive"], "Negative"),
        (["non-normal", "normal"], None),
        (["ALL", "AML"], None),
        (["Basal", "LumA", "Normal-like"], None),
    ],
)
def test_the_control_class_is_recognised(classes, control):
    assert guess_control(classes) == control


def test_the_control_comes_first_so_that_the_other_class_is_positive():
    study = make_study(counts(group=["case", "healthy"] * 4))
    assert study.classes == ("healthy", "case")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (StudySettings(outcome="stage"), "no sample column called 'stage'.*'group'"),
        (StudySettings(control="ill"), "no class of column 'group' called 'ill'"),
        (StudySettings(where=("group",)), "must read COLUMN=VALUE"),
        (StudySettings(where=("group=x",)), "no value of column 'group' called 'x'"),
        (StudySettings(protein_coding=True), "protein-coding"),
        (StudySettings(candidates=("nothing",)), "None of the candidate genes"),
    ],
)
def test_bad_settings_are_refused_by_name(settings, message):
    with pytest.raises(InputError, match=message):
        make_study(counts(), settings)


def test_a_class_is_counted_in_patients():
    study = make_study(counts(group=["normal", "tumour"] * 4, patient=list("axbxcydy")))
    with pytest.raises(InputError, match="'tumour' of column 'group' has only 2 patients"):
        study.require_classes()


@pytest.mark.parametrize(
    ("group", "control", "classes"),
    [
        ("normal tumour tumour NA", None, ("normal", "tumour")),
        ("a b c unknown", None, ("a", "b", "c")),
        ("a b b -", None, ("a", "b")),
        ("NA EU AS EU", "na", ("NA", "AS", "EU")),
        ("NA EU NA EU", None, ("EU", "NA")),
        ("NA EU AS NA", None, ("AS", "EU", "NA")),
        ("normal tumour NA NA", None, ("normal", "tumour")),
        ("Tumor Tumor other other", "tumour", ("Tumor", "other")),
        ("+ - ++ NA", None, ("+", "++", "-")),
        ("None mild severe NA", None, ("None", "mild", "severe")),
    ],
)
def test_an_unknown_outcome_is_no_class(group, control, classes):
    study = make_study(counts(group=group.split() * 2), StudySettings(control=control))
    assert study.classes == classes
    assert len(study.samples) == 2 * sum(name in classes for name in group.split())


def test_a_lone_class_is_named_as_the_reason_for_a_missing_control():
    with pytest.raises(InputError, match=r"only one class, 'tumour'.*'normal'"):
        make_study(counts(group=["tumour"] * 8), StudySettings(outcome="group", control="normal"))


def test_a_class_typed_as_na_stays_in_the_data_as_read():
    groups = ["normal", "tumour", "NA", "", "None", "tumour", "normal", "NA"]
    study = make_study(counts(group=groups))
    assert study.classes == ("normal", "None", "tumour")
    assert study.as_read().samples["group"].tolist() == [group for group in groups if group]
