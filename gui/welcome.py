"""The first screen. It needs no analysis library, so it is ready at once."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from gui.guard import guarded
from gui.preferences import recent_projects
from gui.widgets import button, clear, column, frame, label, row

if TYPE_CHECKING:
    from gui.window import MainWindow

_LAYOUTS = (
    "An expression table and a sample table (CSV, TSV or Excel), a GEO series matrix, or a GDC, "
    "Xena or cBioPortal download. Nothing leaves this computer."
)


def _offer(title: str, text: str, action: QPushButton) -> QFrame:
    items = label(title, "subheading"), label(text, "muted"), None, row(action, None)
    return frame(column(*items, margin=16), "card")


class Welcome(QWidget):
    """Offers files, the example, a locked model and recent projects."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._open_project = window.open_project
        self.files_button = button("Open files…", window.choose_files, "primary")
        self.folder_button = button("Open folder…", window.choose_folder)
        self.example_button = button("Open example", window.open_example)
        self.score_button = button("Score a patient…", window.score_patient)
        self.subtypes_button = button("Find subtypes", partial(window.show_page, "Subtypes"))
        self._recent = column(spacing=0)
        invitation = [label("Drop expression files here", "headline"), label(_LAYOUTS, "muted")]
        for line in invitation:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(None, self.files_button, self.folder_button, None)
        example = "A simulated study with tumours, paired normals, three omics layers and survival."
        clinic = "Open a model.json and one patient's file, and print a one-page report."
        layers = "Fuse expression, methylation and miRNA into subtypes, and compare survival."
        middle = frame(
            column(
                label("From expression files to a validated gene panel", "title"),
                frame(column(*invitation, buttons, spacing=12, margin=36), "drop"),
                row(
                    _offer("New to Panelsmith?", example, self.example_button),
                    _offer("Have a locked model?", clinic, self.score_button),
                    _offer("Several omics layers?", layers, self.subtypes_button),
                    spacing=16,
                ),
                self._recent,
                spacing=16,
            )
        )
        middle.setFixedWidth(800)
        self.setLayout(column(None, row(None, middle, None), None))
        self.setFocusProxy(self.files_button)

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        clear(self._recent)
        paths = recent_projects()[:5]
        if paths:
            self._recent.addWidget(label("Recent projects", "subheading"))
        for path in paths:
            link = button(path.stem, partial(self._open_project, path), "link", str(path))
            self._recent.addWidget(link)
