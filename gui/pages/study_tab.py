"""The study as it stands: its outcome and filters, its samples, and what was inferred."""

from typing import cast

import pandas as pd
from PySide6.QtCore import Qt

from analysis.project import Project
from analysis.study import Study
from analysis.wording import counted, listed
from gui.content import Section, Table, Text
from gui.forms.fields import ChoiceField
from gui.forms.study_form import StudyForm
from gui.pages.page import SplitPage
from gui.result_view import ResultView
from gui.session import Session
from gui.tables import RawTable
from gui.views import sections_of
from gui.widgets import button, without_options

_BASIC = ("outcome", "control", "scale", "normalisation", "where", "exclude", "protein_coding")
_OVERVIEW = "overview"


def _matrix(study: Study) -> pd.DataFrame:
    dataset = study.dataset
    matrix = pd.DataFrame(dataset.values.T, columns=dataset.samples.index, copy=False)
    for name, ids in (("symbol", dataset.genes["symbol"]), ("gene", dataset.genes.index)):
        # Without a type, pandas would search every name for dates while it holds the GIL.
        texts = pd.Series(ids.to_numpy(), dtype=object, copy=False)
        matrix.insert(0, name, texts, allow_duplicates=True)
    return matrix


def _previews(study: Study) -> list[Section]:
    concerned = [
        (item, without_options(note.message)) for note in study.notes for item in note.items
    ]
    items = Table(
        "The samples and genes concerned", pd.DataFrame(concerned, columns=["id", "note"])
    )
    lines = [
        Text(
            without_options(note.message) + f" ({listed(note.items, 4)})" * bool(note.items),
            "note" if note.kind == "warning" else "body",
        )
        for note in study.notes
    ]
    classes = pd.DataFrame({"class": study.classes, "samples": study.summary.class_sizes})
    classes["patients"] = [len(set(study.patients[study.labels == n])) for n in classes.index]
    classes["role"] = ["control" if c == study.settings.control else "case" for c in study.classes]
    samples = study.dataset.samples.reset_index(allow_duplicates=True)
    return [
        Section(
            f"What was understood ({len(lines)})",
            [
                *[Table("Classes", classes)] * bool(study.classes),
                *lines,
                *[items] * bool(concerned),
            ],
        ),
        Section("Expression", [RawTable("Values as read, before normalisation", _matrix(study))]),
        Section("Sample table", [RawTable("Annotations of every sample", samples)]),
    ]


def _warnings(study: Study) -> list[str]:
    warnings = [note.message for note in study.notes if note.kind == "warning"]
    if not study.classes:
        warnings.insert(
            0,
            "No outcome is chosen, and a panel needs one. Choose it at the left, or drop a "
            "sample table on this window.",
        )
    return warnings


def _content(project: Project) -> tuple[str, list[str], list[Section]]:
    study = project.study
    if _OVERVIEW in project.results and project.is_current(_OVERVIEW):
        overview = project.results[_OVERVIEW]
        notes = [*_warnings(study), *overview.notes]
        return overview.headline, notes, [*sections_of(_OVERVIEW, overview), *_previews(study)]
    kind = "simulated " * study.dataset.simulated + "sample"
    size = f"{counted(len(study.samples), kind)} and {counted(len(study.genes), 'gene')}."
    waiting = Section("Samples", [Text("The map of the samples is not drawn yet.", "small")])
    return size, _warnings(study), [waiting, *_previews(study)]


class StudyTab(SplitPage):
    """Maps the samples again after every change, so it has no Run button."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.form = StudyForm(session, (*_BASIC, "candidates", "reference_genes"), _BASIC)
        self.view = ResultView(session)
        self.next_button = button("", self._go_on, "primary")
        self._mapped: object = None
        self._shown: tuple[object, object] | None = None
        self.side.addWidget(self.form)
        self.buttons.addWidget(self.next_button)
        self.main.addWidget(self.view, 1)
        session.failed.connect(self._show_failure)
        session.opened.connect(self._forget)
        # A map that fails or is cancelled changes no project, yet the last one must not stay.
        session.jobs.changed.connect(self._refresh_if_seen, Qt.ConnectionType.QueuedConnection)

    def run(self) -> None:
        if self.session.has_dataset:
            self.session.run(_OVERVIEW, self.session.settings(_OVERVIEW))

    def arrive(self) -> None:
        self.form.fields["outcome"].control.setFocus()

    def _next_step(self) -> tuple[str, str]:
        """Return what comes next, and its page if that is another."""
        project = self.session.project
        if project.dataset is None or project.study.classes:
            return "select a panel", "Panel"
        return ("find subtypes", "Subtypes") if project.layers else ("choose the outcome", "")

    def _go_on(self) -> None:
        if page := self._next_step()[1]:
            self.session.page_wanted.emit(page, True)
        else:
            self.arrive()
            cast(ChoiceField, self.form.fields["outcome"]).control.showPopup()

    def refresh(self) -> None:
        project = self.session.project
        self.next_button.setText(f"Next: {self._next_step()[0]}")
        self.next_button.setEnabled(project.dataset is not None)
        if project.dataset is None:
            self.view.show_sections("No expression data is open.", (), [])
            return
        summary = project.study.summary
        current = _OVERVIEW in project.results and project.is_current(_OVERVIEW)
        if not current and summary is not self._mapped:
            self._mapped = summary
            self.run()
        # The last map stays while the next is computed, so that a click does not blank the page.
        waiting = _OVERVIEW in self.session.jobs and _OVERVIEW in project.results
        if not waiting and self._shown != (summary, current):
            self._shown = summary, current
            self.view.load(lambda: _content(project))

    def _show_failure(self, key: str, message: str) -> None:
        if key == _OVERVIEW:
            self.problem.say(message)

    def _forget(self) -> None:
        self._shown = self._mapped = None
        self._refresh_if_seen()
