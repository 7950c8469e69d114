"""The Python API of Panelsmith. ``docs/api.md`` is its manual.

Only these names are kept stable; the modules behind them are free to change.
"""

from analysis.dataset import Dataset
from analysis.differential.settings import DifferentialSettings
from analysis.differential.testing import differential_expression
from analysis.enrichment import EnrichmentSettings, enrich
from analysis.errors import Cancelled, InputError
from analysis.example import example_project, write_example
from analysis.io.export import write_table
from analysis.io.gene_lists import read_gene_list, read_gene_sets
from analysis.io.reading import dataset_from_frames, read_dataset
from analysis.model import Model, load_model, save_model
from analysis.network.consensus import network
from analysis.network.result import NetworkSettings
from analysis.panel import select
from analysis.prediction import PredictionSettings, predict
from analysis.profiles import profile
from analysis.progress import watching
from analysis.project import Project
from analysis.project_file import load_project, save_project
from analysis.results import Result
from analysis.selection.registry import make_selector
from analysis.selection.settings import ProfileSettings, SelectionSettings
from analysis.study import Study, make_study
from analysis.study_settings import StudySettings
from analysis.subtyping.markers import MarkerSettings, markers
from analysis.subtyping.settings import SubtypeSettings, SurvivalSettings
from analysis.subtyping.subtypes import subtype
from analysis.subtyping.survival import survival
from analysis.validation.comparison import compare
from analysis.validation.settings import ComparisonSettings, ValidationSettings
from analysis.validation.validate import validate

__all__ = [
    "Cancelled",
    "ComparisonSettings",
    "Dataset",
    "DifferentialSettings",
    "EnrichmentSettings",
    "InputError",
    "MarkerSettings",
    "Model",
    "NetworkSettings",
    "PredictionSettings",
    "ProfileSettings",
    "Project",
    "Result",
    "SelectionSettings",
    "Study",
    "StudySettings",
    "SubtypeSettings",
    "SurvivalSettings",
    "ValidationSettings",
    "compare",
    "dataset_from_frames",
    "differential_expression",
    "enrich",
    "example_project",
    "load_model",
    "load_project",
    "make_selector",
    "make_study",
    "markers",
    "network",
    "predict",
    "profile",
    "read_dataset",
    "read_gene_list",
    "read_gene_sets",
    "save_model",
    "save_project",
    "select",
    "subtype",
    "survival",
    "validate",
    "watching",
    "write_example",
    "write_table",
]
