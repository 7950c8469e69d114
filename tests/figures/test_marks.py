import re

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPointF

from gui.content import Figure
from gui.plots.axis import Axis
from gui.plots.bars import bars, histogram
from gui.plots.boxes import box_plot
from gui.plots.counts import count_matrix
from gui.plots.curves import curve
from gui.plots.export import figure_bytes
from gui.plots.heatmap import Scale, class_bar, heatmap
from gui.plots.picks import Picks
from gui.plots.points import scatter
from gui.theme import LIGHT
from tests.figures.reading import colour_at, pages_of, pixel


def draw_matrix(values):
    def draw(canvas):
        rows = Picks.of(samples=[f"s{n}" for n in range(values.shape[0])])
        columns = Picks.of(genes=[f"g{n}" for n in range(values.shape[1])])
        heatmap(canvas, values, Scale("z", -1, 1, canvas.theme.diverging), rows, columns)
        class_bar(canvas, "right", np.arange(len(values)) % 2, ["even", "odd"])

    return draw


def test_a_heatmap_has_its_first_row_on_top_and_greys_what_is_missing(show):
    canvas = show(draw_matrix(np.array([[5, -1, 0], [np.nan, 0, 0]])))
    assert pixel(canvas, 0, 0).y() < pixel(canvas, 0, 1).y()
    found = [colour_at(canvas, *cell) for cell in ((0, 0), (1, 0), (0, 1))]
    assert found == [LIGHT.up, LIGHT.down, LIGHT.border]
    hit = canvas.hit_at(pixel(canvas, 1, 0))
    assert (hit.sample, hit.gene, hit.text) == ("s0", "g1", "s0\ng1\nz: -1")
    beside = QPointF(canvas.plot.geometry().right() + 6, pixel(canvas, 0, 1).y())
    assert canvas.hit_at(beside).text == "odd"


def test_a_wide_heatmap_says_that_it_thins_out_and_a_zoom_shows_every_cell(show):
    values = np.zeros((20, 60_000), np.int8)
    values[7, 41_233] = 1
    assert (
        "Showing 1 column in" in pages_of(figure_bytes(Figure("", draw_matrix(values)), "pdf"))[0]
    )
    canvas = show(draw_matrix(values))
    canvas.grab()
    [image] = [item for item in canvas.scene().items() if isinstance(item, pg.ImageItem)]
    assert image.image.shape[1] <= canvas.width()
    canvas.plot.setXRange(41_220, 41_250)
    assert colour_at(canvas, 41_233, 7) == LIGHT.up
    assert colour_at(canvas, 41_234, 7) == LIGHT.diverging[1]


def test_a_crowd_of_points_keeps_its_outlier_and_every_point_can_be_picked(show):
    x, y = np.random.default_rng(0).normal(size=(2, 60_000))
    x[123], y[123] = 9, 9

    def draw(canvas):
        canvas.axes("x", "y")
        scatter(canvas, x, y, LIGHT.up, genes=[f"g{n}" for n in range(len(x))], opacity=1)

    canvas = show(draw)
    assert colour_at(canvas, 9, 9) == LIGHT.up
    for index in (0, 123, 59_999):
        assert canvas.hit_at(pixel(canvas, x[index], y[index])).gene == f"g{index}"


def test_a_stepped_curve_holds_each_value_until_the_next(show):
    def draw(canvas):
        canvas.axes("Days", "Alive")
        band = [0.9, 0.4, 0.1], [1, 0.6, 0.3]
        curve(canvas, [0, 10, 20], [1, 0.5, 0.2], LIGHT.up, "all", band=band, steps=True, width=4)

    canvas = show(draw)
    assert colour_at(canvas, 9, 1) == colour_at(canvas, 19, 0.5) == LIGHT.up
    assert canvas.hit_at(pixel(canvas, 10, 0.5)).text == "all\nDays: 10\nAlive: 0.5 (0.4 to 0.6)"


def test_stacked_bars_each_tell_their_own_length(show):
    def draw(canvas):
        canvas.axes("Cases", Axis(names=["A", "B"]))
        bars(canvas, [0, 1], [3, 1], LIGHT.up, "up", horizontal=True, genes=["a", "b"])
        bars(canvas, [0, 1], [2, 7], LIGHT.down, "down", horizontal=True, base=[3, 1])

    canvas = show(draw)
    assert (colour_at(canvas, 2.5, 0), colour_at(canvas, 2.5, 1)) == (LIGHT.up, LIGHT.down)
    assert canvas.hit_at(pixel(canvas, 2.5, 0)).gene == "a"
    assert canvas.hit_at(pixel(canvas, 2.5, 1)).text == "down\nCases: 7\nB"


def test_a_histogram_counts_the_finite_values(show):
    def draw(canvas):
        canvas.axes("AUC", "Repeats")
        histogram(canvas, [0.1, 0.2, 0.3, 0.9, np.nan], LIGHT.up, bins=[0, 0.5, 1])

    canvas = show(draw)
    assert canvas.hit_at(pixel(canvas, 0.25, 1)).text.endswith("Repeats: 3")


def test_a_box_plot_leaves_out_missing_values_and_bears_an_empty_class(show):
    values, codes = [1, 2, 3, 4, 100, np.nan, np.nan], [0, 0, 0, 0, 0, 0, 1]
    canvas = show(lambda canvas: box_plot(canvas, values, codes, ["a", "b"], "Value"))
    assert canvas.x_axis.names == ["a (5)", "b (0)"]
    assert canvas.hit_at(pixel(canvas, 0, 50)).text == "a (5)\nMedian: 3\nMiddle half: 2 to 4"


def test_a_confusion_matrix_has_true_classes_in_rows(show):
    canvas = show(lambda canvas: count_matrix(canvas, [[9, 1], [0, 5]], ["n", "t"], ["n", "t"]))
    text = canvas.hit_at(pixel(canvas, 1, 0)).text
    assert text == "Predicted class: t\nTrue class: n\n1 (10.0% of the row)"


def written_by(module, monkeypatch):
    texts = []
    monkeypatch.setattr(
        f"gui.plots.{module}.write", lambda _, at, text, *a, **k: texts.append(text)
    )
    return texts


@pytest.mark.parametrize("count", [4, 6, 10])
def test_the_boxes_of_a_small_plot_keep_the_numbers_of_their_classes(show, monkeypatch, count):
    texts, codes = written_by("axis", monkeypatch), np.arange(40 * count) % count
    classes = [f"Subtype {n + 1}" for n in range(count)]
    show(lambda canvas: box_plot(canvas, codes / 100, codes, classes, "y"), (300, 185)).grab()
    ends = {re.split("[ …e]", text)[-1] for text in texts}
    assert ends >= {str(n + 1) for n in range(count)}


@pytest.mark.parametrize(("width", "end"), [(380, "wheel zooms."), (800, "shows all.")])
def test_the_zoom_hint_is_never_cut(show, monkeypatch, width, end):
    texts = written_by("heatmap", monkeypatch)
    show(draw_matrix(np.zeros((600, 200))), (width, 300)).grab()
    assert texts[-1].endswith(end) and "…" not in texts[-1]
