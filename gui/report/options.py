"""The choices that shape a report."""

from dataclasses import dataclass

from analysis.catalogue import ANALYSES
from analysis.settings import Settings, setting

#: The parts of a study report in their order, by the name that ``omit`` takes.
PARTS = {
    "summary": "Summary",
    "notes": "Data notes",
    **{name: analysis.title for name, analysis in ANALYSES.items()},
    "settings": "Settings",
    "methods": "Methods and references",
    "inputs": "Input files",
}


@dataclass(frozen=True, kw_only=True)
class ReportOptions(Settings):
    """The paper, the title and the parts of a report."""

    paper: str = setting(
        "a4", "Paper", "The size of the pages.", choices={"a4": "A4", "letter": "US Letter"}
    )
    title: str = setting(
        "", "Report title", "The heading of the first page, such as the name of your study."
    )
    sample_pages: int = setting(
        250,
        "Most sample pages",
        "A scored cohort of more samples than this gets a summary, and no page for each sample.",
        minimum=0,
        advanced=True,
    )
    omit: tuple[str, ...] = setting(
        (), "Leave out", "The parts that the study report should not hold.", choices=PARTS
    )
