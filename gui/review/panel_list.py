"""The choice of named panel, its genes, and the ways to add one."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QInputDialog, QLineEdit, QListWidget, QMenu, QWidget

from analysis.errors import InputError
from analysis.review.card import find_gene
from analysis.review.result import started_from
from analysis.review.substitutes import next_best
from analysis.review.worksheet import NamedPanel, Origin
from gui.menus import add_action
from gui.review.reviewer import Reviewer
from gui.review.signs import sign
from gui.widgets import button, column, label, literal, row, tooltip

_OFFER = "next best"


class PanelList(QWidget):
    """The side of the Review tab. The selected row is the gene in focus."""

    #: Why an edit was refused.
    refused = Signal(str)

    def __init__(self, reviewer: Reviewer) -> None:
        super().__init__()
        self.reviewer, self.session = reviewer, reviewer.session
        self.panels = QComboBox()
        self.panels.setAccessibleName("Named panel")
        self.panels.setMinimumWidth(1)
        self.menu = QMenu(self)
        self._new = add_action(self.menu, "&New from the selection", self.start)
        add_action(self.menu, "&Duplicate", self._duplicate)
        add_action(self.menu, "&Rename…", self._rename)
        add_action(self.menu, "De&lete", lambda: reviewer.edit(reviewer.worksheet.removed()))
        more = button("Panels…", lambda: None, "compact", "Add, rename or delete a named panel.")
        more.setMenu(self.menu)
        self.genes = QListWidget()
        self.genes.setAccessibleName("Genes under review")
        self.genes.setProperty("role", "pages")
        self.genes.setStyleSheet("QListWidget::item { padding: 2px 4px; }")
        self.genes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.offer_button = button("", self._take_offer, "primary")
        self.adder = QLineEdit(placeholderText="Add a gene by any name")
        self.adder.setAccessibleName("Add a gene")
        keys = label("A accepts, R rejects, O leaves open, N notes", "small")
        head = row(self.panels, more, spacing=6)
        head.setStretch(0, 1)
        self.setLayout(column(head, self.genes, keys, self.offer_button, self.adder, spacing=6))
        self._offer: tuple[str, str] | None = None
        self._offered_for: object = None
        self.panels.activated.connect(
            lambda n: reviewer.show(replace(reviewer.worksheet, current=n))
        )
        self.genes.currentRowChanged.connect(self._share_focus)
        self.adder.returnPressed.connect(self._add_typed)

    def refresh(self, gene: str) -> None:
        """Show the current panel, with a gene selected."""
        worksheet = self.reviewer.worksheet
        decisions, theme = worksheet.panel.decisions, self.session.theme
        self._new.setEnabled("select" in self.session.project.results)
        self.panels.clear()
        self.panels.addItems([panel.name for panel in worksheet.panels])
        self.panels.setCurrentIndex(worksheet.current)
        marks = self._marks(worksheet.panel)
        signs = {verdict: sign(verdict, theme) for verdict in {each.verdict for each in decisions}}
        with QSignalBlocker(self.genes):
            if self.genes.count() != len(decisions):
                self.genes.clear()
                self.genes.addItems([""] * len(decisions))
            for place, each in enumerate(decisions):
                item, mark = self.genes.item(place), marks.get(each.gene, "")
                item.setText(each.symbol + "  *" * bool(mark))
                item.setIcon(signs[each.verdict])
                item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, each.verdict)
                item.setToolTip(tooltip(". ".join(filter(None, [each.verdict, mark, each.note]))))
                item.setForeground(QColor(theme.muted if each.verdict == "rejected" else theme.ink))
            ids = [each.gene for each in decisions]
            self.genes.setCurrentRow(ids.index(gene) if gene in ids else -1)
        self._seek_offer(worksheet.panel)

    def start(self) -> None:
        """Add a named panel that holds the automatic selection."""
        selection: Any = self.session.project.results["select"]
        try:
            self.reviewer.edit(started_from(self.reviewer.worksheet, selection))
        except InputError as error:
            self.refused.emit(str(error))
        self.genes.setFocus()

    def _marks(self, panel: NamedPanel) -> dict[str, str]:
        review = self.reviewer.review
        if review is None or "marks" not in review.evidence:
            return {}
        rows = review.evidence[review.evidence["panel"] == panel.name]
        return dict(zip(rows["gene"], rows["marks"], strict=True))

    def _seek_offer(self, panel: NamedPanel) -> None:
        study = self.session.project.open_study
        has_room = panel.rejected and len(panel.members) < panel.selection.size
        ids = [[each.gene for each in part] for part in (panel.members, panel.rejected)]
        wanted = (study.summary, panel.selection, ids) if study and has_room else None
        self.offer_button.setVisible(wanted is not None)
        if wanted == self._offered_for:
            return
        self._offered_for = wanted
        self.session.jobs.cancel(_OFFER)
        self._show_offer(None, "Finding the next best…")
        if study and wanted:
            self.session.jobs.start(
                _OFFER,
                lambda: next_best(study, panel),
                self._show_offer,
                lambda _: self._show_offer(None),
            )

    def _show_offer(
        self, offer: tuple[str, str] | None, otherwise: str = "No gene to offer"
    ) -> None:
        self._offer = offer
        self.offer_button.setText(literal(f"Add next best: {offer[1]}") if offer else otherwise)
        self.offer_button.setEnabled(offer is not None)

    def _take_offer(self) -> None:
        if self._offer:
            self._add(self._offer, "next best")

    def _add_typed(self) -> None:
        name, project = self.adder.text(), self.session.project
        if name.strip():
            self.session.jobs.start(
                "find gene", lambda: find_gene(project.study, name), self._add, self.refused.emit
            )

    def _add(self, found: tuple[str, str], origin: Origin = "added by hand") -> None:
        self.refused.emit("")
        try:
            self.reviewer.edit_panel(self.reviewer.worksheet.panel.with_gene(*found, origin))
        except InputError as error:
            self.refused.emit(str(error))
        self.adder.clear()
        self.session.set_focus(gene=found[0])
        self.genes.setFocus()

    def _share_focus(self, place: int) -> None:
        if place >= 0:
            self.session.set_focus(gene=self.reviewer.worksheet.panel.decisions[place].gene)

    def _duplicate(self) -> None:
        self.reviewer.edit(self.reviewer.worksheet.added(self.reviewer.worksheet.panel))

    def _rename(self) -> None:
        current = self.reviewer.worksheet.panel.name
        name, agreed = QInputDialog.getText(self, "Rename the panel", "Name", text=current)
        try:
            if agreed:
                self.reviewer.edit(self.reviewer.worksheet.renamed(name))
        except InputError as error:
            self.refused.emit(str(error))
