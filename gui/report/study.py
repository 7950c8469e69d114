"""The report of a whole project."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from analysis.dataset import Dataset, Source
from analysis.progress import steps
from analysis.project import Project
from analysis.references import cited_in
from analysis.results import Result
from analysis.settings import Settings
from analysis.study_settings import StudySettings
from analysis.wording import listed
from gui.content import Block, Section, Table, Text, TextStyle
from gui.report.bands import title_bands
from gui.report.document import Document, Paper, write_document
from gui.report.flow import Chapter, chapter_bands, paginate
from gui.report.options import PARTS, ReportOptions
from gui.report.settings import LEFT_OUT, settings_table
from gui.views import sections_of
from gui.views.inputs import notes_blocks, sources_blocks
from resources import program_version

OUT_OF_DATE = (
    "Out of date: the data or its settings have changed since this result was computed. "
    "Run it again before relying on it."
)


def write_report(project: Project, path: str | Path, options: ReportOptions | None = None) -> None:
    """Write a project's report as a PDF. No display is needed.

    A project that only scored samples gets the patient report.
    """
    chosen = options or ReportOptions()
    if set(project.results) == {"predict"} and project.is_current("predict"):
        from gui.report.patient import write_patient_report

        write_patient_report(project.results["predict"], path, chosen)  # type: ignore[arg-type]
    else:
        write_document(lambda: study_document(project, chosen), path)


def choices(project: Project) -> dict[str, str]:
    """Return the titles of the parts that this project's report can hold, by name."""
    return {n: title for n, title in PARTS.items() if n in _GENERAL_PARTS or n in project.results}


def study_document(project: Project, options: ReportOptions) -> Document:
    """Lay out the chosen parts. This may compute the study, so the window calls it in a worker."""
    paper, title = Paper(options.paper), options.title.strip() or "Study report"
    width = paper.body.width()
    chosen = [name for name in choices(project) if name not in options.omit]
    results = {name: project.results[name] for name in chosen if name in project.results}
    bands = title_bands(title, listed((source.name for source in _sources(project)), 3), width)
    for name in steps(chosen):
        if name in results:
            opening = _finding(project, name, "lead", with_notes="summary" not in chosen)
            chapter = Chapter(PARTS[name], opening, _sections(name, results))
        else:
            chapter = _GENERAL_PARTS[name](project, results)
        bands += chapter_bands(chapter, width)
    simulated = any(data.simulated for data in _datasets(project)) or any(
        result.of_simulated_data for result in results.values()
    )
    return Document(title, paper, paginate(bands, paper.body.height()), simulated)


def _finding(project: Project, name: str, style: TextStyle, with_notes: bool) -> list[Block]:
    result = project.results[name]
    notes = [OUT_OF_DATE] * (not project.is_current(name)) + [*result.notes] * with_notes
    return [Text(result.headline, style), *(Text(note, "note") for note in notes)]


def _sections(name: str, results: dict[str, Any]) -> list[Section]:
    """Return a result's sections, but not a validation's copy of a panel that is printed above."""
    sections = sections_of(name, results[name])
    if name == "validate" and "select" in results:
        chosen, validated = results["select"], results[name].panel
        if chosen.study == validated.study and chosen.genes.gene.equals(validated.genes.gene):
            return sections[:-1]
    return sections


def _datasets(project: Project) -> list[Dataset]:
    found = (project.dataset, *project.layers.values(), project.new_samples)
    return [data for data in found if data is not None]


def _sources(project: Project) -> list[Source]:
    return list(dict.fromkeys(source for data in _datasets(project) for source in data.sources))


def _summary(project: Project, results: dict[str, Result]) -> Chapter:
    blocks = [
        block
        for name in results
        for block in (Text(PARTS[name], "label"), *_finding(project, name, "body", with_notes=True))
    ]
    return Chapter(PARTS["summary"], blocks or [Text("No analysis is included in this report.")])


def _data_notes(project: Project, results: dict[str, Result]) -> Chapter:
    return Chapter(PARTS["notes"], notes_blocks(project.data_notes))


def _settings(project: Project, results: dict[str, Result]) -> Chapter:
    users: dict[StudySettings, list[str]] = defaultdict(list)
    for name, result in results.items():
        if result.study:
            users[result.study.settings].append(PARTS[name])
    groups: list[tuple[str, Settings]] = [
        ("Study" + f", as used for {listed(names)}" * (len(users) > 1), settings)
        for settings, names in users.items()
    ]
    groups += [(PARTS[name], result.settings) for name, result in results.items()]
    tables = [Table(title, settings_table(each), report_rows=None) for title, each in groups]
    blocks: list[Block] = [table for table in tables if len(table.frame)]
    return Chapter(PARTS["settings"], blocks + [Text(LEFT_OUT, "small")] * bool(blocks))


def _methods(project: Project, results: dict[str, Result]) -> Chapter:
    studies = [result.study.methods for result in results.values() if result.study]
    software = f"All analyses were run in Panelsmith version {program_version()}."
    texts = dict.fromkeys([*studies, *(result.methods for result in results.values()), software])
    # A validation's text opens with that of its selection.
    paragraphs = [
        text for text in texts if not any(text in other for other in texts.keys() - {text})
    ]
    references = [Text(reference) for reference in cited_in(" ".join(texts))]
    sections = [
        Section("Methods", [Text(text) for text in paragraphs]),
        Section("References", references),
    ]
    return Chapter(PARTS["methods"], sections=sections)


def _inputs(project: Project, results: dict[str, Result]) -> Chapter:
    return Chapter(PARTS["inputs"], sources_blocks(_sources(project)))


_GENERAL_PARTS: dict[str, Callable[[Project, dict[str, Result]], Chapter]] = {
    "summary": _summary,
    "notes": _data_notes,
    "settings": _settings,
    "methods": _methods,
    "inputs": _inputs,
}
