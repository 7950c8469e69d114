"""Each paper's results beside ours: ``python -m benchmarks.papers FOLDER`` writes the page."""

import argparse
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from string import Template
from typing import NamedTuple

import numpy as np
import pandas as pd

import panelsmith as ps
from analysis.prediction import Prediction
from analysis.validation.result import Validation
from analysis.wording import listed, rate
from benchmarks.cohorts import read_cohort, read_layers
from benchmarks.tables import markdown

RANA_GENES = "ABCC2 CHRNA9 CSAG1 EPS8L3 INSL4 SLC13A2 SPESP1 TDRD1 ZFR2 ZNF560"
ABDELWAHAB_GENES = "ADRB2 AGER CAVIN2 CLEC3B C10orf67 FABP4 FAM107A RGCC SFTPC SLC6A4 STX11"
COHORTS = {
    "luad": "LUAD",
    "lusc": "LUSC",
    "brca_paired": "BRCA",
    "coad_paired": "COAD",
    "prad_paired": "PRAD",
}
PAPER_SAMPLES = ps.StudySettings(where=("in_abdelwahab_2022=yes",))

_read = cache(read_cohort)


class Row(NamedTuple):
    """One claim, our figure, and whether the figure bears the claim out."""

    result: str
    paper: str
    ours: str
    holds: bool | np.bool_ | None


def _figures(result: Validation | Prediction) -> tuple[float, float]:
    performance = result.performance
    return performance.estimate("auc").value, performance.estimate("balanced_accuracy").value


def _both(area: float, accuracy: float) -> str:
    return f"AUC {area:.4f}, balanced accuracy {accuracy:.3f}"


def _classification(data: Path) -> Iterator[Row]:
    methods = ("dta", "limma", "barabasi", "two-phase", "iterfs", "variance")
    settings = ps.ComparisonSettings(methods=methods, sizes=(3, 10))
    tables = {
        title: ps.compare(ps.make_study(_read(name, data=data)), settings).table.set_index(
            ["method", "size"]
        )
        for name, title in COHORTS.items()
    }
    for title, table in tables.items():
        area, accuracy = table.loc[("dta", 3), ["auc", "balanced_accuracy"]]
        yield Row(
            f"DTA, 3 genes, {title}", "Almost perfect", _both(area, accuracy), accuracy >= 0.95
        )
    means = pd.concat(tables).groupby(["method", "size"]).mean(numeric_only=True)
    for method in methods[1:5]:
        area, accuracy = means.loc[(method, 3), ["auc", "balanced_accuracy"]]
        label = tables["LUAD"].loc[(method, 3), "label"]
        yield Row(
            f"{label}, 3 genes, mean of the five",
            "About 0.7",
            _both(area, accuracy),
            accuracy < 0.8,
        )
    dta, limma, variance = (
        means.loc[(m, 10), "mean_correlation"] for m in ("dta", "limma", "variance")
    )
    ours = f"DTA {dta:.2f}, limma {limma:.2f}, variance {variance:.2f}"
    yield Row("Mean correlation of 10 genes", "Lowest for DTA", ours, dta < min(limma, variance))
    for names in (list(COHORTS)[:2], list(COHORTS)[2:]):
        tumours = ps.StudySettings(outcome="cohort", where=("group=tumour",))
        study = ps.make_study(read_cohort(*names, data=data), tumours)
        figures = _figures(ps.validate(study, ps.ValidationSettings(size=20)))
        title = f"DTA, 20 genes, tumours of {listed(COHORTS[name] for name in names)}"
        yield Row(title, "About 0.9, on six cancers", _both(*figures), figures[1] >= 0.9)
    study = ps.make_study(_read("luad", data=data), ps.StudySettings(protein_coding=True))
    for reference in ("cohort", "controls"):
        genes = ps.select(study, ps.SelectionSettings(reference=reference)).genes["symbol"]
        shared = genes.isin(RANA_GENES.split()).sum()
        title = f"The ten LUAD genes, against the {reference}"
        yield Row(title, "Section 3.8", f"{shared} of 10", shared >= 7)


def _subtypes(data: Path) -> Iterator[Row]:
    for name in ("gbm", "coad", "lusc", "brca"):
        layers, p = read_layers(name, data), {}
        for how, choice in {"dta": {"published": True}, "all": {"select": "all"}}.items():
            settings = ps.SubtypeSettings(clusters=4, time="time", event="event", **choice)
            metrics = ps.subtype(layers, settings).tables()["metrics"].set_index("metric")
            p[how] = metrics["value"]["logrank_p"]
        paper = {"coad": "p < 0.00022 with DTA", "brca": "p = 0.07 with DTA: no difference"}
        holds = p["dta"] > 0.05 if name == "brca" else p["dta"] < min(0.05, p["all"])
        ours = f"DTA p = {p['dta']:.2g}, all features p = {p['all']:.2g}"
        title = f"Survival of 4 subtypes, {name.upper()}"
        yield Row(title, paper.get(name, "DTA does better in most cancers"), ours, holds)


