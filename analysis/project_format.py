"""A project as a manifest and named parts, and the versions of that format.

The field names of every stored dataclass are part of the format. To change one, raise ``VERSION``,
add an entry to ``MIGRATIONS``, and run ``tests/formats/make_fixtures.py``.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from analysis.catalogue import ANALYSES
from analysis.dataset import Dataset
from analysis.model import Model
from analysis.project import Project
from analysis.review.worksheet import Worksheet
from analysis.study_settings import StudySettings
from resources import program_version

FORMAT = "panelsmith project"
VERSION = 1
MANIFEST = "manifest"

#: By version: what turns a part's name and JSON into the JSON of the next version.
MIGRATIONS: dict[int, Callable[[str, Any], Any]] = {}

_SINGLE_PARTS = {"study_settings": StudySettings, "model": Model, "worksheet": Worksheet}
_BY_ANALYSIS = ("results", "asked", "drafts")


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """The table of contents. ``dataset``, ``layers`` and ``new_samples`` name parts."""

    format: str = FORMAT
    version: int = VERSION
    program_version: str
    dataset: str | None
    layers: dict[str, str]
    new_samples: str | None
    parts: tuple[str, ...]


def part_type(name: str) -> type:
    """Return the class that a part is stored as."""
    folder, _, entry = name.partition("/")
    if folder == "results":
        return ANALYSES[entry].result_type
    if folder in _BY_ANALYSIS:
        return ANALYSES[entry].settings_type
    return {**_SINGLE_PARTS, "datasets": Dataset, MANIFEST: Manifest}[folder]


def upgraded(name: str, version: int, content: Any) -> Any:
    """Return the JSON of a part from an earlier version as the present one would write it."""
    for step in range(version, VERSION):
        content = MIGRATIONS[step](name, content)
    return content


def split(project: Project) -> tuple[Manifest, dict[str, Any]]:
    """Return a project's manifest and parts. A dataset with several roles is one part."""
    datasets = dict.fromkeys([project.dataset, *project.layers.values(), project.new_samples])
    names = {data: f"datasets/{n}" for n, data in enumerate(filter(None, datasets), 1)}
    parts: dict[str, Any] = {name: data for data, name in names.items()}
    parts |= {name: value for name in _SINGLE_PARTS if (value := getattr(project, name))}
    for folder in _BY_ANALYSIS:
        parts |= {f"{folder}/{name}": value for name, value in getattr(project, folder).items()}
    manifest = Manifest(
        program_version=program_version(),
        dataset=names[project.dataset] if project.dataset else None,
        layers={layer: names[data] for layer, data in project.layers.items()},
        new_samples=names[project.new_samples] if project.new_samples else None,
        parts=tuple(parts),
    )
    return manifest, parts


def joined(manifest: Manifest, parts: dict[str, Any]) -> Project:
    """Return the project that :func:`split` took apart."""
    fields = {name: parts[name] for name in _SINGLE_PARTS if name in parts}
    for name, value in parts.items():
        folder, _, entry = name.partition("/")
        if folder in _BY_ANALYSIS:
            fields.setdefault(folder, {})[entry] = value
    return Project(
        dataset=parts[manifest.dataset] if manifest.dataset else None,
        layers={layer: parts[name] for layer, name in manifest.layers.items()},
        new_samples=parts[manifest.new_samples] if manifest.new_samples else None,
        **fields,
    )
