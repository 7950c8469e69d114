"""What a result shows: sections of text, figures and tables, for a page and a PDF alike."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import pandas as pd

    from gui.plots.canvas import Canvas

#: The fields of :class:`Focus`.
Subject = Literal["gene", "sample", "group"]
TextStyle = Literal["body", "lead", "label", "note", "small", "hint"]


@dataclass(frozen=True)
class Focus:
    """What is selected everywhere. ``""`` is nothing.

    ``gene`` and ``sample`` are ids. ``group`` is any other part of a figure that can be clicked,
    such as a region of a Venn diagram.
    """

    gene: str = ""
    sample: str = ""
    group: str = ""


@dataclass(frozen=True)
class Text:
    """A paragraph of plain text.

    A ``lead`` states a finding, a ``label`` heads the next block and a ``note`` is a caveat.
    A ``hint`` says what a click would do, so reports leave it out.
    """

    text: str
    style: TextStyle = "body"


@dataclass(frozen=True)
class Figure:
    """A plot. ``draw`` runs on the main thread, so it only places values that are finished.

    Attributes
    ----------
    wide
        Whether it needs the full width. Two narrow figures in a row stand side by side.
    height
        In screen pixels, without the title and the caption.
    excludes
        Whether a click on a sample asks to exclude or restore it.
    """

    title: str
    draw: Callable[[Canvas], None]
    caption: str = ""
    wide: bool = False
    height: int = 320
    excludes: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    """A data frame without its index. Its ``gene`` or ``sample`` column ties rows to the focus.

    Attributes
    ----------
    report_rows
        How many of the first rows a report prints; 0 leaves the table out, ``None`` prints all.
    report_columns
        The columns that a report prints, where the page is too narrow for all.
    screen_columns
        The same for the window. An export has all columns.
    """

    title: str
    frame: pd.DataFrame
    caption: str = ""
    report_rows: int | None = 25
    report_columns: tuple[str, ...] = ()
    screen_columns: tuple[str, ...] = ()


@dataclass(frozen=True)
class Focused:
    """Blocks about the selected gene, sample or group, built again when that changes.

    ``build`` gets the selected id. Given ``""``, as in a report, or an id that the result lacks,
    it shows a first choice of its own or nothing. With ``aside``, the window sets the blocks at
    the right of the block before, so that a click there and its effect are in view together.
    """

    subject: Subject
    build: Callable[[str], Sequence[Text | Figure | Table]]
    aside: bool = False

    def blocks(self, focus: Focus) -> Sequence[Text | Figure | Table]:
        """Return the blocks for this focus."""
        return self.build(getattr(focus, self.subject))


Block = Text | Figure | Table | Focused


@dataclass(frozen=True)
class Section:
    """Blocks under one title: a tab of a page, and a heading of a report."""

    title: str
    blocks: Sequence[Block]


def resolved(blocks: Iterable[Block], focus: Focus) -> list[Text | Figure | Table]:
    """Return the blocks with each :class:`Focused` one built for the focus."""
    return [
        part
        for block in blocks
        for part in (block.blocks(focus) if isinstance(block, Focused) else [block])
    ]
