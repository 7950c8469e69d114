"""The strip along the bottom: what is running, how far it has come, and Cancel."""

from PySide6.QtWidgets import QProgressBar, QStatusBar

from gui.jobs import Jobs
from gui.widgets import button, frame, label, row

_STEPS = 1000


class StatusBar(QStatusBar):
    """Follows the oldest job that has a label."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(sizeGripEnabled=False)
        self._jobs = jobs
        self.text = label(role="small", wrap=False)
        self.bar = QProgressBar(textVisible=False, maximum=_STEPS)
        self.bar.setFixedWidth(220)
        self.cancel_button = button("Cancel", self.cancel, "link", "Stop what is running (Esc)")
        self._progress = frame(row(self.text, self.bar, self.cancel_button, spacing=12))
        self._progress.setContentsMargins(0, 0, 14, 0)
        self.addPermanentWidget(self._progress)
        self.setFixedHeight(28)
        jobs.changed.connect(self._follow)
        jobs.progressed.connect(self._follow)
        self._follow()

    def announce(self, message: str) -> None:
        """Show a confirmation for a few seconds."""
        self.showMessage(f"  {message}", 8000)

    def cancel(self) -> None:
        """Stop every job that the user can see."""
        if keys := [key for key, job in self._jobs.active.items() if job.label]:
            self._jobs.cancel(*keys)
            self.announce("Cancelled. Nothing was changed.")

    def _follow(self) -> None:
        shown = [job for job in self._jobs.active.values() if job.label]
        self._progress.setVisible(bool(shown))
        if shown:
            job, others = shown[0], len(shown) - 1
            text = ": ".join(dict.fromkeys(filter(None, [job.label, job.stage])))
            self.text.setText(text[:100] + f" (and {others} more)" * bool(others))
            # A new value would otherwise paint all that is waiting, in the middle of other work.
            self.bar.setUpdatesEnabled(False)
            self.bar.setMaximum(_STEPS if job.fraction else 0)
            self.bar.setValue(int(job.fraction * _STEPS))
            self.bar.setUpdatesEnabled(True)
