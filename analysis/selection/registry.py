"""The selectors by name. One that is added here appears in every interface."""

from inspect import signature
from typing import Any

from analysis.selection.base import Selector
from analysis.selection.dta import DtaSelector, SoftDtaSelector

SELECTORS: dict[str, type[Selector]] = {
    "dta": DtaSelector,
    "dta-soft": SoftDtaSelector,
}


def method_labels() -> dict[str, str]:
    """Return each method's name for menus."""
    return {name: selector.label for name, selector in SELECTORS.items()}


def make_selector(name: str, **available: Any) -> Selector:
    """Build a selector, passing it those of the keyword arguments that its constructor takes."""
    selector = SELECTORS[name]
    taken = signature(selector).parameters
    return selector(**{key: value for key, value in available.items() if key in taken})
