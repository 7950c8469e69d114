"""The files that the study is read from, where the user corrects what was understood."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer, Signal

from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.io.orientation import ORIENTATIONS
from analysis.io.reading import join_samples
from analysis.project import Project
from analysis.study import make_study
from analysis.study_settings import StudySettings
from analysis.wording import listed
from gui.dialogs import ask, choose_files, choose_folder
from gui.forms.fields import AUTOMATIC, ChoiceField
from gui.pages.page import SplitPage
from gui.reading import ROLES, FileChoice
from gui.session import DATA, Session
from gui.widgets import button, clear, column, frame, label, row, scrolling, set_role, tooltip

_MOST_LISTED = 30
_READING = "Reading the files"
_ADVICE = (
    "Correct any role, then read the files again. Several expression files are merged as cohorts "
    "on their shared genes. A platform table turns probes into genes."
)
_LAYERS_ADVICE = "If these are different measurements of the same patients, use them as layers."


def _with_dataset(project: Project, dataset: Dataset) -> dict[str, Any]:
    """Return the changes that put a dataset in, keeping the study's settings if they still fit."""
    try:
        make_study(dataset, project.study_settings)
    except InputError:
        return {"dataset": dataset, "study_settings": StudySettings()}
    return {"dataset": dataset}


class FilesTab(SplitPage):
    """Lists the files with their roles, and reads them."""

    #: The files were read, and the study is ready.
    succeeded = Signal()
    #: The user has something to see or mend here.
    wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.choice = FileChoice()
        self.role_fields: dict[Path, ChoiceField] = {}
        self._is_of_project = self._opening = False
        self.orientation, self.sheet = ChoiceField(ORIENTATIONS), ChoiceField({})
        self._sheet_row = frame(column(label("Sheet", "field"), self.sheet, spacing=3))
        self.read_button = button("Read the files", self.run, "primary")
        self.layers_button = button("Use them as omics layers, to find subtypes", self._as_layers)
        self.advice, self._list = label(role="muted"), column(spacing=6)
        self.orientation.setToolTip(tooltip("Whether each row of the table is a gene or a sample."))
        self.sheet.setToolTip(
            tooltip("The sheet of the workbook that holds the expression values.")
        )
        self.side.addLayout(column(label("Orientation", "field"), self.orientation, spacing=3))
        self.side.addWidget(self._sheet_row)
        self.buttons.addWidget(self.read_button)
        adding = button("Add files…", self._add_files), button("Add folder…", self._add_folder)
        actions = row(*adding, self.layers_button, None)
        heading = label("What each file holds", "headline")
        self.main.addWidget(scrolling(column(heading, self.advice, self._list, actions, None)), 1)
        self.orientation.edited.connect(self._take_options)
        self.sheet.edited.connect(self._take_options)
        session.opened.connect(self._forget)
        session.failed.connect(self._note_failure)
        self._show(self.choice)

    def open_files(self, paths: list[Path]) -> None:
        """Read files as a new study."""
        self._sort(paths, self._start_anew)

    def take_files(self, paths: list[Path]) -> bool:
        """Add tables to the study. For more expression data, ask whether it is a new study."""
        self._sort(paths, self._add_dropped)
        return True

    def run(self) -> None:
        choice = self.choice
        if not choice.roles:
            return
        if self._is_of_project:
            self.session.change(
                lambda project: _with_dataset(project, choice.read()), _READING, self.succeeded.emit
            )
        elif self.session.may_discard():
            self.session.open(lambda: Project(dataset=choice.read()), _READING, self._adopt)

    def _sort(self, paths: list[Path], then: Callable[[FileChoice], object]) -> None:
        self.session.jobs.start(
            "sort files", lambda: FileChoice.guess_study(paths), then, label="Looking at the files"
        )

    def _start_anew(self, choice: FileChoice) -> None:
        self._is_of_project = False
        self._show(choice)
        self.wanted.emit()
        self.run()

    def _add_dropped(self, more: FileChoice) -> None:
        can_join = self.session.has_dataset if more.layers else self._is_of_project
        if more.paths("expression") and can_join:
            question = "Is this a new study, or another cohort to merge with the open one?"
            if more.layers:
                question = "Are these omics layers a new study, or part of the open one?"
            answer = ask(
                self, question, "New study", "Add layers" if more.layers else "Merge cohorts"
            )
            if answer == "New study":
                self._start_anew(more)
            elif answer:
                self._add(more)
        elif more.paths("expression") and (
            self.choice.paths("expression") or not self.choice.roles
        ):
            self._start_anew(more)
        else:
            self._add(more)

    def _add(self, more: FileChoice) -> None:
        if more.layers:
            waiting = [] if self._is_of_project else self.choice.paths("samples")
            self._pass_layers([*more.layers, *waiting])
        elif self.choice.roles or not self.session.has_dataset:
            self._show(self.choice.joined(more))
            self.run()
        else:
            self.session.change(partial(_joined, more), _READING, self.succeeded.emit)

    def _add_files(self) -> None:
        if paths := choose_files(self, "Add files"):
            self._sort(paths, self._add)

    def _add_folder(self) -> None:
        if folder := choose_folder(self, "Add a download folder"):
            self._sort([folder], self._add)

    def _adopt(self) -> None:
        self._is_of_project = self._opening = True
        if self.choice.layers:
            # The other pages must first forget the last project.
            QTimer.singleShot(0, self, partial(self._pass_layers, list(self.choice.layers)))

    def _forget(self) -> None:
        if not self._opening:
            self._is_of_project = False
            self._show(FileChoice())
        self._opening = False
        self.succeeded.emit()

    def _note_failure(self, key: str, message: str) -> None:
        if key == DATA and message and self.choice.roles:
            self.wanted.emit()
            self._lead_to_layers(len(self.choice.paths("expression")) > 1)

    def _lead_to_layers(self, likely: bool) -> None:
        """Matrices that cannot be merged are most often layers of the same patients."""
        set_role(self.layers_button, "primary" * likely)
        set_role(self.read_button, "primary" * (not likely))
        if likely:
            self.advice.setText(f"{_LAYERS_ADVICE} {_ADVICE}")

    def _as_layers(self) -> None:
        self.session.jobs.cancel(DATA)
        self._pass_layers(self.choice.paths("expression") + self.choice.paths("samples"))

    def _pass_layers(self, paths: list[Path]) -> None:
        self.session.files_passed.emit("Subtypes", paths)

    def _take_options(self) -> None:
        self.choice = replace(
            self.choice, sheet=self.sheet.value(), orientation=self.orientation.value()
        )

    def _set_role(self, paths: list[Path], field: ChoiceField) -> None:
        roles = self.choice.roles | dict.fromkeys(paths, field.value())
        self.choice = replace(self.choice, roles=roles)
        self._show_options()

    def _show(self, choice: FileChoice) -> None:
        self.choice = choice
        clear(self._list)
        self.role_fields.clear()
        # A download of one file for each sample would otherwise fill hundreds of lines.
        many = len(choice.roles) > _MOST_LISTED
        groups = [choice.paths(role) for role in ROLES] if many else [[p] for p in choice.roles]
        for paths in filter(None, groups):
            self._add_line(paths)
        self._show_options()

    def _add_line(self, paths: list[Path]) -> None:
        field = self.role_fields[paths[0]] = ChoiceField(ROLES)
        field.set_value(self.choice.roles[paths[0]])
        field.setFixedWidth(230)
        field.control.setAccessibleName(f"What {paths[0].name} holds")
        field.edited.connect(partial(self._set_role, paths, field))
        names = label(listed((path.name for path in paths), 2), "subheading")
        line = row(column(names, label(str(paths[0].parent), "small"), spacing=0), field, margin=10)
        line.setStretch(0, 1)
        self._list.addWidget(frame(line, "card"))

    def _show_options(self) -> None:
        choice, matrices = self.choice, self.choice.paths("expression")
        sheets = {name: name for path in matrices for name in choice.sheets[path]}
        self.sheet.set_choices({None: AUTOMATIC, **sheets})
        self.sheet.set_value(choice.sheet if choice.sheet in sheets else None)
        self.orientation.set_value(choice.orientation)
        self._take_options()
        self._sheet_row.setVisible(len(sheets) > 1)
        self.layers_button.setVisible(len(matrices) > 1)
        self._lead_to_layers(False)
        self.read_button.setEnabled(bool(choice.roles))
        self.advice.setText(_ADVICE if choice.roles else self._without_files())

    def _without_files(self) -> str:
        dataset = self.session.project.dataset
        if dataset is None:
            return "No file is open."
        names = listed(source.name for source in dataset.sources) or "a simulation"
        return (
            f"The data came from {names}, and are held in the project. You can add sample tables."
        )


def _joined(more: FileChoice, project: Project) -> dict[str, Any]:
    if project.dataset is None or more.paths("expression") or not more.paths("samples"):
        raise InputError(
            "Only sample tables can be added to the data of a saved project or of the example. To "
            "merge cohorts or apply a platform table, open all the original files together."
        )
    return _with_dataset(project, join_samples(project.dataset, more.paths("samples")))
