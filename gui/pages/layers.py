"""The omics layers: add and remove them, set their scales, and see who is missing where."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from analysis.dataset import Dataset
from analysis.project import Project
from analysis.study_settings import SCALES
from analysis.subtyping.assembly import Assembly
from analysis.subtyping.settings import SubtypeSettings
from analysis.wording import counted
from gui import dialogs
from gui.forms.fields import ChoiceField
from gui.pages.page import SplitPage
from gui.result_view import ResultView
from gui.session import DATA, Session
from gui.views.subtype_layers import content
from gui.widgets import EmptyState, button, clear, column, frame, label, row, tooltip

_INVITATION = (
    "Drop one file for each layer (mRNA, methylation, miRNA or any table of numbers), and a "
    "clinical table for survival. One layer is enough."
)
Step = Callable[[Assembly], Assembly]


class LayersTab(SplitPage):
    """Edits the project's layers. ``go_on`` leads to the subtypes."""

    def __init__(self, session: Session, go_on: Callable[[], object]) -> None:
        super().__init__(session)
        self._tables = Assembly({}).tables
        self._steps: list[Step] = []
        self._shown: object = None
        self._rows = column(spacing=10)
        self.scales: dict[str, ChoiceField] = {}
        self.empty, self.view = EmptyState(), ResultView(session)
        self.empty.say("Find patient subtypes in one or more omics layers.", _INVITATION)
        self.use_button = button("Use the open expression data", self._use_study)
        self.clear_button = button("Remove the clinical columns", self._clear_clinical, "link")
        self.next_button = button("Next: find subtypes", go_on, "primary")
        self.side.addLayout(self._rows)
        for widget in (
            self.use_button,
            button("Add layers…", self._choose_layers),
            button("Add a clinical table…", self._choose_tables),
            self.clear_button,
        ):
            self.side.addWidget(widget)
        self.buttons.addWidget(self.next_button)
        self.main.addWidget(self.empty, 1)
        self.main.addWidget(self.view, 1)
        session.opened.connect(self._forget)

    def run(self) -> None:
        self.next_button.click()

    def add_files(self, paths: list[Path]) -> None:
        """Add layers and clinical tables, in any mixture."""
        self._change(lambda assembly: assembly.with_files(paths))

    def refresh(self) -> None:
        project = self.session.project
        layers, dataset = project.layers, project.dataset
        used = dataset is None or any(
            set(dataset.sources[:1]) & set(x.sources) for x in layers.values()
        )
        self.use_button.setVisible(not used)
        self.clear_button.setVisible(any(x.samples.shape[1] > 1 for x in layers.values()))
        self.next_button.setEnabled(bool(layers))
        self.empty.setVisible(not layers)
        self.view.setVisible(bool(layers))
        if layers is not self._shown:
            self._shown, self.scales = layers, {}
            clear(self._rows)
            for name, layer in layers.items():
                self._rows.addWidget(self._row(name, layer))
            if layers:
                self.view.load(partial(content, layers))
        for name, field in self.scales.items():
            scale = self._settings.scale_of(name, list(layers))
            field.set_value(layers[name].scale if scale == "auto" else scale)

    @property
    def _settings(self) -> Any:
        return self.session.settings("subtype")

    def _row(self, name: str, layer: Dataset) -> QWidget:
        scale = self.scales[name] = ChoiceField(SCALES)
        scale.setToolTip(tooltip(SubtypeSettings.options()["scale"].help))
        scale.control.setAccessibleName(f"Scale of {name}")
        scale.edited.connect(lambda: self._set_scale(name, scale.value()))
        remove = button("Remove", partial(self._remove, name), "link")
        remove.setAccessibleName(f"Remove {name}")
        title = row(label(name, "subheading"), remove)
        title.setStretch(0, 1)
        size = f"{counted(len(layer.samples), 'sample')}, {counted(len(layer.genes), 'feature')}"
        return frame(column(title, label(size, "small"), scale, spacing=2))

    def _set_scale(self, name: str, scale: str | None) -> None:
        names = list(self.session.project.layers)
        self.session.set_settings("subtype", self._settings.with_scale(name, scale, names))

    def _remove(self, name: str) -> None:
        def without(assembly: Assembly) -> Assembly:
            return replace(assembly, layers={n: x for n, x in assembly.layers.items() if n != name})

        self._set_scale(name, None)
        self._change(without)

    def _choose_layers(self) -> None:
        if paths := dialogs.choose_files(self, "Add omics layers"):
            self.add_files(paths)

    def _choose_tables(self) -> None:
        if paths := dialogs.choose_files(self, "Add a clinical table"):
            self._change(lambda assembly: assembly.with_tables(paths))

    def _use_study(self) -> None:
        study = self.session.project.study
        scale: Any = study.settings.scale
        self._change(lambda x: x.with_dataset("expression", replace(study.as_read(), scale=scale)))

    def _clear_clinical(self) -> None:
        if dialogs.ask(self, "Remove the clinical columns from every layer?", "Remove"):
            self._change(Assembly.without_tables)

    def _change(self, step: Step) -> None:
        """Apply a step in a worker, after those of the job that this one replaces."""
        steps = self._steps = [*(self._steps if DATA in self.session.jobs else []), step]
        outcome = [Assembly({}, self._tables)]

        def work(project: Project) -> dict[str, Any]:
            outcome[0] = replace(outcome[0], layers=project.layers)
            for each in steps:
                outcome[0] = each(outcome[0])
            return {"layers": outcome[0].layers}

        def done() -> None:
            self._tables, self._steps = outcome[0].tables, []
            if not outcome[0].layers and self._tables:
                self.session.announced.emit("The clinical table is read. Now add a layer.")

        self.session.change(work, "Reading the layers", done)

    def _forget(self) -> None:
        self._tables, self._steps = (), []
