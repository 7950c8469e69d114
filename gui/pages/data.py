"""Data: the study, and the files that it was read from."""

from gui.pages.page import TabbedPage
from gui.pages.study_tab import StudyTab
from gui.session import Session


class DataPage(TabbedPage):
    """Shows the study."""

    analyses = ("overview",)

    def __init__(self, session: Session) -> None:
        super().__init__(session, {"Study": StudyTab})
