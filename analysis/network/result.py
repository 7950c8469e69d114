"""The settings and the result of a consensus network."""

from dataclasses import dataclass

import pandas as pd

from analysis.arrays import Integers, Matrix
from analysis.false_discovery import fdr_setting
from analysis.results import Result
from analysis.settings import Settings, seed_setting, setting
from analysis.wording import counted

#: Time grows with the cube of the number of genes.
MAX_GENES = 3000


@dataclass(frozen=True, kw_only=True)
class NetworkSettings(Settings):
    """Which genes take part, and how strong a link must be."""

    panel: tuple[str, ...] = setting(
        (), "Panel genes", "Genes to add to the network and to locate in it.", kind="genes"
    )
    variable_genes: int = setting(
        1000,
        "Most variable genes",
        "How many of the genes that vary most between samples join the panel's genes.",
        minimum=0,
        maximum=MAX_GENES,
    )
    trees: int = setting(
        16,
        "Trees for each gene",
        "More trees steady the random-forest vote, one of six, and take longer; the paper's "
        "pipeline grows 650.",
        minimum=1,
        maximum=5000,
        advanced=True,
    )
    cutoff: float = setting(
        0.9,
        "Consensus cut-off",
        "Two genes are linked if the six methods, on average, rank them above this share of pairs.",
        minimum=0.5,
        maximum=0.999,
        advanced=True,
    )
    fdr: float = fdr_setting()
    seed: int = seed_setting()


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkResult(Result):
    """A network with its modules.

    Attributes
    ----------
    genes
        One row a gene. ``module`` counts from 1, and is 0 for a gene with no supported link.
    edges
        Every pair above the cut-off, the strongest first. Modules rest on the ``supported`` ones.
    positions, drawn
        Genes × 2 places, NaN for a gene that is not drawn, and the pairs of rows to join.
    correlations
        Pearson's r between the panel's genes, in the order of :attr:`panel`.
    """

    settings: NetworkSettings
    genes: pd.DataFrame
    edges: pd.DataFrame
    positions: Matrix
    drawn: Integers
    modularity: float
    correlations: Matrix
    mean_correlation: float

    @property
    def panel(self) -> pd.DataFrame:
        """The rows of :attr:`genes` that belong to the panel."""
        return self.genes[self.genes["in_panel"]]

    @property
    def modules(self) -> pd.DataFrame:
        """One row a module: its size, its best-linked genes and its panel genes."""
        linked = self.genes[self.genes["module"] > 0]
        rows = [
            (
                module,
                len(genes),
                ", ".join(genes["symbol"].head(5)),
                ", ".join(genes.loc[genes["in_panel"], "symbol"]),
            )
            for module, genes in linked.groupby("module")
        ]
        return pd.DataFrame(rows, columns=["module", "genes", "hub_genes", "panel_genes"])

    @property
    def headline(self) -> str:
        modules, genes = self.genes["module"].max(), counted(len(self.genes), "gene")
        if not modules:
            return f"No link among {genes} is stronger than chance, so there are no modules."
        links = counted(self.edges["supported"].sum(), "link")
        whole = f"{links} among {genes} form {counted(modules, 'module')}."
        if self.panel.empty:
            return whole
        placed = self.panel.loc[self.panel["module"] > 0, "module"]
        if placed.empty:
            return f"{whole} No panel gene is in any of them."
        rest = len(self.panel) - len(placed)
        return (
            f"{whole} The panel has {counted(len(placed), 'gene')} in {placed.nunique():,} of them"
            f"{f', and {rest:,} in none' * bool(rest)}."
        )

    @property
    def methods(self) -> str:
        settings = self.settings
        return (
            f"A consensus network (Rana et al. 2021) was inferred among {len(self.genes):,} genes: "
            f"the most variable{' and those of the panel' * bool(len(self.panel))}. Each pair was "
            "scored by absolute Pearson, Spearman and Kendall correlation, CLR (Faith et al. "
            "2007), MRNETB (Meyer et al. 2010) and GENIE3 (Huynh-Thu et al. 2010) with "
            f"{counted(settings.trees, 'tree')} a gene. Pairs whose mean rank was above "
            f"{settings.cutoff:g} were linked. Links whose correlation was significant at a false "
            f"discovery rate of {settings.fdr * 100:g}% (Benjamini and Hochberg 1995) were grouped "
            f"by the Louvain method (Blondel et al. 2008; modularity {self.modularity:.2f})."
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {"edges": self.edges, "modules": self.genes}
        if len(self.panel):
            matrix = pd.DataFrame(self.correlations, columns=self.panel["gene"].array)
            names = self.panel[["gene", "symbol"]].reset_index(drop=True)
            tables["correlations"] = pd.concat([names, matrix], axis=1)
        return tables
