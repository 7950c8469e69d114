"""Read an expression file by whichever layout it has."""

from collections.abc import Sequence, Set
from dataclasses import replace

import pandas as pd

from analysis.errors import InputError
from analysis.io import gct, geo
from analysis.io.anndata import is_anndata, read_anndata
from analysis.io.delimited import read_head
from analysis.io.files import InputFile
from analysis.io.layout import Layout, find_layout
from analysis.io.orientation import Orientation
from analysis.io.per_sample import read_sample_files
from analysis.io.raw_matrix import RawMatrix, read_matrix
from analysis.progress import stage, steps


def layout_of(
    file: InputFile, orientation: Orientation = "auto", known_samples: Set[str] = frozenset()
) -> Layout:
    """Return the layout of a text file or sheet. GEO's and GCT's are fixed."""
    head = read_head(file)
    if geo.is_series_matrix(head):
        geo.require_values(head)
        return find_layout(head, "genes-in-rows")
    geo.refuse_platform(head)
    if shape := gct.gct_shape(head):
        body = replace(head, rows=head.rows[1:], comments=[*head.comments, ""])
        layout = find_layout(body, "genes-in-rows", declared=(1 + shape[2], shape[3]))
        return replace(layout, head=head)
    return find_layout(head, orientation, known_samples)


def is_single_sample(file: InputFile) -> bool:
    """Tell a file that holds one sample's column of values."""
    try:
        layout = None if is_anndata(file) else layout_of(file)
    except InputError:
        return False
    return layout is not None and layout.genes_in_rows and len(layout.numbers) == 1


def read_expression(
    files: Sequence[InputFile],
    orientation: Orientation,
    known_samples: Set[str],
    sample_sheet: pd.DataFrame | None,
) -> RawMatrix:
    """Read one matrix, or several files of one sample each."""
    if is_anndata(files[0]):
        return read_anndata(files[0])
    with stage(end=0.05):
        layouts = [layout_of(file, orientation, known_samples) for file in steps(files)]
    with stage(start=0.05):
        if len(layouts) > 1 or layouts[0].is_one_unnamed_sample:
            return read_sample_files(layouts, sample_sheet)
        raw = read_matrix(layouts[0])
    head = layouts[0].head
    if geo.is_series_matrix(head):
        geo.complete_series(raw, layouts[0])
    elif shape := gct.gct_shape(head):
        gct.check_gct(raw, shape[0])
    return raw
