"""Validation: measure the selection on held-out patients, compare methods, and lock a model."""

from dataclasses import replace
from typing import Any

from analysis.catalogue import ANALYSES
from analysis.wording import counted
from gui.pages.analysis import AnalysisPage
from gui.pages.page import TabbedPage
from gui.session import Session
from gui.widgets import button, column, label, row


class SelectionUser(AnalysisPage):
    """An analysis that repeats the selection. It takes those settings from the Panel page."""

    def __init__(self, session: Session, name: str, action: str) -> None:
        selection, own = (ANALYSES[each].settings_type.options() for each in ("select", name))
        self._shared = [each for each in own if each in selection]
        super().__init__(session, name, action, [each for each in own if each not in selection])
        self.selection = label()
        change = button("Change on the Panel page", self._change_selection, "link")
        heading = label("Selection", "field")
        self.side.insertLayout(0, column(heading, self.selection, row(change, None), spacing=1))

    def complete(self, settings: Any) -> Any:
        selection = self.session.settings("select")
        return replace(settings, **{name: getattr(selection, name) for name in self._shared})

    def refresh(self) -> None:
        super().refresh()
        self.selection.setText(self._selection_in_words())

    def _selection_in_words(self) -> str:
        settings: Any = self.session.settings("select")
        options, defaults = settings.options(), type(settings)()
        parts = [
            f"{options[name].label}: {options[name].show(getattr(settings, name))}"
            for name in self._shared
            if name not in ("method", "size") and getattr(settings, name) != getattr(defaults, name)
        ]
        if "method" in self._shared:
            method = options["method"].show(settings.method)
            parts.insert(0, f"{method}, {counted(settings.size, 'gene')}")
        return "\n".join(parts) or "The default settings"

    def _change_selection(self) -> None:
        self.session.page_wanted.emit("Panel", False)


class ValidationTab(SelectionUser):
    """Validates the selection, and locks the model that it gives."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "validate", "Validate")
        self.offer_next("write the report", "Report")


def _comparison_tab(session: Session) -> SelectionUser:
    return SelectionUser(session, "compare", "Compare methods")


class ValidationPage(TabbedPage):
    """How well panels work."""

    analyses = ("select", "validate", "compare")

    def __init__(self, session: Session) -> None:
        tabs = {"This panel": ValidationTab, "Compare methods": _comparison_tab}
        super().__init__(session, tabs)
