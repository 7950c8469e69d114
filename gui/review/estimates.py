"""The optimistic figure of the reviewed genes beside the honest one of the procedure."""

from PySide6.QtWidgets import QFrame, QWidget

from analysis.review.result import Measurement, Review, method_of
from analysis.review.worksheet import NamedPanel
from analysis.wording import counted, with_interval
from gui.widgets import column, frame, label, row


class Estimates(QWidget):
    """Two tiles, each of which says what its figure may be used for."""

    def __init__(self) -> None:
        super().__init__()
        self.titles = label(role="subheading"), label(role="subheading")
        self.figures = label(), label()
        self.remarks = label(role="small"), label(role="small")
        layout = row(self._tile(0), self._tile(1), spacing=10)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def _tile(self, place: int) -> QFrame:
        lines = column(self.titles[place], self.figures[place], self.remarks[place], spacing=1)
        lines.setContentsMargins(12, 6, 12, 6)
        return frame(lines, "card")

    def show_panel(self, panel: NamedPanel, review: Review | None) -> None:
        """Show a panel's figures, given a review of the present data."""
        own = review.of_genes(panel) if review else None
        self.titles[0].setText(f"Optimistic: the {counted(len(panel.members), 'gene')} listed")
        self.figures[0].setText(_in_words(own) if panel.members else "Every gene is rejected.")
        self.remarks[0].setText("Chosen on these samples. Validate them on an external cohort.")
        self.titles[1].setText(
            f"Honest: {method_of(panel)} choosing {panel.selection.size} in each fold"
        )
        self.figures[1].setText(_in_words(review.of_procedure(panel) if review else None))
        automatic = review and review.is_automatic(panel)
        self.remarks[1].setText(
            "The panel is unedited, so this is the figure to report."
            if automatic
            else "It does not cover changes made by hand."
        )


def _in_words(found: Measurement | None) -> str:
    if found is None or found.performance is None:
        return found.problem if found else "Not measured yet…"
    accuracy, area = (found.performance.estimate(name) for name in ("balanced_accuracy", "auc"))
    return f"Balanced accuracy {with_interval(*accuracy)}\nAUC {with_interval(*area)}"
