"""Views of a dataset that are easy to compare."""

import numpy as np
import pytest
import xlsxwriter

from analysis.errors import InputError


def by_gene(dataset):
    """Return each gene's values, rounded, with None for a missing one."""
    return {
        gene: [None if np.isnan(value) else float(f"{value:.7g}") for value in values]
        for gene, values in zip(dataset.genes.index, dataset.values.T, strict=True)
    }


def column(dataset, name):
    return dataset.samples[name].to_dict()


def noted(dataset, kind):
    """Return all the ids that the notes of one kind list."""
    return {item for note in dataset.notes if note.kind == kind for item in note.items}


def refusal(function, *arguments, **options):
    with pytest.raises(InputError) as caught:
        function(*arguments, **options)
    return str(caught.value)


def write_workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "d-mmm"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return path
