"""Survival by a clinical column, the subtypes, a gene or the panel's score."""

from dataclasses import replace
from typing import Any

import pandas as pd

from gui.pages.follow_up import FollowUpPage
from gui.session import Session

_BASIC = ("by", "column", "gene", "time", "event", "event_value", "covariates")


class SurvivalTab(FollowUpPage):
    """Starts from the survival columns chosen for the subtypes, and from the selected gene."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "survival", "Compare survival", _BASIC, _BASIC)
        session.focus_changed.connect(self._refresh_if_seen)

    def needs(self) -> str:
        return "" if self.tables() else "Open expression data, or add a layer, first."

    def tables(self) -> list[pd.DataFrame]:
        dataset = self.session.project.dataset
        return ([] if dataset is None else [dataset.samples]) + super().tables()

    def complete(self, settings: Any) -> Any:
        if settings.by == "gene" and not settings.gene:
            settings = replace(settings, gene=self.session.focus.gene)
        if (settings.time, settings.event, settings.event_value) != (None, None, None):
            return settings
        chosen: Any = self.session.settings("subtype")
        if not (chosen.time or chosen.event or chosen.event_value):
            return settings
        return replace(
            settings, time=chosen.time, event=chosen.event, event_value=chosen.event_value
        )

    def refresh(self) -> None:
        super().refresh()
        by = self.form.fields["by"].value()
        for name in ("column", "gene"):
            self.form.rows[name].setVisible(by in ("auto", name))
        self.form.hint("gene", self.session.focus.gene)
