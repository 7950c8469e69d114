"""A data frame as a table that can be sorted, searched and exported at any size."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QLineEdit, QTableView
from shiboken6 import isValid

from analysis.arrays import Integers
from analysis.wording import counted
from gui.cards import Card
from gui.content import Table
from gui.formats import cell_text, column_title, informs
from gui.guard import guarded
from gui.row_order import arrange_rows
from gui.saving import export_table
from gui.session import Session
from gui.widgets import label, tooltip

Index = QModelIndex | QPersistentModelIndex

_DISPLAY = Qt.ItemDataRole.DisplayRole.value
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole.value
_TOOLTIP = Qt.ItemDataRole.ToolTipRole.value
_ACROSS = Qt.Orientation.Horizontal
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ROOT = QModelIndex()
_ROW_HEIGHT = 25
_MOST_ROWS_IN_VIEW = 10
_MEASURED_COLUMNS, _MEASURED_ROWS = 24, 20
_WIDEST_COLUMN, _SQUEEZED_COLUMN = 440, 190
#: The padding of the card, and a scroll bar.
_MARGINS = 38
_SECOND_LINE = 15
_LONG_CELL = 30


class RawTable(Table):
    """The user's own table, whose headings and numbers are shown as they were read."""


def is_long(table: Table) -> bool:
    """Tell whether a table scrolls, and so gets a search box and any spare height."""
    return len(table.frame) > _MOST_ROWS_IN_VIEW


def _on_two_lines(title: str, width: Callable[[str], int]) -> int:
    """Return the width of a title that is broken at its best space."""
    spaces = [place for place, letter in enumerate(title) if letter == " "]
    return min((max(width(title[:n]), width(title[n + 1 :])) for n in spaces), default=width(title))


