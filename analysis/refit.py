"""Make a model anew without the genes that another file does not measure."""

from dataclasses import replace

from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.gene_names import match_gene_rows
from analysis.model import Gene, Model, id_table
from analysis.scoring import as_measured
from analysis.study import Study
from analysis.validation.settings import ValidationSettings
from analysis.validation.validate import validate


def absent_genes(model: Model, dataset: Dataset) -> tuple[Gene, ...]:
    """Return the panel and reference genes of a model that a dataset lacks."""
    needed = (*model.genes, *model.reference_genes)
    columns = match_gene_rows(id_table(needed), as_measured(model, dataset).genes)
    return tuple(gene for gene, column in zip(needed, columns, strict=True) if column < 0)


def is_source_of(study: Study, model: Model) -> bool:
    """Tell whether a study has the outcome, classes and class sizes that a model was fitted on."""
    trained_on = model.outcome, model.classes, model.class_sizes
    return trained_on == (study.settings.outcome, study.classes, study.summary.class_sizes)


def refit_without(
    study: Study, model: Model, absent: tuple[Gene, ...], settings: ValidationSettings
) -> Model:
    """Fit and cross-validate the remaining genes as a fixed list.

    The new model carries its own figures, with the caveat of a list chosen on the same samples.
    """
    panel, references = (
        tuple(gene.gene for gene in genes if gene not in absent)
        for genes in (model.genes, model.reference_genes)
    )
    if not panel or (model.reference_genes and not references):
        raise InputError(
            f"The file has none of the model's {'reference' if panel else 'panel'} genes, so "
            "nothing is left to refit. On the Panel page, limit the choice to this file's genes."
        )
    fixed = replace(
        settings, panel=panel, assay=bool(references), assay_references=references, permutations=0
    )
    return validate(study, fixed).model
