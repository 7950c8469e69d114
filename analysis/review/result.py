"""Named panels with their decisions, their evidence and their two kinds of figure."""

from dataclasses import dataclass, field, replace

import pandas as pd

from analysis.model import Model
from analysis.panel import Panel
from analysis.project import Project
from analysis.results import Result
from analysis.review.picks import Picks, distinct
from analysis.review.settings import ReviewSettings
from analysis.review.worksheet import NamedPanel, Worksheet
from analysis.selection.registry import SELECTORS
from analysis.validation.metrics import Performance, as_columns
from analysis.validation.settings import ValidationSettings
from analysis.wording import counted, listed

OPTIMISTIC, HONEST = "optimistic", "honest"
_COMPARED = ("balanced_accuracy", "auc", "sensitivity", "specificity")
_DECISION_COLUMNS = ["panel", "gene", "symbol", "decision", "note", "origin"]


@dataclass(frozen=True, eq=False)
class Measurement:
    """The cross-validation of a fixed list or a procedure, or the ``problem`` that stopped it."""

    settings: ValidationSettings
    performance: Performance | None = None
    model: Model | None = None
    picks: tuple[Picks, ...] = ()
    problem: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Review(Result):
    """A worksheet, and what has been measured of it.

    Figures are looked up by a panel's genes and selection, so that a decision made later is shown
    at once, and never beside the figures of other genes.

    Attributes
    ----------
    evidence
        :func:`~analysis.review.evidence.evidence_table` for each ``panel``.
    opinions
        The picks of ``settings.second_opinions``, each with its default settings.
    checked_against
        The fingerprint of the new samples that the marks concern.
    """

    settings: ReviewSettings
    worksheet: Worksheet
    measurements: tuple[Measurement, ...] = ()
    evidence: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["panel", "gene"]))
    opinions: tuple[Picks, ...] = ()
    checked_against: str = ""

    def measurement(self, settings: ValidationSettings) -> Measurement | None:
        """Return what was measured with these settings, if anything was."""
        return next((each for each in self.measurements if each.settings == settings), None)

    def of_genes(self, panel: NamedPanel) -> Measurement | None:
        """Return the optimistic figures: those of the panel's genes as a fixed list."""
        return self.measurement(self.settings.for_genes(panel)) if panel.members else None

    def of_procedure(self, panel: NamedPanel) -> Measurement | None:
        """Return the honest figures: those of its selection, repeated inside every fold."""
        return self.measurement(self.settings.for_procedure(panel.selection))

    @property
    def is_complete(self) -> bool:
        """Whether every panel has been measured as it now stands."""
        return all(
            self.of_procedure(panel) and (self.of_genes(panel) or not panel.members)
            for panel in self.worksheet.panels
        )

    def is_automatic(self, panel: NamedPanel) -> bool:
        """Tell whether a panel holds just the genes that its method chooses unaided."""
        found = self.of_procedure(panel)
        chosen = {gene.gene for gene in found.model.genes} if found and found.model else None
        return chosen == {each.gene for each in panel.members}

    def model_of(self, panel: NamedPanel) -> Model | None:
        """Return a panel's model. One that was edited says so, and gives the honest estimate."""
        own, honest = self.of_genes(panel), self.of_procedure(panel)
        if honest and self.is_automatic(panel):
            return honest.model
        if own is None or own.model is None:
            return None
        # The first caveat is the general one of any fixed list, which this one makes definite.
        caveats = (self.caveat(panel), *own.model.caveats[1:])
        return replace(own.model, method=f"{method_of(panel)} and review by hand", caveats=caveats)

    def caveat(self, panel: NamedPanel) -> str:
        """Say why the figures of an edited panel flatter it, and what can be trusted instead."""
        honest = self.of_procedure(panel)
        estimate = ""
        if honest and honest.performance:
            estimate = (
                f" The honest estimate, for {method_of(panel)} with no editing, is "
                f"{honest.performance.in_words}."
            )
        return (
            "These genes were chosen by hand after looking at the same samples, so their figures "
            f"are optimistic.{estimate} Only an external cohort can validate this panel."
        )

    @property
    def locked_model(self) -> Model | None:
        return self.model_of(self.worksheet.panel)

    @property
    def picks(self) -> list[Picks]:
        """What every method that was run here chose, the current panel's own first."""
        own = self.of_procedure(self.worksheet.panel)
        others = (picks for each in self.measurements for picks in each.picks)
        return distinct([*(own.picks if own else ()), *self.opinions, *others])

    @property
    def headline(self) -> str:
        panel = self.worksheet.panel
        start = (
            f"{panel.name} keeps {len(panel.members):,} of {counted(len(panel.decisions), 'gene')}"
        )
        automatic = self.is_automatic(panel)
        found = self.of_procedure(panel) if automatic else self.of_genes(panel)
        if found is None or found.performance is None:
            return f"{start}."
        label = "on held-out patients" if automatic else "in cross-validation (optimistic)"
        return f"{start}: {found.performance.in_words} {label}."

    @property
    def methods(self) -> str:
        panels = self.worksheet.panels
        starts = listed(dict.fromkeys(map(method_of, panels)))
        return (
            f"{counted(len(panels), 'panel')} that started from {starts} "
            f"{'was' if len(panels) == 1 else 'were'} reviewed gene by gene with all samples in "
            "view. The genes of a reviewed panel were cross-validated as a fixed list, which is "
            "optimistic. The honest estimate beside it repeated the automatic selection inside "
            "each of the same training folds, and does not cover the changes made by hand."
        )

    @property
    def decisions(self) -> pd.DataFrame:
        """Every panel's genes with their ``decision``, ``note``, ``origin`` and evidence."""
        rows = [
            (panel.name, each.gene, each.symbol, each.verdict, each.note, each.origin)
            for panel in self.worksheet.panels
            for each in panel.decisions
        ]
        table = pd.DataFrame(rows, columns=_DECISION_COLUMNS)
        return table.merge(self.evidence, "left", ["panel", "gene"])

    @property
    def comparison(self) -> pd.DataFrame:
        """Two rows for each ``panel``: the ``estimate`` of its genes and that of its procedure."""
        rows = []
        for panel in self.worksheet.panels:
            kinds = [
                (OPTIMISTIC, f"its {counted(len(panel.members), 'gene')}", self.of_genes(panel)),
                (HONEST, f"{method_of(panel)}, {panel.selection.size}", self.of_procedure(panel)),
            ]
            rows += [
                {"panel": panel.name, "estimate": kind, "of": subject}
                | as_columns({name: found.performance.estimate(name) for name in _COMPARED})
                for kind, subject, found in kinds
                if found and found.performance
            ]
        return pd.DataFrame(rows)

    def tables(self) -> dict[str, pd.DataFrame]:
        decisions = self.decisions
        is_member = decisions["panel"].eq(self.worksheet.panel.name)
        genes = decisions[is_member & decisions["decision"].ne("rejected")].drop(columns="panel")
        genes.insert(0, "rank", range(1, len(genes) + 1))
        tables = {"genes": genes, "decisions": decisions, "panels": self.comparison}
        return {name: table for name, table in tables.items() if len(table.columns)}

    def showing(self, worksheet: Worksheet) -> Review:
        """Return these measurements beside other decisions, with the notes that then apply."""
        review, panel = replace(self, worksheet=worksheet), worksheet.panel
        own = [found for found in (review.of_genes(panel), review.of_procedure(panel)) if found]
        notes = [review.caveat(panel)] * bool(own and not review.is_automatic(panel))
        notes += [found.problem for found in own if found.problem]
        return replace(review, notes=tuple(dict.fromkeys(notes)))


