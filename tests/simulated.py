"""Small simulated datasets with a known truth."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.dataset import Dataset
from analysis.study import make_study
from analysis.study_settings import StudySettings


def as_dataset(values, scale="log", gene_ids=None, **sample_columns):
    """Wrap samples × genes, naming the samples S000… and the genes G00000…."""
    samples = pd.Index([f"S{i:03d}" for i in range(len(values))], name="sample")
    if gene_ids is None:
        gene_ids = [f"G{j:05d}" for j in range(values.shape[1])]
    genes = pd.Index(gene_ids, name="gene")
    annotation = {"symbol": genes, "gene_type": "", "ensembl": "", "entrez": ""}
    columns = {name: [str(cell) for cell in cells] for name, cells in sample_columns.items()}
    return Dataset(
        values=np.asarray(values, np.float32),
        samples=pd.DataFrame(columns, samples),
        genes=pd.DataFrame(annotation, genes),
        scale=scale,
        simulated=True,
    )


def planted_dataset(controls=20, cases=40, genes=200, markers=5, shift=4.0, seed=0):
    """Gaussian noise in which the first ``markers`` genes are raised in every tumour."""
    values = np.random.default_rng(seed).normal(6, 1, (controls + cases, genes))
    values[controls:, :markers] += shift
    return as_dataset(values, group=["normal"] * controls + ["tumour"] * cases)


def planted_study(settings=None, **shape):
    return make_study(planted_dataset(**shape), settings or StudySettings())


def shuffled(dataset, seed=0):
    """The same data with its rows and columns in another order."""
    random = np.random.default_rng(seed)
    rows, columns = (random.permutation(count) for count in dataset.values.shape)
    return replace(
        dataset,
        values=dataset.values[np.ix_(rows, columns)],
        samples=dataset.samples.iloc[rows],
        genes=dataset.genes.iloc[columns],
    )
