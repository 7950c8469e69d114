from dataclasses import replace

import numpy as np
import pytest

from analysis.catalogue import ANALYSES
from analysis.model import Metric
from analysis.project import Project
from analysis.study_settings import StudySettings
from gui.content import Figure, Focus, Table, resolved
from gui.plots.export import figure_bytes
from gui.report.options import ReportOptions
from gui.report.patient import patient_document
from gui.report.study import study_document, write_report
from gui.views import sections_of
from gui.views.patient import model_blocks
from tests.figures.reading import pages_of, pdf_of, pixel
from tests.simulated import as_dataset, planted_dataset

ODD_CLASSES = ["<i>normal</i>", "=A1 & B", "an invasive adenocarcinoma of stage IIIb or later"]
RUNS = {
    "overview": {},
    "profile": {},
    "select": {"size": 4},
    "validate": {"size": 4, "permutations": 2},
    "compare": {"methods": ("dta", "variance", "none"), "sizes": (1, 3)},
}


def run(project, name, **values):
    analysis = ANALYSES[name]
    return project.with_result(name, analysis.run(project, analysis.settings_type(**values)))


def analysed(dataset):
    project = Project(dataset)
    for name, values in RUNS.items():
        project = run(project, name, **values)
    project = project.changed(model=project.results["validate"].model, new_samples=dataset)
    return run(project, "predict", outcome="group", prevalence=0.02)


def odd_dataset():
    values = np.random.default_rng(0).normal(6, 1, (36, 60))
    values[12:24, :4] += 5
    values[24:, 4:8] -= 5
    values[5, 30] = np.nan
    genes = [f"<b>gene {n}</b>" for n in range(60)]
    return as_dataset(values, gene_ids=genes, group=np.repeat(ODD_CLASSES, 12), site="ab" * 18)


@pytest.fixture(scope="module")
def binary(qapp):
    return analysed(planted_dataset(10, 14, 80))


@pytest.fixture(scope="module")
def odd(qapp):
    return analysed(odd_dataset())


@pytest.fixture(scope="module")
def tiny(qapp):
    return analysed(planted_dataset(3, 3, 5, markers=2))


def blocks_of(project, name, **focus):
    sections = sections_of(name, project.results[name])
    blocks = [block for section in sections for block in resolved(section.blocks, Focus(**focus))]
    return {block.title: block for block in blocks if isinstance(block, Figure | Table)}


@pytest.mark.parametrize("study", ["binary", "odd", "tiny"])
def test_every_figure_of_every_view_is_in_the_report(request, study):
    project = request.getfixturevalue(study)
    text = " ".join(pages_of(pdf_of(study_document(project, ReportOptions()))))
    for name, result in project.results.items():
        assert result.headline in text
        for title, block in blocks_of(project, name).items():
            assert title in text or block.report_rows == 0
    assert text.count("Expression of the panel") == 1
    assert " nan" not in text


def test_names_that_look_like_markup_reach_the_figures_as_typed(odd):
    [text] = pages_of(figure_bytes(blocks_of(odd, "select")["Expression of the panel"], "pdf"))
    assert all(name in text for name in [*ODD_CLASSES, *odd.results["select"].genes.symbol])


def test_a_study_with_no_outcome_can_be_shown(qapp):
    project = Project(as_dataset(planted_dataset().values))
    for name in ("overview", "profile", "select"):
        project = run(project, name, **({"reference": "cohort"} if name != "overview" else {}))
    assert "all samples (60)" in " ".join(
        pages_of(pdf_of(study_document(project, ReportOptions())))
    )


def test_an_excluded_sample_stays_on_the_map_to_be_restored(show):
    project = run(Project(planted_dataset(), StudySettings(exclude=("S007",))), "overview")
    figure = blocks_of(project, "overview")["Map of the samples"]
    canvas, samples = show(figure.draw), project.results["overview"].samples.set_index("sample")
    hit = canvas.hit_at(pixel(canvas, *samples.loc["S007", ["pc1", "pc2"]]))
    assert figure.excludes
    assert hit.sample == "S007"
    assert "excluded" in hit.text


def test_a_click_on_the_profiles_leads_to_that_patients_genes(binary, show):
    profiles = binary.results["profile"]
    canvas = show(blocks_of(binary, "profile")["Perturbed genes in each sample"].draw)
    sample = canvas.hit_at(pixel(canvas, 0, 15)).sample
    assert sample == profiles.samples["sample"][15]
    [table] = [b for t, b in blocks_of(binary, "profile", sample=sample).items() if sample in t]
    assert table.frame.equals(profiles.genes_of(sample))


