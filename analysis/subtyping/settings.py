"""The settings of subtyping and of survival analysis."""

from dataclasses import dataclass, replace
from typing import Self

from analysis.errors import InputError
from analysis.outcome import find_name
from analysis.settings import Settings, seed_setting, setting, setting_of
from analysis.study_settings import SCALES, StudySettings

SELECTIONS = {"all": "all features", "dta": "DTA", "variance": "top variance", "pca": "PCA"}
MAX_CLUSTERS = 20


@dataclass(frozen=True, kw_only=True)
class FollowUpSettings(Settings):
    """Where survival is recorded. ``None`` is inferred from the columns, and ``""`` is none."""

    time: str | None = setting(
        None,
        "Survival time",
        "The column with the time from diagnosis to the event or to the last follow-up.",
        kind="column",
    )
    event: str | None = setting(
        None,
        "Event",
        "The column that says whether the event, such as death, happened.",
        kind="column",
    )
    event_value: str | None = setting(
        None,
        "Value for the event",
        "The value of the event column that means it happened; all others are censored.",
        kind="value",
        of="event",
    )
    covariates: tuple[str, ...] = setting(
        (),
        "Adjust for",
        "Clinical columns, such as age or stage, that the hazard ratios are adjusted for.",
        kind="columns",
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class _Grouping(Settings):
    by: str = setting(
        "auto",
        "Compare by",
        "What puts the patients into the groups whose survival is compared.",
        choices={
            "auto": "automatic",
            "column": "a clinical column",
            "subtype": "subtype",
            "gene": "a gene, split at its median",
            "score": "the held-out panel score, split at its median",
        },
    )
    column: str | None = setting(
        None,
        "Clinical column",
        "The column that groups the patients; a measurement such as age is split at its median.",
        kind="column",
    )
    gene: str = setting("", "Gene", "The gene or other feature to split at its median.")


@dataclass(frozen=True, kw_only=True)
class SurvivalSettings(FollowUpSettings, _Grouping):
    """A grouping of patients, and where their survival is recorded."""


@dataclass(frozen=True, kw_only=True)
class _Clustering(Settings):
    clusters: int | None = setting(
        None,
        "Subtypes",
        "How many subtypes to form; automatic takes the most that survive resampling.",
        minimum=2,
        maximum=MAX_CLUSTERS,
    )
    select: str = setting(
        "auto",
        "Features",
        "Which features of each layer to use; automatic takes top variance, or all features "
        "where they give more stable subtypes.",
        choices={"auto": "automatic", **SELECTIONS},
    )


@dataclass(frozen=True, kw_only=True)
class SubtypeSettings(FollowUpSettings, _Clustering):
    """How patients are chosen, described and clustered. Survival only tests the result."""

    size: int | None = setting(
        None,
        "Features per layer",
        "How many to keep: automatically 10 for DTA, 10 components for PCA, and a tenth of the "
        "layer (50 to 2,000) for top variance.",
        minimum=1,
        maximum=100_000,
        advanced=True,
    )
    published: bool = setting(
        False,
        "As published",
        "Follows Rana 2021: DTA with 10 features a layer and a plain cut at a z-score of 2.5.",
        advanced=True,
    )
    compare: bool = setting(
        True,
        "Compare the four selections",
        "Also clusters with the other ways of choosing features, to show them side by side.",
        advanced=True,
    )
    neighbours: int | None = setting(
        None,
        "Neighbours",
        "How many similar patients each is linked to: automatically 20, or a third of a small "
        "cohort.",
        minimum=2,
        maximum=200,
        advanced=True,
    )
    resamples: int = setting(
        12,
        "Resamples",
        "How many times the analysis is repeated on part of the patients, to measure stability.",
        minimum=3,
        maximum=500,
        advanced=True,
    )
    where: tuple[str, ...] = setting_of(StudySettings, "where")
    exclude: tuple[str, ...] = setting(
        (), "Excluded patients", "Patients or samples to leave out.", kind="texts", advanced=True
    )
    outcome: str | None = setting(
        None,
        "Tissue column",
        "The column that tells tumours from normal samples, which are not clustered.",
        kind="column",
        advanced=True,
    )
    control: str | None = setting(
        None,
        "Normal tissue",
        "The value of the tissue column that marks a normal sample.",
        kind="value",
        of="outcome",
        advanced=True,
    )
    scale: str = setting(
        "auto",
        "Scale of all layers",
        "What kind of numbers a layer holds, which decides how they are normalised.",
        choices={"auto": "automatic", **SCALES},
        advanced=True,
    )
    layer_scale: tuple[str, ...] = setting(
        (),
        "Scale of one layer",
        "Sets one layer's scale as NAME=SCALE, where the scale is counts, linear, log or beta.",
        kind="texts",
        advanced=True,
    )
    protein_coding: bool = setting(
        False,
        "Protein-coding genes only",
        "Uses only genes that code for a protein, in the layers that measure any.",
        advanced=True,
    )
    candidates: tuple[str, ...] = setting(
        (),
        "Candidate genes",
        "Uses only these genes, in the layers that measure any of them.",
        kind="genes",
        advanced=True,
    )
    seed: int = seed_setting()

    def scale_of(self, layer: str, layers: list[str]) -> str:
        """Return the scale that is set for one of the layers, or ``auto``."""
        return self._scales(layers).get(layer, self.scale)

    def with_scale(self, layer: str, scale: str | None, layers: list[str]) -> Self:
        """Return these settings with another scale for a layer, or with none of its own."""
        scales = self._scales(layers) | {layer: scale}
        return replace(self, layer_scale=tuple(f"{n}={s}" for n, s in scales.items() if s))

    def _scales(self, layers: list[str]) -> dict[str, str]:
        scales = {}
        for entry in self.layer_scale:
            name, equals, scale = entry.rpartition("=")
            if not equals:
                raise InputError(f"The layer scale {entry!r} must read NAME=SCALE.")
            scales[find_name(name, layers, "layer")] = find_name(scale, SCALES, "scale")
        return scales
