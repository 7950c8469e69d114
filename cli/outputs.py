"""The options that shape the output, and the files that a command writes."""

import argparse
import os
import sys
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from analysis.dataset import Note, notes_table
from analysis.errors import InputError
from analysis.io.export import write_table
from analysis.model import save_model
from analysis.progress import stage, steps
from analysis.project import Project
from analysis.results import Result
from cli.options import read_settings
from gui.report.options import ReportOptions


def add_outputs(parser: argparse.ArgumentParser, report: bool | None) -> None:
    """Add ``--out`` and the like. ``report`` is the default of ``--report``; ``None`` omits it."""
    group = parser.add_argument_group("output")
    group.add_argument("--out", type=Path, required=True, metavar="DIR", help="The results folder.")
    group.add_argument(
        "--format", choices=["csv", "xlsx"], default="csv", help="The tables' format. Default: csv."
    )
    if report is not None:
        group.add_argument(
            "--report",
            action=argparse.BooleanOptionalAction,
            default=report,
            help=f"Write report.pdf. Default: {'yes' if report else 'no'}.",
        )
        group.add_argument(
            "--save", type=Path, metavar="PROJECT", help="Also save a project for the window."
        )


def write_tables(
    tables: Mapping[str, pd.DataFrame], folder: Path, arguments: argparse.Namespace
) -> None:
    """Write each table, unless one would replace an input file."""
    paths = [folder / f"{name}.{arguments.format}" for name in tables]
    for path in paths:
        if path.exists() and any(map(path.samefile, _inputs(arguments))):
            raise InputError(f"Writing {path} would replace an input file. Choose another --out.")
    for path, table in steps(list(zip(paths, tables.values(), strict=True)), "Writing tables"):
        write_table(table, path)


def _inputs(arguments: argparse.Namespace) -> list[Path]:
    given = [v if isinstance(v, list) else [v] for v in vars(arguments).values()]
    typed = [str(each) for values in given for each in values if isinstance(each, str | Path)]
    names = {*typed, *(each.partition("=")[2] for each in typed)}
    return [Path(name) for name in names if os.access(name, os.F_OK)]


def write_result(
    result: Result, notes: tuple[Note, ...], folder: Path, arguments: argparse.Namespace
) -> None:
    """Write a result's tables, its notes after those on the data, and any model that it locked."""
    notes += tuple(Note("warning", note) for note in result.notes)
    write_tables(result.tables() | {"notes": notes_table(notes)}, folder, arguments)
    if result.locked_model is not None:
        save_model(result.locked_model, folder / "model.json")


def write_documents(project: Project, arguments: argparse.Namespace) -> None:
    """Write the report and the project file, where they are asked for."""
    if arguments.save:
        from analysis.project_file import save_project

        with stage("", 0, 0.5):
            save_project(project, arguments.save)
    if arguments.report:
        from gui.report.study import write_report

        with stage("", 0.5, 1):
            options = read_settings(ReportOptions, arguments)
            write_report(project, arguments.out / "report.pdf", options)


def summary(notes: tuple[Note, ...], results: list[Result]) -> None:
    """Print the headlines, after what a reader should know about the data and the results."""
    remarks = [note.message for note in notes] + [n for result in results for n in result.notes]
    for remark in dict.fromkeys(remarks):
        print(f"Note: {remark}", file=sys.stderr)
    for result in results:
        print("Simulated data. " * result.of_simulated_data + result.headline)