class FrameModel(QAbstractTableModel):
    """Shows some rows of a frame, in any order, without copying it."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.show_frame(pd.DataFrame())

    def show_frame(self, frame: pd.DataFrame, raw: bool = False) -> None:
        """Show all of a frame."""
        self.frame, self._raw = frame, raw
        self._names = [str(name) for name in frame.columns]
        self._columns: dict[int, np.ndarray] = {}
        self.show_rows(np.arange(len(frame)))

    def show_rows(self, rows: Integers) -> None:
        """Show these rows of the frame."""
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def values(self, column: int) -> np.ndarray:
        """Return one column of the whole frame."""
        if column not in self._columns:
            self._columns[column] = self.frame.iloc[:, column].to_numpy()
        return self._columns[column]

    def text(self, row: int, column: int) -> str:
        """Return a cell as it is shown."""
        value = self.values(column)[self.rows[row]]
        if self._raw and isinstance(value, np.floating):
            return "" if np.isnan(value) else np.format_float_positional(value, trim="-")
        return cell_text(value, "" if self._raw else self._names[column])

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._names)

    @guarded
    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.text(index.row(), index.column())[:500]
        if role == _ALIGNMENT:
            return self._alignment(index.column())
        if role == _TOOLTIP and len(text := self.text(index.row(), index.column())) > _LONG_CELL:
            return tooltip(text[:2000])
        return None

    @guarded
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY and orientation == _ACROSS:
            return self._names[section] if self._raw else column_title(self._names[section])
        if role == _ALIGNMENT and orientation == _ACROSS:
            return self._alignment(section).value | Qt.TextFlag.TextWordWrap.value
        return None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return _RIGHT if self.values(column).dtype.kind in "iuf" else _LEFT


class TableCard(Card):
    """A table under its title. Its ``gene`` or ``sample`` column ties the rows to the focus."""

    def __init__(self, session: Session, table: Table) -> None:
        self.view = QTableView(showGrid=False, wordWrap=False)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.count = label(role="small", wrap=False)
        super().__init__(self.view, self.count, self.search)
        self.session = session
        self.model = FrameModel(self.view)
        self._subjects: dict[str, int] = {}
        self._widths: dict[int, tuple[int, int]] = {}
        self._following = False
        self._set_up_view()
        self.search.setFixedWidth(180)
        self.search.setAccessibleName("Search the table")
        self.search.textChanged.connect(self._arrange)
        session.focus_changed.connect(self._follow_focus)
        self.show_block(table)

    def _set_up_view(self) -> None:
        view, header = self.view, self.view.horizontalHeader()
        view.setModel(self.model)
        view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        view.setAlternatingRowColors(True)
        view.setTabKeyNavigation(False)
        view.verticalHeader().hide()
        view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        view.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        view.selectionModel().selectionChanged.connect(self._share_focus)
        header.setHighlightSections(False)
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._arrange)

    def show_block(self, table: Table) -> None:
        """Show another table, keeping the search and the order."""
        frame, header = table.frame, self.view.horizontalHeader()
        same_columns = frame.columns.equals(self.model.frame.columns)
        self.set_titles(table.title, f"{'None. ' * frame.empty}{table.caption}".strip())
        names = list(frame.columns)
        self._subjects = {name: names.index(name) for name in ("gene", "sample") if name in names}
        self.model.show_frame(frame, isinstance(table, RawTable))
        if not same_columns:
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._measure_columns(table)
        self._fit_columns()
        long = is_long(table)
        self.search.setVisible(long)
        self.count.setVisible(long)
        if not long:
            self.search.clear()
        self._note_rows()
        if self.search.text() or header.sortIndicatorSection() >= 0:
            self._arrange()

    def export(self) -> None:
        """Write the whole table, in its own order."""
        export_table(self, self.session, self.title.text(), self.model.frame)

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._follow_focus()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _measure_columns(self, table: Table) -> None:
        """Hide the columns that say nothing, and note the least and the best width of the rest."""
        model, frame = self.model, table.frame
        self.view.ensurePolished()
        width = self.view.fontMetrics().horizontalAdvance
        rows = range(0, len(frame), max(1, len(frame) // _MEASURED_ROWS))
        self._widths, last = {}, 0
        for column, name in enumerate(frame.columns[:_MEASURED_COLUMNS]):
            wanted = isinstance(table, RawTable) or (
                name in (table.screen_columns or [name]) and informs(frame, name)
            )
            self.view.setColumnHidden(column, not wanted)
            if wanted:
                title, last = model.headerData(column, _ACROSS), column
                cell = max((width(model.text(row, column)[:200]) for row in rows), default=0)
                least = max(min(cell, _SQUEEZED_COLUMN), _on_two_lines(title, width)) + 20
                best = min(max(cell, round(1.08 * width(title)) + 14) + 22, _WIDEST_COLUMN)
                self._widths[column] = min(least, best), best
        header = self.view.horizontalHeader()
        header.setDefaultSectionSize(self._widths[last][1] if self._widths else 100)
        header.setStretchLastSection(bool(self._widths) and model.values(last).dtype.kind == "O")

    def _fit_columns(self) -> None:
        """Narrow the columns, with titles on two lines, to spare scrolling sideways."""
        least, best = np.reshape(list(self._widths.values()), (-1, 2)).T
        room = self.width() - _MARGINS
        squeezed = room < best.sum() and self.model.columnCount() <= _MEASURED_COLUMNS
        share = max(0, room - least.sum()) / max(1, (best - least).sum()) if squeezed else 1
        header = self.view.horizontalHeader()
        for column, width in zip(self._widths, least + share * (best - least), strict=True):
            header.resizeSection(column, int(width))
        header.setFixedHeight(_ROW_HEIGHT + 3 + _SECOND_LINE * bool(squeezed))
        rows = len(self.model.frame)
        height = header.height() + 14 + min(rows, _MOST_ROWS_IN_VIEW) * _ROW_HEIGHT
        self.view.setMinimumHeight(height * bool(rows))
        self.view.setMaximumHeight(10_000 if rows > _MOST_ROWS_IN_VIEW else height * bool(rows))

    def _arrange(self) -> None:
        header, frame, search = self.view.horizontalHeader(), self.model.frame, self.search.text()
        column = header.sortIndicatorSection()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder

        def show(rows: Integers) -> None:
            if isValid(self) and frame is self.model.frame:
                self.model.show_rows(rows)
                self._note_rows()

        self.session.jobs.start(
            f"arrange {id(self)}",
            lambda: arrange_rows(frame, search.strip(), column, descending),
            show,
        )

    def _note_rows(self) -> None:
        shown, total = len(self.model.rows), len(self.model.frame)
        self.count.setText(f"{shown:,} of " * (shown < total) + counted(total, "row"))
        self._follow_focus(scroll=False)

    def _selected_ids(self) -> dict[str, str]:
        chosen = self.view.selectionModel().selection()
        if chosen.isEmpty():
            return {}
        row = chosen.first().top()
        return {name: self.model.text(row, column) for name, column in self._subjects.items()}

    def _share_focus(self) -> None:
        if not self._following:
            self.session.set_focus(**self._selected_ids())

    def _follow_focus(self, scroll: bool = True) -> None:
        wanted = {name: getattr(self.session.focus, name) for name in self._subjects}
        if not wanted or not self.isVisible() or wanted == self._selected_ids():
            return
        found = np.full(len(self.model.frame), all(wanted.values()))
        for name, column in self._subjects.items():
            if wanted[name]:
                found &= self.model.values(column) == wanted[name]
        places = np.flatnonzero(found[self.model.rows])
        self._following = True
        self.view.clearSelection()
        if len(places):
            self.view.setAutoScroll(scroll)
            self.view.selectRow(int(places[0]))
            self.view.setAutoScroll(True)
        self._following = False
