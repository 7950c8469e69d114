"""A result on the screen: its headline, its notes and its sections as tabs."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from analysis.results import Result
from gui.cards import FigureCard
from gui.content import Block, Figure, Focus, Focused, Section, Table, Text
from gui.guard import guarded
from gui.session import Session
from gui.tables import TableCard, is_long
from gui.views import sections_of
from gui.widgets import Banner, Stack, Tabs, button, column, frame, label, row, scrolling

Part = Text | Figure | Table

_ASIDE_HEIGHT = 185
_GUTTER, _SCROLL_BAR = 14, 10
_TEXT_ROLES = {"lead": "subheading", "label": "subheading", "note": "warning", "body": ""}


def labelled_headline(result: Result) -> str:
    """Return a result's headline, which always says so when the data are simulated."""
    unsaid = result.of_simulated_data and "simulated " not in result.headline
    return "Simulated data. " * unsaid + result.headline


class _Placed(NamedTuple):
    part: Part
    aside: bool = False

    @property
    def shape(self) -> object:
        if isinstance(self.part, Text):
            return self.part.style, self.aside
        return type(self.part), _is_narrow(self.part), _grows(self.part), self.aside


def _aside(part: Part) -> _Placed:
    small = replace(part, caption="", height=_ASIDE_HEIGHT) if isinstance(part, Figure) else part
    return _Placed(small, True)


def _is_narrow(part: Part) -> bool:
    return isinstance(part, Figure) and not part.wide


def _grows(part: Part) -> bool:
    return isinstance(part, Figure) or (isinstance(part, Table) and is_long(part))


def _remove(widget: Any) -> None:
    """Delete a widget, and any frame that this leaves empty."""
    holder = widget.parentWidget()
    holder.layout().removeWidget(widget)
    widget.hide()
    widget.deleteLater()
    if not holder.layout().count():
        _remove(holder)


class BlockView(QWidget):
    """Blocks in a scrolling column. They are built when first seen, and follow the focus."""

    def __init__(self, session: Session, blocks: Sequence[Block] = ()) -> None:
        super().__init__()
        self.session = session
        self._rows = column(spacing=10)
        self._rows.addStretch(0)
        self._keep_gutter(0, 0)
        area = scrolling(self._rows)
        area.verticalScrollBar().rangeChanged.connect(self._keep_gutter)
        self.setLayout(column(area))
        self.job_key = f"draw {id(self)}"
        self._parts: list[_Placed] = []
        self._widgets: list[Any] = []
        session.focus_changed.connect(self._refresh)
        self.show_blocks(blocks)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        """Show other blocks. Widgets are kept, and so is the scroll, where the layout allows."""
        self._blocks = blocks
        self._built: dict[int, tuple[str, Sequence[_Placed]]] = {}
        self._refresh()

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            self.session.jobs.start_steps(self.job_key, self._draw())

    def _resolved(self, focus: Focus) -> list[_Placed]:
        parts: list[_Placed] = []
        for place, block in enumerate(self._blocks):
            if not isinstance(block, Focused):
                parts.append(_Placed(block))
                continue
            wanted = getattr(focus, block.subject)
            if place not in self._built or self._built[place][0] != wanted:
                built = map(_aside if block.aside else _Placed, block.build(wanted))
                self._built[place] = wanted, list(built)
            parts += self._built[place][1]
        return parts

    def _draw(self) -> Generator[float]:
        parts = self._resolved(self.session.focus)
        self._truncate(parts)
        # Spare height goes to the figures and long tables, or else below the last block.
        self._rows.setStretch(self._rows.count() - 1, not any(_grows(each.part) for each in parts))
        for place, placed in enumerate(parts):
            if place == len(self._parts):
                self._append(placed)
            elif placed.part is not self._parts[place].part:
                self._update(place, placed)
            else:
                continue
            yield place / len(parts)

    def _truncate(self, parts: list[_Placed]) -> None:
        """Delete the widgets from the first one that cannot show its new part."""
        pairs = zip(self._parts, parts, strict=False)
        differ = (n for n, (old, new) in enumerate(pairs) if old.shape != new.shape)
        keep = next(differ, len(parts))
        for widget in self._widgets[keep:]:
            _remove(widget)
        del self._parts[keep:], self._widgets[keep:]

    def _update(self, place: int, placed: _Placed) -> None:
        self._parts[place] = placed
        if isinstance(placed.part, Text):
            self._widgets[place].setText(placed.part.text)
        else:
            self._widgets[place].show_block(placed.part)

    def _append(self, placed: _Placed) -> None:
        widget, (part, aside) = self._widget(placed.part), placed
        last = self._widgets[-1].parentWidget().layout() if self._widgets else None
        if last and aside and self._parts[-1].aside:
            last.addWidget(widget, _grows(part))
        elif last and aside:
            side = frame(column(spacing=10))
            cast(QBoxLayout, side.layout()).addWidget(widget, _grows(part))
            last.setStretch(0, 3)
            last.addWidget(side, 2)
        elif last and last.count() == 1 and _is_narrow(part) and self._awaits_partner():
            last.addWidget(widget, 1)
        else:
            line = row(spacing=10)
            line.addWidget(widget, 1)
            self._rows.insertWidget(self._rows.count() - 1, frame(line), int(_grows(part)))
        self._parts.append(placed)
        self._widgets.append(widget)

    def _awaits_partner(self) -> bool:
        return _is_narrow(self._parts[-1].part) and not self._parts[-1].aside

    def _keep_gutter(self, _: int, reach: int) -> None:
        """Keep the blocks as wide as the notes above them, with or without a scroll bar."""
        self._rows.setContentsMargins(0, 0, _GUTTER - _SCROLL_BAR * bool(reach), 0)

    def _widget(self, part: Part) -> Any:
        if isinstance(part, Figure):
            return FigureCard(self.session, part)
        if isinstance(part, Table):
            return TableCard(self.session, part)
        return label(part.text, _TEXT_ROLES.get(part.style, "small"))


