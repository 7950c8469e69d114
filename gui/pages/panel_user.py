"""The page of an analysis whose gene list starts as the current panel."""

from dataclasses import replace
from typing import Any

import pandas as pd

from analysis.panel import MOST_DETAILED_GENES
from analysis.project import Project
from analysis.review.result import is_under_review
from gui.pages.analysis import AnalysisPage
from gui.session import Session


def _panel_ids(project: Project) -> list[str]:
    """Return the selected genes, as any review of them has left them."""
    selection: Any = project.results.get("select")
    if selection is None:
        return []
    if is_under_review(project.worksheet, selection):
        return [each.gene for each in project.worksheet.panel.members]
    return selection.genes["gene"][:MOST_DETAILED_GENES].tolist()


def panel_names(project: Project) -> tuple[str, ...]:
    """Return the genes of the current panel: by symbol, or by id where genes share a symbol."""
    ids = pd.Series(_panel_ids(project), dtype=object)
    if ids.empty or project.dataset is None:
        return ()
    symbols = project.dataset.genes["symbol"]
    # Looking a few ids up directly would first hash every gene, while the window waits.
    genes = pd.DataFrame({"gene": ids, "symbol": ids.map(symbols[symbols.index.isin(ids)])})
    counts = symbols[symbols.isin(genes["symbol"])].value_counts()
    return tuple(genes["symbol"].where(genes["symbol"].map(counts) == 1, genes["gene"]))


class PanelUser(AnalysisPage):
    """Fills the setting ``panel`` whenever the panel changes. The user may type other genes."""

    def __init__(self, session: Session, name: str, action: str) -> None:
        super().__init__(session, name, action)
        self._followed: object = None
        self._adopt_project()
        session.opened.connect(self._adopt_project)

    def refresh(self) -> None:
        project = self.session.project
        if _panel_ids(project) != self._followed:
            self._followed = _panel_ids(project)
            settings: Any = self.session.settings(self.name)
            self.session.set_settings(self.name, replace(settings, panel=panel_names(project)))
        super().refresh()

    def _adopt_project(self) -> None:
        # A saved result keeps the genes that it was computed for.
        self._followed = _panel_ids(self.session.project) if self.result else []
