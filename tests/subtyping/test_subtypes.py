import io
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from analysis.archive import read_value, write_value
from analysis.errors import Cancelled, InputError
from analysis.io.reading import read_dataset
from analysis.progress import watching
from analysis.project import Project
from analysis.study import make_study
from analysis.study_settings import StudySettings
from analysis.subtyping.matching import match_tables
from analysis.subtyping.naming import COLUMN, named, with_subtypes
from analysis.subtyping.result import SubtypeResult
from analysis.subtyping.settings import SELECTIONS, SubtypeSettings
from analysis.subtyping.subtypes import subtype
from analysis.subtyping.tumours import primary_tumours
from tests.simulated import as_dataset
from tests.subtyping.cohorts import planted_layers, quickly, taken, with_columns

LAYERS = planted_layers()


@pytest.fixture(scope="module")
def found():
    return subtype(LAYERS, SubtypeSettings())


def agreement(result):
    return adjusted_rand_score(result.patients["truth"], result.labels)


@pytest.mark.parametrize("count", [2, 4, 6])
def test_planted_subtypes_and_their_number_are_found(count):
    result = quickly(planted_layers(150, count, features=1000, seed=count))
    assert len(result.names) == count
    assert agreement(result) >= 0.9
    assert f"{count} stable subtypes" in result.headline


@pytest.mark.parametrize("spread", [0, 1.5])
def test_they_are_found_where_variance_is_no_guide(spread):
    rng = np.random.default_rng(0)
    layers = {
        name: replace(x, values=x.values / x.values.std(0) * rng.lognormal(0, spread, 300))
        for name, x in planted_layers(features=300, shift=2.5).items()
    }
    assert agreement(quickly(layers)) >= 0.9


def test_noise_has_no_stable_subtypes():
    result = quickly(planted_layers(shift=0))
    assert "no stable subtypes" in result.headline
    assert result.stability.mean() < 0.4


def test_slices_of_a_gradient_are_not_called_subtypes():
    rng = np.random.default_rng(0)
    gradient = rng.normal(size=(120, 1))
    layers = {
        name: replace(layer, values=layer.values + gradient * rng.normal(size=200))
        for name, layer in planted_layers(120, shift=0).items()
    }
    result = quickly(layers)
    assert result.is_stable
    assert "slices of a continuum" in result.headline


def test_too_many_subtypes_are_called_unstable():
    assert "the data support 3" in quickly(LAYERS, clusters=5).notes[0]


def test_the_four_selections_stand_side_by_side(found):
    table = found.selections.set_index("selection")
    assert list(table.index) == ["all", "dta", "variance", "pca"]
    assert table.loc["variance", "used"]
    assert table.loc["variance", "logrank_p"] == found.survival.curves.p_value < 0.01
    assert table.loc["pca", "stability"] > 0.8 > table.loc["dta", "stability"]


def test_published_is_dta_with_ten_features():
    result = quickly(LAYERS, published=True)
    assert result.settings.select == "dta"
    assert list(result.features().groupby("layer").size()) == [10, 10, 10]


def test_survival_never_changes_the_subtypes(found):
    shuffled = LAYERS["a"].samples[["time", "event"]].sample(frac=1, random_state=0)
    layers = with_columns(LAYERS, **{name: cells.to_numpy() for name, cells in shuffled.items()})
    result = subtype(layers, SubtypeSettings(compare=False))
    np.testing.assert_array_equal(result.labels, found.labels)
    assert result.survival.curves.chi2 != found.survival.curves.chi2


def test_the_order_of_rows_columns_and_layers_changes_nothing(found):
    rng = np.random.default_rng(0)
    layers = {}
    for name in reversed(LAYERS):
        layer, columns = taken(LAYERS[name], rng.permutation(75)), rng.permutation(200)
        layers[name] = replace(
            layer, values=layer.values[:, columns], genes=layer.genes.iloc[columns]
        )
    for name, table in subtype(layers, SubtypeSettings()).tables().items():
        pd.testing.assert_frame_equal(table, found.tables()[name], check_exact=True)


def test_a_result_survives_saving(found):
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        write_value(archive, "result", found)
        loaded = read_value(archive, "result", SubtypeResult)
    assert (loaded.headline, loaded.methods) == (found.headline, found.methods)
    assert loaded.is_current(Project(layers=LAYERS))
    assert not loaded.is_current(Project(layers={"a": LAYERS["a"]}))
    for name, table in loaded.tables().items():
        assert table.to_csv() == found.tables()[name].to_csv()