def test_the_gene_figures_follow_the_selection(binary):
    first, *_, last = binary.results["select"].genes.gene
    assert f"{last} in each class" in blocks_of(binary, "select", gene=last)
    assert f"{first} in each class" in blocks_of(binary, "select", gene="not in the panel")


def test_each_cell_of_the_clustered_heatmap_belongs_to_its_gene_and_sample(binary, show):
    values = binary.results["select"].values
    canvas = show(blocks_of(binary, "select")["Expression of the panel"].draw, (800, 500))
    for column, row in ((0, 0), (7, 3), (23, 1)):
        hit = canvas.hit_at(pixel(canvas, column, row))
        z = values.z[values.samples.index(hit.sample), values.genes.index(hit.gene)]
        assert hit.text.endswith(f": {z:.3g}")


def test_the_patient_page_holds_the_call_its_grounds_and_nothing_of_other_patients(binary):
    result = binary.results["predict"]
    [page] = pages_of(pdf_of(patient_document(result, ReportOptions(), "S020")))
    positive = result.model.predictive_values(0.02)[0]
    wanted = [
        *("S020", result.verdict("S020"), result.model.identity, "Sensitivity", "Specificity"),
        *("prevalence of 2%", f"{positive.low:.2g}", "Research use only", "Contribution"),
        *(gene.symbol for gene in result.model.genes),
    ]
    assert [words for words in wanted if words not in page] == []
    assert "S019" not in page


def test_a_gene_that_codes_for_no_protein_is_marked_in_the_main_table(binary):
    panel = binary.results["select"]
    for kind, is_shown in (("protein_coding", False), ("lncRNA", True)):
        typed = replace(panel, genes=panel.genes.assign(gene_type=kind))
        table = sections_of("select", typed)[0].blocks[0]
        assert ("gene_type" in table.screen_columns) == is_shown


def test_no_false_alarm_in_a_small_study_does_not_make_a_positive_call_certain(binary):
    rates = {"sensitivity": (0.99, 0.98, 0.997), "specificity": (1, 0.94, 1)}
    model = binary.results["validate"].model
    metrics = tuple(
        Metric(m.metric, *rates[m.metric]) if m.metric in rates else m for m in model.metrics
    )
    blocks = model_blocks(replace(model, metrics=metrics, caveats=("Chosen by hand.",)), 0.001)
    assert "positive predictive value is at least 0.016 " in blocks[3].text
    assert "optimistic" in blocks[2].title


def test_a_patient_of_a_large_panel_still_takes_one_page(qapp):
    dataset = planted_dataset(genes=150)
    model = run(Project(dataset), "validate", method="variance", size=120).results["validate"].model
    result = run(Project(model=model, new_samples=dataset), "predict").results["predict"]
    [page] = pages_of(pdf_of(patient_document(result, ReportOptions(paper="letter"), "S030")))
    assert "50 of 120 genes" in page
    assert "predictive value" in page


def test_a_sample_with_no_call_gets_the_reason_and_no_evidence(binary):
    values = binary.dataset.values.copy()
    values[3] = np.nan
    project = run(binary.changed(new_samples=replace(binary.dataset, values=values)), "predict")
    result = project.results["predict"]
    [page] = pages_of(pdf_of(patient_document(result, ReportOptions(), "S003")))
    assert result.predictions["flags"][3] in page
    assert not any(words in page for words in ("probability", "Contribution"))


def test_a_scored_cohort_gets_a_summary_and_then_a_page_for_each_sample(binary, tmp_path):
    scored, path = (
        replace(binary, results={"predict": binary.results["predict"]}),
        tmp_path / "r.pdf",
    )
    write_report(scored, path)
    pages, samples = pages_of(path), binary.dataset.samples.index
    assert "Fit to training" in pages[0] and "External validation" not in pages[0]
    assert all(f"sample {s}" in page for s, page in zip(samples, pages[-24:], strict=True))
    write_report(scored, path, ReportOptions(sample_pages=10))
    assert len(pages_of(path)) <= len(pages) - 23
    assert "no pages of their own" in pages_of(path)[0]


def test_a_click_on_one_of_many_methods_shows_its_interval(binary, show):
    methods = ("dta", "dta-soft", "variance", "limma", "barabasi")
    project = run(binary, "compare", methods=methods, sizes=(2, 3))
    table = project.results["compare"].table
    canvas = show(blocks_of(project, "compare")["Mean correlation by size"].draw)
    row = table[table.method == "barabasi"].iloc[-1]
    group = canvas.hit_at(pixel(canvas, row["size"], row.mean_correlation)).group
    assert row.mean_correlation in table.mean_correlation[table.label == group].tolist()
    assert (
        f"interval of {group}." in blocks_of(project, "compare", group=group)["AUC by size"].caption
    )
