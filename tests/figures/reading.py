"""Read back what was drawn."""

import io

from pypdf import PdfReader


def pdf_of(document):
    steps = document.pdf_steps()
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


def pages_of(pdf):
    """Return the text of each page, with its lines joined by spaces."""
    reader = PdfReader(io.BytesIO(pdf) if isinstance(pdf, bytes) else pdf)
    return [" ".join(page.extract_text().splitlines()) for page in reader.pages]


def pixel(canvas, x, y):
    """Return where a point of the plot lies in the widget."""
    return canvas.plot.point(x, y) + canvas.plot.pos()


def colour_at(canvas, x, y):
    return canvas.grab().toImage().pixelColor(pixel(canvas, x, y).toPoint()).name()
