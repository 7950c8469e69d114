import json
from dataclasses import astuple, replace

import numpy as np
import pytest

from analysis.errors import InputError
from analysis.gene_names import annotate
from analysis.model import Metric, load_model, save_model
from analysis.prediction import PredictionSettings, predict
from analysis.scale import infer_scale
from analysis.study import make_study
from analysis.study_settings import StudySettings
from analysis.validation.settings import ValidationSettings
from analysis.validation.validate import validate
from tests.simulated import as_dataset, planted_dataset

LEVELS = np.random.default_rng(7).uniform(3, 11, 600)


def sequenced(seed, samples=60):
    """Simulated counts in which six genes are eight times higher in the tumours."""
    random, tumour = np.random.default_rng(seed), np.arange(samples) % 2
    logs = LEVELS + random.normal(0, 0.4, (samples, 600)) + random.normal(0, 0.5, (samples, 1))
    logs[:, :6] += 3 * tumour[:, None]
    return as_dataset(random.poisson(2**logs), "counts", group=np.where(tumour, "tumour", "normal"))


def train(data, **settings):
    return validate(make_study(data), ValidationSettings(size=4, **settings)).model


def part(data, rows=slice(None), genes=None):
    columns = np.arange(len(data.genes)) if genes is None else data.genes.index.get_indexer(genes)
    values = data.values[rows][:, columns]
    return replace(
        data, values=values, samples=data.samples.iloc[rows], genes=data.genes.iloc[columns]
    )


def score(model, data, **settings):
    return predict(model, data, PredictionSettings(**settings)).predictions


@pytest.fixture(scope="module")
def model():
    return train(sequenced(0))


def test_new_samples_are_called_and_measured(model):
    result = predict(model, sequenced(1), PredictionSettings(outcome="group"))
    assert result.predictions["predicted"].tolist() == ["normal", "tumour"] * 30
    assert result.performance.estimate("auc").value == 1
    genes = result.genes_of("S001")
    total = genes["contribution"].sum() + model.intercepts[0]
    assert total == pytest.approx(result.predictions["score"][1])
    assert set(genes["position"]) == {"above"}


def test_a_sample_scores_the_same_alone(model):
    batch = score(model, sequenced(1))
    assert score(model, part(sequenced(1), [5]))["score"][0] == pytest.approx(
        batch["score"][5], abs=1e-9
    )


def test_the_file_alone_is_enough_to_compute_a_score(model, tmp_path):
    save_model(model, tmp_path / "model.json")
    text = (tmp_path / "model.json").read_text()
    content, data = json.loads(text), sequenced(1)
    logs = dict(
        zip(data.genes.index, np.log2(data.values[0] / data.values[0].sum() * 1e6 + 1), strict=True)
    )
    parts = [
        gene["weights"][0] * (logs[gene["gene"]] - gene["centre"]) for gene in content["genes"]
    ]
    assert sum(parts) + content["intercepts"][0] == pytest.approx(
        score(model, data)["score"][0], abs=1e-5
    )
    assert load_model(tmp_path / "model.json") == model
    assert not any(f'"{sample}"' in text for sample in data.samples.index)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: text.replace('"threshold": 0.0', '"threshold": 0.5'), "checksum"),
        (lambda text: text.replace('"version": 1', '"version": 99'), "newer version"),
        (lambda text: "[1]", "not a Panelsmith model"),
    ],
)
def test_a_bad_model_file_is_refused(model, tmp_path, damage, message):
    path = tmp_path / "model.json"
    save_model(model, path)
    path.write_text(damage(path.read_text()))
    with pytest.raises(InputError, match=message):
        load_model(path)


def test_a_missing_gene_is_refused_by_name(model):
    data, gene = sequenced(1), model.genes[1].gene
    with pytest.raises(InputError, match=f"lacks 1 gene that the model needs: {gene}"):
        score(model, part(data, genes=data.genes.index.drop(gene)))


def test_unfit_files_get_no_call(model):
    data = sequenced(1)
    as_logs = replace(data, values=np.log2(data.values + 1), scale="log")
    only_panel = part(data, genes=[gene.gene for gene in model.genes])
    for unfit, reason in ((as_logs, "scale"), (only_panel, "whole transcriptome")):
        table = score(model, unfit)
        assert (table["predicted"] == "").all() and table["score"].isna().all()
        assert table["flags"].str.contains(reason).all()


