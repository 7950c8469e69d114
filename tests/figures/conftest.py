import pytest

from gui.content import Figure
from gui.plots.canvas import Canvas


@pytest.fixture
def show(qtbot):
    """Show a drawing function on a canvas, which lists its picks in ``picks``."""

    def show(draw, size=(600, 400)):
        canvas = Canvas()
        qtbot.addWidget(canvas)
        canvas.picks = []
        canvas.picked.connect(lambda *pick: canvas.picks.append(pick))
        canvas.resize(*size)
        canvas.show_figure(Figure("A figure", draw))
        with qtbot.waitExposed(canvas):
            canvas.show()
        return canvas

    return show
