"""A result on the screen: its headline, its notes and its sections as tabs."""

from collections.abc import Callable, Generator, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from analysis.results import Result
from gui.cards import FigureCard
from gui.content import Block, Figure, Focus, Focused, Section, Table, Text
from gui.guard import guarded
from gui.session import Session
from gui.tables import TableCard, is_long
from gui.views import sections_of
from gui.widgets import Banner, Tabs, button, column, frame, label, row, scrolling

Part = Text | Figure | Table

_TEXT_ROLES = {"lead": "subheading", "label": "subheading", "note": "warning", "body": ""}


def labelled_headline(result: Result) -> str:
    """Return a result's headline, which always says so when the data are simulated."""
    unsaid = result.of_simulated_data and "simulated " not in result.headline
    return "Simulated data. " * unsaid + result.headline


def _shape(part: Part) -> object:
    if isinstance(part, Text):
        return part.style
    return type(part), _is_narrow(part), _grows(part)


def _is_narrow(part: Part) -> bool:
    return isinstance(part, Figure) and not part.wide


def _grows(part: Part) -> bool:
    return isinstance(part, Figure) or (isinstance(part, Table) and is_long(part))


class BlockView(QWidget):
    """Blocks in a scrolling column. They are built when first seen, and follow the focus."""

    def __init__(self, session: Session, blocks: Sequence[Block] = ()) -> None:
        super().__init__()
        self.session = session
        self._rows = column(spacing=10)
        self._rows.addStretch(0)
        self._rows.setContentsMargins(0, 0, 4, 0)
        self.setLayout(column(scrolling(self._rows)))
        self.job_key = f"draw {id(self)}"
        self._parts: list[Part] = []
        self._widgets: list[Any] = []
        session.focus_changed.connect(self._refresh)
        self.show_blocks(blocks)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        """Show other blocks. Widgets are kept, and so is the scroll, where the layout allows."""
        self._blocks = blocks
        self._built: dict[int, tuple[str, Sequence[Part]]] = {}
        self._refresh()

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            self.session.jobs.start_steps(self.job_key, self._draw())

    def _resolved(self, focus: Focus) -> list[Part]:
        parts: list[Part] = []
        for place, block in enumerate(self._blocks):
            if not isinstance(block, Focused):
                parts.append(block)
                continue
            wanted = getattr(focus, block.subject)
            if place not in self._built or self._built[place][0] != wanted:
                self._built[place] = wanted, block.build(wanted)
            parts += self._built[place][1]
        return parts

    def _draw(self) -> Generator[float, None, None]:
        parts = self._resolved(self.session.focus)
        self._truncate(parts)
        for place, part in enumerate(parts):
            if place == len(self._parts):
                self._append(part)
            elif part is not self._parts[place]:
                self._update(place, part)
            else:
                continue
            yield place / len(parts)

    def _truncate(self, parts: list[Part]) -> None:
        """Delete the widgets from the first one that cannot show its new part."""
        pairs = zip(self._parts, parts, strict=False)
        differ = (n for n, (old, new) in enumerate(pairs) if _shape(old) != _shape(new))
        keep = next(differ, len(parts))
        for widget in self._widgets[keep:]:
            line = widget.parentWidget()
            line.layout().removeWidget(widget)
            doomed = widget if line.layout().count() else line
            doomed.hide()
            doomed.deleteLater()
        del self._parts[keep:], self._widgets[keep:]

    def _update(self, place: int, part: Part) -> None:
        self._parts[place] = part
        if isinstance(part, Text):
            self._widgets[place].setText(part.text)
        else:
            self._widgets[place].show_block(part)

    def _append(self, part: Part) -> None:
        widget = self._widget(part)
        last = self._widgets[-1].parentWidget().layout() if self._widgets else None
        if last and last.count() == 1 and _is_narrow(part) and _is_narrow(self._parts[-1]):
            last.addWidget(widget, 1)
        else:
            line = row(spacing=10)
            line.addWidget(widget, 1)
            self._rows.insertWidget(self._rows.count() - 1, frame(line), int(_grows(part)))
        self._parts.append(part)
        self._widgets.append(widget)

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
        self.tabs, self.stack = Tabs("sections"), QStackedWidget()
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
