"""The controls for gene lists and gene sets, which are typed or read from a file."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QLineEdit

from analysis.io.gene_lists import read_gene_list, read_gene_sets
from analysis.wording import counted
from gui.dialogs import choose_file
from gui.forms.fields import Field
from gui.jobs import Jobs
from gui.widgets import button, row

#: A longer list is shown by its size.
_MOST_TYPED = 200


class _FileField(Field):
    """A line with a button that fills it from a file. Clearing the line empties the value."""

    control: QLineEdit

    def __init__(self, jobs: Jobs, title: str, read: Callable[[Path], Any], hint: str) -> None:
        super().__init__(QLineEdit(placeholderText=hint, clearButtonEnabled=True))
        self._jobs, self._title, self._read = jobs, title, read
        self._held: Any = None
        self.browse = button("File…", self._choose, "compact")
        self.lines.addLayout(row(self.control, self.browse, spacing=4))
        self.control.editingFinished.connect(self.edited)
        self.control.textEdited.connect(self._typed)

    def _show(self, text: str, held: Any = None) -> None:
        self._held = held
        self.control.setText(text)
        self.control.setCursorPosition(0)

    def _typed(self, text: str) -> None:
        if self._held or not text:
            self._show("")
            self.edited.emit()

    def _choose(self) -> None:
        if path := choose_file(self, self._title):
            self._jobs.start(
                f"read {id(self)}",
                lambda: self._read(path),
                self._take,
                self.refused.emit,
                label=f"Reading {path.name}",
            )

    def _take(self, value: Any) -> None:
        self.set_value(value)
        self.edited.emit()


class GenesField(_FileField):
    """Gene names: typed, pasted, or taken from a list or from another expression file."""

    def __init__(self, jobs: Jobs, title: str) -> None:
        super().__init__(jobs, title, read_gene_list, "names, or a file")
        self.control.setMaxLength(10_000_000)

    def value(self) -> tuple[str, ...]:
        names = re.split(r"[,;\s]+", self.control.text())
        return self._held or tuple(dict.fromkeys(filter(None, names)))

    def set_value(self, value: tuple[str, ...]) -> None:
        if len(value) > _MOST_TYPED or re.search(r"[,;\s]", "".join(value)):
            self._show(counted(len(value), "gene"), tuple(value))
        else:
            self._show(", ".join(value))


class GeneSetsField(_FileField):
    """The gene sets of a GMT file."""

    def __init__(self, jobs: Jobs, title: str) -> None:
        super().__init__(jobs, title, read_gene_sets, "a GMT file")

    def value(self) -> dict[str, tuple[str, ...]]:
        return self._held or {}

    def set_value(self, value: dict[str, tuple[str, ...]]) -> None:
        self._show(counted(len(value), "gene set") if value else "", value)
