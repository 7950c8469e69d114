"""What each analysis must find in the example, where the truth was planted.

Each function reads the tables that the analysis's command writes.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from analysis.dataset import Dataset
from cli.checks import expect

Tables = dict[str, pd.DataFrame]


def _metric(tables: Tables, name: str) -> float:
    return tables["metrics"].set_index("metric").loc[name, "value"]


def _significant(table: pd.DataFrame, what: str, least: int) -> str:
    count = (table["adjusted_p"] < 0.05).sum()
    return expect(count >= least, f"{count} {what} at a false discovery rate of 5%")


def any_tables(tables: Tables, example: Dataset) -> str:
    """The check of an analysis for which nothing was planted."""
    rows = sum(map(len, tables.values()))
    return expect(rows, f"{rows:,} rows of results")


def _overview(tables: Tables, example: Dataset) -> str:
    sizes = tables["overview"]["library_size"]
    agree = np.isclose(sizes.sum(), example.values.sum(dtype=np.float64))
    return expect(agree, f"{sizes.sum():,.0f} reads in {len(sizes)} samples")


def _profile(tables: Tables, example: Dataset) -> str:
    counts = tables["samples"].groupby("class")[["up", "down"]].median().sum(axis=1)
    finding = (
        f"{counts['tumour']:.0f} genes perturbed in a tumour, {counts['normal']:.0f} in a normal"
    )
    return expect(counts["tumour"] > counts["normal"], finding)


def _select(tables: Tables, example: Dataset) -> str:
    genes = tables["genes"]
    finding = f"{len(genes)} genes with a median AUC of {genes['auc'].median():.3f}"
    return expect(genes["auc"].median() > 0.7, finding)


def _validate(tables: Tables, example: Dataset) -> str:
    auc = _metric(tables, "auc")
    return expect(auc > 0.95, f"AUC {auc:.4f} on held-out patients")


def _compare(tables: Tables, example: Dataset) -> str:
    best = tables["comparison"].groupby("method")["auc"].max()
    return expect(best.median() > 0.95, f"{len(best)} methods, median AUC {best.median():.4f}")


def _predict(tables: Tables, example: Dataset) -> str:
    call = tables["predictions"].iloc[0]
    finding = f"a new tumour is called {call['predicted']} (score {call['score']:.3f})"
    return expect(call["predicted"] == "tumour", finding)


def _subtype(tables: Tables, example: Dataset) -> str:
    found = tables["subtypes"].set_index("sample")["subtype"]
    agreement = adjusted_rand_score(example.samples.loc[found.index, "planted_subtype"], found)
    finding = f"{found.nunique()} subtypes, adjusted Rand index {agreement:.3f} with those planted"
    return expect(agreement > 0.85, finding)


def _survival(tables: Tables, example: Dataset) -> str:
    p_value = _metric(tables, "logrank_p")
    return expect(p_value < 0.01, f"log-rank p = {p_value:.2g} between the subtypes")


def _network(tables: Tables, example: Dataset) -> str:
    modules = tables["modules"]["module"].nunique()
    return expect(modules > 3, f"{len(tables['edges']):,} links in {modules} modules")


FINDINGS: dict[str, Callable[[Tables, Dataset], str]] = {
    "overview": _overview,
    "profile": _profile,
    "select": _select,
    "validate": _validate,
    "compare": _compare,
    "de": lambda tables, _: _significant(tables["genes"], "genes", least=100),
    "predict": _predict,
    "subtype": _subtype,
    "survival": _survival,
    "markers": lambda tables, _: _significant(tables["markers"], "markers", least=100),
    "enrich": lambda tables, _: _significant(tables["terms"], "GO terms", least=1),
    "network": _network,
}
