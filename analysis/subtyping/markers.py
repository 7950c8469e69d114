"""The genes that mark each subtype, and the biology that they point to."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers, Matrix
from analysis.dataset import Dataset
from analysis.differential.limma import fit_genes, moderate
from analysis.differential.linear_model import Design
from analysis.errors import InputError
from analysis.false_discovery import adjusted
from analysis.moments import filled, standardised
from analysis.outcome import find_name
from analysis.overrepresentation import Background, SetSettings
from analysis.progress import stage, steps
from analysis.results import Result
from analysis.settings import setting
from analysis.study import Study, make_study
from analysis.subtyping.result import LayerResult, SubtypeResult
from analysis.wording import counted, listed

if TYPE_CHECKING:
    from analysis.project import Project

#: The heatmap shows this many markers of each subtype.
SHOWN_MARKERS = 8

CIRCULAR = (
    "The subtypes were made from these same patients' data, so these p-values are far too small "
    "and would find markers even in noise. Use them to rank genes, and confirm in other patients."
)


@dataclass(frozen=True, kw_only=True)
class MarkerSettings(SetSettings):
    """The layer, what each subtype is compared with, and the gene sets."""

    marker_layer: str = setting(
        "",
        "Layer",
        "The name of the layer to look in; by default, the one most like gene expression.",
    )
    against: str = setting(
        "rest",
        "Compare with",
        "Sets each subtype against the other patients, or against the layer's normal samples.",
        choices={"rest": "the other subtypes", "normals": "normal samples"},
    )
    most_markers: int = setting(
        200,
        "Markers to interpret",
        "How many of each subtype's most clearly raised genes are tested against the gene sets.",
        minimum=1,
        advanced=True,
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class MarkerResult(Result):
    """Marker genes and enriched sets, in tables that start with a ``subtype`` column.

    Attributes
    ----------
    genes
        Each subtype's significant genes, from the most clearly raised to the most clearly lowered.
    terms
        The sets that hold any of a subtype's raised markers, the most significant first.
    shown, z, samples, labels
        The heatmap: its genes, their z-scores (samples × genes), and the samples by subtype.
    """

    settings: MarkerSettings
    names: tuple[str, ...]
    genes: pd.DataFrame
    terms: pd.DataFrame
    shown: pd.DataFrame
    z: Matrix
    samples: tuple[str, ...]
    labels: Integers
    enrichment_methods: str
    subtypes_digest: str
    simulated: bool

    @property
    def raised(self) -> pd.DataFrame:
        """The markers that are higher in their subtype."""
        return self.genes[self.genes["statistic"] > 0]

    @property
    def baseline(self) -> str:
        """What each subtype was compared with."""
        return self.settings.options()["against"].show(self.settings.against)

    @property
    def headline(self) -> str:
        where = f"In {self.settings.marker_layer}, against {self.baseline}"
        best = self.raised.drop_duplicates("subtype")
        if best.empty:
            return f"{where}, no gene is clearly raised in any subtype."
        leaders = (f"{row.symbol} in {row.subtype}" for row in best.itertuples())
        return f"{where}, the most clearly raised markers are {listed(leaders, 6)}."

    @property
    def methods(self) -> str:
        return (
            f"In the normalised {self.settings.marker_layer} layer, each subtype was compared with "
            f"{self.baseline} by limma's moderated t (Ritchie et al. 2015), from one model of all "
            f"groups. Markers had a false discovery rate below {self.settings.fdr * 100:g}% "
            f"(Benjamini and Hochberg 1995). {self.enrichment_methods}"
        ).strip()

    @property
    def of_simulated_data(self) -> bool:
        return self.simulated

    def is_current(self, project: Project) -> bool:
        subtypes = project.results.get("subtype")
        return (
            isinstance(subtypes, SubtypeResult)
            and subtypes.is_current(project)
            and subtypes.assignment_digest == self.subtypes_digest
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"markers": self.genes, "marker_terms": self.terms}


def markers(
    layers: dict[str, Dataset], subtypes: SubtypeResult, settings: MarkerSettings
) -> MarkerResult:
    """Find each subtype's marker genes in one layer, and the gene sets that they are rich in."""
    if not subtypes.is_of(layers):
        raise InputError("The layers have changed since the subtypes were found. Find them again.")
    layer, notes = _choose_layer(layers, subtypes, settings.marker_layer), [CIRCULAR]
    with stage("", 0, 0.2):
        study = make_study(layers[layer.name], layer.study_settings)
    rows = study.samples.index.get_indexer(layer.samples)
    with stage("Testing each gene", 0.2, 0.5):
        genes, tested = _marker_table(study, layer, subtypes, settings)
    raised = genes[genes["statistic"] > 0]
    with stage("Testing the gene sets", 0.5, 1):
        terms, enrichment_methods = _terms(study, tested, raised, settings, notes)
    clearest = raised["statistic"].groupby(level=0).rank("first", ascending=False).to_numpy() == 1
    shown = raised[clearest].groupby("subtype", sort=False).head(SHOWN_MARKERS)
    order = subtypes.order
    return MarkerResult(
        settings=replace(settings, marker_layer=layer.name),
        notes=tuple(notes),
        names=tuple(subtypes.titles),
        genes=genes.reset_index(drop=True),
        terms=terms,
        shown=shown[["gene", "symbol"]].reset_index(drop=True),
        z=standardised(filled(study, rows[order], shown.index.to_numpy())),
        samples=tuple(subtypes.patients.index[order]),
        labels=subtypes.labels[order],
        enrichment_methods=enrichment_methods,
        subtypes_digest=subtypes.assignment_digest,
        simulated=subtypes.simulated,
    )


