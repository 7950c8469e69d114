"""Tell omics layers of the same patients from cohorts, and from copies in other units."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path

from analysis.errors import InputError
from analysis.io.anndata import is_anndata
from analysis.io.containers import file_on_disk
from analysis.io.downloads import OTHER_OMICS, merit
from analysis.io.matrices import is_single_sample, layout_of
from analysis.io.sorting import SortedFiles, sort_files
from analysis.progress import checkpoint
from analysis.sample_ids import barcode_group, patient_key

#: More files than this are samples, not layers.
_MOST_FILES = 20


@dataclass(frozen=True)
class _Glimpse:
    """What a matrix's name and first rows show. A patient's normal sample counts apart."""

    omics: set[str]
    samples: set[tuple[str, bool]]
    features: set[str]


def holds_one_sample(path: Path) -> bool:
    """Tell a file with one sample's column of values."""
    checkpoint()
    return path.is_file() and is_single_sample(file_on_disk(path))


def unpacked(path: Path) -> list[Path]:
    """Return the files of a folder of several matrices. Any other folder is one download."""
    files = sorted(path.glob("[!.]*")) if path.is_dir() else []
    if len(files) > _MOST_FILES or not all(map(Path.is_file, files)):
        return [path]
    found = sort_files(files)
    matrices = [file for file in found.expression if not holds_one_sample(file)]
    return [*matrices, *found.samples, *found.genes] if len(matrices) > 1 else [path]


def find_layers(paths: Sequence[Path]) -> SortedFiles | None:
    """Sort files and folders, with the likeliest mRNA first, if their matrices are layers."""
    # A cBioPortal study is one download, most of whose tables are no use as layers.
    if len(paths) > _MOST_FILES or any(any(path.glob("data_clinical*")) for path in paths):
        return None
    files = [file for path in paths for file in unpacked(path)]
    if len(files) < 2 or len((found := sort_files(files)).expression) < 2:
        return None
    try:
        matrices = sorted(found.expression, key=lambda path: -merit(file_on_disk(path)))
        first, *others = map(_glimpse, matrices)
    except InputError:
        return None
    same_patients = all(_overlap(first.samples, other.samples) for other in others)
    differ = any(
        first.omics != other.omics or not _overlap(first.features, other.features)
        for other in others
    )
    return replace(found, expression=tuple(matrices)) if same_patients and differ else None


def _glimpse(path: Path) -> _Glimpse:
    checkpoint()
    if is_anndata(file := file_on_disk(path)):
        return _Glimpse(set(), set(), set())
    layout = layout_of(file)
    across = [layout.names[at] for at in layout.numbers]
    down = layout.head.header().column(layout.texts[0]) if layout.has_ids else []
    samples, features = (across, down) if layout.genes_in_rows else (down, across)
    return _Glimpse(
        set(re.findall(OTHER_OMICS, path.name.lower())),
        {(patient_key(name), barcode_group(name) == "normal") for name in samples},
        set(features),
    )


def _overlap(ours: Set[object], theirs: Set[object]) -> bool:
    return len(ours & theirs) > max(1, min(len(ours), len(theirs)) / 2)
