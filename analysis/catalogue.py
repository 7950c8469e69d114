"""The analyses by name. Commands, pages and project files all start them from here.

An analysis is a function whose last parameter is ``settings``. Its other parameters are named after
the attributes of :class:`~analysis.project.Project` that it needs, and its annotations give the
types of its settings and its result. Modules load on first use, which keeps start-up short.
"""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, get_type_hints

if TYPE_CHECKING:
    from analysis.project import Project
    from analysis.results import Result
    from analysis.settings import Settings


@dataclass(frozen=True)
class Analysis:
    """One entry of the catalogue."""

    title: str
    summary: str
    target: str
    #: An analysis of what only the window makes has no command, though ``run`` repeats it.
    is_command: bool = True

    @property
    def function(self) -> Callable[..., Result]:
        """The function that does the work."""
        return pkgutil.resolve_name(self.target)

    @property
    def settings_type(self) -> type[Settings]:
        """The class of its settings."""
        return get_type_hints(self.function)["settings"]

    @property
    def result_type(self) -> type[Result]:
        """The class of its result."""
        return get_type_hints(self.function)["return"]

    @property
    def inputs(self) -> list[str]:
        """The attributes of a project that it reads."""
        return [n for n in get_type_hints(self.function) if n not in ("settings", "return")]

    def run(self, project: Project, settings: Settings) -> Result:
        """Run it on a project's data."""
        return self.function(*(getattr(project, name) for name in self.inputs), settings)


ANALYSES = {
    "overview": Analysis(
        "Data",
        "Show library sizes, principal components and outlying samples.",
        "analysis.overview:overview",
    ),
    "profile": Analysis(
        "Profiles", "Find each patient's perturbed genes.", "analysis.profiles:profile"
    ),
    "select": Analysis("Panel", "Select a gene panel.", "analysis.panel:select"),
    "validate": Analysis(
        "Validation",
        "Select a panel and measure it on held-out patients.",
        "analysis.validation.validate:validate",
    ),
    "review": Analysis(
        "Review",
        "Measure the panels that were reviewed gene by gene.",
        "analysis.review.measuring:review",
        is_command=False,
    ),
    "compare": Analysis(
        "Comparison of methods",
        "Compare selection methods and panel sizes on the same folds.",
        "analysis.validation.comparison:compare",
    ),
    "de": Analysis(
        "Differential expression",
        "Test every gene for differential expression.",
        "analysis.differential.testing:differential_expression",
    ),
    "predict": Analysis(
        "Scored samples", "Score new samples with a locked model.", "analysis.prediction:predict"
    ),
    "subtype": Analysis(
        "Subtypes",
        "Find patient subtypes in one or more omics layers.",
        "analysis.subtyping.subtypes:subtype",
    ),
    "survival": Analysis(
        "Survival",
        "Compare survival between groups of patients.",
        "analysis.subtyping.survival:survival_in_project",
    ),
    "markers": Analysis(
        "Subtype markers",
        "Find each subtype's marker genes and their biology.",
        "analysis.subtyping.markers:markers",
    ),
    "enrich": Analysis(
        "Enrichment",
        "Find the gene sets that a gene list is rich in.",
        "analysis.enrichment:enrich",
    ),
    "network": Analysis(
        "Gene network",
        "Infer the consensus gene network around a panel.",
        "analysis.network.consensus:network",
    ),
}
