"""Find subtypes, name them, cross them with a clinical column and build a panel for them."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QMenu, QWidget

from analysis.project import Project
from analysis.subtyping.naming import COLUMN, named, with_subtypes
from analysis.subtyping.result import SubtypeResult
from analysis.subtyping.settings import SubtypeSettings
from gui import dialogs
from gui.forms.fields import ChoiceField
from gui.pages.follow_up import FollowUpPage
from gui.session import Session
from gui.views import subtype_evidence
from gui.views.subtype import CLINICAL
from gui.widgets import button, column, frame, literal, row, tooltip

_NAMING = "naming subtypes"


class NamesDialog(QDialog):
    """One line for each subtype's name."""

    def __init__(self, parent: QWidget, result: SubtypeResult) -> None:
        super().__init__(parent)
        self.setWindowTitle("Name the subtypes")
        self.lines: list[QLineEdit] = []
        form = QFormLayout()
        for at, (name, size) in enumerate(result.summary()[["subtype", "patients"]].to_numpy()):
            line = QLineEdit("" if name == str(at + 1) else name)
            line.setPlaceholderText(f"Subtype {at + 1}")
            line.setMaxLength(60)
            line.setMinimumWidth(240)
            form.addRow(f"Subtype {at + 1} ({size:,} patients)", line)
            self.lines.append(line)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(form, buttons, spacing=14, margin=16))


class SubtypeTab(FollowUpPage):
    """The subtypes of the project's layers. Each layer's scale is set beside that layer."""

    def __init__(self, session: Session) -> None:
        names = [name for name in SubtypeSettings.options() if "scale" not in name]
        super().__init__(session, "subtype", "Find subtypes", names)
        self.cross = ChoiceField({})
        self.cross.control.face = "Cross with a clinical column"
        self.cross.control.setAccessibleName(self.cross.control.face)
        self.cross.setToolTip(tooltip("Counts the patients of each subtype by any column."))
        self.cross.edited.connect(self._cross)
        self.sources = QMenu(self)
        self.sources.aboutToShow.connect(self._offer_sources)
        tip = "Makes the subtypes the outcome, so that a few genes can assign a new patient."
        self.panel_button = button("Build a panel", lambda: None, tip=tip)
        self.panel_button.setMenu(self.sources)
        self.name_button = button(
            "Name…", self._ask_names, tip="Gives the subtypes your own names."
        )
        self.add_follow_up(self.cross)
        self.add_follow_up(frame(row(self.name_button, self.panel_button, spacing=6)))
        self.offer_next("write the report", "Report")

    def needs(self) -> str:
        return "" if self.session.project.layers else "Add at least one layer, on the Layers tab."

    def refresh(self) -> None:
        super().refresh()
        if self.result is not None:
            self.panel_button.setEnabled(self.session.project.is_current(self.name))

    def show_result(self, result: Any) -> None:
        super().show_result(result)
        self.cross.set_choices({name: name for name in result.patients.columns})

    def _cross(self) -> None:
        self.session.set_focus(group=subtype_evidence.COLUMN + self.cross.value())
        tabs = self.view.tabs
        titles = [tabs.tabText(place) for place in range(tabs.count())]
        if CLINICAL in titles:
            tabs.setCurrentIndex(titles.index(CLINICAL))

    def _ask_names(self) -> None:
        dialog = NamesDialog(self, self.result)
        dialog.accepted.connect(lambda: self._rename([line.text() for line in dialog.lines]))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _rename(self, names: list[str]) -> None:
        result, session = self.result, self.session

        def keep(renamed: SubtypeResult) -> None:
            if self.result is result:
                results = session.project.results | {self.name: renamed}
                session.set_project(session.project.changed(results=results))

        self.problem.say("")
        session.jobs.start(_NAMING, partial(named, result, names), keep, self.problem.say)

    def _offer_sources(self) -> None:
        self.sources.clear()
        if self.session.project.dataset is not None:
            self.sources.addAction("From the open expression data", partial(self._build_panel, ""))
        for layer in self.result.layers:
            text = literal(f"From the layer {layer.name}")
            self.sources.addAction(text, partial(self._build_panel, layer.name))

    def _build_panel(self, layer: str) -> None:
        result: SubtypeResult = self.result
        question = f"The layer {layer} will take the place of the open expression data."
        replaces = layer and self.session.project.dataset is not None
        if replaces and not dialogs.ask(self, question, "Replace"):
            return

        def work(project: Project) -> dict[str, Any]:
            if layer:
                dataset = project.layers[layer]
                settings = next(x.study_settings for x in result.layers if x.name == layer)
            else:
                dataset, settings = project.study.dataset, project.study_settings
            return {
                "dataset": with_subtypes(dataset, result),
                "study_settings": replace(settings, outcome=COLUMN, control=""),
            }

        done = partial(self.session.page_wanted.emit, "Panel", True)
        self.session.change(work, "Making the subtypes the outcome", done)
