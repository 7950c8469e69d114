"""Settings of validation and of the comparison of methods."""

from dataclasses import dataclass

from analysis.errors import InputError
from analysis.selection.settings import (
    MAX_PANEL_GENES,
    PriorSettings,
    SelectionSettings,
    method_choices,
)
from analysis.settings import Settings, setting

MAX_FOLDS = 50


@dataclass(frozen=True, kw_only=True)
class FoldSettings(Settings):
    """How patients are held out."""

    folds: int = setting(
        5,
        "Folds",
        "The patients are split into this many parts, and each part is held out in turn.",
        minimum=2,
        maximum=MAX_FOLDS,
    )
    leave_out: str = setting(
        "",
        "Hold out by",
        "Holds out one batch, plate or site of this column at a time, in place of random folds.",
        kind="column",
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class ValidationSettings(FoldSettings, SelectionSettings):
    """How a panel is chosen, measured and locked."""

    permutations: int = setting(
        0,
        "Random-label repeats",
        "Repeats everything on shuffled labels this often, to show what chance alone achieves.",
        minimum=0,
        maximum=10_000,
    )
    panel: tuple[str, ...] = setting(
        (),
        "Fixed gene list",
        "Validates exactly these genes in place of choosing any.",
        kind="genes",
        advanced=True,
    )
    sensitivity: float | None = setting(
        None,
        "Wanted sensitivity",
        "Moves the threshold so that this share of the positive class is found, such as 0.95.",
        minimum=0.05,
        maximum=1,
        advanced=True,
    )
    specificity: float | None = setting(
        None,
        "Wanted specificity",
        "Moves the threshold so that this share of the other class is cleared, such as 0.95.",
        minimum=0.05,
        maximum=1,
        advanced=True,
    )
    assay: bool = setting(
        False,
        "Small assay",
        "Builds a model that needs only the panel and a few stable reference genes measured.",
    )
    assay_references: tuple[str, ...] = setting(
        (),
        "Assay reference genes",
        "The small assay's reference genes; leave it empty to have stable ones chosen.",
        kind="genes",
        advanced=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sensitivity and self.specificity:
            raise InputError("One threshold can meet a sensitivity or a specificity. Give one.")


@dataclass(frozen=True, kw_only=True)
class ComparisonSettings(FoldSettings, PriorSettings):
    """Which methods and sizes are compared."""

    methods: tuple[str, ...] = setting(
        (), "Methods", "The methods to compare; with none chosen, all are.", choices=method_choices
    )
    sizes: tuple[int, ...] = setting(
        tuple(range(1, 21)),
        "Panel sizes",
        "The numbers of genes to try, such as 1-20 or 3,5,10.",
        kind="sizes",
        minimum=1,
        maximum=MAX_PANEL_GENES,
    )
