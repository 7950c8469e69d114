"""The locked model: all that scoring a new sample needs, and nothing about any patient."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cattrs
import numpy as np
import pandas as pd

from analysis.classifier import LinearRule
from analysis.dataset import Scale
from analysis.errors import InputError
from analysis.io.atomic import atomic_write

FORMAT = "panelsmith model"
FORMAT_VERSION = 1
#: A model of every probe on a methylation array is about half of this.
MAX_BYTES = 1_000_000_000


@dataclass(frozen=True)
class Gene:
    """A gene by all of its ids."""

    gene: str
    symbol: str
    ensembl: str
    entrez: str


@dataclass(frozen=True)
class PanelGene(Gene):
    """A gene of the panel, in normalised units.

    Attributes
    ----------
    weights
        One for two classes, else one for each class. A score is the intercept plus the sum of
        weight × (value − centre).
    means, deviations
        In each class of the training data.
    range_low, range_high
        Where 95% of new samples of the first class, the control if there is one, should lie.
    """

    centre: float
    weights: tuple[float, ...]
    means: tuple[float, ...]
    deviations: tuple[float, ...]
    range_low: float
    range_high: float


@dataclass(frozen=True)
class Landmark(Gene):
    """A gene whose usual level shows whether a sample resembles the training data."""

    mean: float
    deviation: float


@dataclass(frozen=True)
class Limits:
    """How far from the training data a sample may lie and still get a call.

    :mod:`analysis.resemblance` defines the three distances.
    """

    allowance: float
    shift: float
    scatter: float
    panel: float


@dataclass(frozen=True)
class Metric:
    """A cross-validated figure with its 95% interval."""

    metric: str
    value: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Model:
    """The content of ``model.json``.

    Attributes
    ----------
    classes
        Of two, the second is the positive one. ``control`` names the first, or is empty.
    reference_genes, reference_level
        For the normalisation ``reference-genes``: the genes, and the level they are scaled to.
    slope
        The log odds per unit of score, for classes that are equally likely before the test.
    caveats
        Reasons why ``metrics`` may be optimistic.
    """

    program_version: str
    outcome: str
    classes: tuple[str, ...]
    control: str
    class_sizes: tuple[int, ...]
    patients: int
    simulated: bool
    method: str
    validation: str
    metrics: tuple[Metric, ...]
    caveats: tuple[str, ...]
    scale: Scale
    normalisation: str
    reference_genes: tuple[Gene, ...]
    reference_level: float
    genes: tuple[PanelGene, ...]
    intercepts: tuple[float, ...]
    slope: float
    threshold: float
    limits: Limits
    landmarks: tuple[Landmark, ...]

    @property
    def checksum(self) -> str:
        """The SHA-256 of the content."""
        return _checksum(_content(self))

    @property
    def identity(self) -> str:
        """The start of the checksum, by which reports name the model."""
        return self.checksum[:12]

    @property
    def rule(self) -> LinearRule:
        """The classifier."""
        centre = np.array([gene.centre for gene in self.genes])
        weights = np.array([gene.weights for gene in self.genes])
        return LinearRule(centre, weights, np.array(self.intercepts))

    def metric(self, name: str) -> Metric:
        """Return one validated figure, such as ``sensitivity``."""
        return next(metric for metric in self.metrics if metric.metric == name)

    def predictive_values(self, prevalence: float) -> tuple[Metric, Metric]:
        """Return the positive and negative predictive values at a prevalence.

        Their limits take sensitivity and specificity both to the same end of their intervals.
        """
        rates = map(self.metric, ("sensitivity", "specificity"))
        sensitivity, specificity = (np.array([m.value, m.low, m.high]) for m in rates)
        found, false_alarms = prevalence * sensitivity, (1 - prevalence) * (1 - specificity)
        cleared, missed = (1 - prevalence) * specificity, prevalence * (1 - sensitivity)
        with np.errstate(invalid="ignore"):
            positive, negative = found / (found + false_alarms), cleared / (cleared + missed)
        return Metric("positive", *positive.tolist()), Metric("negative", *negative.tolist())

    def assay_genes(self) -> pd.DataFrame:
        """Return the ids and the ``role`` of every gene that must be measured."""
        roles = ["panel"] * len(self.genes) + ["reference"] * len(self.reference_genes)
        return id_table((*self.genes, *self.reference_genes)).reset_index().assign(role=roles)


def id_table(genes: tuple[Gene, ...]) -> pd.DataFrame:
    """Return genes as rows like those of ``Dataset.genes``."""
    rows = [(gene.gene, gene.symbol, gene.ensembl, gene.entrez) for gene in genes]
    return pd.DataFrame(rows, columns=["gene", "symbol", "ensembl", "entrez"]).set_index("gene")


def _content(model: Model) -> dict[str, Any]:
    return {"format": FORMAT, "version": FORMAT_VERSION, **cattrs.unstructure(model)}


def _checksum(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def save_model(model: Model, path: Path | str) -> None:
    """Write ``model.json``."""
    content = _content(model) | {"checksum": model.checksum}
    with atomic_write(Path(path)) as temporary:
        temporary.write_text(json.dumps(content, indent=1, ensure_ascii=False), "utf-8")


def load_model(path: Path | str) -> Model:
    """Read ``model.json``, refusing a file that is damaged, edited or from a newer release."""
    path = Path(path)
    remedy = "Use the model.json that a validation wrote, or ask for a fresh copy."
    try:
        content = json.loads(path.read_bytes()) if path.stat().st_size <= MAX_BYTES else None
    except OSError as error:
        raise InputError(f"{path.name} cannot be opened: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} is damaged, or is not a model file. {remedy}") from error
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(f"{path.name} is not a Panelsmith model. {remedy}")
    if content.get("version") != FORMAT_VERSION:
        raise InputError(
            f"{path.name} was made by a newer version of Panelsmith (model format "
            f"{content.get('version')}). Update Panelsmith to use it."
        )
    if content.pop("checksum", None) != _checksum(content):
        raise InputError(
            f"{path.name} does not match its checksum: it was edited or damaged after it was "
            f"locked. {remedy}"
        )
    try:
        return cattrs.structure(content, Model)
    except cattrs.BaseValidationError as error:
        raise InputError(f"{path.name} is not a complete model. {remedy}") from error
