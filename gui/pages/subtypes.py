"""Subtypes: the layers, the subtypes found in them, their survival and their markers."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from analysis.subtyping.markers import MarkerSettings
from gui.forms.fields import AUTOMATIC, ChoiceField
from gui.pages.analysis import AnalysisPage
from gui.pages.layers import LayersTab
from gui.pages.page import Page, TabbedPage
from gui.pages.subtype_tab import SubtypeTab
from gui.pages.survival import SurvivalTab
from gui.session import Session
from gui.widgets import column, label, tooltip

_LAYER = "marker_layer"


class MarkersTab(AnalysisPage):
    """Finds each subtype's marker genes, and the gene sets that they are rich in."""

    def __init__(self, session: Session) -> None:
        options = MarkerSettings.options()
        super().__init__(session, "markers", "Find markers", [n for n in options if n != _LAYER])
        self.form.hint("sets", "GO processes")
        self.layer = ChoiceField({})
        self.layer.setToolTip(tooltip(options[_LAYER].help))
        self.layer.control.setAccessibleName(options[_LAYER].label)
        self.layer.edited.connect(self._choose_layer)
        self.side.insertLayout(0, column(label("Layer", "field"), self.layer, spacing=3))

    def needs(self) -> str:
        return "" if "subtype" in self.session.project.results else "Find the subtypes first."

    def refresh(self) -> None:
        super().refresh()
        self.layer.set_choices({"": AUTOMATIC} | {n: n for n in self.session.project.layers})
        self.layer.set_value(getattr(self.session.settings(self.name), _LAYER))

    def _choose_layer(self) -> None:
        settings: Any = self.session.settings(self.name)
        self.session.set_settings(self.name, replace(settings, marker_layer=self.layer.value()))


class SubtypesPage(TabbedPage):
    """From omics files to subtypes. Files dropped on any tab become layers or clinical tables."""

    analyses = ("subtype", "survival", "markers")

    def __init__(self, session: Session) -> None:
        tabs: dict[str, Callable[[Session], Page]] = {
            "Layers": lambda session: LayersTab(session, self.arrive),
            "Subtypes": SubtypeTab,
            "Survival by any group": SurvivalTab,
            "Markers and biology": MarkersTab,
        }
        super().__init__(session, tabs)
        if "subtype" in session.project.results:
            self.show_tab("Subtypes")

    def arrive(self) -> None:
        if self.session.project.layers:
            self.show_tab("Subtypes").arrive()

    def take_files(self, paths: list[Path]) -> bool:
        if any(path.suffix.lower() == ".json" for path in paths):
            return False
        cast(LayersTab, self.show_tab("Layers")).add_files(paths)
        return True
