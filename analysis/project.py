"""Everything that a user has opened, chosen and computed."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from analysis.dataset import Dataset, Note
from analysis.errors import InputError
from analysis.model import Model
from analysis.results import Result
from analysis.review.worksheet import Worksheet
from analysis.settings import Settings
from analysis.study import Study, make_study
from analysis.study_settings import StudySettings


@dataclass(frozen=True, eq=False)
class Project:
    """A frozen snapshot of the work. A change makes a new one, so a failed job harms nothing.

    Attributes
    ----------
    layers
        The omics layers for subtyping, by name. Each carries the clinical columns of its samples.
    model, new_samples
        A locked model, and the data that it is to score.
    results
        The latest result of each analysis, by its name in the catalogue.
    asked, drafts
        Each analysis's settings as they were last run, with automatic choices still open, and as
        they were last edited.
    worksheet
        The named panels with their decisions and notes.
    """

    dataset: Dataset | None = None
    study_settings: StudySettings = field(default_factory=StudySettings)
    layers: dict[str, Dataset] = field(default_factory=dict)
    model: Model | None = None
    new_samples: Dataset | None = None
    results: dict[str, Result] = field(default_factory=dict)
    asked: dict[str, Settings] = field(default_factory=dict)
    drafts: dict[str, Settings] = field(default_factory=dict)
    worksheet: Worksheet = field(default_factory=Worksheet)

    @cached_property
    def study(self) -> Study:
        """The normalised study. The first use computes it, so make that in a worker."""
        if self.dataset is None:
            raise InputError("No expression data is open. Open a file first (--expression).")
        return make_study(self.dataset, self.study_settings)

    @property
    def open_study(self) -> Study | None:
        """The study, for an analysis that can do without one."""
        return None if self.dataset is None else self.study

    @property
    def data_notes(self) -> tuple[Note, ...]:
        """All that was inferred, merged or dropped in the study, the layers and the new samples."""
        notes = list(self.study.notes) if self.dataset else []
        for name, layer in self.layers.items():
            notes += [
                replace(note, message=f"Layer {name}: {note.message}") for note in layer.notes
            ]
        return (*notes, *(self.new_samples.notes if self.new_samples else ()))

    @property
    def subtypes(self) -> Result:
        """The latest subtypes."""
        if "subtype" not in self.results:
            raise InputError("There are no subtypes yet. Find them first, on the Subtypes page.")
        return self.results["subtype"]

    def changed(self, **changes: object) -> Project:
        """Return a copy with some fields replaced, keeping the study if it still holds."""
        project = replace(self, **changes)  # type: ignore[arg-type]
        same = project.dataset is self.dataset and project.study_settings == self.study_settings
        if same and "study" in vars(self):
            vars(project)["study"] = self.study
        return project

    def with_result(self, name: str, result: Result, asked: Settings | None = None) -> Project:
        """Return a copy that holds this result, and the settings that it was asked with."""
        return self.changed(
            results=self.results | {name: result},
            asked=self.asked | {name: asked or result.settings},
        )

    def settings_of(self, name: str) -> Settings:
        """Return the settings that a result was asked with."""
        return self.asked.get(name, self.results[name].settings)

    def is_current(self, name: str) -> bool:
        """Tell whether a result was computed from the data as it now stands."""
        return self.results[name].is_current(self)
