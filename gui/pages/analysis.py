"""The page of any analysis in the catalogue: a few settings, one Run button and the result."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from analysis.catalogue import ANALYSES
from analysis.errors import InputError
from analysis.results import Result
from analysis.study import NO_OUTCOME
from gui.forms.form import SettingsForm
from gui.pages.page import SplitPage
from gui.result_view import ResultView
from gui.session import Session
from gui.widgets import Banner, EmptyState, Stack, button, set_role

NEEDS_DATA = (
    "Open expression data first: drop the files on this window, or choose File, Open files."
)


class AnalysisPage(SplitPage):
    """Subclasses adjust it through :meth:`needs`, :meth:`complete` and :meth:`samples`.

    Parameters
    ----------
    name
        The entry of the catalogue.
    action
        The text of the Run button.
    names, basic
        The settings to show, and those that stand above Advanced, as for the form.
    """

    def __init__(
        self,
        session: Session,
        name: str,
        action: str = "Run",
        names: Collection[str] | None = None,
        basic: Collection[str] | None = None,
    ) -> None:
        super().__init__(session)
        self.name, self.analysis = name, ANALYSES[name]
        self.form = SettingsForm(session.jobs, session.settings(name), names, basic)
        self.run_button = button(action, self.run, "primary", f"{self.analysis.summary} (Ctrl+R)")
        self.stale = Banner("warning")
        self.empty, self.view = EmptyState(), ResultView(session)
        self._stack = Stack()
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self.view)
        self._follow_ups: list[QWidget] = []
        #: Takes the emphasis from Run while the result is up to date.
        self.next_button = self.run_button
        self.side.addWidget(self.form)
        self.buttons.addWidget(self.run_button)
        self.outcome_button = button(
            "Choose the outcome", lambda: session.page_wanted.emit("Data", True), "primary"
        )
        self.outcome_button.hide()
        self.main.addWidget(self.outcome_button, alignment=Qt.AlignmentFlag.AlignLeft)
        self.main.addWidget(self.stale)
        self.main.addWidget(self._stack, 1)
        self.form.edited.connect(self._keep_settings)
        session.failed.connect(self.show_failure)
        session.opened.connect(self._forget)
        session.jobs.changed.connect(self._show_state)
        self._shown_settings = session.settings(name)

    @property
    def result(self) -> Any:
        """The analysis's latest result, or ``None``."""
        return self.session.project.results.get(self.name)

    def needs(self) -> str:
        """Say what is missing before the analysis can run, or return ``""``."""
        return NEEDS_DATA if self.session.project.dataset is None else ""

    def complete(self, settings: Any) -> Any:
        """Return the form's settings with whatever they take from other pages."""
        return settings

    def samples(self) -> pd.DataFrame | None:
        """Return the table whose columns the form offers."""
        dataset = self.session.project.dataset
        return dataset and dataset.samples

    def show_result(self, result: Result) -> None:
        """Fill the right side with a new result."""
        self.view.show_result(self.name, result)

    def add_follow_up(self, widget: QWidget) -> None:
        """Add a button below Run, which appears once there is a result."""
        self._follow_ups.append(widget)
        self.buttons.addWidget(widget)

    def offer_next(self, text: str, page: str) -> None:
        """Add a button that goes on to another page and runs it."""
        self.next_button = button(f"Next: {text}", lambda: self.go_on(page))
        self.add_follow_up(self.next_button)

    def go_on(self, page: str) -> None:
        """Go to another page, and run it."""
        self.session.page_wanted.emit(page, True)

    def run(self) -> None:
        if self.needs():
            return
        self._follow_settings()
        try:
            settings = self.complete(self.form.settings())
        except InputError as error:
            self.form.problem.say(str(error))
        else:
            self._keep_settings(self.form.settings())
            self.session.run(self.name, settings)

    def arrive(self) -> None:
        if self.result is None or self._why_stale():
            self.run()

    def refresh(self) -> None:
        if (samples := self.samples()) is not None:
            self.form.set_samples(samples)
        self._follow_settings()
        result = self.result
        if result is not None and result is not self.view.result:
            self.show_result(result)
        elif result is None and self.view.result is not None:
            self.view.clear()
        self._stack.setCurrentWidget(self.empty if result is None else self.view)
        self.stale.say(self._why_stale())
        for widget in self._follow_ups:
            widget.setVisible(result is not None)
        study = self.session.project.open_study
        if self._lacks_outcome and study and study.classes:
            self.problem.say("")
        self._show_lead()
        self._show_state()

    @property
    def _lacks_outcome(self) -> bool:
        return self.problem.text().startswith(NO_OUTCOME)

    def _show_lead(self) -> None:
        """Make the next step the blue button."""
        self.outcome_button.setVisible(self._lacks_outcome)
        lead = self.run_button if self.result is None or self.stale.text() else self.next_button
        for widget in (self.run_button, self.next_button):
            set_role(widget, "primary" * (widget is lead and not self._lacks_outcome))

    def _follow_settings(self) -> None:
        if (settings := self.session.settings(self.name)) != self._shown_settings:
            self._shown_settings = settings
            self.form.set_settings(settings)

    def _why_stale(self) -> str:
        if self.result is None:
            return ""
        if not self.session.project.is_current(self.name):
            return "Out of date: the data have changed since this was computed. Run it again."
        with suppress(InputError):
            if self.complete(self.session.settings(self.name)) == self.session.asked(self.name):
                return ""
        return "Out of date: the settings have changed since this was computed. Run it again."

    def _show_state(self) -> None:
        if not self.isVisible():
            return
        needs = self.needs()
        self.run_button.setEnabled(not needs)
        ready = f"Check the settings, then press {self.run_button.text()}."
        ready *= not self.problem.text()
        working = self.name in self.session.jobs
        self.empty.say(self.analysis.summary, "Working…" if working else needs or ready)

    def _keep_settings(self, settings: Any) -> None:
        self._shown_settings = settings
        self.session.set_settings(self.name, settings)

    def show_failure(self, key: str, message: str) -> None:
        """Show why a job failed, if it was one of this page's."""
        if key == self.name:
            self.problem.say(message)
            self._show_lead()

    def _forget(self) -> None:
        self.problem.say("")
        self._show_lead()
        if self.view.result is not self.result:
            self.view.clear()
