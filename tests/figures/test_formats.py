import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gui.formats import cell_text, column_title


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (np.int64(60483), "60,483"),
        (np.float32(0.5), "0.500"),
        (0.9998, "0.9998"),
        (-2.918, "-2.92"),
        (-0.0, "0.000"),
        (8.8e-5, "8.8e-05"),
        (np.True_, "yes"),
        (np.nan, ""),
        (pd.NA, ""),
        ("NA", "NA"),
    ],
)
def test_cells(value, text):
    assert cell_text(value) == text


@given(st.floats(allow_nan=False, allow_infinity=False, width=32))
def test_a_printed_number_is_close_and_never_a_false_zero(value):
    read = float(cell_text(value).replace(",", ""))
    assert read == pytest.approx(value, rel=0.05, abs=5e-4)
    assert (read == 0) == (value == 0)


def test_titles_are_words_and_the_users_own_are_kept():
    names = ["balanced_accuracy", "mean_auc", "adjusted_p", "TCGA_05_a", "my column"]
    titles = ["Balanced accuracy", "Mean AUC", "Adjusted p", "TCGA_05_a", "my column"]
    assert list(map(column_title, names)) == titles
    assert cell_text("false_positive_rate", "metric") == "False-positive rate"
