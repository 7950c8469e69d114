"""The bundled table of human genes, and how a name is looked up in it."""

import re
from collections.abc import Iterable
from functools import cache, cached_property

import pyarrow as pa
import pyarrow.csv

from resources import FOLDER

_ENSEMBL = re.compile(r"(ENS[A-Z]*G)(R?)(\d{10,11})(?:\.\d+)?(_PAR_Y)?", re.IGNORECASE)


def ensembl_id(name: str) -> str:
    """Return an Ensembl gene id without its version, or ``""`` for any other name.

    GENCODE has spelt the Y copies of pseudoautosomal genes in two ways; both end in ``_PAR_Y``.
    """
    found = len(name) > 13 and _ENSEMBL.fullmatch(name)
    if not found:
        return ""
    prefix, old_y, number, new_y = found.groups()
    return f"{prefix.upper()}{number:0>11}{'_PAR_Y' if old_y or new_y else ''}"


class Registry:
    """Columns of the bundled table. Row ``UNKNOWN`` is blank, so it stands for no gene."""

    UNKNOWN = -1

    def __init__(self) -> None:
        options = pyarrow.csv.ConvertOptions(column_types={"entrez": pa.string()})
        self._table = pyarrow.csv.read_csv(
            FOLDER / "gene_names.tsv.gz",
            read_options=pyarrow.csv.ReadOptions(use_threads=False),
            parse_options=pyarrow.csv.ParseOptions(delimiter="\t"),
            convert_options=options,
            # The default pool would keep several times the table's size.
            memory_pool=pa.system_memory_pool(),
        )
        self.entrez = self._column("entrez")
        self.symbol = self._column("symbol")
        self.gene_type = self._column("gene_type")
        self._ensembl = self._column("ensembl")

    def _column(self, name: str) -> list[str]:
        return [*self._table[name].to_numpy(), ""]

    def _index(self, cells: Iterable[str]) -> dict[str, int]:
        """Map each name in ``|``-separated cells to its row, or to no row if it has several."""
        rows: dict[str, int] = {}
        for row, cell in enumerate(cells):
            for name in cell.upper().split("|") if cell else ():
                if rows.setdefault(name, row) != row:
                    rows[name] = self.UNKNOWN
        return rows

    @cached_property
    def _aliases(self) -> list[str]:
        return self._column("aliases")

    @cached_property
    def _by_entrez(self) -> dict[str, int]:
        return dict(zip(self.entrez[:-1], range(len(self._table)), strict=True))

    @cached_property
    def _by_ensembl(self) -> dict[str, int]:
        return self._index(self._ensembl)

    @cached_property
    def _by_symbol(self) -> dict[str, int]:
        # A few symbols serve two Entrez ids, of which the older is the one in use.
        return {self.symbol[row].upper(): row for row in reversed(range(len(self._table)))}

    @cached_property
    def _by_alias(self) -> dict[str, int]:
        return self._index(self._aliases)

    def by_entrez(self, entrez: str) -> int:
        """Return the row of an Entrez id."""
        return self._by_entrez.get(entrez, self.UNKNOWN) if entrez else self.UNKNOWN

    def by_ensembl(self, ensembl: str) -> int:
        """Return the row of an Ensembl id that has no version."""
        return self._by_ensembl.get(ensembl, self.UNKNOWN) if ensembl else self.UNKNOWN

    def by_symbol(self, symbol: str) -> int:
        """Return the row of a current symbol, in any case."""
        return self._by_symbol.get(symbol.upper(), self.UNKNOWN)

    def by_name(self, name: str) -> int:
        """Return the row of a current symbol, or else of an alias that only one gene has."""
        if not name or name.isdigit():
            return self.UNKNOWN
        row = self.by_symbol(name)
        return row if row >= 0 else self._by_alias.get(name.upper(), self.UNKNOWN)

    def ensembl(self, row: int) -> str:
        """Return a gene's Ensembl id, if it has exactly one."""
        return "" if "|" in self._ensembl[row] else self._ensembl[row]

    def aliases(self, row: int) -> tuple[str, ...]:
        """Return a gene's former symbols and other aliases."""
        return tuple(filter(None, self._aliases[row].split("|")))

    def description(self, row: int) -> str:
        """Return a gene's full name."""
        return self._table["description"][row].as_py() if row >= 0 else ""


@cache
def registry() -> Registry:
    """Return the bundled table, which is loaded at first use."""
    return Registry()
