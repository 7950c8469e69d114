"""An UpSet plot: a bar for each overlap of several sets, above dots that say which sets."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.overlap import Overlap
from gui.plots.painting import draw_symbol, pen, write
from gui.plots.pane import Hit
from gui.theme import faded

ROW_HEIGHT = 20
#: More bars than this would be too narrow for their counts.
MOST_BARS = 30


def upset(canvas: Canvas, overlap: Overlap) -> None:
    """Draw the largest overlaps as clickable bars, most sets first, and set the axes."""
    plot, theme, sets = canvas.plot, canvas.theme, len(overlap.names)
    largest = sorted(overlap.regions, key=lambda r: (len(r) < sets, -overlap.count(r), r))
    regions = sorted(largest[:MOST_BARS], key=len, reverse=True)
    counts = [overlap.count(region) for region in regions]
    canvas.axes(Axis(style="bare"), Axis("Genes", style="whole"))
    canvas.include([-0.5, len(regions) - 0.5], [0, 1.1 * max(counts, default=1)])
    names = [f"{name} ({overlap.total(place):,})" for place, name in enumerate(overlap.names)]
    dots = canvas.strip("bottom", ROW_HEIGHT * sets, Axis(names=names))

    def paint_bars(painter: QPainter) -> None:
        for x, (region, count) in enumerate(zip(regions, counts, strict=True)):
            box = plot.box(x - 0.35, 0, x + 0.35, count)
            painter.fillRect(box, QColor(theme.accent))
            write(painter, plot.point(x, count) - QPointF(0, 9), f"{count:,}", theme.ink, size=11)
            if overlap.title(region) == canvas.focus.group:
                painter.setPen(pen(theme.ink, 2))
                painter.drawRect(box)

    def paint_dots(painter: QPainter) -> None:
        for x, region in enumerate(regions):
            if overlap.title(region) == canvas.focus.group:
                column = dots.box(x - 0.5, -0.5, x + 0.5, sets - 0.5)
                painter.fillRect(column, faded(theme.accent, 0.15))
            for place in range(sets):
                draw_symbol(painter, dots.point(x, place), "dot", theme.grid, 10)
            painter.setPen(pen(theme.ink, 2))
            painter.drawLine(dots.point(x, region[0]), dots.point(x, region[-1]))
            for place in region:
                draw_symbol(painter, dots.point(x, place), "dot", theme.ink, 10)

    def probe(at: QPointF) -> Hit | None:
        x = round(plot.values_at(at)[0])
        return overlap.hit(regions[x]) if 0 <= x < len(regions) else None

    plot.draw(paint_bars)
    dots.draw(paint_dots)
    plot.probes.append(probe)
    dots.probes.append(probe)
