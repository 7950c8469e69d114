"""Which settings bear on a result, so that forms and reports can leave out the others."""

from functools import cache
from inspect import signature
from typing import Any

from analysis.selection.registry import SELECTORS
from analysis.selection.settings import PriorSettings, SelectionSettings
from analysis.settings import Settings

_OF_SOME_METHODS = {"reference", "threshold", "voters"}


@cache
def _taken_by(methods: tuple[str, ...]) -> set[str]:
    return {name for method in methods for name in signature(SELECTORS[method]).parameters}


def unused(settings: Settings) -> set[str]:
    """Return the names of the settings that the others make pointless."""
    if not isinstance(settings, PriorSettings):
        return set()
    chosen: Any = settings
    idle = {"folds"} if getattr(settings, "leave_out", "") else set()
    if getattr(settings, "panel", ()):
        return idle | set(SelectionSettings.options()) - {"seed"}
    methods = (chosen.method,) if hasattr(chosen, "method") else chosen.methods or tuple(SELECTORS)
    voting = tuple(method for method in methods if "voters" in _taken_by((method,)))
    # A vote passes its settings on, so it uses just those that its voters do.
    choosers = {*methods, *settings.voters * bool(voting)} - set(voting)
    return idle | _OF_SOME_METHODS - _taken_by(tuple(choosers)) - ({"voters"} if voting else set())
