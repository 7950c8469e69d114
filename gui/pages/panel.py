"""Panel: select genes, then see the gene sets and the network around them."""

from collections.abc import Callable
from functools import partial

from gui.forms.study_form import StudyForm
from gui.pages.analysis import AnalysisPage
from gui.pages.page import Page, TabbedPage
from gui.pages.panel_user import PanelUser
from gui.review.reviewer import Reviewer
from gui.review.tabs import ComparisonTab, ReviewTab
from gui.session import Session

_LIMITS = ("protein_coding", "candidates")


class SelectionTab(AnalysisPage):
    """Selects the panel. The limits on genes belong to the study, and are offered here too."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "select", "Select panel")
        self.limits = StudyForm(session, _LIMITS, _LIMITS)
        self.limits.retitle("candidates", "Only genes that another file or assay measures")
        self.form.add_above_advanced(self.limits)
        self.offer_next("validate", "Validation")


class EnrichmentTab(PanelUser):
    """Finds the gene sets that the panel, or any typed list, is rich in."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "enrich", "Find gene sets")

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
