"""The selectors by name. One that is added here appears in every interface."""

from inspect import signature
from typing import Any

from analysis.selection.base import Selector
from analysis.selection.baselines import (
    BarabasiSelector,
    LimmaSelector,
    NoSelector,
    VarianceSelector,
)
from analysis.selection.column_subsets import IterFsSelector, TwoPhaseSelector
from analysis.selection.consensus import ConsensusSelector
from analysis.selection.dta import DtaSelector, SoftDtaSelector
from analysis.selection.voters import EliminationSelector, ForestSelector, InformationSelector

SELECTORS: dict[str, type[Selector]] = {
    "dta": DtaSelector,
    "dta-soft": SoftDtaSelector,
    "consensus": ConsensusSelector,
    "mi": InformationSelector,
    "rfe": EliminationSelector,
    "forest": ForestSelector,
    "limma": LimmaSelector,
    "variance": VarianceSelector,
    "two-phase": TwoPhaseSelector,
    "iterfs": IterFsSelector,
    "barabasi": BarabasiSelector,
    "none": NoSelector,
}


def method_labels() -> dict[str, str]:
    """Return each method's name for menus."""
    return {name: selector.label for name, selector in SELECTORS.items()}


def make_selector(name: str, **available: Any) -> Selector:
    """Build a selector, passing it those of the keyword arguments that its constructor takes."""
    selector = SELECTORS[name]
    taken = signature(selector).parameters
    return selector(**{key: value for key, value in available.items() if key in taken})
