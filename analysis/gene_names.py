"""Name genes by their current symbols, and match them between id systems."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from analysis.arrays import Integers, Mask
from analysis.gene_registry import ensembl_id, registry
from analysis.progress import checkpoint

#: The column of ``Dataset.genes`` that keeps the symbol that the user's own table gave.
GIVEN_SYMBOL = "given_symbol"
ID_COLUMNS = ("symbol", "gene_type", "ensembl", "entrez")

_CODING = ("protein coding", "protein coding gene", "gene with protein product", "coding", "mrna")
_LABEL = re.compile(r"[A-Za-z]\d+")
_JOINED = re.compile(r"[|_: ]+")
#: Firehose writes ``TP53|7157``, and DepMap ``TP53 (7157)``.
_WITH_ENTREZ = re.compile(r"([^| ]*)(?:\|(\d+)(?:_calculated)?|(?<=[A-Z\d]) \((\d\d+)\))")
_ABSENT, _SEVERAL = -1, -2


def annotate(
    ids: Iterable[str], given: pd.DataFrame | None = None, *, are_probes: bool = False
) -> pd.DataFrame:
    """Return the table that ``Dataset.genes`` describes.

    ``given`` is what the user's files say, row for row: any of ``ID_COLUMNS`` and further columns.
    Its gene types win over the bundled ones, and its symbols are brought up to date. Ids that are
    whole numbers count as Entrez ids if most are known as such, unless they ``are_probes``.
    """
    index = pd.Index(list(ids), name="gene", dtype=object)
    given = pd.DataFrame(index=index) if given is None else given
    known = registry()
    own, types, ensembl, entrez = (_column(given, name) for name in ID_COLUMNS)
    numbered = not are_probes and _are_entrez_ids(index, own)
    names, by_id = [], []
    for at, gene in enumerate(index):
        name, its_ensembl, its_entrez = _split_id(gene, numbered)
        names.append(own[at] or name)
        ensembl[at] = (ensembl[at] and ensembl_id(ensembl[at])) or its_ensembl
        entrez[at] = entrez[at] or its_entrez
        row = known.by_ensembl(ensembl[at])
        by_id.append(row if row >= 0 else known.by_entrez(entrez[at]))
    checkpoint()
    # G1, G2 and so on are mere labels, though some of them are aliases too.
    labels = {name for name in names if _LABEL.fullmatch(name)}
    is_series = len(labels) > 3 or any(int(name[1:]) <= 1 for name in labels)
    labels = labels if is_series and 2 * len(labels) > len(names) else set()
    rows = [
        row if name in labels else _reconcile(row, name)
        for row, name in zip(by_id, names, strict=True)
    ]
    # A second Ensembl id under a gene's name, such as its Y copy, is not that gene.
    taken = {row for row, id_row in zip(rows, by_id, strict=True) if row == id_row}
    rows = [
        known.UNKNOWN if ensembl[at] and row != by_id[at] and row in taken else row
        for at, row in enumerate(rows)
    ]
    checkpoint()
    stated = {text: _gene_type(text) for text in set(types)}
    columns = {
        "symbol": [known.symbol[r] or n or g for r, n, g in zip(rows, names, index, strict=True)],
        "gene_type": [stated[t] or known.gene_type[r] for t, r in zip(types, rows, strict=True)],
        "ensembl": [e or known.ensembl(r) for e, r in zip(ensembl, rows, strict=True)],
        "entrez": [known.entrez[r] or e for e, r in zip(entrez, rows, strict=True)],
    }
    if any(own):
        columns[GIVEN_SYMBOL] = own
    columns |= {name: list(given[name]) for name in given if name not in columns}
    return pd.DataFrame(columns, index=index, dtype=object)


def _column(genes: pd.DataFrame, name: str) -> list[str]:
    return genes[name].tolist() if name in genes else [""] * len(genes)


def is_non_coding(genes: pd.DataFrame) -> pd.Series:
    """Tell the genes that are known to code for no protein. One of unknown type is not."""
    return ~genes["gene_type"].isin(["", "protein_coding"])


def _gene_type(text: str) -> str:
    return "protein_coding" if text.lower().replace("-", " ").replace("_", " ") in _CODING else text


def _are_entrez_ids(ids: pd.Index, symbols: list[str]) -> bool:
    """Tell Entrez ids from row numbers and from the numbered probes of some arrays."""
    known = registry()
    numbers = [
        (gene, symbol) for gene, symbol in zip(ids, symbols, strict=True) if gene.isdecimal()
    ]
    rows = [(known.by_entrez(gene), known.by_name(symbol)) for gene, symbol in numbers]
    agree = [by_id == by_name for by_id, by_name in rows if by_name >= 0]
    if agree:
        return 2 * sum(agree) >= len(agree)
    values = [int(gene) for gene, _ in numbers]
    in_a_run = len(values) > 1 and max(values) - min(values) < len(values)
    found = sum(by_id >= 0 for by_id, _ in rows)
    return not in_a_run and 2 * found >= len(rows) and 2 * len(rows) >= len(ids) // 2


def _split_id(gene: str, numbered: bool = True) -> tuple[str, str, str]:
    """Return the symbol, Ensembl id and Entrez id that an id such as ``TP53|7157`` spells out."""
    if gene.isdecimal():
        return "", "", gene if numbered else ""
    if ensembl := ensembl_id(gene.removesuffix("_at")):
        return "", ensembl, ""
    if "ENSG" in gene and len(parts := _JOINED.split(gene, maxsplit=1)) == 2:
        first, second = map(ensembl_id, parts)
        if first or second:
            return parts[bool(first)], first or second, ""
    found = _WITH_ENTREZ.fullmatch(gene)
    return (found[1].strip("?"), "", found[2] or found[3]) if found else (gene, "", "")


def _reconcile(row: int, name: str) -> int:
    """Trust a gene's id over its name, unless the name is the current symbol of another gene."""
    known = registry()
    if row < 0:
        return known.by_name(name)
    if not name or name == known.symbol[row]:
        return row
    named = known.by_symbol(name)
    return row if named < 0 or name.upper() in map(str.upper, known.aliases(row)) else named


