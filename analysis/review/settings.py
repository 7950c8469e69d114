"""How reviewed panels are measured."""

from dataclasses import dataclass

from analysis.review.worksheet import NamedPanel
from analysis.selection.settings import SelectionSettings, method_choices
from analysis.settings import seed_setting, setting, setting_of
from analysis.validation.settings import FoldSettings, ValidationSettings

#: The methods that the window asks for a second opinion.
QUICK_METHODS = ("dta", "limma", "mi", "rfe", "forest")


@dataclass(frozen=True, kw_only=True)
class ReviewSettings(FoldSettings):
    """The folds and the kind of model, which every panel shares so that they can be compared."""

    sensitivity: float | None = setting_of(ValidationSettings, "sensitivity")
    specificity: float | None = setting_of(ValidationSettings, "specificity")
    assay: bool = setting_of(ValidationSettings, "assay")
    assay_references: tuple[str, ...] = setting_of(ValidationSettings, "assay_references")
    second_opinions: tuple[str, ...] = setting(
        (),
        "Second opinions",
        "Further methods to ask which genes they would choose, and how often.",
        choices=method_choices,
    )
    seed: int = seed_setting()

    def for_genes(self, panel: NamedPanel) -> ValidationSettings:
        """Return the settings that cross-validate a panel's members as a fixed list."""
        return ValidationSettings.like(self, panel=tuple(each.gene for each in panel.members))

    def for_procedure(self, selection: SelectionSettings) -> ValidationSettings:
        """Return the settings that validate a selection honestly, inside the same folds."""
        return ValidationSettings.like(
            self, **vars(selection) | {"seed": self.seed, "published": False}
        )
