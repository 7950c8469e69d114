"""A data frame as a table that can be sorted, searched and exported at any size."""

from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QLineEdit, QTableView
from shiboken6 import isValid

from analysis.arrays import Integers
from analysis.wording import counted
from gui.cards import Card
from gui.content import Table
from gui.formats import cell_text, column_title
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
_WIDEST_COLUMN = 440
_LONG_CELL = 30


class RawTable(Table):
    """The user's own table, whose headings and numbers are shown as they were read."""


def is_long(table: Table) -> bool:
    """Tell whether a table scrolls, and so gets a search box and any spare height."""
    return len(table.frame) > _MOST_ROWS_IN_VIEW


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
            return self._alignment(section)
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
        self.set_titles(table.title, table.caption)
        names = list(frame.columns)
        self._subjects = {name: names.index(name) for name in ("gene", "sample") if name in names}
        self.model.show_frame(frame, isinstance(table, RawTable))
        if not same_columns:
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._fit_columns()
        long = is_long(table)
        self.search.setVisible(long)
        self.count.setVisible(long)
        if not long:
            self.search.clear()
        rows = min(len(frame), _MOST_ROWS_IN_VIEW)
        height = 44 + rows * _ROW_HEIGHT
        self.view.setMinimumHeight(height)
        self.view.setMaximumHeight(10_000 if long else height)
        self._note_rows()
        if self.search.text() or header.sortIndicatorSection() >= 0:
            self._arrange()

    def export(self) -> None:
        """Write the whole table, in its own order."""
        export_table(self, self.session, self.title.text(), self.model.frame)

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._follow_focus()

    def _fit_columns(self) -> None:
        model, header = self.model, self.view.horizontalHeader()
        self.view.ensurePolished()
        metrics = self.view.fontMetrics()
        rows = range(0, len(model.rows), max(1, len(model.rows) // _MEASURED_ROWS))
        widths = []
        for column in range(min(model.columnCount(), _MEASURED_COLUMNS)):
            cells = [metrics.horizontalAdvance(model.text(row, column)[:200]) for row in rows]
            title = 1.08 * metrics.horizontalAdvance(model.headerData(column, _ACROSS)) + 14
            widths.append(min(int(max([title, *cells])) + 22, _WIDEST_COLUMN))
        header.setDefaultSectionSize(widths[-1] if widths else 100)
        for column, width in enumerate(widths):
            header.resizeSection(column, width)
        ends_in_text = bool(widths) and model.values(model.columnCount() - 1).dtype.kind == "O"
        header.setStretchLastSection(ends_in_text)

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