def test_barcodes_of_different_lengths_match_and_absences_are_shown():
    patients = [f"TCGA-AA-{i:04d}" for i in range(75)]
    everyone = np.arange(75)
    extra = ["TCGA-AA-0000-11A", "TCGA-AA-0001-06A", "TCGA-AA-0002-01B"]
    layers = {
        "a": taken(LAYERS["a"], np.r_[everyone, 5, 6, 7], [f"{p}-01A" for p in patients] + extra),
        "b": taken(
            LAYERS["b"], everyone, [f"{p}-01A-11R-A00Z-07".replace("-", ".") for p in patients]
        ),
        "c": taken(LAYERS["c"], everyone[:-1], [p.lower() for p in patients[:-1]]),
    }
    result = quickly(layers)
    assert list(result.patients.index) == patients[:-1]
    assert agreement(result) == 1
    assert result.missing.to_numpy().tolist() == [["TCGA-AA-0074", "c"]]
    assert list(result.left_out["sample"]) == extra
    assert result.layers[0].normals == ("TCGA-AA-0000-11A",)


def test_samples_match_by_patient_where_only_some_layers_name_patients():
    named_patients = pd.DataFrame({"patient": ["P1", "P2"]}, ["T1", "T2"])
    tables = {"a": named_patients, "b": pd.DataFrame(index=["P2", "P1"])}
    matched = match_tables(tables | {"c": pd.DataFrame(index=["t1", "t2"])})
    assert matched.samples.to_numpy().tolist() == [["T1", "P1", "t1"], ["T2", "P2", "t2"]]
    assert list(matched.patients.index) == ["P1", "P2"]


@pytest.mark.parametrize(
    ("column", "values", "kept"),
    [
        ("group", ["LUAD", "healthy"], 2),
        ("origin", ["Primary Tumor", "Solid Tissue Normal"], 2),
        ("sample_type", ["Primary", "Metastasis"], 2),
        ("pam50", ["LumA", "Normal"], 4),
        ("karyotype", ["abnormal", "normal"], 4),
    ],
)
def test_normal_tissue_is_told_from_other_uses_of_the_word(column, values, kept):
    samples = pd.DataFrame({column: values * 2}, list("abcd"))
    assert len(primary_tumours(samples).samples) == kept
    assert list(primary_tumours(samples, column, values[0]).samples) == ["b", "d"]


def test_a_patient_without_survival_is_still_clustered():
    time = LAYERS["a"].samples["time"].mask(np.arange(75) < 3, "")
    result = quickly(with_columns(LAYERS, time=time))
    assert (len(result.labels), result.survival.curves.patients) == (75, 72)


def test_unclear_survival_stops_the_run_only_if_it_was_asked_for():
    layers = with_columns(LAYERS, event=["A", "B", "B"] * 25)
    assert any("Survival was not compared" in note for note in quickly(layers).notes)
    with pytest.raises(InputError, match="--event-value"):
        quickly(layers, time="time", event="event")


def test_subtypes_that_follow_a_batch_are_called_out():
    batch = LAYERS["a"].samples["truth"].map({"0": "x", "1": "y", "2": "y"})
    layers = with_columns(LAYERS, batch=["x", "y", "z"] * 25) | with_columns(
        {"c": LAYERS["c"]}, batch=batch
    )
    warnings = [note for note in quickly(layers).notes if "batch effect" in note]
    assert len(warnings) == 1
    assert "'batch (c)'" in warnings[0]


def test_fifteen_patients_give_a_sound_result_or_the_cause():
    layers = planted_layers(15, shift=3)
    assert agreement(quickly(layers)) == 1
    with pytest.raises(InputError, match="15 patients are too few for 20 neighbours"):
        quickly(layers, neighbours=20)
    with pytest.raises(InputError, match="too few for 8 subtypes"):
        quickly(layers, clusters=8)


def test_constant_and_missing_features_are_handled_and_reported():
    values = LAYERS["a"].values.copy()
    values[:, 50:60], values[:60, 60], values[3, 0] = 7, np.nan, np.nan
    result = quickly(LAYERS | {"a": replace(LAYERS["a"], values=values)}, select="all")
    assert (result.layers[0].features, len(result.layers[0].notes)) == (189, 3)
    assert np.isfinite(result.fused).all()
    assert agreement(result) == 1
    with pytest.raises(InputError, match="Layer 'a': Every feature is constant"):
        quickly(LAYERS | {"a": replace(LAYERS["a"], values=np.ones_like(values))})


