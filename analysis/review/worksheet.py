"""A reviewer's named panels, decisions and notes. They outlast any study, selection or result."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal, Self

from analysis.errors import InputError
from analysis.selection.settings import MAX_PANEL_GENES, SelectionSettings

Verdict = Literal["open", "accepted", "rejected"]
Origin = Literal["selected", "next best", "added by hand"]


@dataclass(frozen=True)
class Decision:
    """Where a gene came from, and what the reviewer makes of it."""

    gene: str
    symbol: str
    origin: Origin = "selected"
    verdict: Verdict = "open"
    note: str = ""


@dataclass(frozen=True)
class NamedPanel:
    """The genes under review, and the automatic selection that they started from."""

    name: str
    selection: SelectionSettings
    decisions: tuple[Decision, ...] = ()

    def __post_init__(self) -> None:
        if len(self.members) > MAX_PANEL_GENES:
            raise InputError(
                f"A panel under review can hold {MAX_PANEL_GENES:,} genes, and this one would have "
                f"{len(self.members):,}. Select a smaller panel."
            )

    @property
    def members(self) -> tuple[Decision, ...]:
        """The genes that are in the panel: all but the rejected ones."""
        return tuple(each for each in self.decisions if each.verdict != "rejected")

    @property
    def rejected(self) -> tuple[Decision, ...]:
        """The genes that are out of the panel, and are never offered again."""
        return tuple(each for each in self.decisions if each.verdict == "rejected")

    def decision(self, gene: str) -> Decision | None:
        """Return the entry of a gene, if it has one."""
        return next((each for each in self.decisions if each.gene == gene), None)

    def decided(self, gene: str, verdict: Verdict) -> Self:
        """Return the panel with a verdict on one of its genes."""
        return self._changed(gene, verdict=verdict)

    def noted(self, gene: str, note: str) -> Self:
        """Return the panel with a note on one of its genes."""
        return self._changed(gene, note=note)

    def with_gene(self, gene: str, symbol: str, origin: Origin = "added by hand") -> Self:
        """Return the panel with one more gene. A rejected gene is opened again."""
        known = self.decision(gene)
        if known is None:
            return replace(self, decisions=(*self.decisions, Decision(gene, symbol, origin)))
        return self.decided(gene, "open") if known.verdict == "rejected" else self

    def _changed(self, gene: str, **changes: str) -> Self:
        decisions = (
            replace(each, **changes) if each.gene == gene else each  # type: ignore[arg-type]
            for each in self.decisions
        )
        return replace(self, decisions=tuple(decisions))


@dataclass(frozen=True)
class Worksheet:
    """All of a project's named panels, and the place of the one that is being reviewed."""

    panels: tuple[NamedPanel, ...] = ()
    current: int = 0

    @property
    def panel(self) -> NamedPanel:
        """The panel that is being reviewed."""
        return self.panels[self.current]

    def edited(self, panel: NamedPanel) -> Worksheet:
        """Return the worksheet with this panel in place of the current one."""
        before, after = self.panels[: self.current], self.panels[self.current + 1 :]
        return replace(self, panels=(*before, panel, *after))

    def started(
        self, name: str, selection: SelectionSettings, genes: Iterable[tuple[str, str]]
    ) -> Worksheet:
        """Add a panel of these ids and symbols. A gene keeps its verdict and note from before."""
        known = {each.gene: each for panel in self.panels for each in panel.decisions}
        if self.panels:
            known |= {each.gene: each for each in self.panel.decisions}
        decisions = (
            replace(known.get(gene, Decision(gene, symbol)), origin="selected")
            for gene, symbol in genes
        )
        return self.added(NamedPanel(name, selection, tuple(decisions)))

    def added(self, panel: NamedPanel) -> Worksheet:
        """Add a panel and go to it. It gets a number if its name is taken."""
        names = (f"{panel.name} ({n})" if n > 1 else panel.name for n in count(1))
        name = next(name for name in names if not self._has(name))
        return Worksheet((*self.panels, replace(panel, name=name)), len(self.panels))

    def renamed(self, name: str) -> Worksheet:
        """Give the current panel another name."""
        name = " ".join(name.split())
        if not name:
            raise InputError("A panel needs a name. Type one.")
        if self.removed()._has(name):
            raise InputError(f"Another panel is called {name!r}. Choose another name.")
        return self.edited(replace(self.panel, name=name))

    def removed(self) -> Worksheet:
        """Return the worksheet without the current panel."""
        panels = self.panels[: self.current] + self.panels[self.current + 1 :]
        return Worksheet(panels, max(0, self.current - 1))

    def _has(self, name: str) -> bool:
        return name.casefold() in (panel.name.casefold() for panel in self.panels)