def test_unfit_samples_get_no_call_and_the_others_keep_theirs(model):
    data = sequenced(1, samples=6)
    first = data.genes.index.get_loc(model.genes[0].gene)
    data.values[0] = np.random.default_rng(0).permutation(data.values[0])
    data.values[1] = 0
    data.values[2, first] = np.nan
    data.values[3, first] = 0
    table = score(model, data)
    assert table["predicted"].tolist() == ["", "", "", "", "normal", "tumour"]
    for flag, reason in zip(
        table["flags"], ["unlike", "zero", "no value", "far outside"], strict=False
    ):
        assert reason in flag


def test_logged_data_at_another_level_gets_no_call():
    data = planted_dataset(seed=1)
    table = score(train(planted_dataset()), replace(data, values=data.values + 3))
    assert (table["predicted"] == "").all()


def test_a_score_near_the_threshold_is_uncertain(model):
    data = sequenced(1, samples=2)
    between = np.exp(np.log(data.values + 1).mean(axis=0, keepdims=True))
    table = score(model, as_dataset(between, "linear"))
    assert table["predicted"][0] and table["flags"][0].startswith("Uncertain")


@pytest.mark.parametrize("references", [(), ("G00100", "G00200")])
def test_a_small_assay_scores_a_file_of_its_genes_alone(references):
    model, data = train(sequenced(0), assay=True, assay_references=references), sequenced(1)
    genes = model.assay_genes()
    assert genes["role"].tolist() == ["panel"] * 4 + ["reference"] * (len(references) or 5)
    small = part(data, genes=genes["gene"])
    table = score(model, replace(small, values=small.values * 0.37, scale="linear"))
    assert table["predicted"].tolist() == ["normal", "tumour"] * 30
    np.testing.assert_allclose(table["score"], score(model, data)["score"], atol=1e-5)


def test_a_targeted_study_keeps_its_reference_genes():
    study = make_study(sequenced(0), StudySettings(reference_genes=("G00100", "G00200")))
    model = validate(study, ValidationSettings(size=4)).model
    table = score(model, part(sequenced(1), genes=model.assay_genes()["gene"]))
    assert table["predicted"].tolist() == ["normal", "tumour"] * 30


def test_genes_are_matched_across_id_systems():
    def named(seed, ids):
        return replace(planted_dataset(genes=3, markers=3, seed=seed), genes=annotate(ids))

    model = train(named(0, ["ENSG00000168497.4", "ENSG00000204305.12", "ENSG00000168484.11"]))
    by_symbol, by_entrez = named(1, ["SDPR", "ager", "SFTPC"]), named(1, ["8436", "177", "6440"])
    assert score(model, by_symbol).equals(score(model, by_entrez))
    assert score(model, by_symbol)["predicted"].tolist() == ["normal"] * 20 + ["tumour"] * 40


def test_other_class_names_are_mapped_or_refused(model):
    data = sequenced(1)
    data.samples["state"] = ["Healthy", "Tumor"] * 30
    assert score(model, data, outcome="state")["label"].tolist() == ["normal", "tumour"] * 30
    data.samples["state"] = ["x", "y"] * 30
    with pytest.raises(InputError, match="the model knows only"):
        score(model, data, outcome="state")


def test_several_classes():
    def cohort(seed):
        values = np.random.default_rng(seed).normal(size=(60, 50))
        for label in range(3):
            values[label::3, label] += 7
        return as_dataset(values, group=list("abc") * 20)

    table = score(train(cohort(0)), cohort(1))
    assert table["predicted"].tolist() == list("abc") * 20
    assert table["probability"].min() > 0.5


def test_predictive_values_follow_bayes(model):
    rates = Metric("sensitivity", 0.9, 0.8, 1), Metric("specificity", 0.8, 0.7, 0.9)
    positive, negative = (
        astuple(m)[1:] for m in replace(model, metrics=rates).predictive_values(0.1)
    )
    assert positive == pytest.approx((0.09 / 0.27, 0.08 / 0.35, 0.1 / 0.19))
    assert negative == pytest.approx((0.72 / 0.73, 0.63 / 0.65, 1))


@pytest.mark.parametrize("assay", [False, True])
def test_the_training_samples_do_not_pass_for_new_ones(assay):
    model, settings = train(sequenced(5), assay=assay), PredictionSettings(outcome="group")
    assert (
        "no validation"
        in predict(model, part(sequenced(5), slice(None, None, -1)), settings).headline
    )
    assert "60 new samples" in predict(model, sequenced(6), settings).headline


