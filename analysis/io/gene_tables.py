"""Gene annotations: a user's gene table, a GEO platform, or the columns beside a matrix."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.arrays import Integers
from analysis.dataset import Note
from analysis.errors import InputError
from analysis.gene_registry import ensembl_id, registry
from analysis.io.delimited import read_head, read_table
from analysis.io.excel_dates import restore_dates
from analysis.io.files import InputFile
from analysis.io.numbers import is_missing
from analysis.io.vocabulary import SYMBOL_COLUMNS, is_gene, name_key, names_ids, share
from analysis.wording import counted, listed

_IDS = ("symbol", "ensembl", "entrez")
_BY_NAME = {
    "gene_type": ("genetype", "genebiotype", "biotype", "typeofgene", "locusgroup", "type"),
    "length": ("length", "genelength", "exoniclength", "width"),
}
_ENTREZ_NAME = re.compile(r".*entrez.*|ncbi(gene)?(id)?|locuslink(id)?|gene(id)?")
_USEFUL_NAME = re.compile(rf"{_ENTREZ_NAME.pattern}|.*(type|length|width|group|ensembl.*)")
_SEPARATOR = re.compile(r" ?/// ?|[;,] ?")


@dataclass(frozen=True)
class GeneTable:
    """Each row's possible ids and its facts. One found in a folder is optional."""

    label: str
    ids: list[list[str]]
    facts: pd.DataFrame
    optional: bool = False


def _first_entry(cell: str) -> str:
    """Return the first gene of ``A /// B`` or of Affymetrix's ``NM_1 // A // title /// ...``."""
    first = cell.split(" // ")[1] if " // " in cell else _SEPARATOR.split(cell, maxsplit=1)[0]
    return "" if first == "---" or is_missing(first) else first


def _roles(names: list[str], column: Callable[[int], list[str]]) -> dict[str, int]:
    """Say which column holds the symbol, the Ensembl id and so on, by name and by content."""
    keys = [name_key(name) for name in names]
    roles: dict[str, int] = {}
    words = []
    for at, key in enumerate(keys):
        cells = column(at)
        cells = [_first_entry(cell) for cell in cells[:: len(cells) // 1000 + 1]]
        if share(cells, ensembl_id) > 0.5:
            roles.setdefault("ensembl", at)
        elif share(cells, str.isdecimal) <= 0.5:
            words.append((at, share(cells, lambda cell: registry().by_symbol(cell) >= 0)))
        elif _ENTREZ_NAME.fullmatch(key):
            roles.setdefault("entrez", at)
    named = [at for key in SYMBOL_COLUMNS for at, _ in words if keys[at] == key]
    if symbols := named + [at for at, known in words if known > 0.3]:
        roles["symbol"] = symbols[0]
    for role, choices in _BY_NAME.items():
        if found := [keys.index(key) for key in choices if key in keys]:
            roles[role] = found[0]
    return roles


def gene_facts(table: pd.DataFrame) -> pd.DataFrame:
    """Return the columns of a table that ``annotate`` understands, under its names for them."""
    roles = _roles(list(table.columns), lambda at: table.iloc[:, at].tolist())
    facts = {
        role: [_first_entry(cell) if role in _IDS else cell for cell in table.iloc[:, at]]
        for role, at in roles.items()
    }
    if "entrez" in facts:
        facts["entrez"] = [cell.removesuffix(".0").lstrip("0") for cell in facts["entrez"]]
    if "symbol" in facts:
        facts["symbol"] = restore_dates(facts["symbol"])[0]
    return pd.DataFrame(facts, range(len(table)), dtype=object)


def read_gene_table(file: InputFile, optional: bool = False) -> GeneTable:
    """Read the ids and the useful columns of a gene or platform table."""
    head = read_head(file)
    header = head.header()
    with_ids = [
        at
        for at, name in enumerate(header.names)
        if not at or names_ids(name) or share(header.column(at), is_gene) > 0.5
    ]
    useful = [at for at, name in enumerate(header.names) if _USEFUL_NAME.fullmatch(name_key(name))]
    columns = sorted({*with_ids, *useful})
    table = gene_table(file.label, read_table(head, columns), list(map(columns.index, with_ids)))
    return replace(table, optional=optional)


def gene_table(label: str, table: pd.DataFrame, id_columns: list[int]) -> GeneTable:
    """Return a table of text as a gene table whose ids may be in any of these columns."""
    facts = gene_facts(table)
    # A first column of probes named "gene" is an id, not a symbol.
    if "symbol" in facts and facts["symbol"].tolist() == table.iloc[:, 0].tolist():
        others = gene_facts(table.iloc[:, 1:])
        facts = others if "symbol" in others else facts
    return GeneTable(label, [table.iloc[:, at].tolist() for at in id_columns], facts)


def _rows_of(ids: list[str], table: GeneTable) -> Integers:
    """Match exactly, or else by Ensembl id without version and in any case."""
    best = np.full(len(ids), -1, np.intp)
    for column in table.ids:
        rows = np.full(len(ids), -1, np.intp)
        for key in (str, lambda name: ensembl_id(name) or name.upper()):
            if len(absent := np.flatnonzero(rows < 0)):
                positions = {key(column[at]): at for at in reversed(range(len(column)))}
                rows[absent] = [positions.get(key(ids[at]), -1) for at in absent]
        best = max(best, rows, key=lambda found: np.count_nonzero(found >= 0))
        if best.min() >= 0:
            break
    return best


def apply_gene_table(
    ids: list[str], facts: pd.DataFrame, table: GeneTable, notes: list[Note]
) -> bool:
    """Write a table's facts over those of the matrix, and say whether it had any of its genes."""
    rows = _rows_of(ids, table)
    if rows.max() < 0:
        return False
    for role, cells in table.facts.items():
        found = np.append(cells.to_numpy(), "")[rows]
        facts[role] = np.where(found != "", found, facts.get(role, ""))
    message = f"{table.label} annotates {(rows >= 0).sum():,} of {counted(len(ids), 'gene')}."
    notes.append(Note("inferred", message))
    return True


def unused_table(table: GeneTable, ids: pd.Index) -> InputError:
    """Return the error for a gene table that names none of the genes."""
    return InputError(
        f"{table.label} and the expression data share no gene id: the table has "
        f"{listed(table.ids[0], 3)}, and the data have {listed(ids, 3)}. Choose the table of "
        "this platform, or leave it out."
    )
