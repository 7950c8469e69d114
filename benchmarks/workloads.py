"""The cohorts and the features that every interface is timed on."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis.catalogue import ANALYSES
from analysis.dataset import Dataset
from analysis.gene_registry import registry
from analysis.io.export import inspection_tables, write_table
from analysis.project import Project
from analysis.settings import Settings
from analysis.simulation import simulate_cohort, simulate_counts, simulate_methylation
from benchmarks.timing import cohort_file

#: Samples and genes of the simulated cohorts, before each run moves them by up to 2%.
SHAPES = {"small": (40, 2_000), "tall": (6_000, 60_000), "wide": (300, 485_000)}
SIZES = ("small", "luad", "tall", "wide")
_COUNTS = ("small", "luad", "tall")

READING, REPORT, SAVING = "Read and normalise", "PDF report", "Save the project"


@dataclass(frozen=True)
class Feature:
    """An analysis with its departures from the defaults, and its page and tab in the window."""

    title: str
    analysis: str
    place: tuple[str, ...]
    options: dict[str, Any] = field(default_factory=dict)
    sizes: tuple[str, ...] = SIZES

    @property
    def takes_panel(self) -> bool:
        """Whether it starts from the selected genes."""
        return self.analysis in ("enrich", "network")

    def settings(self, project: Project) -> Settings:
        """Return the settings to run it with."""
        selected: Any = project.results.get("select")
        panel = {"panel": tuple(selected.genes["gene"])} if self.takes_panel else {}
        return ANALYSES[self.analysis].settings_type(**self.options, **panel)


_EXPRESSION, _COMPARISON = (
    ("Profiles", "Differential expression"),
    ("Validation", "Compare methods"),
)
FEATURES = (
    Feature("Overview", "overview", ("Data", "Study")),
    Feature("Profiles", "profile", ("Profiles", "Perturbed genes")),
    Feature("DESeq2", "de", _EXPRESSION, {"method": "deseq2"}, ("small", "luad")),
    Feature("limma", "de", _EXPRESSION),
    Feature("Select by consensus", "select", ("Panel", "Selection"), {"method": "consensus"}),
    Feature("Select by DTA", "select", ("Panel", "Selection")),
    Feature("Validate DTA", "validate", ("Validation", "This panel")),
    Feature("Compare all methods", "compare", _COMPARISON),
    Feature("Enrichment", "enrich", ("Panel", "Enrichment"), sizes=_COUNTS),
    Feature("Network", "network", ("Panel", "Network")),
    Feature("Score one patient", "predict", ("Score patient",)),
    Feature("Subtypes", "subtype", ("Subtypes", "Subtypes")),
    Feature("Survival", "survival", ("Subtypes", "Survival by any group")),
    Feature("Subtype markers", "markers", ("Subtypes", "Markers and biology")),
)


def features(size: str) -> list[Feature]:
    """Return the features that are timed at a size, in an order that gives each its inputs."""
    return [feature for feature in FEATURES if size in feature.sizes]


@dataclass(frozen=True)
class Files:
    """A cohort on disk, and the file of one of its patients."""

    expression: Path
    samples: Path
    patient: Path


def write_cohort(folder: Path, samples: int, genes: int, methylation: bool = False) -> Files:
    """Write a simulated cohort under a fresh seed. About a tenth of its samples are normals."""
    normals = max(12, samples // 10)
    cohort = simulate_cohort(samples - normals, normals, int(np.random.default_rng().integers(1e9)))
    values = (simulate_methylation if methylation else simulate_counts)(cohort, genes)
    if methylation:
        values.round(4, out=values)
    symbols = [] if methylation else pd.unique(np.asarray(registry().symbol))[:genes]
    names = [*symbols, *(f"cg{number:08}" for number in range(len(symbols), genes))]
    dataset = Dataset(values, cohort.samples, pd.DataFrame(index=names), "counts")
    files = Files(folder / "matrix.csv", folder / "samples.csv", folder / "patient.csv")
    tables = inspection_tables(dataset)
    write_table(tables["matrix"], files.expression)
    write_table(tables["samples"], files.samples)
    write_table(tables["matrix"].iloc[:, :2], files.patient)
    return files


def prepare(size: str, folder: Path) -> Files:
    """Return the files of a size, writing into ``folder`` those that are not public."""
    if size in SHAPES:
        shape = (np.random.default_rng().uniform(0.98, 1.02, 2) * SHAPES[size]).round()
        return write_cohort(folder, int(shape[0]), int(shape[1]), methylation=size == "wide")
    luad = (cohort_file(f"expression/luad/{n}") for n in ("expression.tsv.gz", "samples.tsv"))
    files = Files(*luad, folder / "patient.csv")  # type: ignore[call-arg]
    write_table(pd.read_csv(files.expression, sep="\t", usecols=[0, 1]), files.patient)
    return files
