"""The report on scored samples: one page for each, after a summary if there are several."""

from pathlib import Path

from analysis.prediction import Prediction
from analysis.progress import steps
from analysis.wording import listed
from gui.content import Table, Text
from gui.report.bands import Band, paragraph, title_bands
from gui.report.document import Document, Paper, write_document
from gui.report.flow import Chapter, block_bands, chapter_bands, paginate
from gui.report.options import ReportOptions
from gui.report.settings import settings_table
from gui.views import sections_of
from gui.views.patient import call_blocks, model_blocks


def write_patient_report(
    result: Prediction, path: str | Path, options: ReportOptions | None = None, sample: str = ""
) -> None:
    """Write the PDF for one sample, or for all. No display is needed."""
    write_document(lambda: patient_document(result, options or ReportOptions(), sample), path)


def patient_document(result: Prediction, options: ReportOptions, sample: str = "") -> Document:
    """Lay out the page of one sample, or by default those of all."""
    paper, samples = (
        Paper(options.paper),
        [sample] if sample else list(result.predictions["sample"]),
    )
    width, pages = paper.body.width(), []
    title = options.title.strip() or ("Patient report" if len(samples) == 1 else "Scored samples")
    if len(samples) > 1:
        pages = paginate(_summary(result, title, options, width), paper.body.height())
    if len(samples) <= max(options.sample_pages, 1):
        heading = title_bands(options.title.strip() or "Patient report", _files(result), width)
        warnings = [Text(n.message, "note") for n in result.data_notes if n.kind == "warning"]
        model = block_bands(
            [*model_blocks(result.model, result.settings.prevalence), *warnings], width
        )
        for each in steps(samples):
            pages.append([*heading, *_call(result, each, width), *model])
    return Document(title, paper, pages, result.of_simulated_data)


def _files(result: Prediction) -> str:
    return listed((f"{source.name} (SHA-256 {source.sha256[:12]})" for source in result.sources), 2)


def _call(result: Prediction, sample: str, width: float) -> list[Band]:
    return [
        *paragraph(f"The call for sample {sample}", "section", width),
        *paragraph(result.verdict(sample), "verdict", width),
        *block_bands(call_blocks(result, sample), width),
    ]


def _summary(result: Prediction, title: str, options: ReportOptions, width: float) -> list[Band]:
    opening = [Text(result.headline, "lead"), *(Text(note, "note") for note in result.notes)]
    if len(result.predictions) > options.sample_pages:
        reason = (
            f"There are more than {options.sample_pages:,} samples, so they have no pages of their "
            "own. Report on one at a time, or raise Most sample pages (--sample-pages)."
        )
        opening.append(Text(reason, "small"))
    chapters = (
        Chapter("Summary", opening, sections_of("predict", result)),
        Chapter(
            "Methods", [Text(result.methods), Table("Settings", settings_table(result.settings))]
        ),
    )
    bands = [band for chapter in chapters for band in chapter_bands(chapter, width)]
    return title_bands(title, _files(result), width) + bands
