"""Validation: measure the selection on held-out patients, compare methods, and lock a model."""

from dataclasses import replace
from typing import Any, cast

from analysis.catalogue import ANALYSES
from analysis.wording import counted
from gui.forms.fields import SeveralField
from gui.pages.analysis import AnalysisPage
from gui.pages.model_files import export_assay, save_locked
from gui.pages.page import TabbedPage
from gui.relevance import unused
from gui.session import Session
from gui.widgets import button, column, frame, label, row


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
        own = self.session.settings(self.name)
        unsaid = {"method", "size", *unused(self.complete(own))}
        parts = [
            f"{options[name].label}: {options[name].show(getattr(settings, name))}"
            for name in self._shared
            if name not in unsaid and getattr(settings, name) != getattr(defaults, name)
        ]
        if getattr(own, "panel", ()):
            return "None: the fixed gene list is validated"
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
        lock_tip = "Save a model.json that scores new patients, here or on another computer."
        assay_tip = "Export the genes that a lab must measure for this model."
        self.lock_button = button("Lock model…", self._lock, tip=lock_tip)
        self.assay_button = button("Gene list…", self._export_assay, tip=assay_tip)
        self.add_follow_up(frame(row(self.lock_button, self.assay_button, spacing=6)))
        self.offer_next("write the report", "Report")

    def refresh(self) -> None:
        super().refresh()
        # An out-of-date model is not the one that the settings beside the button describe.
        for each in (self.lock_button, self.assay_button):
            each.setEnabled(not self.stale.text())

    def _lock(self) -> None:
        save_locked(self, self.session, self.result.model)

    def _export_assay(self) -> None:
        export_assay(self, self.session, self.result.model)


def _comparison_tab(session: Session) -> SelectionUser:
    tab = SelectionUser(session, "compare", "Compare methods")
    methods = cast(SeveralField, tab.form.fields["methods"])
    methods.if_empty = "all methods"
    methods.set_value(methods.value())
    return tab


class ValidationPage(TabbedPage):
    """How well panels work."""

    analyses = ("select", "validate", "compare")

    def __init__(self, session: Session) -> None:
        tabs = {"This panel": ValidationTab, "Compare methods": _comparison_tab}
        super().__init__(session, tabs)
