"""A Venn diagram of two or three sets, whose regions can be clicked."""

import math
from functools import reduce

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF

from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.overlap import Overlap, Region
from gui.plots.painting import pen, write
from gui.plots.pane import Hit
from gui.theme import faded

MOST_SETS = 3

# The centres of circles of radius 1, and where each region's count is written.
_CENTRES = {2: [(-0.55, 0.0), (0.55, 0.0)], 3: [(-0.52, 0.3), (0.52, 0.3), (0.0, -0.6)]}
_COUNTS: dict[int, dict[Region, tuple[float, float]]] = {
    2: {(0,): (-1.0, 0.0), (1,): (1.0, 0.0), (0, 1): (0.0, 0.0)},
    3: {
        (0,): (-0.93, 0.54),
        (1,): (0.93, 0.54),
        (2,): (0.0, -1.07),
        (0, 1): (0.0, 0.72),
        (0, 2): (-0.62, -0.36),
        (1, 2): (0.62, -0.36),
        (0, 1, 2): (0.0, 0.0),
    },
}
# Qt flattens curves coarsely when it intersects paths, so the circles are fine polygons.
_RIM = [(math.cos(step * math.tau / 180), math.sin(step * math.tau / 180)) for step in range(181)]


def regions(overlap: Overlap) -> list[Region]:
    """Return the regions that the diagram draws, empty ones included; none for too many sets."""
    return list(_COUNTS.get(len(overlap.names), ()))


def venn(canvas: Canvas, overlap: Overlap) -> None:
    """Draw equal circles with the number of genes in each region, and set the axes."""
    plot, theme = canvas.plot, canvas.theme
    centres, counts = _CENTRES[len(overlap.names)], _COUNTS[len(overlap.names)]
    canvas.axes(Axis(style="bare"), Axis(style="bare"), equal=True)
    for place, (x, y) in enumerate(centres):
        canvas.include([x - 1, x + 1], [y - 1, y + 1])
        canvas.legend.add(f"{overlap.names[place]} ({overlap.total(place):,})", theme.colour(place))

    def circle(x: float, y: float) -> QPainterPath:
        path = QPainterPath()
        path.addPolygon(QPolygonF([plot.point(x + across, y + up) for across, up in _RIM]))
        return path

    def paint(painter: QPainter) -> None:
        circles = [circle(*centre) for centre in centres]
        for place, path in enumerate(circles):
            painter.fillPath(path, faded(theme.colour(place), 0.18))
            painter.strokePath(path, pen(theme.colour(place), 1.5))
        for region, at in counts.items():
            if overlap.title(region) == canvas.focus.group:
                painter.strokePath(_outline(circles, region), pen(theme.ink, 2.5))
            count, shared = overlap.count(region), len(region) == len(centres)
            ink = theme.ink if count else theme.muted
            write(painter, plot.point(*at), f"{count:,}", ink, size=15, bold=shared)

    def probe(at: QPointF) -> Hit | None:
        point = plot.values_at(at)
        region = tuple(place for place, c in enumerate(centres) if math.dist(point, c) <= 1)
        return overlap.hit(region) if region else None

    plot.draw(paint)
    plot.probes.append(probe)


def _outline(circles: list[QPainterPath], region: Region) -> QPainterPath:
    inside = reduce(QPainterPath.intersected, (circles[place] for place in region))
    others = (path for place, path in enumerate(circles) if place not in region)
    return reduce(QPainterPath.subtracted, others, inside)
