"""Lists of genes: panel files, the genes of an expression file, and GMT gene sets."""

import re
from contextlib import ExitStack
from pathlib import Path

from analysis.errors import InputError
from analysis.io.anndata import is_anndata, read_anndata
from analysis.io.columns import id_column
from analysis.io.containers import files_in
from analysis.io.delimited import COMMENT_MARKS, Head, all_rows, clean, read_head
from analysis.io.downloads import choose_download
from analysis.io.excel_dates import restore_dates
from analysis.io.files import DamagedFile, InputFile
from analysis.io.limits import MAX_TABLE_CELLS
from analysis.io.matrices import layout_of
from analysis.io.vocabulary import is_gene, is_summary, names_genes, names_ids, share
from analysis.progress import report


def read_gene_list(path: str | Path) -> tuple[str, ...]:
    """Return the genes of a ``genes.csv``, of a plain list, or of an expression file, in order."""
    with ExitStack() as stack:
        files = files_in(path, stack)
        file = (
            files[0] if files[0].sheet else choose_download(files, Path(path), None).expression[0]
        )
        names = _genes_of(file)
    genes = [name for name in names if name and not is_summary(name)]
    if not genes:
        raise InputError(f"{file.label} names no gene. List one gene on each line.")
    return tuple(dict.fromkeys(restore_dates(genes)[0]))


def _genes_of(file: InputFile) -> list[str]:
    if is_anndata(file):
        return read_anndata(file, with_values=False).genes.index.tolist()
    head = read_head(file)
    if not head.rows:
        return []
    cells = [cell for row in head.rows for cell in row.cells if cell]
    is_one_column = all(sum(map(bool, row.cells)) == 1 for row in head.rows)
    is_only_genes = share(cells, is_gene) > 0.7 and not any(map(names_ids, head.rows[0].cells))
    if is_one_column or len(head.rows) == 1 or (is_only_genes and head.length < 20):
        return _plain_list(head)
    header = head.header()
    if "gene" in header.names[1:]:
        return _column(head, header.first_line, header.names.index("gene"))
    try:
        layout = layout_of(file)
    except InputError:
        # A table of text alone, such as a panel with remarks.
        column = id_column(header) or 0
        first_line = head.rows[0].line if is_gene(header.names[column]) else header.first_line
        return _column(head, first_line, column)
    if layout.genes_in_rows:
        return _column(head, layout.first_line, layout.texts[0])
    return [layout.names[at] for at in layout.numbers]


def _plain_list(head: Head) -> list[str]:
    rows = [row.cells for row in all_rows(head, head.rows[0].line)]
    names = [name for cells in rows if not cells[0].startswith(COMMENT_MARKS) for name in cells]
    if len(rows) == 1 and any(map(names_genes, names)):
        return []
    names = list(filter(None, names))
    heading = next((at for at, name in enumerate(names[:5]) if names_ids(name) or name == "x"), -1)
    return names[heading + 1 :]


def _column(head: Head, first_line: int, at: int) -> list[str]:
    """Return one column, without splitting the rest of each line."""
    mark = re.escape(head.delimiter)
    skipped = rf'(?: *"(?:[^"]|"")*")?+[^{mark}\n]*{mark}'
    pattern = re.compile(rf'(?:{skipped}){{{at}}} *(?:"((?:[^"]|"")*)"|([^{mark}\n]*))')
    names = []
    with head.file.text() as reader:
        reader.skip_to(first_line)
        for line in reader:
            if not line.startswith(COMMENT_MARKS) and (found := pattern.match(line)):
                quoted, bare = found.groups()
                names.append(clean(bare if quoted is None else quoted.replace('""', '"')))
            if reader.rows % 1000 == 0:
                report(reader.fraction)
    return names


def read_gene_sets(path: str | Path) -> dict[str, tuple[str, ...]]:
    """Return the sets of a GMT file: on each line a name, a description and the genes."""
    sets: dict[str, tuple[str, ...]] = {}
    members = 0
    with ExitStack() as stack:
        file = files_in(path, stack)[0]
        reader = stack.enter_context(file.text())
        for line in reader:
            if line.isspace() or line.startswith("#"):
                continue
            name, *rest = (clean(cell).strip('"') for cell in line.split("\t"))
            if not rest:
                raise InputError(
                    f"{file.label}, row {reader.rows}: a GMT line needs a name, a description and "
                    "the genes, with tabs between them. Save the file as tab-separated text."
                )
            if (members := members + len(rest)) > MAX_TABLE_CELLS:
                raise InputError(
                    f"{file.label} is too large: the limit is {MAX_TABLE_CELLS:,} genes."
                )
            sets[name] = tuple(dict.fromkeys(filter(None, (*sets.get(name, ()), *rest[1:]))))
    if not any(sets.values()):
        raise DamagedFile(f"{file.label} is empty: it has no set with a gene. Choose a GMT file.")
    return sets
