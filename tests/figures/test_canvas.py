import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from gui.content import Figure, Focus
from gui.plots.axis import Axis
from gui.plots.curves import curve
from gui.plots.export import figure_bytes
from gui.plots.painting import text_width, wrapped
from gui.plots.points import scatter
from gui.theme import DARK, LIGHT
from tests.figures.reading import colour_at, pages_of, pixel

LEFT = Qt.MouseButton.LeftButton


def three_samples(canvas):
    canvas.axes("Across <i>", "Upwards")
    colour, ids = canvas.theme.colour(0), ["a", "<b>b</b>", "c"]
    scatter(canvas, [0, 1, 2], [0, 5, 10], colour, "cases & co", samples=ids, opacity=1)


def turn_wheel(canvas, notches, modifier):
    at = pixel(canvas, 1, 5)
    buttons, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
    turn = QPoint(0, 120 * notches)
    event = QWheelEvent(at, canvas.mapToGlobal(at), QPoint(), turn, buttons, modifier, phase, False)
    QApplication.sendEvent(canvas.viewport(), event)
    return event


def test_a_click_picks_the_point_and_a_drag_or_a_miss_picks_nothing(show, qtbot):
    canvas = show(three_samples)
    middle = pixel(canvas, 1, 5).toPoint()
    qtbot.mouseClick(canvas.viewport(), LEFT, pos=pixel(canvas, 0.5, 9).toPoint())
    qtbot.mousePress(canvas.viewport(), LEFT, pos=middle + QPoint(60, 0))
    qtbot.mouseRelease(canvas.viewport(), LEFT, pos=middle)
    assert canvas.picks == []
    qtbot.mouseClick(canvas.viewport(), LEFT, pos=middle + QPoint(2, 2))
    assert canvas.picks == [("sample", "<b>b</b>")]


def test_a_tooltip_gives_the_values_and_never_reads_names_as_markup(show, qtbot):
    canvas = show(three_samples)
    qtbot.mouseMove(canvas.viewport(), pixel(canvas, 1, 5).toPoint())
    qtbot.waitUntil(lambda: "Upwards: 5" in QToolTip.text())
    assert "&lt;b&gt;b&lt;/b&gt;" in QToolTip.text()
    QToolTip.hideText()


def test_the_plain_wheel_is_left_to_the_page_and_ctrl_wheel_zooms(show, qtbot):
    canvas = show(three_samples)
    whole = canvas.plot.viewRange()
    assert not turn_wheel(canvas, 1, Qt.KeyboardModifier.NoModifier).isAccepted()
    assert canvas.plot.viewRange() == whole
    turn_wheel(canvas, 1, Qt.KeyboardModifier.ControlModifier)
    assert np.ptp(canvas.plot.viewRange()[0]) < np.ptp(whole[0])
    qtbot.mouseDClick(canvas.viewport(), LEFT, pos=pixel(canvas, 1, 7).toPoint())
    assert np.allclose(canvas.plot.viewRange(), whole)


def test_keys_zoom_and_move_and_a_selection_keeps_the_zoom(show, qtbot):
    canvas = show(three_samples)
    whole = canvas.plot.viewRange()
    qtbot.keyClick(canvas, Qt.Key.Key_Plus)
    zoomed = canvas.plot.viewRange()
    qtbot.keyClick(canvas, Qt.Key.Key_Right)
    moved, before = canvas.plot.viewRange(), canvas.grab().toImage()
    assert whole[0][0] < zoomed[0][0] < moved[0][0]
    canvas.set_focus(Focus(sample="<b>b</b>"))
    assert canvas.plot.viewRange() == moved
    assert canvas.grab().toImage() != before
    qtbot.keyClick(canvas, Qt.Key.Key_0)
    assert np.allclose(canvas.plot.viewRange(), whole)


def test_a_new_theme_recolours_the_figure(show):
    canvas = show(three_samples)
    for theme in (DARK, LIGHT):
        canvas.set_theme(theme)
        assert colour_at(canvas, 1, 5) == theme.colour(0)
        assert colour_at(canvas, 0.3, 8.7) == theme.paper


def test_a_legend_of_any_length_leaves_the_plot_free(show):
    def draw(canvas):
        canvas.axes("x", "y")
        for code in range(50):
            curve(canvas, [0, 1], [0, code], canvas.theme.colour(code), f"class number {code}")

    canvas = show(draw, (400, 320))
    assert not canvas.legend.geometry().intersects(canvas.plot.geometry())
    assert canvas.plot.height() > 120
    assert len({LIGHT.colour(code) for code in range(50)}) == 50


def test_a_figure_exports_as_vectors_with_real_text_and_as_png(qapp):
    figure = Figure("Title <b>", three_samples)
    pdf = figure_bytes(figure, "pdf")
    [text] = pages_of(pdf)
    assert all(words in text for words in ("Title <b>", "Across <i>", "cases & co"))
    assert not PdfReader(io.BytesIO(pdf)).pages[0].images
    image = QImage.fromData(figure_bytes(figure, "png", DARK))
    assert image.width() > 1500
    assert image.pixelColor(1, 1).name() == DARK.paper


@given(st.floats(-1e6, 1e6), st.floats(1e-2, 1e7), st.integers(2, 20))
def test_ticks_are_few_distinct_and_say_where_they_are(low, span, most):
    values, labels = Axis().ticks(low, low + span, most)
    assert len(values) <= most + 1
    assert len(set(labels)) == len(labels)
    read = [float(label.replace(",", "").replace("−", "-")) for label in labels]
    assert read == pytest.approx(values, abs=span / 1000)


def test_many_names_are_numbered_until_a_zoom_brings_few_into_view():
    axis = Axis(names=[f"gene{n}" for n in range(1000)])
    assert axis.ticks(-0.5, 999.5, 2)[1] == ["500", "1,000"]
    assert axis.ticks(9.5, 12.5, 10)[1] == ["gene10", "gene11", "gene12"]


@given(st.text("abW <&1", max_size=200), st.integers(20, 300))
def test_wrapped_text_fits_and_loses_nothing(qapp, text, width):
    lines = wrapped(text, width)
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert max(map(text_width, lines)) <= width
