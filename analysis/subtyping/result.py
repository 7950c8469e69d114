"""The subtypes of a cohort, with the evidence for them."""

import hashlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers, Matrix
from analysis.dataset import Dataset
from analysis.results import Result
from analysis.study_settings import StudySettings
from analysis.subtyping import fingerprints
from analysis.subtyping.continuum import DISTINCT
from analysis.subtyping.crossing import crossed
from analysis.subtyping.follow_up import FollowUp
from analysis.subtyping.methods import describe
from analysis.subtyping.settings import SELECTIONS, SubtypeSettings
from analysis.subtyping.stability import STABLE
from analysis.subtyping.survival_result import SurvivalResult, compare_survival, metrics_table
from analysis.subtyping.tumours import patient_ids
from analysis.wording import counted, p_value, rate

if TYPE_CHECKING:
    from analysis.project import Project

_PICTURE_CELLS = 600


@dataclass(frozen=True, eq=False)
class LayerResult:
    """One layer's part in the subtypes.

    Attributes
    ----------
    study_settings
        What gives the layer's normalised values, through :func:`~analysis.study.make_study`.
    samples, normals
        The layer's id for each clustered patient, and the ids of its normal samples.
    used
        How many features or components the distances rest on.
    agreement
        The normalised mutual information of the subtypes with those of this layer alone.
    chosen
        ``gene`` and ``symbol`` of the features that DTA or variance chose, best first.
    shown, z_scores
        The features that differ most between subtypes, and their values, features × patients.
    """

    name: str
    study_settings: StudySettings
    samples: tuple[str, ...]
    normals: tuple[str, ...]
    features: int
    used: int
    agreement: float
    chosen: pd.DataFrame
    shown: pd.DataFrame
    z_scores: Matrix
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class SubtypeResult(Result):
    """Subtypes, the largest first. Arrays follow the rows of ``patients``.

    Attributes
    ----------
    settings
        With the selection, the number of subtypes and the neighbours filled in.
    patients
        The clinical columns of the clustered patients, indexed by ``sample``.
    picture
        The fused similarities in the order of :attr:`order`, as multiples of their mean, averaged
        over runs of patients in a large cohort.
    places
        Each patient's two coordinates on a map.
    stability, recovery
        Each resample's adjusted Rand index, and each subtype's mean Jaccard index.
    separation
        How far the groups stand apart: see :mod:`analysis.subtyping.continuum`.
    counts, selections, associations
        The evidence for each number of subtypes, selection of features and clinical column.
    missing, left_out
        Patients who are not in every layer, and samples that are not a patient's first tumour.
    """

    settings: SubtypeSettings
    names: tuple[str, ...]
    labels: Integers
    patients: pd.DataFrame
    layers: tuple[LayerResult, ...]
    fused: Matrix
    picture: Matrix
    places: Floats
    silhouettes: Floats
    stability: Floats
    recovery: Floats
    separation: float
    counts: pd.DataFrame
    selections: pd.DataFrame
    associations: pd.DataFrame
    missing: pd.DataFrame
    left_out: pd.DataFrame
    survival: SurvivalResult | None
    chosen_automatically: tuple[str, ...]
    fingerprint: str
    simulated: bool

    @property
    def titles(self) -> list[str]:
        """The names as a legend gives them: ``Subtype 1`` for ``1``."""
        return [f"Subtype {name}" if name.isdecimal() else name for name in self.names]

    @property
    def groups(self) -> pd.Series:
        """Each patient's subtype by its title, as categories."""
        return pd.Series(pd.Categorical.from_codes(self.labels, self.titles), self.patients.index)

    @property
    def order(self) -> Integers:
        """The patients by subtype, the most typical first."""
        return display_order(self.labels, self.silhouettes)

    @property
    def is_stable(self) -> bool:
        """Whether every subtype survives resampling."""
        return bool(self.recovery.min() >= STABLE)

    @property
    def headline(self) -> str:
        """The subtypes, their stability and their survival."""
        cohort, count = counted(len(self.labels), "patient"), len(self.names)
        stability = f"stability {rate(float(self.stability.mean()))}"
        none = f"These {cohort} have no stable subtypes"
        if not self.counts["stable"].any():
            found = f"{none} ({count} groups shown, {stability})"
        elif self.separation < DISTINCT:
            found = f"{none} that stand apart: the {count} groups shown are slices of a continuum"
        elif self.is_stable:
            found = f"{cohort} fall into {count} stable subtypes ({stability})"
        else:
            found = f"{cohort} were split into {count} subtypes, not all stable ({stability})"
        p = self.survival.curves.p_value if self.survival else np.nan
        if np.isnan(p):
            return f"{found}."
        verb = "differs" if p < 0.05 else "does not clearly differ"
        return f"{found}; survival {verb} between them (log-rank {p_value(p)})."

    @property
    def methods(self) -> str:
        """A paragraph for a manuscript."""
        return describe(self)

    def with_survival(self, follow_up: FollowUp) -> Self:
        """Return the result with its subtypes' survival, and the notes on it, in place of any."""
        found = compare_survival(follow_up, self.groups, "subtype")
        own = [note for note in self.notes if not self.survival or note not in self.survival.notes]
        return replace(self, survival=found, notes=(*own, *found.notes))

    def assignments(self) -> pd.DataFrame:
        """Return each patient's subtype."""
        return pd.DataFrame(
            {
                "sample": self.patients.index.to_numpy(),
                "subtype": np.array(self.names, object)[self.labels],
                "patient": patient_ids(self.patients).to_numpy(),
                "silhouette": self.silhouettes,
            }
        )

    def summary(self) -> pd.DataFrame:
        """Return each subtype's size, silhouette and recovery in resamples."""
        sizes = np.bincount(self.labels)
        return pd.DataFrame(
            {
                "subtype": self.names,
                "patients": sizes,
                "silhouette": np.bincount(self.labels, self.silhouettes) / sizes,
                "recovery": self.recovery,
                "stable": self.recovery >= STABLE,
            }
        )

    def layer_table(self) -> pd.DataFrame:
        """Return what each layer holds and how far it agrees with the subtypes."""
        rows = [
            (x.name, x.study_settings.scale, x.features, x.used, x.agreement, " ".join(x.notes))
            for x in self.layers
        ]
        columns = ["layer", "scale", "features", "used", "agreement", "notes"]
        return pd.DataFrame(rows, columns=columns)

    def features(self) -> pd.DataFrame:
        """Return the features that DTA or variance chose in each layer, best first."""
        tables = [x.chosen.assign(layer=x.name, rank=x.chosen.index + 1) for x in self.layers]
        return pd.concat(tables, ignore_index=True)[["layer", "rank", "gene", "symbol"]]

    def fused_table(self) -> pd.DataFrame:
        """Return ``sample``, then that patient's similarity to each patient."""
        fused = pd.DataFrame(self.fused, columns=list(self.patients.index), copy=False)
        fused.insert(0, "sample", self.patients.index, allow_duplicates=True)
        return fused

    def crossed(self, column: str) -> pd.DataFrame:
        """Return counts of subtypes × the values of a clinical column."""
        return crossed(self.groups, self.patients[column])

    def metrics(self) -> pd.DataFrame:
        """Return the rows of ``metrics.csv``."""
        values = {
            "patients": len(self.labels),
            "clusters": len(self.names),
            "silhouette": float(self.silhouettes.mean()),
            "stability": float(self.stability.mean()),
        }
        values |= self.survival.figures if self.survival else {}
        return metrics_table(values | {"separation": self.separation})

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the tables that a command writes."""
        crossings = [
            (column, value, name, count)
            for column in self.associations["column"]
            for value, counts in self.crossed(column).items()
            for name, count in zip(self.names, counts, strict=True)
        ]
        return (self.survival.tables() if self.survival else {}) | {
            "subtypes": self.assignments(),
            "fused": self.fused_table(),
            "metrics": self.metrics(),
            "subtype_summary": self.summary(),
            "subtype_counts": self.counts,
            "selections": self.selections,
            "layers": self.layer_table(),
            "features": self.features(),
            "associations": self.associations,
            "crossings": pd.DataFrame(
                crossings, columns=["column", "value", "subtype", "patients"]
            ),
            "missing": self.missing,
            "left_out": self.left_out,
        }

    @property
    def selection_title(self) -> str:
        """The selection of features, in words."""
        return SELECTIONS[self.settings.select]

    @property
    def assignment_digest(self) -> str:
        """A digest of who is in which subtype, under which name."""
        text = "\n".join([self.fingerprint, *self.names, *self.patients.index])
        return hashlib.sha256(text.encode() + self.labels.astype("<i8").tobytes()).hexdigest()

    @property
    def of_simulated_data(self) -> bool:
        """Whether any layer is simulated."""
        return self.simulated

    def is_of(self, layers: dict[str, Dataset]) -> bool:
        """Tell whether these are the layers that were clustered."""
        return self.fingerprint == fingerprints.of_layers(layers)

    def is_current(self, project: Project) -> bool:
        """Tell whether the project's layers are still those that were clustered."""
        return self.is_of(project.layers)


def display_order(labels: Integers, silhouettes: Floats) -> Integers:
    """Return the patients by subtype, the most typical first."""
    return np.lexsort((-silhouettes, labels))


def picture_starts(patients: int) -> Integers:
    """Return the first patient of each row of the similarity picture."""
    cells = min(patients, _PICTURE_CELLS)
    return np.arange(cells) * patients // cells
