"""The page of an analysis that reads survival: it says what it reads, and asks where unclear."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from analysis.errors import InputError
from analysis.subtyping.follow_up import AmbiguousEvent, coding, event_values, with_columns
from gui.pages.analysis import AnalysisPage
from gui.session import Session
from gui.widgets import Banner, label


class FollowUpPage(AnalysisPage):
    """Offers the columns of :meth:`tables`, and does not run until the event is clear."""

    def __init__(
        self,
        session: Session,
        name: str,
        action: str,
        names: Collection[str] | None = None,
        basic: Collection[str] | None = None,
    ) -> None:
        super().__init__(session, name, action, names, basic)
        self.coding, self.question = label(role="small"), Banner("warning")
        self.main.insertWidget(0, self.question)
        self.form.add_above_advanced(self.coding)
        self._tables: list[pd.DataFrame] = []
        self._samples = pd.DataFrame()

    def tables(self) -> list[pd.DataFrame]:
        """Return the sample tables that the analysis reads."""
        return [layer.samples for layer in self.session.project.layers.values()]

    def samples(self) -> pd.DataFrame:
        tables = self.tables()
        if list(map(id, tables)) != list(map(id, self._tables)):
            columns = list(dict.fromkeys(name for table in tables for name in table))
            whole = [table.reindex(columns=columns, fill_value="") for table in tables]
            self._tables, self._samples = tables, pd.concat(whole or [pd.DataFrame()])
        return self._samples

    def refresh(self) -> None:
        super().refresh()
        question = ""
        settings: Any = self.complete(self.session.settings(self.name))
        try:
            self.coding.setText(self._describe(settings))
        except AmbiguousEvent as error:
            question = f"{error.question} at the left."
            self.coding.setText("")
        except InputError:
            self.coding.setText("Choose both a time and an event, or none.")
        self.question.say(question)

    def run(self) -> None:
        if self.question.text():
            self.form.fields["event_value"].control.setFocus()
        else:
            super().run()

    def _describe(self, settings: Any) -> str:
        found = with_columns(self.samples(), settings)
        if self.form.context.get("event") != found.event:
            self.form.context["event"] = found.event
            self.form.set_settings(self.session.settings(self.name))
        self.form.rows["event_value"].setVisible(bool(found.event))
        if not found.event:
            return "No survival columns are in use."
        return coding(found, event_values(self.samples()[found.event], found.event_value))
