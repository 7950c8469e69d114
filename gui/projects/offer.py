"""The strip that offers to recover unsaved work after a crash."""

from PySide6.QtWidgets import QFrame

from gui.dialogs import ask
from gui.projects.keeper import ProjectKeeper
from gui.projects.recovery import RecoveryCopy, abandoned_copies
from gui.widgets import button, label, row


class RecoveryOffer(QFrame):
    """Offers one copy at a time. A copy that is left unanswered is offered at the next start."""

    def __init__(self, keeper: ProjectKeeper) -> None:
        super().__init__(keeper.window)
        self._keeper = keeper
        self._copies: list[RecoveryCopy] = []
        self.setProperty("role", "card")
        self.text = label()
        self.recover_button = button("Recover", self._recover, "primary")
        self.discard_button = button("Discard…", self._discard)
        layout = row(self.text, self.recover_button, self.discard_button, margin=10)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        keeper.session.jobs.start("find recovery copies", abandoned_copies, self._offer)

    def release(self) -> None:
        """Leave the unanswered copies to other windows."""
        for copy in self._copies:
            copy.release()

    def _offer(self, copies: list[RecoveryCopy]) -> None:
        self._copies = copies
        self.setVisible(bool(copies))
        if copies:
            origin, written = copies[0].origin, copies[0].written
            self.text.setText(
                "Panelsmith stopped with unsaved work in "
                f"{origin.name if origin else 'a project with no name yet'}. It was copied at "
                f"{written:%H:%M} on {written.day} {written:%B %Y}."
            )

    def _recover(self) -> None:
        copy = self._copies[0]
        self._keeper.recover(copy, lambda: self._offer([c for c in self._copies if c is not copy]))

    def _discard(self) -> None:
        if ask(self, "Delete this unsaved work? It cannot be brought back.", "Delete"):
            copy = self._copies[0]
            self._offer(self._copies[1:])
            self._keeper.session.jobs.start(f"discard {copy.folder}", copy.discard)
