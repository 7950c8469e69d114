"""What one gene shows by itself: its box plot and its own ROC curve."""

from functools import partial

from analysis.gene_evidence import GeneValues
from analysis.wording import rate
from gui.content import Figure
from gui.plots.boxes import BOX_CAPTION, box_plot
from gui.plots.canvas import Canvas
from gui.views.performance import MOST_NARROW_CLASSES, draw_roc


def gene_blocks(values: GeneValues, gene: str) -> list[Figure]:
    """Return the figures of a gene, or of the first if it is not among these."""
    column = values.genes.index(gene) if gene in values.genes else 0
    symbol = values.symbols[column]
    boxes, wide = partial(_draw_boxes, values, column), len(values.classes) > MOST_NARROW_CLASSES
    figures = [Figure(f"{symbol} in each class", boxes, BOX_CAPTION, wide)]
    if len(values.classes) > 1:
        points, area, direction = values.roc(values.genes[column])
        caption = f"The test takes it to be {direction}. This is on all samples, not held-out ones."
        draw = partial(draw_roc, {0: (f"{symbol}: AUC {rate(area)}", points)})
        figures.append(Figure(f"{symbol} as a test by itself", draw, caption))
    return figures


def _draw_boxes(values: GeneValues, column: int, canvas: Canvas) -> None:
    classes = values.classes or ("all samples",)
    title = "Normalised expression"
    box_plot(canvas, values.values[:, column], values.labels, classes, title, values.samples)