def gene_aliases(symbol: str) -> tuple[str, ...]:
    """Return the former symbols and other aliases of a gene."""
    return registry().aliases(registry().by_name(symbol))


def gene_description(symbol: str) -> str:
    """Return the full name of a gene, or ``""``."""
    return registry().description(registry().by_name(symbol))


def _upper(names: Iterable[str]) -> list[str]:
    return [name.upper() for name in names]


def _look_up(wanted: list[str], keys: Iterable[str]) -> Integers:
    checkpoint()
    positions = {key: _ABSENT for key in wanted if key}
    for at, key in enumerate(keys):
        if key in positions:
            positions[key] = at if positions[key] == _ABSENT else _SEVERAL
    return np.array([positions.get(key, _ABSENT) for key in wanted], np.intp)


def _readings(names: list[str], genes: pd.DataFrame) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the names and the genes under each way of comparing them, the surest first."""
    yield names, genes.index.tolist()
    yield _upper(names), _upper(genes.index)
    known = registry()
    symbols, ensembl, entrez = zip(*map(_split_id, names), strict=True)
    yield list(ensembl), _column(genes, "ensembl")
    yield list(entrez), _column(genes, "entrez")
    current = [
        max(known.by_ensembl(e), known.by_entrez(n), -1 if e or n else known.by_symbol(s))
        for s, e, n in zip(symbols, ensembl, entrez, strict=True)
    ]
    yield [known.entrez[row] for row in current], _column(genes, "entrez")
    yield _upper(symbols), _upper(genes["symbol"])
    yield _upper(symbols), _upper(_column(genes, GIVEN_SYMBOL))
    rows = [row if row >= 0 else known.by_name(s) for row, s in zip(current, symbols, strict=True)]
    yield [known.entrez[row] for row in rows], _column(genes, "entrez")
    yield _upper(known.symbol[row] for row in rows), _upper(genes["symbol"])


def _fits(names: Iterable[str], genes: pd.DataFrame) -> tuple[Integers, Mask]:
    """Return each name's row, and all rows that fit, by the surest reading that fits at all."""
    wanted = [name.strip() for name in names]
    found = np.full(len(wanted), _ABSENT, np.intp)
    fitting = np.zeros(len(genes), bool)
    for name_keys, gene_keys in _readings(wanted, genes) if wanted else ():
        open_names = np.flatnonzero(found == _ABSENT)
        keys = [name_keys[at] for at in open_names]
        found[open_names] = _look_up(keys, gene_keys)
        asked = set(keys) - {""}
        fitting[[at for at, key in enumerate(gene_keys) if key in asked]] = True
        if (found != _ABSENT).all():
            break
    return found, fitting


def match_genes(names: Sequence[str], genes: pd.DataFrame) -> Integers:
    """Return the row of ``genes`` that each name stands for, or -1 if none or several fit.

    The exact id comes first, then the Ensembl id without its version, the Entrez id, the current
    symbol, the table's own symbol and an unambiguous alias, in any case.
    """
    return np.maximum(_fits(names, genes)[0], -1)


def named_genes(names: Sequence[str], genes: pd.DataFrame) -> Mask:
    """Return which rows of ``genes`` any name fits, such as all the probes of a symbol."""
    return _fits(names, genes)[1]


def match_gene_rows(wanted: pd.DataFrame, genes: pd.DataFrame) -> Integers:
    """Return the row of ``genes`` that is each wanted gene, or -1, using all ids that both have.

    ``wanted`` has its ids in the index or in a column ``gene``. No row is given out twice, and
    rows with different Ensembl or Entrez ids are never matched by their symbols.
    """
    wanted = wanted.set_index("gene") if "gene" in wanted else wanted
    found = np.full(len(wanted), -1, np.intp)
    free = np.ones(len(genes), bool)

    def keys(table: pd.DataFrame, column: str) -> list[str]:
        if column == "id":
            return table.index.tolist()
        return _upper(table.index if column == "any case" else _column(table, column))

    def agree(column: str, rows: Integers, targets: Integers) -> Mask:
        ours = np.array(_column(wanted, column), object)[rows]
        theirs = np.array(_column(genes, column), object)[targets]
        return (ours == theirs) | (ours == "") | (theirs == "")

    for ours, theirs, checks in _ROW_COMPARISONS:
        our_keys = keys(wanted, ours)
        targets = _look_up(our_keys, keys(genes, theirs))
        rows = np.flatnonzero((found < 0) & (targets >= 0) & (_look_up(our_keys, our_keys) >= 0))
        rows = rows[free[targets[rows]]]
        for column in checks:
            rows = rows[agree(column, rows, targets[rows])]
        found[rows] = targets[rows]
        free[targets[rows]] = False
        if (found >= 0).all():
            break
    return found


#: The wanted genes' column, the other table's column, and the ids that must not contradict them.
_ROW_COMPARISONS = (
    ("id", "id", ()),
    ("any case", "any case", ()),
    ("ensembl", "ensembl", ()),
    ("entrez", "entrez", ("ensembl",)),
    *(
        (ours, theirs, ("ensembl", "entrez"))
        for ours in ("symbol", GIVEN_SYMBOL, "any case")
        for theirs in ("any case", "symbol", GIVEN_SYMBOL)
    ),
)
