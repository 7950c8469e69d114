import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import psutil
import pytest
from pypdf import PdfReader

import panelsmith
from cli.commands import COMMANDS, run_command

MAIN = Path(__file__).parents[2] / "main.py"


def starts_with(table, columns):
    return list(table.columns[: len(columns.split())]) == columns.split()


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name, capsys):
    with pytest.raises(SystemExit) as stop:
        run_command([name, "--help"])
    assert stop.value.code == 0
    assert "--out" in capsys.readouterr().out


def test_inspect_writes_the_values_as_read(command, inputs, example):
    table = command("inspect", *inputs, "--where", "group=normal", "--seed", 3)
    raw = pd.read_csv(example / "expression.tsv", sep="\t")
    matrix = table("matrix")
    assert matrix.equals(raw[["gene", *table("samples")["sample"]]])
    assert set(table("samples")["group"]) == {"normal"}
    assert table("notes")["note"].str.contains("Left out 120 samples").any()


def test_a_command_leaves_no_helper_process(command, inputs):
    command("inspect", *inputs)
    assert not psutil.Process().children()


def test_a_class_that_the_terminal_cannot_spell_does_not_stop_a_command(example, tmp_path):
    samples = tmp_path / "samples.tsv"
    samples.write_text((example / "samples.tsv").read_text().replace("tumour", "tumör"), "utf-8")
    typed = "--expression", example / "expression.tsv", "--samples", samples, "--out", tmp_path
    plain = os.environ | {"PYTHONIOENCODING": "ascii"}
    printed = subprocess.check_output([sys.executable, MAIN, "inspect", *typed], env=plain)
    assert rb"tum\xf6r" in printed


def test_profile_and_select(command, inputs):
    assert starts_with(command("profile", *inputs, "--threshold", 3)("samples"), "sample up down")
    genes = command("select", *inputs, "--method", "limma", "--size", 4, out="panel")("genes")
    assert starts_with(genes, "rank gene symbol") and genes["rank"].tolist() == [1, 2, 3, 4]


def test_the_main_job_needs_no_display_and_agrees_with_the_api(inputs, example, tmp_path):
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "QT_QPA_PLATFORM")}
    typed = [sys.executable, MAIN, "validate", *inputs, "--size", "5", "--out", tmp_path]
    done = subprocess.run(typed, env=bare, capture_output=True, text=True, check=True)
    assert done.stdout.startswith("Simulated data. 5 genes separate tumour from normal")
    assert "Validating" in done.stderr
    predictions = pd.read_csv(tmp_path / "predictions.csv")
    assert starts_with(predictions, "sample patient fold label score predicted")
    assert starts_with(pd.read_csv(tmp_path / "metrics.csv"), "metric value low high")
    text = pdf_text(tmp_path / "report.pdf").lower()
    assert all(words in text for words in ("research use only", "simulated", "seed", "rana"))

    dataset = panelsmith.read_dataset(example / "expression.tsv", example / "samples.tsv")
    result = panelsmith.validate(
        panelsmith.make_study(dataset), panelsmith.ValidationSettings(size=5)
    )
    assert predictions["score"].tolist() == pytest.approx(result.predictions["score"].tolist())
    assert panelsmith.load_model(tmp_path / "model.json") == result.model


def test_a_locked_model_scores_one_patient_on_one_page(command, inputs, example, tmp_path):
    command("validate", *inputs, "--no-report", out="model")
    model = ["--model", tmp_path / "model" / "model.json"]
    one = command("predict", *model, "--expression", example / "new_patient.tsv")("predictions")
    assert starts_with(one, "sample score probability predicted flags")
    assert one["predicted"].tolist() == ["tumour"]
    assert len(PdfReader(tmp_path / "out" / "report.pdf").pages) == 1
    cohort = command("predict", *model, *inputs, "--outcome", "group", "--no-report", out="all")
    assert cohort("metrics")["value"][0] > 0.95


