"""What each result shows. The module named after an analysis has ``sections(result)``."""

from importlib import import_module
from typing import TYPE_CHECKING

from gui.content import Section

if TYPE_CHECKING:
    from analysis.results import Result


def sections_of(name: str, result: Result) -> list[Section]:
    """Return the sections of a result, given its name in the catalogue. No widget is made."""
    return import_module(f"{__name__}.{name}").sections(result)