@settings(max_examples=10)
@given(
    st.integers(10, 24), st.integers(1, 4), st.sampled_from(list(SELECTIONS)), st.integers(0, 99)
)
def test_tiny_layers_of_zeros_and_ones_give_a_sound_result(patients, features, select, seed):
    values = np.random.default_rng(seed).random((2, patients, features)) < 0.2
    values[:, :2] = [[False], [True]]
    result = quickly({"a": as_dataset(values[0]), "b": as_dataset(values[1])}, select=select)
    assert np.isfinite(result.metrics()["value"]).all()
    assert np.isfinite(result.places).all()
    assert result.summary()["patients"].sum() == patients


def test_a_patient_who_lacks_most_of_a_layer_is_missing_from_it():
    values = LAYERS["a"].values.copy()
    values[4, 30:] = np.nan
    result = quickly(LAYERS | {"a": replace(LAYERS["a"], values=values)})
    assert result.missing.to_numpy().tolist() == [["S004", "a"]]


def test_layers_that_share_nobody_are_refused():
    layers = {"a": taken(LAYERS["a"], np.arange(30)), "b": taken(LAYERS["b"], np.arange(30, 75))}
    with pytest.raises(InputError, match=r"No patient is shared by all layers.*a has 30 tumours"):
        quickly(layers)


def test_one_layer_with_filters_and_a_scale_of_its_own():
    layers = {"only": replace(LAYERS["a"], values=np.exp2(LAYERS["a"].values + 9))}
    result = quickly(
        layers,
        where=("truth=0", "truth=1"),
        exclude=(LAYERS["a"].samples.query("truth == '0'").index[0],),
        layer_scale=("Only=linear",),
        candidates=tuple(LAYERS["a"].genes.index[:30]),
    )
    assert (len(result.labels), result.layers[0].features, agreement(result)) == (49, 30, 1)
    assert result.layers[0].study_settings.normalisation == "log"


def test_progress_rises_and_cancel_stops_the_run():
    shares = []
    with watching(lambda share, _: shares.append(share)):
        quickly(LAYERS)
    assert np.diff(shares).min() > -1e-9
    midway = watching(lambda share, _: shares.append(share), lambda: 0.3 < shares[-1] < 0.9)
    with midway, pytest.raises(Cancelled):
        quickly(LAYERS)


def test_named_subtypes_reach_every_table_and_become_an_outcome(found):
    result = named(found, ["immune", " ", "cold"])
    assert list(result.survival.curves.summary()["group"]) == ["immune", "Subtype 2", "cold"]
    assert set(result.tables()["subtypes"]["subtype"]) == {"immune", "2", "cold"}
    assert sorted(result.crossed("truth").to_numpy().ravel()) == [0] * 6 + [25] * 3
    with pytest.raises(InputError, match="same name"):
        named(found, ["x", "X", "y"])
    dataset = with_subtypes(with_subtypes(taken(LAYERS["b"], np.arange(70)), found), result)
    study = make_study(dataset, StudySettings(outcome=COLUMN))
    assert list(study.samples[COLUMN]) == list(result.groups[:70])
    assert sum("same patients" in note.message for note in study.notes) == 1


def test_gbm_equals_snftool_and_survival(shared):
    folder, reference = shared / "omics" / "gbm", shared / "reference"
    layers = {
        name: read_dataset(folder / f"{name}.tsv.gz", folder / "clinical.tsv")
        for name in ("mrna", "methylation", "mirna")
    }
    result = quickly(layers, select="all", clusters=4, time="time", event="event")
    ids = result.patients.index
    fused = pd.read_csv(reference / "snftool_gbm_fused.csv.gz", index_col=0).loc[ids, ids]
    labels = pd.read_csv(reference / "snftool_gbm_labels.csv", index_col=0).loc[ids, "cluster"]
    np.testing.assert_allclose(result.fused, fused, rtol=1e-5)
    assert adjusted_rand_score(labels, result.labels) == 1
    assert result.survival.curves.chi2 == pytest.approx(21.369242)
    assert list(result.survival.curves.summary()["median"]) == [435, 457, 386, 1077]
