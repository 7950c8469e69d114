import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, Qt

from gui.content import Table
from gui.row_order import arrange_rows
from gui.tables import TableCard


@given(st.lists(st.one_of(st.floats(-5, 5), st.just(np.nan)), min_size=1), st.booleans())
def test_order_agrees_with_pandas(values, descending):
    frame = pd.DataFrame({"x": values})
    expected = frame.sort_values("x", ascending=not descending, kind="stable").index
    assert arrange_rows(frame, "", 0, descending).tolist() == expected.tolist()


def test_text_sorts_by_value_where_it_holds_numbers_and_without_regard_to_case():
    frame = pd.DataFrame({"age": ["10", "", "9"], "name": ["b", "C", "A"], "mixed": [2, "x", None]})
    assert arrange_rows(frame, "", 0, False).tolist() == [2, 0, 1]
    assert arrange_rows(frame, "", 1, False).tolist() == [2, 0, 1]
    assert arrange_rows(frame, "X", 2, False).tolist() == [1]
    assert arrange_rows(frame, ".*", -1, False).tolist() == []


@pytest.fixture
def card(user, qtbot):
    rows = np.arange(60_000)
    frame = pd.DataFrame({"gene": [f"G{n}" for n in rows], "score": (rows * 7919) % 60_000})
    frame.loc[0, "gene"] = "=1+1"
    card = TableCard(user.session, Table("Genes", frame))
    qtbot.addWidget(card)
    card.show()
    return card


def test_a_click_on_the_header_sorts_and_typing_searches(user, card, qtbot):
    header = card.view.horizontalHeader()
    place = QPoint(header.sectionPosition(1) + 20, 8)
    for expected in ("0", "59,999"):
        qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=place)
        user.wait()
        assert card.model.text(0, 1) == expected
    user.type(card.search, "g5999")
    assert card.count.text() == "11 of 60,000 rows"
    scores = card.model.values(1)[card.model.rows]
    assert list(scores) == sorted(scores, reverse=True)


def test_the_selected_row_and_the_focus_follow_each_other(user, card):
    card.view.selectRow(5)
    assert user.session.focus.gene == "G5"
    user.session.set_focus(gene="G40000")
    assert card.view.currentIndex().row() == 40_000


@pytest.mark.parametrize("name", ["genes.csv", "genes.xlsx", "genes"])
def test_export_writes_the_table_and_no_formula(user, card, tmp_path, name):
    card.show_block(Table("Genes", card.model.frame[:50]))
    user.will_pick(tmp_path / name)
    user.press(card.export_button)
    if name.endswith("xlsx"):
        written = pd.read_excel(tmp_path / name, engine="calamine")
        assert written["gene"][0] == "=1+1"
    else:
        written = pd.read_csv(tmp_path / "genes.csv")
        assert not written["gene"][0].startswith("=")
    assert written["score"].tolist() == card.model.frame["score"].tolist()


def test_columns_that_say_nothing_are_hidden_and_the_rest_fit(card):
    names = {"gene": ["A"], "symbol": ["A"], "flags": [""], "gene_type": ["protein_coding"]}
    frame = pd.DataFrame(names | {f"a_long_title_{n}": [0.5] for n in range(4)})
    card.resize(600, 300)
    card.show_block(Table("Genes", frame))
    assert [n for n in range(8) if card.view.isColumnHidden(n)] == [0, 2]
    assert card.view.horizontalHeader().length() <= card.view.viewport().width()
    assert card.model.text(0, 3) == "protein coding"
    card.show_block(Table("Genes", frame[:0]))
    assert card.caption.text() == "None."
