"""What a study says about the genes under review, one row each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.arrays import Integers
from analysis.dataset import Dataset
from analysis.differential.limma import fit_genes, moderate
from analysis.differential.linear_model import Design
from analysis.differential.settings import DifferentialSettings
from analysis.differential.testing import differential_expression
from analysis.errors import InputError
from analysis.false_discovery import adjusted
from analysis.gene_evidence import gene_figures
from analysis.gene_names import is_non_coding, match_gene_rows, named_genes
from analysis.memo import remembered
from analysis.review.substitutes import closest
from analysis.selection.settings import ProfileSettings
from analysis.study import Study

_NAMED_SUBSTITUTES = 3


@dataclass(frozen=True, eq=False)
class Changes:
    """``log2_fold_change`` and ``adjusted_p`` of the tested genes, by id, and what they compare."""

    table: pd.DataFrame
    effect: str
    comparison: str


def changes(study: Study) -> Changes:
    """Test every gene, once for each study: as differential expression does, or by moderated F."""
    return remembered(study, "changes", lambda: _changes(study))


def _changes(study: Study) -> Changes:
    untested = pd.DataFrame(columns=["log2_fold_change", "adjusted_p"], dtype=float)
    if len(study.classes) > 2:
        return Changes(_any_difference(study), "", "any difference between the classes")
    try:
        result = differential_expression(study, DifferentialSettings())
    except InputError:
        return Changes(untested, "", "")
    table = result.genes.set_index("gene")[untested.columns]
    return Changes(table, result.effect, f"{result.case} over {result.baseline}")


def _any_difference(study: Study) -> pd.DataFrame:
    from scipy.special import fdtrc

    # A patient counts once in a class.
    rows = np.unique(np.c_[study.patients, study.labels], axis=0, return_index=True)[1]
    tested = moderate(fit_genes(study.values, Design(study.labels[rows]), rows))
    p_values = fdtrc(tested.fit.explained_df, tested.df, tested.f)
    p_values = np.where(tested.fit.constant, np.nan, p_values)[study.candidates]
    columns = {"log2_fold_change": np.nan, "adjusted_p": adjusted(p_values)}
    return pd.DataFrame(columns, study.genes.index[study.candidates])


def marks(study: Study, new_samples: Dataset | None, columns: Integers) -> list[str]:
    """Return, for each gene, the reasons why another platform may not measure it."""
    genes = study.genes.iloc[columns]
    reasons = {"not protein-coding": is_non_coding(genes).to_numpy()}
    if names := study.settings.candidates:
        listed = remembered(study, "named candidates", lambda: named_genes(names, study.genes))
        reasons["not among the candidate genes"] = ~listed[columns]
    if new_samples is not None:
        reasons["not measured in the new samples"] = match_gene_rows(genes, new_samples.genes) < 0
    return [
        "; ".join(reason for reason, applies in reasons.items() if applies[at])
        for at in range(len(columns))
    ]


def evidence_table(
    study: Study, new_samples: Dataset | None, columns: Integers, settings: ProfileSettings
) -> pd.DataFrame:
    """Return :func:`~analysis.gene_evidence.gene_figures`, the changes, substitutes and marks."""
    symbols = study.genes["symbol"].to_numpy()
    table = gene_figures(study, columns, settings).join(changes(study).table, on="gene")
    return table.assign(
        substitutes=[
            ", ".join(symbols[found.index[:_NAMED_SUBSTITUTES]])
            for found in closest(study, columns)
        ],
        marks=marks(study, new_samples, columns),
    )