def _choose_layer(layers: dict[str, Dataset], subtypes: SubtypeResult, name: str) -> LayerResult:
    by_name = {layer.name: layer for layer in subtypes.layers}
    if name:
        return by_name[find_name(name, by_name, "layer")]

    def merit(layer: LayerResult) -> tuple[bool, int]:
        coding = int((layers[layer.name].genes["gene_type"] == "protein_coding").sum())
        return coding > 0 and layer.study_settings.scale != "beta", coding

    return max(subtypes.layers, key=merit)


def _contrasts(sizes: Integers, against_normals: bool) -> Floats:
    """Return subtypes × groups. The rest is the mean of all other patients; normals come last."""
    own = np.eye(len(sizes))
    if against_normals:
        return np.column_stack([own, -np.ones(len(sizes))])
    return own - (1 - own) * sizes / (sizes.sum() - sizes)[:, None]


def _marker_table(
    study: Study, layer: LayerResult, subtypes: SubtypeResult, settings: MarkerSettings
) -> tuple[pd.DataFrame, Integers]:
    """Return the significant genes, indexed by their columns, and all columns that were tested."""
    normals = layer.normals if settings.against == "normals" else ()
    if settings.against == "normals" and len(normals) < 2:
        raise InputError(
            f"The layer {layer.name!r} has {counted(len(normals), 'normal sample')}, and at least "
            "two are needed. Compare with the other subtypes instead."
        )
    rows = study.samples.index.get_indexer([*layer.samples, *normals])
    labels = np.append(subtypes.labels, np.full(len(normals), len(subtypes.names)))
    contrasts = _contrasts(np.bincount(subtypes.labels), bool(normals))
    moderated = moderate(fit_genes(study.values, Design(labels, contrasts=contrasts), rows))
    tested = study.candidates[~moderated.fit.constant[study.candidates]]
    tables = []
    for code in steps(range(len(subtypes.names))):
        table = moderated.table(code).iloc[tested]
        table = table.assign(adjusted_p=adjusted(table["p_value"].to_numpy()))
        table = table[table["adjusted_p"] < settings.fdr]
        table = table.sort_values("statistic", ascending=False, kind="stable")
        table = study.gene_table(table.index.to_numpy()).set_axis(table.index).join(table)
        table.insert(0, "subtype", subtypes.titles[code])
        tables.append(table)
    return pd.concat(tables), tested


def _terms(
    study: Study, tested: Integers, raised: pd.DataFrame, settings: MarkerSettings, notes: list[str]
) -> tuple[pd.DataFrame, str]:
    """Return the sets that each subtype's best raised markers fall in, and how they were tested."""
    none = pd.DataFrame({"subtype": [], "term": [], "adjusted_p": []})
    if raised.empty:
        return none, ""
    try:
        background = Background(settings, study.genes.iloc[tested])
    except InputError as error:
        notes.append(f"No gene set was tested. {error}")
        return none, ""
    tables = []
    for name, genes in steps(list(raised.groupby("subtype", sort=False))):
        table = background.test(tested.searchsorted(genes.index[: settings.most_markers]))
        table.insert(0, "subtype", name)
        tables.append(table[table["overlap"] > 0])
    lists = f"Up to {settings.most_markers:,} raised markers of each subtype were interpreted."
    return pd.concat(tables, ignore_index=True), f"{lists} {background.methods}"
