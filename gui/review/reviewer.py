"""Applies a reviewer's edits, undoes them, and keeps the panels' figures up to date."""

from typing import Any

from PySide6.QtCore import QObject, Signal

from analysis.catalogue import ANALYSES
from analysis.review.result import Review, with_worksheet
from analysis.review.settings import QUICK_METHODS, ReviewSettings
from analysis.review.worksheet import NamedPanel, Worksheet
from gui.session import DATA, STUDY, Session

_NAME = "review"


class Reviewer(QObject):
    """An edit enters the project at once. Its figures follow from a worker."""

    #: Why the panels could not be measured. An empty message clears the last one.
    failed = Signal(str)

    past: list[Worksheet]
    future: list[Worksheet]
    _typing: str
    _opinions: tuple[str, ...]
    _wanted: tuple | None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self._forget()
        session.opened.connect(self._forget)

    @property
    def worksheet(self) -> Worksheet:
        """The project's panels."""
        return self.session.project.worksheet

    @property
    def review(self) -> Review | None:
        """What has been measured of them."""
        result = self.session.project.results.get(_NAME)
        return result if isinstance(result, Review) else None

    @property
    def is_measured(self) -> bool:
        """Whether the figures are of the data as it now stands."""
        project = self.session.project
        return bool(self.review and self.review.study and project.is_current(_NAME))

    def edit(self, worksheet: Worksheet, typing: str = "") -> None:
        """Make a change. Those in a row with the same ``typing`` key are undone together."""
        if worksheet == self.worksheet:
            return
        if not typing or typing != self._typing:
            self.past.append(self.worksheet)
        self.future.clear()
        self.show(worksheet)
        self._typing = typing

    def edit_panel(self, panel: NamedPanel, typing: str = "") -> None:
        """Change the current panel."""
        self.edit(self.worksheet.edited(panel), typing)

    def undo(self) -> None:
        """Take the last change back."""
        self._step(self.past, self.future)

    def redo(self) -> None:
        """Make the last undone change again."""
        self._step(self.future, self.past)

    def show(self, worksheet: Worksheet) -> None:
        """Put a worksheet in the project, with no step to undo."""
        self._typing = ""
        self.session.set_project(with_worksheet(self.session.project, worksheet))

    def ask_other_methods(self) -> None:
        """Have the quick methods say which genes they would choose."""
        self._opinions = QUICK_METHODS
        self.measure(again=True)

    def measure(self, again: bool = False) -> None:
        """Measure what is lacking. Work that failed or was cancelled is only tried ``again``."""
        session, project, settings = self.session, self.session.project, self._settings()
        if not (self.worksheet.panels and project.dataset):
            return
        panels = [
            (
                panel.name,
                panel.selection,
                [(e.gene, e.verdict == "rejected") for e in panel.decisions],
            )
            for panel in self.worksheet.panels
        ]
        wanted = project.study.summary, id(project.new_samples), settings, panels
        if wanted == self._wanted and not again:
            return
        is_first, self._wanted = self._wanted is None, wanted
        if is_first and self._is_complete(settings):
            return
        self.failed.emit("")
        session.jobs.start(
            _NAME,
            lambda: ANALYSES[_NAME].run(project, settings),
            self._keep,
            self.failed.emit,
            label="Measuring the panel",
            after=(DATA, STUDY),
        )

    def _is_complete(self, settings: ReviewSettings) -> bool:
        review, new_samples = self.review, self.session.project.new_samples
        return bool(
            review
            and self.is_measured
            and review.settings == settings
            and review.checked_against == (new_samples.fingerprint if new_samples else "")
            and review.is_complete
        )

    def _settings(self) -> ReviewSettings:
        selection: Any = self.session.settings("select")
        opinions = self._opinions or (self.review.settings.second_opinions if self.review else ())
        validation = self.session.settings("validate")
        return ReviewSettings.like(validation, seed=selection.seed, second_opinions=opinions)

    def _keep(self, review: Review) -> None:
        project = self.session.project.with_result(_NAME, review)
        self.session.set_project(with_worksheet(project, self.worksheet))

    def _step(self, source: list[Worksheet], target: list[Worksheet]) -> None:
        if source:
            target.append(self.worksheet)
            self.show(source.pop())

    def _forget(self) -> None:
        self.past, self.future, self._typing, self._opinions, self._wanted = [], [], "", (), None
