"""A form over some of the study's settings, whose edits take effect at once."""

from collections.abc import Collection

from PySide6.QtGui import QShowEvent

from analysis.study_settings import StudySettings
from gui.forms.fields import ChoiceField
from gui.forms.form import SettingsForm
from gui.forms.sample_filters import RemovableField, WhereField
from gui.guard import guarded
from gui.session import STUDY, Session
from gui.widgets import tooltip


class StudyForm(SettingsForm):
    """Shows what each automatic choice came to. A refused edit is undone and explained."""

    def __init__(self, session: Session, names: Collection[str], basic: Collection[str]) -> None:
        self._where = WhereField()
        special = {"where": self._where, "exclude": RemovableField()}
        super().__init__(session.jobs, session.study_settings, names, basic, special)
        if "where" in self.rows:
            tip = "Keeps only the samples with the values that you tick, such as one stage or site."
            self.rows["where"].setToolTip(tooltip(tip))
        self.session = session
        self._shown: object = None
        self.edited.connect(self._apply)
        session.changed.connect(self._follow)
        session.failed.connect(self._show_failure)
        session.jobs.changed.connect(self._follow)

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _apply(self, settings: StudySettings) -> None:
        self._shown = None
        self.session.change_study(**{name: getattr(settings, name) for name in self.fields})

    def _follow(self) -> None:
        study = self.session.project.open_study
        self.setEnabled(study is not None)
        if study is None or not self.isVisible() or STUDY in self.session.jobs:
            return
        if study.summary is self._shown:
            return
        self._shown, problem = study.summary, self.problem.text()
        self.context["outcome"] = study.settings.outcome
        self._where.samples = study.dataset.samples
        self.set_samples(study.dataset.samples)
        self.set_settings(self.session.project.study_settings)
        self.problem.say(problem)
        for name, field in self.fields.items():
            if isinstance(field, ChoiceField):
                self._name_inferred(field, name, getattr(study.settings, name))

    def _name_inferred(self, field: ChoiceField, name: str, used: str) -> None:
        option, inferred = StudySettings.options()[name], field.value() in (None, "auto")
        field.control.face = (option.show(used) if used else "none") * inferred
        field.control.update()
        self.retitle(name, option.label + " (inferred)" * inferred)

    def _show_failure(self, key: str, message: str) -> None:
        if key == STUDY and (self.isVisible() or not message):
            self.problem.say(message)
