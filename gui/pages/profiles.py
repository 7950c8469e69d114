"""Profiles: each patient's perturbed genes, and differential expression."""

from dataclasses import replace

import pandas as pd

from gui.pages.analysis import AnalysisPage
from gui.pages.page import TabbedPage
from gui.pages.panel_user import PanelUser
from gui.session import Session


class PerturbationTab(AnalysisPage):
    """Finds each patient's perturbed genes."""

    def __init__(self, session: Session) -> None:
        super().__init__(
            session, "profile", "Find perturbed genes", basic=("reference", "threshold")
        )
        self.offer_next("select a panel", "Panel")

    def go_on(self, page: str) -> None:
        """Select by the reference and the threshold that were looked at here."""
        shared = vars(self.session.settings(self.name))
        self.session.set_settings("select", replace(self.session.settings("select"), **shared))
        super().go_on(page)


class ExpressionTab(PanelUser):
    """Tests every gene, and marks those of the current panel."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "de", "Test every gene")

    def samples(self) -> pd.DataFrame | None:
        study = self.session.project.open_study
        if study is not None:
            self.form.context["outcome"] = study.settings.outcome
        return study and study.samples


class ProfilesPage(TabbedPage):
    """Both views of how cases differ from controls."""

    analyses = ("profile", "de")

    def __init__(self, session: Session) -> None:
        tabs = {"Perturbed genes": PerturbationTab, "Differential expression": ExpressionTab}
        super().__init__(session, tabs)