def test_a_selected_panel_feeds_the_other_commands(command, inputs, tmp_path):
    genes = command("select", *inputs, "--size", 6, out="panel")("genes")
    panel = ["--panel", tmp_path / "panel" / "genes.csv"]
    fixed = command("validate", *inputs, *panel, "--no-report")
    assert fixed("genes")["gene"].equals(genes["gene"])
    assert starts_with(command("enrich", *panel)("terms"), "term overlap size p_value adjusted_p")
    modules = command("network", *inputs, *panel)("modules")
    assert starts_with(modules, "gene symbol module")
    assert set(genes["gene"]) <= set(modules["gene"])


def test_compare_and_de(command, inputs, tmp_path):
    table = command("compare", *inputs, "--methods", "dta,variance", "--sizes", "1-3")("comparison")
    assert starts_with(table, "method size auc balanced_accuracy") and len(table) == 6
    assert "Variance" in pdf_text(tmp_path / "out" / "report.pdf")
    genes = command("de", *inputs, out="de")("genes")
    assert starts_with(genes, "gene symbol log2_fold_change statistic p_value adjusted_p")


def test_subtypes_and_their_markers(command, example):
    layers = [f"--layer={n}={example / n}.tsv" for n in ("expression", "methylation", "mirna")]
    survival = ["--samples", example / "samples.tsv", "--time", "time", "--event", "event"]
    table = command("markers", *layers, *survival)
    assert starts_with(table("subtypes"), "sample subtype")
    assert list(table("fused").columns) == ["sample", *table("subtypes")["sample"]]
    assert {"patients", "clusters", "silhouette", "logrank_p"} <= set(table("metrics")["metric"])


def test_run_repeats_a_saved_project(command, inputs, tmp_path):
    saved = tmp_path / "study.panelsmith"
    first = command("validate", *inputs, "--no-report", "--save", saved)
    again = command("run", saved, "--no-report", out="again")
    assert again("validate/predictions").equals(first("predictions"))


MATRIX = "gene,a,b,c,d,e,f\nG1,1.5,2,3,4,5,6\nG2,6.5,5,4,3,2,1\n"


def sheet(groups, ids="abcdef"):
    return "sample,group\n" + "".join(
        f"{i},{g}\n" for i, g in zip(ids, groups.split(), strict=True)
    )


@pytest.mark.parametrize(
    ("matrix", "samples", "words"),
    [
        (MATRIX, sheet("t t t t t t"), ["only one class", "'group'"]),
        (MATRIX, sheet("normal normal t t t t"), ["'normal'", "only 2 patients", "a and b"]),
        (MATRIX, sheet("n n n t t t", "uvwxyz"), ["samples.csv", "u", "a"]),
        (MATRIX.replace(",4,3,", ",4,oops,"), sheet("n n n t t t"), ["matrix.csv", "oops", "'d'"]),
        ("", sheet("n n n t t t"), ["matrix.csv", "empty"]),
    ],
)
def test_bad_input_is_refused_with_cause_and_place(
    command, tmp_path, capsys, matrix, samples, words
):
    (tmp_path / "matrix.csv").write_text(matrix)
    (tmp_path / "samples.csv").write_text(samples)
    files = ["--expression", tmp_path / "matrix.csv", "--samples", tmp_path / "samples.csv"]
    command("validate", *files, "--outcome", "group", status=2)
    message = capsys.readouterr().err.splitlines()[-1]
    assert all(word in message for word in words), message
    assert not (tmp_path / "out").exists()


def test_output_never_replaces_an_input(command, tmp_path, capsys):
    (tmp_path / "matrix.csv").write_text(MATRIX)
    command("inspect", "--expression", tmp_path / "matrix.csv", out=".", status=2)
    assert "would replace an input" in capsys.readouterr().err
    assert (tmp_path / "matrix.csv").read_text() == MATRIX


def test_a_named_outcome_of_codes_is_taken_from_among_the_genes(command, tmp_path):
    rows = [f"S{at},{at}.5,{at % 2},{9 - at}.25" for at in range(8)]
    (tmp_path / "one.csv").write_text("\n".join(["sample,TP53,ER,EGFR", *rows]))
    table = command("inspect", "--expression", tmp_path / "one.csv", "--outcome", "ER")
    assert table("matrix")["gene"].tolist() == ["TP53", "EGFR"]
    assert table("samples")["ER"].tolist() == [0, 1] * 4
