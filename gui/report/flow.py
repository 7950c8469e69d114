"""Turns sections into bands, and bands into pages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gui.content import Block, Figure, Focus, Section, Table, resolved
from gui.report.bands import Band, figure_row, height_of, kept, paragraph, rule
from gui.report.tables import table_bands
from gui.widgets import without_options


@dataclass(frozen=True)
class Chapter:
    """A part of a report: its opening blocks, then its sections."""

    title: str
    blocks: Sequence[Block] = ()
    sections: Sequence[Section] = ()


def block_bands(blocks: Iterable[Block], width: float) -> list[Band]:
    """Return the bands of some blocks, with narrow figures in pairs."""
    bands: list[Band] = []
    waiting = resolved(blocks, Focus())
    while waiting:
        block = waiting.pop(0)
        if isinstance(block, Figure):
            row = [block]
            if (
                not block.wide
                and waiting
                and isinstance(waiting[0], Figure)
                and not waiting[0].wide
            ):
                row.append(waiting[0])
                del waiting[0]
            bands.append(figure_row(row, width))
        elif isinstance(block, Table):
            bands += table_bands(block, width)
        elif block.style == "note":
            bands += paragraph(without_options(block.text), "note", width)
        elif block.style != "hint":
            bands += paragraph(block.text, block.style, width)
    return bands


def chapter_bands(chapter: Chapter, width: float) -> list[Band]:
    """Return the bands of a chapter, without the heading of any section that prints nothing."""
    bands = block_bands(chapter.blocks, width)
    if chapter.sections:
        bands[:6] = kept(bands[:6])
    for section in chapter.sections:
        if content := block_bands(section.blocks, width):
            titled = len(chapter.sections) > 1 and section.title != chapter.title
            bands += paragraph(section.title, "section", width) * titled + content
    return [*paragraph(chapter.title, "chapter", width), rule(width), *bands] if bands else []


def paginate(bands: list[Band], height: float) -> list[list[Band]]:
    """Fill pages of a height, keeping together what asks for it."""
    pages: list[list[Band]] = [[]]
    group: list[Band] = []
    for number, band in enumerate(bands, 1):
        group.append(band)
        if band.keep and number < len(bands):
            continue
        if pages[-1] and height_of(pages[-1] + group) > height:
            pages.append([group[0].header] if group[0].header else [])
        pages[-1] += group
        group = []
    return pages