def _consensus(data: Path) -> Iterator[Row]:
    luad, genes = _read("luad", data=data), tuple(ABDELWAHAB_GENES.split())
    study = ps.make_study(luad, PAPER_SAMPLES)
    fixed = ps.validate(study, ps.ValidationSettings(panel=genes))
    figures, own = _figures(fixed), fixed.panel.genes
    paper = "AUC 0.9934, balanced accuracy 0.9066"
    yield Row("The paper's genes (optimistic)", paper, _both(*figures), figures[0] >= 0.99)
    down = (own["direction"] == "down").sum()
    ours = f"{down} of {len(own)} down; lowest AUC {rate(own['auc'].min())}"
    holds = down == len(own) and own["auc"].min() > 0.95
    yield Row("Each of those genes", "All down; AUC over 0.95", ours, holds)
    found = []
    for seed in range(5):
        recipe = ps.SelectionSettings(method="consensus", published=True, seed=seed)
        found.append(ps.select(study, recipe).tables()["overlap"].query("methods == 3")["symbol"])
    shared = [symbols.isin(genes).sum() for symbols in found]
    ours = f"{listed(map(len, found))} genes, of which {listed(shared)} are the paper's"
    yield Row("The intersection, on five splits", "12 genes", ours, np.median(shared) >= 6)
    figures = _figures(ps.validate(study, ps.ValidationSettings(method="consensus", size=12)))
    yield Row(
        "Default consensus, 12 genes chosen in the folds",
        paper,
        _both(*figures),
        figures[0] >= 0.99,
    )
    null = ps.validate(
        study, ps.ValidationSettings(panel=genes, published=True, permutations=100)
    ).null_aucs
    yield Row(
        "Random labels, patients ignored",
        "AUC 0.52",
        f"AUC {null.mean():.2f}",
        abs(null.mean() - 0.5) < 0.05,
    )
    settings = ps.DifferentialSettings(
        method="deseq2", published=True, min_count=10, min_samples=54
    )
    tested = ps.differential_expression(study, settings).tables()["genes"]
    called = tested.query("adjusted_p < 0.05 and abs(log2_fold_change) > 2")
    ours = f"{len(called):,} of the {len(tested):,} genes that pass a count filter"
    yield Row("DESeq2, fold change over 4", "5,911 genes", ours, None)


def _external(data: Path) -> Iterator[Row]:
    external = _read("luad_external", data=data)
    limited = ps.StudySettings(candidates=tuple(external.genes.index))
    study = ps.make_study(_read("luad", data=data), limited)
    models = {f"DTA, {size} genes": ps.ValidationSettings(size=size) for size in (3, 5, 10, 12, 20)}
    models["DTA, 10 genes, small assay"] = ps.ValidationSettings(assay=True)
    models["The paper's genes"] = ps.ValidationSettings(panel=tuple(ABDELWAHAB_GENES.split()))
    for title, settings in models.items():
        scored = ps.predict(
            ps.validate(study, settings).model, external, ps.PredictionSettings(outcome="group")
        )
        table = scored.predictions
        wrong = table[table["predicted"] != table["label"]]
        errors = [row.sample + " (uncertain)" * bool(row.flags) for row in wrong.itertuples()]
        called = f"{(table['predicted'] != '').sum()} called"
        ours = f"{_both(*_figures(scored))}; {called}; wrong: {listed(errors) or 'none'}"
        yield Row(title, "Balanced accuracy 0.9444", ours, _figures(scored)[1] >= 0.9444)


def _table(*parts: Iterator[Row]) -> str:
    verdicts = {True: "Yes", False: "**No**", None: "Not comparable"}
    rows = [(*row[:3], verdicts[row.holds]) for part in parts for row in part]
    return markdown(pd.DataFrame(rows, columns=["Result", "Paper", "Panelsmith", "Reproduced"]))


def main() -> None:
    """Run every comparison and write the page."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="FOLDER", help="The folder of public cohorts.")
    parser.add_argument(
        "--out", type=Path, default=Path(__file__).parents[1] / "docs" / "papers.md"
    )
    arguments = parser.parse_args()
    page = Template(Path(__file__).with_name("papers.template.md").read_text("utf-8")).substitute(
        rana=_table(_classification(arguments.data), _subtypes(arguments.data)),
        abdelwahab=_table(_consensus(arguments.data)),
        external=_table(_external(arguments.data)),
    )
    arguments.out.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
