"""Validation: measure the selection on held-out patients, compare methods, and lock a model."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, cast

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from analysis.catalogue import ANALYSES
from analysis.model import Model
from analysis.review.measuring import reviewed_model
from analysis.review.result import lacks_edits
from analysis.review.settings import ReviewSettings
from analysis.wording import counted
from gui.forms.fields import SeveralField
from gui.pages.analysis import AnalysisPage
from gui.pages.model_files import export_assay, save_locked
from gui.pages.page import TabbedPage
from gui.relevance import unused
from gui.session import Session
from gui.widgets import Banner, button, column, frame, label, row, tooltip

_UNEDITED = "These figures are for the unedited panel. The Review tab measures the edited one."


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
        self.lock_button = _ModelButton(self, "Lock model…", save_locked, lock_tip)
        self.assay_button = _ModelButton(self, "Gene list…", export_assay, assay_tip)
        self.unedited = Banner("warning")
        self.main.insertWidget(1, self.unedited)
        self.add_follow_up(frame(row(self.lock_button, self.assay_button, spacing=6)))
        self.offer_next("write the report", "Report")

    def refresh(self) -> None:
        super().refresh()
        edited = bool(
            self.result and lacks_edits(self.result.model, self.session.project.worksheet)
        )
        self.unedited.say(_UNEDITED * edited)
        for each in (self.lock_button, self.assay_button):
            # An out-of-date model is not the one that the settings beside the button describe.
            each.setEnabled(not self.stale.text())
            each.offer_choice(edited)


class _ModelButton(QPushButton):
    """Uses the validated model. Once a review has changed the genes, it asks which panel."""

    def __init__(
        self,
        page: AnalysisPage,
        text: str,
        use: Callable[[QWidget, Session, Model], None],
        tip: str,
    ) -> None:
        super().__init__(text)
        self.setToolTip(tooltip(tip))
        self._page, self._use = page, partial(use, page, page.session)
        self.choices = QMenu(self)
        self.choices.addAction("The panel as you edited it in Review", self._use_reviewed)
        self.choices.addAction("The unedited panel, as validated here", self._use_validated)
        self.clicked.connect(self._use_validated)

    def offer_choice(self, offered: bool) -> None:
        """Open the menu on a click, or go straight to the validated model."""
        self.setMenu(self.choices if offered else None)  # type: ignore[arg-type]

    def _use_validated(self) -> None:
        self._use(self._page.result.model)

    def _use_reviewed(self) -> None:
        page = self._page
        project, settings = page.session.project, ReviewSettings.like(page.result.settings)
        work = partial(reviewed_model, project, settings)
        page.session.jobs.start(
            "reviewed model", work, self._use, page.problem.say, label="Fitting the edited panel"
        )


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