def method_of(panel: NamedPanel) -> str:
    """Return the name of the method that a panel started from."""
    return SELECTORS[panel.selection.method].label


def tally(panel: NamedPanel) -> str:
    """Return ``3 accepted, 6 open and 1 rejected``."""
    verdicts = [each.verdict for each in panel.decisions]
    kinds = [kind for kind in ("accepted", "open", "rejected") if kind in verdicts]
    return listed(f"{verdicts.count(kind):,} {kind}" for kind in kinds)


def started_from(worksheet: Worksheet, selection: Panel) -> Worksheet:
    """Return the worksheet with a new named panel that holds an automatic selection."""
    genes = selection.genes[["gene", "symbol"]].itertuples(index=False, name=None)
    name = f"{SELECTORS[selection.settings.method].label} panel"
    return worksheet.started(name, selection.settings, genes)


def is_under_review(worksheet: Worksheet, selection: Result) -> bool:
    """Tell whether any named panel started from this selection's genes."""
    genes = selection.tables()["genes"]["gene"].tolist()
    return any(
        genes == [each.gene for each in panel.decisions if each.origin == "selected"]
        for panel in worksheet.panels
    )


def lacks_edits(model: Model, worksheet: Worksheet) -> bool:
    """Tell whether the panel under review was changed by hand into other genes than a model's."""
    if not worksheet.panels:
        return False
    panel = worksheet.panel
    is_edited = panel.rejected or any(each.origin != "selected" for each in panel.members)
    return bool(is_edited) and {m.gene for m in panel.members} != {g.gene for g in model.genes}


def with_worksheet(project: Project, worksheet: Worksheet) -> Project:
    """Return the project with these decisions, which its tables and report then hold at once."""
    results = dict(project.results)
    known = results.pop("review", None)
    if worksheet.panels:
        if not isinstance(known, Review):
            known = Review(settings=ReviewSettings(), worksheet=worksheet)
        results["review"] = known.showing(worksheet)
    return project.changed(worksheet=worksheet, results=results)
