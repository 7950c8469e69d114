"""The shape that every analysis's result has."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from analysis.settings import Settings
from analysis.study import StudySummary

if TYPE_CHECKING:
    from analysis.model import Model
    from analysis.project import Project


@dataclass(frozen=True, eq=False, kw_only=True)
class Result(ABC):
    """A finished analysis: all that a page, a command and a report show of it.

    Fields hold only what :mod:`analysis.archive` stores: numbers, text, tuples, dicts with text
    keys, numeric arrays, data frames with text column names, and dataclasses of those.

    Attributes
    ----------
    settings
        The settings that were used. Subclasses narrow the type.
    study
        The study that was analysed; ``None`` for an analysis of other inputs.
    notes
        Sentences that a reader must see beside the headline, such as a caveat.
    """

    settings: Settings
    study: StudySummary | None = None
    notes: tuple[str, ...] = ()

    def is_current(self, project: Project) -> bool:
        """Tell whether the result was computed from the project's data as it now stands."""
        study = project.open_study
        return self.study is None or (study is not None and study.summary == self.study)

    @property
    def of_simulated_data(self) -> bool:
        """Whether the data behind it is simulated, which every report must say."""
        return self.study is not None and self.study.simulated

    @property
    def locked_model(self) -> Model | None:
        """The model that this analysis built, if it builds one."""
        return None

    @property
    @abstractmethod
    def headline(self) -> str:
        """The finding in one plain sentence."""

    @property
    @abstractmethod
    def methods(self) -> str:
        """A paragraph for a manuscript. It cites by the labels of :mod:`analysis.references`."""

    @abstractmethod
    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the tables that a command writes, by file name without ``.csv``.

        Indexes are not written.
        """
