"""One file for each sample, as HTSeq, STAR, RSEM, Salmon and kallisto write and GDC serves."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.dataset import Note
from analysis.errors import InputError
from analysis.io.cells import read_body
from analysis.io.files import InputFile, cut_off, stem
from analysis.io.gdc import NAMED_BY_SHEET
from analysis.io.layout import Layout
from analysis.io.limits import check_size
from analysis.io.raw_matrix import RawMatrix, annotations, cleaned, read_matrix
from analysis.progress import silently
from analysis.threads import thread_map
from analysis.wording import counted

_PROGRAM_SUFFIX = re.compile(
    r"[._-]?(ReadsPerGene\.out|rna_seq\.augmented_star_gene_counts|quant|abundance)$"
)


def read_sample_files(layouts: Sequence[Layout], sheet: pd.DataFrame | None) -> RawMatrix:
    """Read files of one sample each into one matrix, named by a GDC sample sheet if any."""
    # A cut-off file is then measured against a whole one.
    model = max(layouts, key=lambda layout: layout.head.file.size)
    with silently():
        raw = read_matrix(model)
    raw.notes = [note for note in raw.notes if len(layouts) == 1 or note.kind != "inferred"]
    if len(layouts) > 1:
        check_size(f"The set of {len(layouts):,} files", len(layouts), len(raw.genes))
        raw.values = _stack(layouts, raw)
        raw.label = counted(len(layouts), "file")
        measure = f", from its column {model.measure!r}" * bool(model.measure)
        raw.notes.append(Note("merged", f"Read one sample from each of {raw.label}{measure}."))
    files = [layout.head.file for layout in layouts]
    names = [layout.names[layout.numbers[0]] for layout in layouts]
    if any(layout.is_one_unnamed_sample for layout in layouts) or len(set(names)) < len(names):
        names = _names_of_files(files)
    raw.samples = annotations(names, [])
    if sheet is not None:
        _name_by_sheet(raw, files, sheet)
    return raw


def _stack(layouts: Sequence[Layout], model: RawMatrix) -> np.ndarray:
    values = np.empty((len(layouts), len(model.genes)), np.float32)
    genes, last_ids = model.genes.index, [None]

    def read(at: int) -> None:
        body = read_body(layouts[at])
        ids = body.texts[layouts[at].texts[0]]
        if last_ids[0] is not None and ids.equals(last_ids[0]):
            values[at] = body.values[0]
        elif genes.equals(own := pd.Index(cleaned(ids))):
            values[at], last_ids[0] = body.values[0], ids
        else:
            values[at] = body.values[0, _positions(own, model, layouts[at].head.file.label)]

    thread_map(read, range(len(layouts)))
    return values


def _positions(own: pd.Index, model: RawMatrix, label: str) -> np.ndarray:
    genes = model.genes.index
    if len(own) == len(genes) and own.is_unique and (found := own.get_indexer(genes)).min() >= 0:
        return found
    (short, few), (long, many) = sorted(
        [(label, own), (model.label, genes)], key=lambda p: len(p[1])
    )
    if few[:-1].equals(many[: len(few) - 1]) and len(few) < len(many):
        sign = f"it has {len(few):,} of the {len(many):,} rows of {long}"
        raise cut_off(f"{short}, after row {len(few)} ({few[-1]})", sign)
    raise InputError(
        f"{label} and {model.label} list different genes, so they were not counted in the same "
        "way. Put each kind in a folder of its own, and open the folders together."
    )


def _names_of_files(files: list[InputFile]) -> list[str]:
    names = [_PROGRAM_SUFFIX.sub("", stem(file.name)) for file in files]
    if all(names) and len(set(names)) == len(names):
        return names
    folders = [file.folder for file in files]
    return folders if len(set(folders)) == len(folders) else [stem(file.name) for file in files]


def _name_by_sheet(raw: RawMatrix, files: list[InputFile], sheet: pd.DataFrame) -> None:
    """Give each file the id and annotations of its row in the sheet."""
    rows = {stem(name): at for at, name in enumerate(sheet["File Name"])}
    by_folder = {name: at for at, name in enumerate(sheet.get("File ID", ()))}
    found = [rows.get(stem(file.name), by_folder.get(file.folder, -1)) for file in files]
    if max(found) < 0:
        return
    table = sheet.reset_index(drop=True).reindex(found, fill_value="")
    names, seen = list(raw.samples.index), Counter[str]()
    for at in np.argsort([file.name for file in files]):
        name = table["Sample ID"].iloc[at] or names[at]
        seen[name] += 1
        names[at] = name if seen[name] == 1 else f"{name}-{seen[name]}"
    raw.samples = table.drop(columns="Sample ID").set_axis(names)
    raw.notes.append(Note("inferred", NAMED_BY_SHEET))
    if repeated := [name for name, count in seen.items() if count > 1]:
        message = (
            "Some samples have several files. Their further files got ids that end in -2 or up."
        )
        raw.notes.append(Note("warning", message, tuple(repeated)))
    if unlisted := [file.name for file, at in zip(files, found, strict=True) if at < 0]:
        message = f"The sample sheet does not list {counted(len(unlisted), 'file')}."
        raw.notes.append(Note("warning", message, tuple(unlisted)))
    if absent := sheet["File Name"].iloc[sorted(set(range(len(sheet))) - set(found))].tolist():
        message = f"Left out {counted(len(absent), 'file')} that only the sample sheet lists."
        raw.notes.append(Note("dropped", message, tuple(absent)))
