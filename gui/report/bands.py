"""Headings, paragraphs and figures as bands: slices of a page that never break."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QPainter

from gui.content import Figure
from gui.plots.export import paint_figure
from gui.plots.painting import pen, wrapped, write
from gui.theme import LIGHT

#: Figures are printed a little smaller than on screen, which brings their text to 7 or 8 points.
_FIGURE_SCALE = 0.8
_GUTTER = 22


@dataclass(frozen=True)
class Band:
    """Something of the full width that paints itself at the painter's origin.

    Attributes
    ----------
    gap
        The space above it, except at the top of a page.
    keep
        Whether it must be on the same page as the next band.
    header
        What to repeat above it if it starts a page.
    """

    height: float
    paint: Callable[[QPainter], None]
    gap: float = 0.0
    keep: bool = False
    header: Band | None = None


@dataclass(frozen=True)
class Style:
    """The look of a paragraph. One with a ``fill`` stands in a tinted box."""

    size: int
    gap: float
    colour: str = LIGHT.ink
    bold: bool = False
    keep: bool = False
    fill: str = ""


STYLES = {
    "title": Style(24, 0, bold=True, keep=True),
    "chapter": Style(18, 26, LIGHT.accent, bold=True, keep=True),
    "section": Style(14, 18, LIGHT.accent, bold=True, keep=True),
    "label": Style(12, 12, bold=True, keep=True),
    "verdict": Style(20, 6, bold=True, fill=LIGHT.grid),
    "lead": Style(13, 9, bold=True),
    "body": Style(12, 5),
    "note": Style(11, 6, LIGHT.warning, fill=LIGHT.warning_paper),
    "small": Style(10, 3, LIGHT.muted),
}


def paragraph(text: str, style_name: str, width: float) -> list[Band]:
    """Return one band for each line. A page break leaves at least two lines on either side."""
    if not text:
        return []
    style = STYLES[style_name]
    inset, leading = 0.7 * style.size * bool(style.fill), round(1.42 * style.size)
    lines = wrapped(text, width - 2 * inset, style.size, style.bold)

    def band(number: int, line: str) -> Band:
        first, last = number == 0, number == len(lines) - 1
        above, below = inset / 2 * first, inset / 2 * last

        def paint(painter: QPainter) -> None:
            if style.fill:
                # The overlap hides the seams that PDF viewers leave between boxes.
                box = QRectF(0, -(not first), width, above + leading + below + (not first))
                painter.fillRect(box, QColor(style.fill))
            at = QPointF(inset, above + leading / 2)
            write(painter, at, line, style.colour, 0, style.size, style.bold)

        keep = style.keep or (not last and number in (0, len(lines) - 2))
        return Band(above + leading + below, paint, style.gap * first, keep)

    return [band(number, line) for number, line in enumerate(lines)]


def title_bands(title: str, source: str, width: float) -> list[Band]:
    """Return the title of a report, above today's date and what it was made from."""
    today = date.today()
    byline = " · ".join(filter(None, [f"{today.day} {today:%B %Y}", source]))
    return paragraph(title, "title", width) + paragraph(byline, "small", width)


def rule(width: float) -> Band:
    """Return the line under a chapter's heading."""

    def paint(painter: QPainter) -> None:
        painter.setPen(pen(LIGHT.accent, 0.8))
        painter.drawLine(QLineF(0, 2, width, 2))

    return Band(4, paint, keep=True)


def kept(bands: list[Band]) -> list[Band]:
    """Return bands that stay on the page of what follows them."""
    return [replace(band, keep=True) for band in bands]


def height_of(bands: list[Band]) -> float:
    """Return the height of bands that stand one below the other, at the top of a page."""
    return sum(band.gap + band.height for band in bands) - (bands[0].gap if bands else 0)


def paint_bands(painter: QPainter, bands: list[Band], left: float = 0, top: float = 0) -> None:
    """Paint bands one below the other."""
    for number, band in enumerate(bands):
        top += band.gap * bool(number)
        painter.save()
        try:
            painter.translate(left, top)
            band.paint(painter)
        finally:
            painter.restore()
        top += band.height


def figure_row(figures: list[Figure], width: float) -> Band:
    """Return one figure, or two side by side, each under its title and above its caption."""
    each = (width - _GUTTER * (len(figures) - 1)) / len(figures)
    height = _FIGURE_SCALE * max(figure.height for figure in figures)
    plot_width = each if len(figures) > 1 or figures[0].wide else 0.7 * width
    size = QSize(round(plot_width / _FIGURE_SCALE), round(height / _FIGURE_SCALE))

    def plot(figure: Figure) -> Band:
        def paint(painter: QPainter) -> None:
            painter.scale(_FIGURE_SCALE, _FIGURE_SCALE)
            paint_figure(painter, figure, size)

        return Band(height, paint)

    columns = [
        [*paragraph(f.title, "label", each), plot(f), *paragraph(f.caption, "small", each)]
        for f in figures
    ]

    def paint(painter: QPainter) -> None:
        for place, column in enumerate(columns):
            paint_bands(painter, column, place * (each + _GUTTER))

    return Band(max(map(height_of, columns)), paint, gap=STYLES["label"].gap)
