"""The table of the settings that a result was computed with."""

import pandas as pd

from analysis.settings import Settings
from gui.relevance import unused

LEFT_OUT = "A setting that is not listed was off, empty, automatic or of no use to the method."


def settings_table(settings: Settings) -> pd.DataFrame:
    """Return the settings that applied: the main ones first and the seed last, two abreast."""
    options, idle = settings.options(), unused(settings)
    values = {name: getattr(settings, name) for name in options if name not in idle}
    names = [
        name
        for name, value in values.items()
        if value or name == "seed" or (value == 0 and getattr(type(settings), name) != 0)
    ]
    names.sort(key=lambda name: (name == "seed", options[name].advanced))
    rows = [(options[name].label, options[name].show(values[name])) for name in names]
    return _two_abreast(pd.DataFrame(rows, columns=["setting", "value"]))


def _two_abreast(settings: pd.DataFrame) -> pd.DataFrame:
    half = (len(settings) + 1) // 2
    right = settings[half:].reset_index(drop=True).set_axis(["Setting", "Value"], axis=1)
    return pd.concat([settings[:half], right], axis=1).fillna("") if half > 2 else settings
