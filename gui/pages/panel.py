"""Panel: select genes, then see the gene sets and the network around them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from analysis.selection.settings import SelectionSettings
from gui.forms.study_form import StudyForm
from gui.pages.analysis import AnalysisPage
from gui.pages.method_notes import METHOD_NOTES
from gui.pages.page import Page, TabbedPage
from gui.pages.panel_user import PanelUser
from gui.relevance import unused
from gui.review.reviewer import Reviewer
from gui.review.tabs import ComparisonTab, ReviewTab
from gui.session import Session
from gui.widgets import label

_BASIC = ("method", "size", "reference", "voters")
_LIMITS = ("protein_coding", "candidates")


def _names() -> list[str]:
    return list(dict.fromkeys([*_BASIC, *SelectionSettings.options()]))


class SelectionTab(AnalysisPage):
    """Selects the panel. The limits on genes belong to the study, and are offered here too."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "select", "Select panel", _names(), _BASIC)
        self.method_note = label(role="small")
        self.form.fields["method"].lines.addWidget(self.method_note)
        self.limits = StudyForm(session, _LIMITS, _LIMITS)
        self.limits.retitle("candidates", "Only genes that another file or assay measures")
        self.form.add_above_advanced(self.limits)
        self.offer_next("validate", "Validation")

    def refresh(self) -> None:
        super().refresh()
        settings: Any = self.session.settings(self.name)
        self.method_note.setText(METHOD_NOTES.get(settings.method, ""))
        idle = unused(settings)
        for name, line in self.form.rows.items():
            line.setVisible(name not in idle)


class EnrichmentTab(PanelUser):
    """Finds the gene sets that the panel, or any typed list, is rich in."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "enrich", "Find gene sets")
        self.form.hint("sets", "GO processes")

    def needs(self) -> str:
        has_genes = self.form.fields["panel"].value()
        return "" if has_genes else "Select a panel first, or type some genes at the left."


def _network_tab(session: Session) -> PanelUser:
    return PanelUser(session, "network", "Infer network")


class PanelPage(TabbedPage):
    """Everything about the panel's genes."""

    analyses = ("select", "validate", "review", "enrich", "network")

    def __init__(self, session: Session) -> None:
        reviewer = Reviewer(session)
        tabs: dict[str, Callable[[Session], Page]] = {
            "Selection": SelectionTab,
            "Review": partial(ReviewTab, reviewer=reviewer),
            "Compare panels": partial(ComparisonTab, reviewer=reviewer),
            "Enrichment": EnrichmentTab,
            "Network": _network_tab,
        }
        super().__init__(session, tabs)