def logged(seed, spread=1.0):
    """Simulated log values, in which the genes' levels differ about as much as the samples do."""
    tumour = np.arange(60) % 2
    values = 7 + (LEVELS - 7) * spread / 2 + np.random.default_rng(seed).normal(size=(60, 600))
    values[:, :40] += 4 * tumour[:, None]
    return as_dataset(values, group=np.where(tumour, "tumour", "normal"))


def test_a_logged_model_calls_a_file_of_only_its_genes():
    model = validate(make_study(logged(0)), ValidationSettings(size=20)).model
    genes = [gene.gene for gene in model.genes]
    assert set(genes) & {gene.gene for gene in model.landmarks}
    assert score(model, part(logged(1), genes=genes)).equals(score(model, logged(1)))


@pytest.mark.parametrize("spread", [0, 1])
def test_a_sample_with_no_pattern_gets_no_call(spread):
    data = logged(1, spread)
    data.values[0] = 7
    data.values[1] = np.random.default_rng(0).permutation(data.values[1])
    called = score(train(logged(0, spread)), data)["predicted"] != ""
    assert called.tolist() == [False, not spread] + [True] * 58


def test_one_unlogged_sample_leaves_the_others_their_calls():
    model, data = train(logged(0)), part(logged(1), slice(6))
    data.values[0] = 2 ** data.values[0]
    table = score(model, replace(data, scale=infer_scale(data.values)))
    assert "scale" in table["flags"][0]
    assert table["predicted"].tolist() == ["", "tumour", "normal", "tumour", "normal", "tumour"]


def test_samples_of_unknown_class_are_called_but_not_measured(model):
    data = sequenced(1)
    data.samples["state"] = ["NA", "unknown", *["normal", "tumour"] * 29]
    result = predict(model, data, PredictionSettings(outcome="state"))
    assert result.performance.confusion.sum() == 58
    assert (result.predictions["predicted"] != "").all()


def test_a_logged_panel_at_another_level_gets_no_call():
    model = validate(make_study(logged(0)), ValidationSettings(size=20)).model
    normals = part(logged(1), slice(0, None, 2), [gene.gene for gene in model.genes])
    table = score(model, replace(normals, values=normals.values - 3.5))
    assert table["flags"].str.contains("much higher or lower").all()


def test_a_call_that_a_small_shift_reverses_is_not_confident():
    def cohort(seed, offset):
        data = logged(seed)
        data.values[1::2, :40] -= 2.2
        return replace(data, values=data.values + offset)

    model = validate(make_study(cohort(0, 0)), ValidationSettings(size=20)).model
    table = score(model, cohort(1, 1.5))
    wrong = table[(table["predicted"] == "tumour") & (table.index % 2 == 0)]
    assert len(wrong) > 20 and wrong["flags"].str.startswith("Uncertain").all()
    assert not score(model, cohort(1, 0))["flags"].str.contains("usual levels").any()


def test_a_logged_model_tells_the_platform_of_its_candidates_from_its_own():
    genes = tuple(logged(0).genes.index[np.r_[:2, 100:160]])
    study = make_study(logged(0), StudySettings(candidates=genes))
    model, data = validate(study, ValidationSettings(size=2)).model, part(logged(1), genes=genes)
    assert (score(model, data)["predicted"] != "").all()
    assert (score(model, replace(data, values=data.values + 3))["predicted"] == "").all()


def test_compressed_values_give_no_confident_wrong_call(model):
    data = sequenced(1)
    table = score(model, replace(data, values=data.values**0.5, scale="linear"))
    confident = table["flags"] == ""
    assert (table["predicted"] == data.samples["group"].to_numpy())[confident].all()


def test_an_assay_model_sees_the_compression_of_a_whole_file():
    def cohort(seed):
        data = logged(seed, spread=3)
        data.values[:, :40] -= data.values[0::2, :40].mean(axis=0) - 3
        return data

    model, data = train(cohort(0), assay=True), cohort(1)
    assert (score(model, data)["flags"] == "").mean() > 0.8
    table = score(model, replace(data, values=0.65 * data.values + 4))
    wrong = table[table["predicted"] != data.samples["group"].to_numpy()]
    assert len(wrong) > 20 and (wrong["flags"] != "").all()


def test_an_assay_of_equal_values_gets_no_call():
    model, data = train(sequenced(0), assay=True), sequenced(1, samples=2)
    data.values[0] = 500
    assert "same value" in score(model, part(data, genes=model.assay_genes()["gene"]))["flags"][0]


def test_a_file_of_cases_alone_may_name_the_control(model):
    table = score(model, part(sequenced(1), [1, 3]), outcome="group", control="normal")
    assert table["label"].tolist() == table["predicted"].tolist() == ["tumour"] * 2
