"""Score patient: a locked model and a file give a call, and a page to print."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from PySide6.QtWidgets import QWidget

from analysis.dataset import Dataset
from analysis.model import Gene, Model, load_model
from analysis.outcome import class_names, grouping_columns
from analysis.prediction import PredictionSettings
from analysis.project import Project
from analysis.refit import absent_genes, is_source_of, refit_without
from analysis.review.result import lacks_edits
from analysis.validation.settings import ValidationSettings
from analysis.wording import counted, listed, with_interval
from gui.dialogs import choose_file, choose_files
from gui.forms.form import SettingsForm
from gui.pages.analysis import AnalysisPage
from gui.pages.model_files import save_locked
from gui.plots.painting import elided
from gui.preferences import preference, remember
from gui.printing import print_document, save_document
from gui.reading import FileChoice
from gui.report.document import Document
from gui.report.options import ReportOptions
from gui.report.patient import patient_document
from gui.session import Session
from gui.widgets import Banner, button, column, label, literal, row

_NAME = "predict"
_READING = "score input"
_NAME_WIDTH = 220
_UNEDITED = "Your review's changes are not in this model. Lock them on the Review tab."


def _model_in_words(model: Model) -> str:
    lines = [
        f"{counted(len(model.genes), 'gene')} for {listed(model.classes[::-1], 4)}",
        *(
            f"{each.metric.capitalize()} {with_interval(each.value, each.low, each.high)}"
            for each in model.metrics
            if each.metric in ("sensitivity", "specificity")
        ),
        *["These figures may be optimistic"] * bool(model.caveats),
        f"Model {model.identity}{', from simulated data' * model.simulated}",
    ]
    return "\n".join(lines)


def _file_in_words(dataset: Dataset) -> str:
    names = listed((elided(source.name, _NAME_WIDTH) for source in dataset.sources), 2)
    size = f"{counted(len(dataset.samples), 'sample')}, {counted(len(dataset.genes), 'gene')}"
    return f"{names}\n{size}".strip()


def _label_columns(model: Model, samples: pd.DataFrame) -> list[str]:
    """Return the columns that hold the model's own classes, and so allow an external validation."""
    classes = {name.casefold() for name in model.classes}
    return [
        name
        for name in grouping_columns(samples)
        if {each.casefold() for each in class_names(samples[name])} <= classes
    ]


