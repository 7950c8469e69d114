"""The report of a whole project."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date
from pathlib import Path

import pandas as pd

from analysis.dataset import Dataset, Note
from analysis.progress import stage, steps
from analysis.project import Project
from analysis.references import cited_in
from analysis.results import Result
from analysis.study_settings import StudySettings
from analysis.wording import listed
from gui.content import Block, Section, Table, Text, TextStyle
from gui.report.bands import paragraph
from gui.report.document import Document, Paper, ensure_application
from gui.report.flow import Chapter, chapter_bands, paginate
from gui.report.options import PARTS, ReportOptions
from gui.views import sections_of
from resources import program_version

OUT_OF_DATE = (
    "Out of date: the data or its settings have changed since this result was computed. "
    "Run it again before relying on it."
)


def write_report(project: Project, path: str | Path, options: ReportOptions | None = None) -> None:
    """Write the study report as a PDF. No display is needed."""
    ensure_application()
    with stage("Laying out the report", 0, 0.3):
        document = study_document(project, options or ReportOptions())
    with stage("Writing the report", 0.3, 1):
        document.save(path)


def choices(project: Project) -> dict[str, str]:
    """Return the titles of the parts that this project's report can hold, by name."""
    return {n: title for n, title in PARTS.items() if n in _GENERAL_PARTS or n in project.results}


def study_document(project: Project, options: ReportOptions) -> Document:
    """Lay out the chosen parts. This may compute the study, so the window calls it in a worker."""
    paper, title = Paper(options.paper), options.title.strip() or "Study report"
    width = paper.body.width()
    chosen = [name for name in choices(project) if name not in options.leave_out]
    results = {name: project.results[name] for name in chosen if name in project.results}
    files = listed(_sources(project).values(), 3)
    byline = f"{date.today():%d %B %Y}".lstrip("0") + f" · {files}" * bool(files)
    bands = paragraph(title, "title", width) + paragraph(byline, "small", width)
    for name in steps(chosen):
        if name in results:
            opening = _finding(project, name, "lead", with_notes="summary" not in chosen)
            chapter = Chapter(PARTS[name], opening, sections_of(name, results[name]))
        else:
            chapter = _GENERAL_PARTS[name](project, results)
        bands += chapter_bands(chapter, width)
    simulated = any(data.simulated for data in _datasets(project).values()) or any(
        result.of_simulated_data for result in results.values()
    )
    return Document(title, paper, paginate(bands, paper.body.height()), simulated)


def _finding(project: Project, name: str, style: TextStyle, with_notes: bool) -> list[Block]:
    result = project.results[name]
    notes = [OUT_OF_DATE] * (not project.is_current(name)) + [*result.notes] * with_notes
    return [Text(result.headline, style), *(Text(note, "note") for note in notes)]


def _datasets(project: Project) -> dict[str, Dataset]:
    """Return each dataset once, by its layer's name; the study's own is called ``""``."""
    layers = {name: data for name, data in project.layers.items() if data is not project.dataset}
    return layers if project.dataset is None else {"": project.dataset} | layers


def _sources(project: Project) -> dict[str, str]:
    datasets = _datasets(project).values()
    return {source.sha256: source.name for data in datasets for source in data.sources}


def _summary(project: Project, results: dict[str, Result]) -> Chapter:
    blocks = [
        block
        for name in results
        for block in (Text(PARTS[name], "label"), *_finding(project, name, "body", with_notes=True))
    ]
    return Chapter(PARTS["summary"], blocks or [Text("No analysis is included in this report.")])


def _data_notes(project: Project, results: dict[str, Result]) -> Chapter:
    def table(title: str, notes: tuple[Note, ...]) -> Table:
        rows = [(note.kind, note.message, listed(note.items, 6)) for note in notes]
        frame = pd.DataFrame(rows, columns=["kind", "note", "concerns"])
        return Table(title, frame, report_rows=100)

    notes = {name: data.notes for name, data in _datasets(project).items()}
    if "" in notes and any(result.study for result in results.values()):
        notes[""] = project.study.notes
    tables = [
        table(f"Layer {name}" if name else "What was inferred, merged or dropped", found)
        for name, found in notes.items()
        if found
    ]
    return Chapter(PARTS["notes"], tables)


def _settings(project: Project, results: dict[str, Result]) -> Chapter:
    users: dict[StudySettings, list[str]] = defaultdict(list)
    for name, result in results.items():
        if result.study:
            users[result.study.settings].append(PARTS[name])
    tables = [
        ("Study" + f", as used for {listed(names)}" * (len(users) > 1), settings.table())
        for settings, names in users.items()
    ]
    tables += [(PARTS[name], result.settings.table()) for name, result in results.items()]
    blocks = [
        Table(title, _two_abreast(frame), report_rows=None) for title, frame in tables if len(frame)
    ]
    return Chapter(PARTS["settings"], blocks)


def _two_abreast(settings: pd.DataFrame) -> pd.DataFrame:
    """Fold a long table of settings into two halves that stand side by side."""
    half = (len(settings) + 1) // 2
    right = settings[half:].reset_index(drop=True).set_axis(["Setting", "Value"], axis=1)
    return pd.concat([settings[:half], right], axis=1).fillna("") if half > 2 else settings


def _methods(project: Project, results: dict[str, Result]) -> Chapter:
    studies = [result.study.methods for result in results.values() if result.study]
    software = f"All analyses were run in Panelsmith version {program_version()}."
    texts = dict.fromkeys([*studies, *(result.methods for result in results.values()), software])
    references = [Text(reference) for reference in cited_in(" ".join(texts))]
    sections = [
        Section("Methods", [Text(text) for text in texts]),
        Section("References", references),
    ]
    return Chapter(PARTS["methods"], sections=sections)


def _inputs(project: Project, results: dict[str, Result]) -> Chapter:
    rows = [(name, checksum) for checksum, name in _sources(project).items()]
    frame = pd.DataFrame(rows, columns=["file", "sha256"])
    caption = "A file with the same checksum has the same contents."
    return Chapter(PARTS["inputs"], [Table("", frame, caption, report_rows=200)] * bool(rows))


_GENERAL_PARTS: dict[str, Callable[[Project, dict[str, Result]], Chapter]] = {
    "summary": _summary,
    "notes": _data_notes,
    "settings": _settings,
    "methods": _methods,
    "inputs": _inputs,
}
