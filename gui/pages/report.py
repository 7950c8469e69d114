"""Report: choose the sections, look at the pages, and save or print them."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QWidget

from analysis.wording import counted
from gui.document_view import DocumentView
from gui.forms.form import SettingsForm
from gui.pages.analysis import NEEDS_DATA
from gui.pages.page import SplitPage
from gui.preferences import preference, remember
from gui.printing import print_document, save_document
from gui.report.document import Document
from gui.report.options import PARTS, ReportOptions
from gui.report.study import choices, study_document
from gui.session import Session
from gui.widgets import EmptyState, Stack, button, column, label, literal

_JOB = "report"


class ReportPage(SplitPage):
    """Lays the report out again whenever the project or the choices change."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        options = ReportOptions(paper=preference("paper", "a4"))
        self.form = SettingsForm(session.jobs, options, ("title", "paper"))
        self.parts = {name: QCheckBox(literal(text)) for name, text in PARTS.items()}
        self.length = label(role="small")
        self.preview, self.empty = DocumentView(session), EmptyState()
        self.save_button = button("Save PDF…", self.run, "primary")
        self.print_button = button("Print…", lambda: self._output(print_document))
        self._stack = Stack()
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self.preview)
        self._laid_out: object = None
        self.side.addWidget(self.form)
        self.side.addLayout(column(label("Sections", "field"), *self.parts.values(), spacing=6))
        for widget in (self.length, self.save_button, self.print_button):
            self.buttons.addWidget(widget)
        self.main.addWidget(self._stack, 1)
        self.form.edited.connect(self._keep_paper)
        session.changed.connect(self._release)
        for box in self.parts.values():
            box.setChecked(True)
            box.clicked.connect(self.refresh)

    def refresh(self) -> None:
        project = self.session.project
        offered = choices(project)
        for name, box in self.parts.items():
            box.setVisible(name in offered)
        left_out = tuple(name for name, box in self.parts.items() if not box.isChecked())
        options = replace(self.form.settings(), omit=left_out)
        if self._laid_out == (project, options):
            return
        self._laid_out = project, options
        self._allow_output(False)
        self.problem.say("")
        if project.dataset is None and not project.results:
            self.empty.say("Put the data, results and methods into one PDF.", NEEDS_DATA)
            self._stack.setCurrentWidget(self.empty)
            return
        self.empty.say("", "Laying out the report…")
        self.session.jobs.start(
            _JOB, lambda: study_document(project, options), self._show, self.problem.say
        )

    def run(self) -> None:
        self._output(save_document)

    def _output(self, use: Callable[[QWidget, Session, Document], None]) -> None:
        if self.preview.document and self.save_button.isEnabled():
            use(self, self.session, self.preview.document)

    def _release(self) -> None:
        """Let go of a replaced project, whose matrices may be large."""
        if not self.isVisible():
            self._laid_out = None
            self.preview.show_document(None)

    def _keep_paper(self, options: ReportOptions) -> None:
        remember("paper", options.paper)
        self.refresh()

    def _show(self, document: Document) -> None:
        self.preview.show_document(document)
        self.length.setText(counted(len(document.pages), "page"))
        self._stack.setCurrentWidget(self.preview)
        self._allow_output(True)

    def _allow_output(self, allowed: bool) -> None:
        self.save_button.setEnabled(allowed)
        self.print_button.setEnabled(allowed)