class ScorePage(AnalysisPage):
    """Needs no project. It scores as soon as it has both a model and a file."""

    analyses = (_NAME,)

    def __init__(self, session: Session) -> None:
        super().__init__(session, _NAME, "Score")
        self.model_text, self.file_text = label(role="small"), label(role="small")
        self.model_button = button("Open model…", self.choose_model)
        self.file_button = button("Open patient's file…", self.choose_patient)
        self.validated_button = button("Use the validated model", self._use_validated, "link")
        self.keep_button = button("Save this model…", self._save_model, "link")
        self.refit_button = button("Refit", self._refit, "primary")
        self.paper = SettingsForm(
            session.jobs, ReportOptions(paper=preference("paper", "a4")), ["paper"]
        )
        self.paper.edited.connect(lambda options: remember("paper", options.paper))
        self.form.advanced.content.addWidget(self.paper)
        self.print_button = button("Print…", lambda: self._with_document(print_document))
        self.save_button = button("Save PDF…", lambda: self._with_document(save_document))
        inputs = column(
            *(label("Locked model", "subheading"), self.model_text, self.model_button),
            *(self.validated_button, self.keep_button),
            spacing=4,
        )
        patient = label("Patient or cohort", "subheading"), self.file_text, self.file_button
        self.side.insertLayout(0, inputs)
        self.side.insertLayout(1, column(*patient, spacing=4))
        self.main.insertLayout(1, row(self.refit_button, None))
        self.unedited = Banner("warning")
        self.main.insertWidget(1, self.unedited)
        self.buttons.addLayout(row(self.print_button, self.save_button, spacing=6))
        self.next_button = self.print_button
        self.form.edited.connect(self.run)
        self.refit_button.hide()
        self._absent: tuple[Gene, ...] = ()
        self._described: Model | None = None

    def needs(self) -> str:
        project = self.session.project
        if self._model() is None:
            return "Open a model.json, then the patient's expression file. You can drop both here."
        return "" if project.new_samples else "Open the patient's expression file, or drop it here."

    def samples(self) -> pd.DataFrame | None:
        dataset = self.session.project.new_samples
        return dataset and dataset.samples

    def refresh(self) -> None:
        super().refresh()
        project, validated = self.session.project, self._validated()
        model, dataset = self._model(), project.new_samples
        if model is not self._described or model is None:
            self._described = model
            self.model_text.setText(_model_in_words(model) if model else "None is open.")
        self.file_text.setText(_file_in_words(dataset) if dataset else "None is open.")
        is_passed_over = model and model == validated and lacks_edits(model, project.worksheet)
        self.unedited.say(_UNEDITED * bool(is_passed_over))
        self.validated_button.setVisible(validated not in (None, model))
        self.keep_button.setVisible(model is not None and project.dataset is not None)
        self.form.rows["outcome"].setVisible(bool(dataset and len(dataset.samples) > 1))
        self.form.rows["prevalence"].setVisible(not model or len(model.classes) == 2)
        # They stay on while a new setting is scored: the click that ends its typing may be theirs.
        for each in (self.print_button, self.save_button):
            each.setEnabled(self.result is not None and project.is_current(_NAME))

    def run(self) -> None:
        if self.session.project.model is None and not self.needs():
            self._use_validated()
        else:
            super().run()

    def choose_model(self) -> None:
        """Ask for a model, and go straight on to the patient's file if none is open."""
        if path := choose_file(self, "Open a locked model", "Panelsmith model (*.json)"):
            self._take(lambda _: {"model": load_model(path)}, "Reading the model", True)

    def choose_patient(self) -> None:
        """Ask for an expression file, with any sample table."""
        if paths := choose_files(self, "Open the patient's expression file"):
            self.take_files(paths)

    def take_files(self, paths: list[Path]) -> bool:
        models = [path for path in paths if path.suffix.lower() == ".json"]
        data = [path for path in paths if path not in models]
        validated = self._validated()

        def read(project: Project) -> dict[str, Any]:
            model = load_model(models[0]) if models else project.model or validated
            return {"model": model} | (
                {"new_samples": FileChoice.guess(data).read(keep_unlisted=True)} if data else {}
            )

        if data:
            self.session.set_project(self.session.project.changed(new_samples=None))
        self._take(read, "Reading the files")
        return True

    def _validated(self) -> Model | None:
        validation: Any = self.session.project.results.get("validate")
        return validation and validation.model

    def _model(self) -> Model | None:
        """Return the open model, or until there is one, that of the validated panel."""
        return self.session.project.model or self._validated()

    def _use_validated(self) -> None:
        model = self._validated()
        self._take(lambda _: {"model": model}, "Reading the model")

    def _take(
        self, read: Callable[[Project], dict[str, Any]], doing: str, then_ask: bool = False
    ) -> None:
        earlier = self.session.project.new_samples

        def go_on() -> None:
            project = self.session.project
            if project.new_samples is not earlier:
                self._reset_settings(project)
            if then_ask and project.new_samples is None:
                self.choose_patient()
            self.run()

        # The last patient's call must never stand beside the next patient's file.
        self.session.drop_result(_NAME)
        self.problem.say("")
        self.session.change(read, doing, go_on, _READING)

    def _reset_settings(self, project: Project) -> None:
        """Forget what was said of the last file. The prevalence is the clinic's, and stays."""
        last: Any = self.session.settings(_NAME)
        settings = PredictionSettings(prevalence=last.prevalence)
        if project.model and project.new_samples:
            known = _label_columns(project.model, project.new_samples.samples)
            settings = replace(settings, outcome=known[0]) if known else settings
        self.session.set_settings(_NAME, settings)

    def show_failure(self, key: str, message: str) -> None:
        if key not in (_NAME, _READING):
            return
        self.problem.say(message)
        self.refit_button.hide()
        project = self.session.project
        model, dataset, study = project.model, project.new_samples, project.open_study
        if key == _NAME and message and model and dataset and study and is_source_of(study, model):
            self.session.jobs.start("absent", lambda: absent_genes(model, dataset), self._offer)

    def _offer(self, absent: tuple[Gene, ...]) -> None:
        self._absent = absent
        names = listed((gene.symbol for gene in absent), 4)
        self.refit_button.setText(literal(f"Refit the model without {names}"))
        self.refit_button.setVisible(bool(absent))

    def _refit(self) -> None:
        asked = self.session.asked("validate")
        settings = ValidationSettings.like(asked) if asked else ValidationSettings()
        if model := self.session.project.model:
            refit = partial(refit_without, model=model, absent=self._absent, settings=settings)
            self._take(lambda project: {"model": refit(project.study)}, "Refitting the model")

    def _save_model(self) -> None:
        if model := self._model():
            save_locked(self, self.session, model)

    def _with_document(self, use: Callable[[QWidget, Session, Document], None]) -> None:
        options = self.paper.settings()
        self.session.jobs.start(
            "patient report",
            lambda: patient_document(self.result, options),
            partial(use, self, self.session),
            self.problem.say,
            label="Laying out the report",
            after=(_NAME,),
        )
