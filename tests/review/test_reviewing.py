import numpy as np
import pytest
from scipy import stats

from analysis.catalogue import ANALYSES
from analysis.errors import InputError
from analysis.panel import select
from analysis.project import Project
from analysis.review.card import find_gene, gene_card
from analysis.review.result import started_from, with_worksheet
from analysis.review.settings import ReviewSettings
from analysis.review.substitutes import closest, next_best
from analysis.review.worksheet import Worksheet
from analysis.selection.settings import SelectionSettings
from analysis.study import make_study
from analysis.study_settings import StudySettings
from analysis.validation.settings import ValidationSettings
from analysis.validation.validate import validate
from tests.formats.make_fixtures import small_dataset
from tests.simulated import as_dataset, planted_dataset

LIMMA = SelectionSettings(method="limma", size=4)


def reviewed(project, edit=lambda panel: panel, **settings):
    worksheet = project.worksheet
    if not worksheet.panels:
        worksheet = started_from(worksheet, select(project.study, LIMMA))
    project = with_worksheet(project, worksheet.edited(edit(worksheet.panel)))
    return project.with_result(
        "review", ANALYSES["review"].run(project, ReviewSettings(**settings))
    )


def reject_first(panel):
    return panel.decided(panel.decisions[0].gene, "rejected").noted(panel.decisions[0].gene, "why")


def test_on_noise_the_edited_figure_flatters_and_the_honest_one_does_not():
    project = reviewed(Project(planted_dataset(genes=3000, shift=0)), reject_first)
    review = project.results["review"]
    areas = review.comparison.set_index("estimate")["auc"]
    assert areas["optimistic"] > 0.8 and areas["honest"] < 0.68
    honest = validate(project.study, ValidationSettings.like(LIMMA)).performance
    assert areas["honest"] == honest.estimate("auc").value
    assert "optimistic" in review.headline and len(review.locked_model.genes) == 3
    [caveat] = review.locked_model.caveats
    assert honest.in_words in caveat and "external cohort" in caveat


def test_an_unedited_panel_locks_with_the_honest_figures():
    review = reviewed(Project(planted_dataset())).results["review"]
    assert not review.locked_model.caveats and not review.notes and "held-out" in review.headline


def test_the_next_best_is_the_next_in_the_ranking_and_never_a_rejected_gene():
    project = reviewed(Project(planted_dataset()), reject_first)
    fifth = select(project.study, SelectionSettings.like(LIMMA, size=5)).genes["gene"].iloc[4]
    assert next_best(project.study, project.worksheet.panel)[0] == fifth


def test_decisions_outlast_other_data_and_another_selection():
    project = reviewed(
        Project(planted_dataset()), lambda p: reject_first(p).with_gene("G00150", "X")
    )
    project = reviewed(project.changed(dataset=planted_dataset(genes=100)))
    table = project.results["review"].tables()["decisions"]
    assert table["note"][0] == "why" and table["marks"][4] == "not in the data"
    worksheet = started_from(project.worksheet, select(project.study, LIMMA))
    assert len({panel.name for panel in worksheet.panels}) == 2
    with pytest.raises(InputError, match="Another panel"):
        worksheet.renamed(worksheet.panels[0].name.upper())
    again = started_from(project.worksheet, select(make_study(planted_dataset()), LIMMA))
    assert again.panel.rejected[0].note == "why"
    assert "review" not in with_worksheet(project, Worksheet()).results


def test_substitutes_are_the_best_correlated_genes():
    study = make_study(planted_dataset())
    [found], expected = closest(study, np.array([0])), np.corrcoef(study.values.T)[0]
    assert list(found.index) == list(np.argsort(-np.abs(expected))[1:9])
    np.testing.assert_allclose(found, expected[found.index], atol=1e-5)


def test_the_card_of_a_gene_found_by_an_alias():
    ids = ["ERBB2", "MALAT1", *(f"G{n}" for n in range(38))]
    small = small_dataset()
    dataset = as_dataset(small.values, gene_ids=ids, **small.samples)
    dataset.genes.loc["MALAT1", "gene_type"] = "lncRNA"
    new = as_dataset(small.values[:, :1], gene_ids=["ERBB2"])
    project = Project(dataset, StudySettings(outcome="group"), new_samples=new)
    project = reviewed(project, second_opinions=("rfe",))
    card = gene_card(project, find_gene(project.study, " her2 ")[0], LIMMA)
    change = small.values[12:, 0].mean() - small.values[:12, 0].mean()
    assert card.figures["log2_fold_change"] == pytest.approx(change, abs=1e-4)
    assert card.figures["adjusted_p"] < 1e-4 and not card.figures["marks"]
    assert len(card.terms) and card.survival.patients == 36
    assert card.votes["share_of_resamples"].between(0, 1).tolist() == [True, True]
    marks = gene_card(project, "MALAT1", LIMMA).figures["marks"]
    assert marks == "not protein-coding; not measured in the new samples"
    with pytest.raises(InputError, match="No gene"):
        find_gene(project.study, "nonesuch")


def test_several_classes_are_tested_for_any_difference():
    project = Project(small_dataset(), StudySettings(outcome="kind", where=("group=tumour",)))
    table = reviewed(project).results["review"].decisions
    study = project.study
    plain = stats.f_oneway(*(study.values[study.labels == k] for k in range(3))).pvalue
    assert (table["adjusted_p"] < 1e-4).all()
    assert (plain[study.genes.index.get_indexer(table["gene"])] < 1e-4).all()
    assert gene_card(project, "G00000", LIMMA).figures["adjusted_p"] > 0.01
