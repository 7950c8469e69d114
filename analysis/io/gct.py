"""GenePattern's and GSEA's formats: GCT matrices, versions 1.2 and 1.3, and CLS classes."""

import re

from analysis.dataset import Note
from analysis.errors import InputError
from analysis.io.delimited import Head
from analysis.io.files import InputFile, cut_off
from analysis.io.limits import MAX_SAMPLES, check_size
from analysis.io.raw_matrix import RawMatrix


def gct_shape(head: Head) -> tuple[int, int, int, int] | None:
    """Return the stated genes, samples, annotation columns and annotation rows of a GCT file."""
    if not (head.comments and head.rows and re.match(r"#1\.[23]\b", head.comments[0])):
        return None
    stated = " ".join(head.rows[0].cells).split()
    if len(stated) not in (2, 4) or not all(map(str.isdecimal, stated)):
        return None
    genes, samples, columns, rows = map(int, [*stated, "1", "0"][:4])
    check_size(head.file.label, samples, genes)
    return genes, samples, columns, rows


def check_gct(raw: RawMatrix, genes: int) -> None:
    """Refuse a GCT file with fewer genes than it states."""
    if len(raw.genes) < genes:
        sign = f"it has {len(raw.genes):,} of the {genes:,} rows that its second line states"
        raise cut_off(f"{raw.label}, after {raw.genes.index[-1]}", sign)


def is_cls(file: InputFile) -> bool:
    """Tell a CLS file by its name."""
    return file.name.lower().removesuffix(".gz").removesuffix(".txt").endswith(".cls")


def read_cls(file: InputFile) -> tuple[str, list[str], list[Note]]:
    """Return the column's name, and a class for each sample in the order of the matrix."""
    with file.text() as reader:
        lines = [line.strip() for line in reader.block(200 * MAX_SAMPLES).splitlines()]
    lines = list(filter(None, lines))
    if len(lines) < 3 or not lines[1].startswith("#"):
        raise InputError(
            f"{file.label} is not a whole CLS file. It needs a line of counts, a line of class "
            "names that starts with #, and a line with each sample's class."
        )
    if lines[0].lower().startswith("#numeric"):
        return lines[1].lstrip("# "), lines[2].split(), []
    names, labels = lines[1].lstrip("#").split(), " ".join(lines[2:]).split()
    used = list(dict.fromkeys(labels))
    if set(used) <= set(names):
        return "class", labels, []
    if len(used) > len(names):
        raise InputError(
            f"{file.label}: row 2 names {len(names)} classes, but row 3 uses {len(used)}. Make "
            "them agree."
        )
    # Numbers count through the names. Other labels take the names in order of first use.
    order = sorted(used, key=int) if all(map(str.isdecimal, used)) else used
    if all(label.isdecimal() and int(label) < len(names) for label in used):
        order = list(map(str, range(len(names))))
    classes = dict(zip(order, names, strict=False))
    pairs = tuple(f"{label} = {classes[label]}" for label in used)
    message = f"Named the labels of {file.label} after its second row."
    # GSEA would name them in order of first use, so another order deserves a look.
    note = Note("inferred" if order[: len(used)] == used else "warning", message, pairs)
    return "class", [classes[label] for label in labels], [note]
