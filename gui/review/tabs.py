"""Review a panel gene by gene, and compare the named panels."""

from functools import partial
from typing import Any, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QVBoxLayout

from analysis.errors import InputError
from analysis.model import Model
from analysis.review.card import GeneCard, gene_card
from analysis.review.result import is_under_review, started_from
from analysis.review.worksheet import NamedPanel, Verdict, Worksheet
from gui.guard import guarded
from gui.pages.model_files import save_locked
from gui.pages.page import Page
from gui.result_view import ResultView
from gui.review.estimates import Estimates
from gui.review.panel_list import PanelList
from gui.review.reviewer import Reviewer
from gui.saving import export_table
from gui.session import DATA, STUDY, Session
from gui.views.gene_card import card_headline, card_notes, card_sections
from gui.widgets import Banner, EmptyState, Stack, button, column, frame, row, set_role

_VERDICTS: dict[Verdict, tuple[str, str]] = {
    "accepted": ("Accept", "A"),
    "rejected": ("Reject", "R"),
    "open": ("Leave open", "O"),
}
_PURPOSE = "See the evidence for each gene, accept or reject it, and watch the panel's figures."


class ReviewTab(Page):
    """The panel's genes at the left; its figures and the card of one gene at the right."""

    def __init__(self, session: Session, reviewer: Reviewer) -> None:
        super().__init__(session)
        self.reviewer = reviewer
        self.card: GeneCard | None = None
        self.list, self.estimates, self.view = PanelList(reviewer), Estimates(), ResultView(session)
        self.problem = Banner("error")
        self.start_button = button("Review the selected panel", self.list.start, "primary")
        self.newer_button = button(
            "The selection has changed. Review it as a new panel", self.list.start, "link"
        )
        self.empty, self._stack = EmptyState(self.start_button), Stack()
        self._add_decision_bar()
        evidence = column(self.newer_button, self.estimates, self.view)
        evidence.setStretch(2, 1)
        work = row(self._side(), evidence, spacing=14)
        work.setStretch(1, 1)
        self._stack.addWidget(self.empty)
        self._stack.addWidget(frame(work))
        self.setLayout(column(self.problem, self._stack))
        self._card_of: tuple | None = None
        self._unasked: Worksheet | None = None
        self._add_keys()
        self.list.refused.connect(self.problem.say)
        reviewer.failed.connect(self.problem.say)
        session.focus_changed.connect(self._refresh_if_seen)
        session.theme_changed.connect(self._refresh_if_seen)

    def _side(self) -> QFrame:
        reviewer = self.reviewer
        self.undo_button = button("Undo", reviewer.undo, "compact", "Ctrl+Z")
        self.redo_button = button("Redo", reviewer.redo, "compact", "Ctrl+Y")
        self.export_button = button(
            "Export…", self._export, "compact", "Save all decisions and notes."
        )
        self.lock_button = button("Lock model…", self._lock, "compact", "Save a model.json.")
        tip = "Score another cohort with this panel. With known classes, that validates it."
        self.score_button = button("Try a cohort", self._score, "compact", tip)
        edits = row(self.undo_button, self.redo_button, self.export_button, spacing=6)
        uses = row(self.lock_button, self.score_button, spacing=6)
        go_on = partial(self.session.page_wanted.emit, "Report", True)
        self.next_button = button("Next: write the report", go_on, "primary")
        side = frame(column(self.list, edits, uses, self.next_button, spacing=6, margin=10), "card")
        side.setFixedWidth(268)
        return side

    def _add_decision_bar(self) -> None:
        self.verdicts = {
            verdict: button(text, partial(self.decide, verdict), tip=f"Key {key}")
            for verdict, (text, key) in _VERDICTS.items()
        }
        self.note = QLineEdit(placeholderText="Note on this gene")
        self.note.setAccessibleName("Note")
        self.note.textEdited.connect(self._keep_note)
        self.note.returnPressed.connect(self.list.genes.setFocus)
        tip = "Run five quick methods on every fold, to see which of them choose each gene."
        self.ask_button = button("Ask other methods", self.reviewer.ask_other_methods, "link", tip)
        bar = row(*self.verdicts.values(), self.note, self.ask_button, spacing=6)
        cast(QVBoxLayout, self.view.layout()).insertLayout(1, bar)

    def _add_keys(self) -> None:
        actions = {key: partial(self.decide, verdict) for verdict, (_, key) in _VERDICTS.items()}
        actions |= {"N": partial(self.note.setFocus), "Ctrl+Z": partial(self.reviewer.undo)}
        actions |= dict.fromkeys(("Ctrl+Y", "Ctrl+Shift+Z"), partial(self.reviewer.redo))
        for key, act in actions.items():
            shortcut = QShortcut(QKeySequence(key), self)
            shortcut.setContext(Qt.ShortcutContext.WindowShortcut)
            shortcut.activated.connect(act)

    @property
    def gene(self) -> str:
        """The gene on the card: the one in focus, or else the panel's first."""
        decisions = self.reviewer.worksheet.panel.decisions
        return self.session.focus.gene or (decisions[0].gene if decisions else "")

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._follow_selection()
        self.refresh()

    def _follow_selection(self) -> None:
        """Review the selection unasked, unless that would displace any of the reviewer's work."""
        worksheet = self.reviewer.worksheet
        selection: Any = self.session.project.results.get("select")
        if selection is None or is_under_review(worksheet, selection):
            return
        if not worksheet.panels or worksheet == self._unasked:
            try:
                self._unasked = started_from(Worksheet(), selection)
            except InputError as error:
                self.problem.say(str(error))
            else:
                self.problem.say("")
                self.reviewer.show(self._unasked)
                self.list.genes.setFocus()

    def run(self) -> None:
        if not self.reviewer.worksheet.panels and self.start_button.isEnabled():
            self.list.start()
        else:
            self.reviewer.measure(again=True)

    def refresh(self) -> None:
        reviewer, selection = self.reviewer, self.session.project.results.get("select")
        worksheet = reviewer.worksheet
        self._stack.setCurrentIndex(bool(worksheet.panels))
        if not worksheet.panels:
            self.empty.say(_PURPOSE, "" if selection else "Select a panel first.")
            self.start_button.setEnabled(selection is not None)
            return
        reviewer.measure()
        self.newer_button.setVisible(bool(selection and not is_under_review(worksheet, selection)))
        self.list.refresh(self.gene)
        self.estimates.show_panel(
            worksheet.panel, reviewer.review if reviewer.is_measured else None
        )
        self.undo_button.setEnabled(bool(reviewer.past))
        self.redo_button.setEnabled(bool(reviewer.future))
        self.ask_button.setVisible(not (reviewer.review and reviewer.review.opinions))
        for each in (self.lock_button, self.score_button):
            each.setEnabled(self._model() is not None)
        self._show_decision(worksheet.panel)
        self._seek_card(worksheet.panel)

    def decide(self, verdict: Verdict) -> None:
        """Give the gene on the card a verdict. A gene from elsewhere thereby joins the list."""
        try:
            if self.reviewer.worksheet.panels and (panel := self._with_gene()):
                self.reviewer.edit_panel(panel.decided(self.gene, verdict))
        except InputError as error:
            self.problem.say(str(error))

    def _with_gene(self) -> NamedPanel | None:
        panel, dataset, gene = (
            self.reviewer.worksheet.panel,
            self.session.project.dataset,
            self.gene,
        )
        if panel.decision(gene):
            return panel
        if dataset and gene in dataset.genes.index:
            return panel.with_gene(gene, dataset.genes.at[gene, "symbol"])
        return None

    def _keep_note(self, text: str) -> None:
        panel = self.reviewer.worksheet.panel.noted(self.gene, text)
        self.reviewer.edit_panel(panel, typing=self.gene)

    def _show_decision(self, panel: NamedPanel) -> None:
        decision = panel.decision(self.gene)
        for verdict, each in self.verdicts.items():
            set_role(each, "chosen" if decision and decision.verdict == verdict else "")
        self.verdicts["open"].setText("Leave open" if decision else "Add to the panel")
        self.note.setEnabled(decision is not None)
        if self.note.text() != (note := decision.note if decision else ""):
            self.note.setText(note)

    def _seek_card(self, panel: NamedPanel) -> None:
        project, gene, review = self.session.project, self.gene, self.reviewer.review
        sources = [id(project.results.get(name)) for name in ("select", "validate", "survival")]
        study = project.open_study and project.study.summary
        wanted = gene, study, id(project.new_samples), sources, review and review.picks
        if wanted == self._card_of:
            return
        if not self._card_of or gene != self._card_of[0]:
            # A verdict must never be given beside the last gene's name.
            decision = panel.decision(gene)
            self.view.headline.setText(f"{decision.symbol if decision else gene}…")
        self._card_of = wanted
        self.session.jobs.start(
            "gene card",
            lambda: gene_card(project, gene, panel.selection),
            self._show_card,
            lambda why: self.view.show_sections(gene, [why], []),
            after=(DATA, STUDY),
        )

    def _show_card(self, card: GeneCard) -> None:
        self.card = card
        self.view.show_sections(card_headline(card), card_notes(card), card_sections(card))

    def _model(self) -> Model | None:
        review, panel = self.reviewer.review, self.reviewer.worksheet.panel
        ready = review and self.reviewer.is_measured and review.of_procedure(panel)
        return review.model_of(panel) if review and ready else None

    def _lock(self) -> None:
        if model := self._model():
            save_locked(self, self.session, model)

    def _score(self) -> None:
        self.session.drop_result("predict")
        self.session.set_project(self.session.project.changed(model=self._model()))
        self.session.page_wanted.emit("Score patient", True)

    def _export(self) -> None:
        if review := self.reviewer.review:
            export_table(self, self.session, "decisions", review.decisions)


class ComparisonTab(Page):
    """The named panels side by side, with every decision, as the report prints them."""

    def __init__(self, session: Session, reviewer: Reviewer) -> None:
        super().__init__(session)
        self.reviewer = reviewer
        self.view, self.empty, self._stack = ResultView(session), EmptyState(), Stack()
        self.stale = Banner("warning")
        self.empty.say("Compare named panels on the same folds.", "Start one on the Review tab.")
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self.view)
        self.setLayout(column(self.stale, self._stack))

    def run(self) -> None:
        self.reviewer.measure(again=True)

    def refresh(self) -> None:
        self.reviewer.measure()
        review = self.reviewer.review
        self._stack.setCurrentIndex(review is not None)
        stale = review is not None and not self.reviewer.is_measured
        self.stale.say("The panels have not been measured on the present data yet." * stale)
        if review is not None and review is not self.view.result:
            self.view.show_result("review", review)
