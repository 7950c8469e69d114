"""The selectors by name. One that is added here appears in every interface."""

from analysis.selection.base import Selector

SELECTORS: dict[str, type[Selector]] = {}


def method_labels() -> dict[str, str]:
    """Return each method's name for menus."""
    return {name: selector.label for name, selector in SELECTORS.items()}
