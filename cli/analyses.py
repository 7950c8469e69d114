"""The commands that read data: ``inspect``, ``run``, and one for each analysis in the catalogue."""

import argparse
from pathlib import Path

from analysis.catalogue import ANALYSES
from analysis.dataset import notes_table
from analysis.io.export import inspection_tables
from analysis.progress import stage, steps
from analysis.settings import Seed
from analysis.study_settings import StudySettings
from cli.inputs import STUDY_INPUTS, add_inputs, read_project
from cli.options import add_settings, read_settings
from cli.outputs import add_outputs, summary, write_documents, write_result, write_tables
from cli.progress import showing_progress
from gui.report.options import ReportOptions

_WITH_REPORT = {"validate", "compare", "predict", "subtype", "survival", "markers"}


def analyse(name: str, parser: argparse.ArgumentParser, typed: list[str]) -> int:
    """Run an analysis, after the one whose result it builds on."""
    names = ["subtype", name] if "subtypes" in ANALYSES[name].inputs else [name]
    needs = {need for each in names for need in ANALYSES[each].inputs}
    groups = {ANALYSES[each].settings_type: ANALYSES[each].title.lower() for each in names}
    if not STUDY_INPUTS.isdisjoint(needs):
        groups[StudySettings] = "study"
    add_inputs(parser, needs)
    add_outputs(parser, report=name in _WITH_REPORT)
    add_settings(parser, groups | {ReportOptions: "report", Seed: "other"})
    arguments = parser.parse_args(typed)
    settings = {each: read_settings(ANALYSES[each].settings_type, arguments) for each in names}
    with showing_progress():
        with stage("", 0, 0.3):
            project = read_project(arguments, needs)
        with stage("", 0.3, 0.35):
            notes = project.data_notes
        with stage("", 0.35, 0.85):
            for each in steps(names):
                result = ANALYSES[each].run(project, settings[each])
                project = project.with_result(each, result, settings[each])
        with stage("", 0.85, 0.9):
            for each in steps(names):
                write_result(project.results[each], notes, arguments.out, arguments)
        with stage("", 0.9, 1):
            write_documents(project, arguments)
    summary(notes, list(project.results.values()))
    return 0


def inspect(parser: argparse.ArgumentParser, typed: list[str]) -> int:
    """Write the data as it was understood."""
    add_inputs(parser, {"study"})
    add_outputs(parser, report=None)
    add_settings(parser, {StudySettings: "study", Seed: "other"})
    arguments = parser.parse_args(typed)
    with showing_progress():
        with stage("", 0, 0.5):
            study = read_project(arguments, {"study"}).study
        with stage("", 0.5, 1):
            tables = inspection_tables(study.as_read()) | {"notes": notes_table(study.notes)}
            write_tables(tables, arguments.out, arguments)
    summary(study.notes, [])
    print(study.summary.methods)
    return 0


def run(parser: argparse.ArgumentParser, typed: list[str]) -> int:
    """Repeat a project's analyses, each into a folder of its name."""
    from analysis.project_file import load_project
    from analysis.repeat import repeat

    parser.add_argument("project", type=Path, metavar="PROJECT", help="A .panelsmith file.")
    add_outputs(parser, report=True)
    add_settings(parser, {ReportOptions: "report"})
    arguments = parser.parse_args(typed)
    with showing_progress():
        with stage("", 0, 0.1):
            saved = load_project(arguments.project)
        with stage("", 0.1, 0.8):
            project = repeat(saved)
        with stage("", 0.8, 0.9):
            for name, result in steps(project.results.items()):
                write_result(result, project.data_notes, arguments.out / name, arguments)
        with stage("", 0.9, 1):
            write_documents(project, arguments)
    summary((), list(project.results.values()))
    return 0
