"""Data: the study, and the files that it is read from."""

from pathlib import Path

from gui.pages.files_tab import FilesTab
from gui.pages.page import TabbedPage
from gui.pages.study_tab import StudyTab
from gui.session import Session


class DataPage(TabbedPage):
    """Shows the files while they are read or need mending, and the study once it is ready."""

    analyses = ("overview",)

    def __init__(self, session: Session) -> None:
        self.files = FilesTab(session)
        super().__init__(session, {"Study": StudyTab, "Files": lambda _: self.files})
        self.page_of("Files")
        self.show_tab("Study" if session.has_dataset else "Files")
        self.files.wanted.connect(lambda: self.show_tab("Files"))
        self.files.succeeded.connect(lambda: self.show_tab("Study"))

    def take_files(self, paths: list[Path]) -> bool:
        return self.files.take_files(paths)
