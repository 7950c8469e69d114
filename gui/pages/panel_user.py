"""The page of an analysis whose gene list starts as the current panel."""

from dataclasses import replace
from typing import Any

from analysis.panel import MOST_DETAILED_GENES
from analysis.project import Project
from gui.pages.analysis import AnalysisPage
from gui.session import Session


def panel_names(project: Project) -> tuple[str, ...]:
    """Return the genes of the current panel: by symbol, or by id where genes share a symbol."""
    panel: Any = project.results.get("select")
    if panel is None or project.dataset is None:
        return ()
    genes, symbols = panel.genes[:MOST_DETAILED_GENES], project.dataset.genes["symbol"]
    counts = symbols[symbols.isin(genes["symbol"])].value_counts()
    return tuple(genes["symbol"].where(genes["symbol"].map(counts) == 1, genes["gene"]))


class PanelUser(AnalysisPage):
    """Fills the setting ``panel`` whenever the panel changes. The user may type other genes."""

    def __init__(self, session: Session, name: str, action: str) -> None:
        super().__init__(session, name, action)
        self._adopt_project()
        session.opened.connect(self._adopt_project)

    def refresh(self) -> None:
        project = self.session.project
        if project.results.get("select") is not self._followed:
            self._followed = project.results.get("select")
            settings: Any = self.session.settings(self.name)
            self.session.set_settings(self.name, replace(settings, panel=panel_names(project)))
        super().refresh()

    def _adopt_project(self) -> None:
        # A saved result keeps the genes that it was computed for.
        self._followed = self.result and self.session.project.results.get("select")
