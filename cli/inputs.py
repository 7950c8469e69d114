"""The options that name input files, and the project that they make."""

import argparse
from collections.abc import Collection
from pathlib import Path

from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.io.orientation import ORIENTATIONS
from analysis.io.reading import read_dataset
from analysis.model import load_model
from analysis.progress import steps
from analysis.project import Project
from analysis.study_choices import with_coded_outcome
from analysis.study_settings import StudySettings
from analysis.subtyping.matching import in_layer
from cli.options import read_settings

STUDY_INPUTS = {"study", "open_study"}


def add_inputs(parser: argparse.ArgumentParser, needs: Collection[str]) -> None:
    """Add the file options for an analysis that reads these attributes of a project."""
    group = parser.add_argument_group("input files")
    group.add_argument(
        "--expression",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="An expression file or a download folder. Repeat it to merge cohorts.",
    )
    group.add_argument(
        "--samples",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="A table of sample annotations. Repeat it to add samples or columns.",
    )
    group.add_argument(
        "--genes",
        type=Path,
        action="append",
        metavar="PATH",
        help="A gene or platform table for the expression file or first layer. May be repeated.",
    )
    group.add_argument("--sheet", metavar="NAME", help="The workbook sheet that holds the matrix.")
    group.add_argument(
        "--orientation",
        choices=ORIENTATIONS,
        default="auto",
        help="Where the genes lie, if that is not recognised.",
    )
    if "layers" in needs:
        group.add_argument(
            "--layer",
            action="append",
            default=[],
            metavar="NAME=PATH",
            help="An omics layer, such as mrna=mrna.tsv. Repeat it for each layer.",
        )
    if "model" in needs:
        group.add_argument("--model", type=Path, metavar="FILE", help="A locked model.json.")
        fixed = "Has no effect here, since a locked model's genes are fixed."
        group.add_argument("--protein-coding", action="store_true", help=fixed)
        group.add_argument("--candidates", metavar="FILE", action="append", help=fixed)


def read_project(arguments: argparse.Namespace, needs: Collection[str]) -> Project:
    """Read the files that an analysis needs."""
    if "model" in needs:
        if not arguments.model:
            return Project()
        model = load_model(arguments.model)
        return Project(model=model, new_samples=_expression(arguments, keep_all=True))
    layers = _layers(arguments) if "layers" in needs else {}
    if STUDY_INPUTS.isdisjoint(needs):
        expression = _expression(arguments, keep_all=True)
        return Project(layers=layers | ({"expression": expression} if expression else {}))
    settings = read_settings(StudySettings, arguments)
    dataset = _expression(arguments)
    # A saved project must hold the outcome as a column, for the window to offer it.
    dataset = dataset and with_coded_outcome(dataset, settings.outcome)
    return Project(dataset=dataset, study_settings=settings, layers=layers)


def _expression(arguments: argparse.Namespace, keep_all: bool = False) -> Dataset | None:
    paths = arguments.expression
    return _read(paths, arguments, keep_all, arguments.genes) if paths else None


def _read(
    paths: list[Path], arguments: argparse.Namespace, keep_all: bool, genes: list[Path] | None
) -> Dataset:
    """Read a matrix. ``keep_all`` keeps the samples that the sample tables do not name."""
    return read_dataset(
        paths,
        arguments.samples,
        genes,
        sheet=arguments.sheet,
        orientation=arguments.orientation,
        keep_unlisted=keep_all,
    )


def _layers(arguments: argparse.Namespace) -> dict[str, Dataset]:
    layers: dict[str, Dataset] = {}
    for typed in steps(arguments.layer):
        name, _, path = typed.partition("=") if "=" in typed else ("", "", typed)
        name = name.strip() or Path(path).name.split(".")[0]
        if name in layers:
            raise InputError(f"Two layers are called {name!r}. Give each its own NAME=PATH.")
        genes = None if layers or arguments.expression else arguments.genes
        with in_layer(name):
            layers[name] = _read([Path(path)], arguments, True, genes)
    return layers