class ResultView(QWidget):
    """Shows one result at a time, staying on the same tab from one to the next."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.result: Result | None = None
        self.headline = label(role="headline")
        self.headline.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.notes = Notes()
        self.tabs, self.stack = Tabs("sections"), Stack()
        self.tabs.currentChanged.connect(self.stack.setCurrentIndex)
        self._views: list[BlockView] = []
        layout = column(self.headline, self.notes, self.tabs)
        layout.addWidget(self.stack, 1)
        self.setLayout(layout)

    def show_result(self, name: str, result: Result) -> None:
        """Show the result of a catalogue entry."""
        self.result = result
        self.load(lambda: (labelled_headline(result), result.notes, sections_of(name, result)))

    def load(self, content: Callable[[], tuple[str, Sequence[str], list[Section]]]) -> None:
        """Show the headline, notes and sections that ``content()`` returns in a worker."""
        self.session.jobs.start(
            f"sections {id(self)}", content, lambda found: self.show_sections(*found)
        )

    def show_sections(self, headline: str, notes: Sequence[str], sections: list[Section]) -> None:
        """Show sections that belong to no single result."""
        self.headline.setText(headline)
        self.notes.show_notes(notes)
        current = self.tabs.tabText(self.tabs.currentIndex())
        while len(self._views) > len(sections):
            spare = self._views.pop()
            self.session.jobs.cancel(spare.job_key)
            self.stack.removeWidget(spare)
            spare.deleteLater()
        for place, section in enumerate(sections):
            if place == len(self._views):
                self._views.append(BlockView(self.session))
                self.stack.addWidget(self._views[-1])
            self._views[place].show_blocks(section.blocks)
        self.tabs.set_titles([section.title for section in sections], current)
        self.stack.setCurrentIndex(self.tabs.currentIndex())

    def clear(self) -> None:
        """Show nothing, and let go of the result."""
        self.result = None
        self.session.jobs.cancel(f"sections {id(self)}")
        self.show_sections("", (), [])


class Notes(QWidget):
    """A result's caveats. Past the first few they fold away, to leave room for the figures."""

    _SHOWN = 2

    def __init__(self) -> None:
        super().__init__()
        self._notes: Sequence[str] = ()
        self.banner = Banner("warning")
        self.more = button("", self._fill, "link")
        self.more.setCheckable(True)
        self.setLayout(column(self.banner, row(self.more, None), spacing=0))

    def show_notes(self, notes: Sequence[str]) -> None:
        """Show these sentences, or nothing."""
        self._notes = notes
        self.setVisible(bool(notes))
        self._fill()

    def _fill(self) -> None:
        hidden = len(self._notes) - self._SHOWN
        unfolded = self.more.isChecked() or hidden < 2
        self.banner.say("\n".join(self._notes if unfolded else self._notes[: self._SHOWN]))
        self.more.setText("Fewer notes" if unfolded else f"{hidden} more notes")
        self.more.setVisible(hidden >= 2)
