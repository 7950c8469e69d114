"""The controls that keep samples by their annotations, and that list excluded samples."""

from functools import partial

import pandas as pd
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from gui.forms.fields import Field
from gui.widgets import button, clear, column, frame, label, literal, row

_MOST_LISTED = 12
_MOST_VALUES = 100


class RemovableField(Field):
    """A list of texts, each with a button that takes it away."""

    def __init__(self, control: QWidget | None = None, verb: str = "Restore") -> None:
        super().__init__(control or label("None. Click a sample on the map.", "small"))
        self._verb, self._hint_only = verb, control is None
        self._value: tuple[str, ...] = ()
        self._listed = column(spacing=2)
        self.lines.insertLayout(0, self._listed)

    def value(self) -> tuple[str, ...]:
        return self._value

    def set_value(self, value: tuple[str, ...]) -> None:
        if value == self._value:
            return
        self._value = value
        clear(self._listed)
        self.control.setVisible(not (value and self._hint_only))
        for text in value[:_MOST_LISTED]:
            self._add_line(text, (text,))
        if rest := value[_MOST_LISTED:]:
            self._add_line(f"and {len(rest):,} more", rest)

    def toggle(self, *texts: str) -> None:
        """Add texts, or take them away if they are there, as the user's own edit."""
        self.set_value(tuple(sorted(set(self._value) ^ set(texts))))
        self.edited.emit()

    def _add_line(self, text: str, items: tuple[str, ...]) -> None:
        remove = button(self._verb, partial(self.toggle, *items), "link")
        remove.setAccessibleName(f"{self._verb} {text}")
        line = row(label(text), remove)
        line.setStretch(0, 1)
        self._listed.addWidget(frame(line))


class WhereField(RemovableField):
    """``COLUMN=VALUE`` conditions, added from a menu of the sample table's columns and values."""

    control: QPushButton

    def __init__(self) -> None:
        super().__init__(button("Add a condition…", lambda: None, "link"), "Remove")
        self.samples = pd.DataFrame()
        self.menu = QMenu(self)
        self.control.setMenu(self.menu)
        self.menu.aboutToShow.connect(self._list_columns)
        self.menu.triggered.connect(lambda action: self.toggle(action.data()))

    def _list_columns(self) -> None:
        self.menu.clear()
        for old in self.menu.findChildren(QMenu):
            old.deleteLater()
        for name in self.samples.columns[self.samples.nunique().between(2, _MOST_VALUES)]:
            values = self.menu.addMenu(literal(name))
            values.aboutToShow.connect(partial(self._list_values, values, name))
        if self.menu.isEmpty():
            self.menu.addAction("No column groups the samples").setEnabled(False)

    def _list_values(self, menu: QMenu, name: str) -> None:
        menu.clear()
        counts = self.samples[name].value_counts().drop("", errors="ignore")
        for value, count in counts.sort_index().items():
            action = menu.addAction(literal(f"{value[:80]}  ({count:,})"))
            action.setData(f"{name}={value}")
            action.setCheckable(True)
            action.setChecked(action.data() in self._value)
