"""The page of an analysis whose gene list starts as the current panel."""

from collections import Counter
from dataclasses import replace
from typing import Any

from analysis.panel import MOST_DETAILED_GENES
from analysis.project import Project
from analysis.review.result import is_under_review
from gui.pages.analysis import AnalysisPage
from gui.session import Session


def _panel(project: Project) -> list[tuple[str, str]]:
    """Return the id and symbol of each selected gene, as any review has left them."""
    selection: Any = project.results.get("select")
    if selection is None:
        return []
    if is_under_review(project.worksheet, selection):
        return [(each.gene, each.symbol) for each in project.worksheet.panel.members]
    genes = selection.genes[:MOST_DETAILED_GENES]
    return list(zip(genes["gene"], genes["symbol"], strict=True))


def panel_names(project: Project) -> tuple[str, ...]:
    """Return the genes of the current panel: by symbol, or by id where genes share a symbol."""
    if project.dataset is None:
        return ()
    panel = _panel(project)
    wanted = {symbol for gene, symbol in panel if symbol != gene}
    symbols = project.dataset.genes["symbol"].to_numpy() if wanted else ()
    counts = Counter(filter(wanted.__contains__, symbols))
    return tuple(symbol if counts[symbol] == 1 else gene for gene, symbol in panel)


class PanelUser(AnalysisPage):
    """Fills the setting ``panel`` whenever the panel changes. The user may type other genes."""

    def __init__(self, session: Session, name: str, action: str) -> None:
        super().__init__(session, name, action)
        self._followed: object = None
        self._adopt_project()
        session.opened.connect(self._adopt_project)

    def refresh(self) -> None:
        project = self.session.project
        if _panel(project) != self._followed:
            self._followed = _panel(project)
            settings: Any = self.session.settings(self.name)
            self.session.set_settings(self.name, replace(settings, panel=panel_names(project)))
        super().refresh()

    def _adopt_project(self) -> None:
        # A saved result keeps the genes that it was computed for.
        self._followed = _panel(self.session.project) if self.result else []
