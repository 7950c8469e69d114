"""Make ``resources/gene_names.tsv.gz`` and its notice from Debian's r-bioc-org.hs.eg.db.

Usage: ``python packaging/make_gene_names.py [FOLDER OF THE INSTALLED R PACKAGE]``
"""

import gzip
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd

DEBIAN_PACKAGE = Path("/usr/lib/R/site-library/org.Hs.eg.db")
DEBIAN_COPYRIGHT = Path("/usr/share/doc/r-bioc-org.hs.eg.db/copyright")
RESOURCES = Path(__file__).parents[1] / "resources"

GENE_TYPES = {"protein-coding": "protein_coding", "pseudo": "pseudogene", "unknown": "other"}
#: HGNC renamed these families because spreadsheets read them as dates. Some of the former
#: symbols are also loose aliases of other genes, which would make them look ambiguous.
RENAMED_FAMILIES = {"SEPT": "SEPTIN", "MARCH": "MARCHF", "MARC": "MTARC", "DEC": "DELEC"}


def read_genes(database: sqlite3.Connection) -> pd.DataFrame:
    """Return one row per Entrez gene, oldest id first."""
    genes = pd.read_sql(
        """SELECT _id, gene_id AS entrez, symbol, gene_type, gene_name AS description
        FROM genes JOIN gene_info USING (_id) JOIN genetype USING (_id)
        WHERE gene_type != 'biological-region' ORDER BY CAST(gene_id AS INTEGER)""",
        database,
        index_col="_id",
    )
    genes["gene_type"] = genes["gene_type"].replace(GENE_TYPES)
    genes["ensembl"] = _ensembl_ids(database, genes)
    genes["aliases"] = _aliases(database, genes)
    return genes.fillna("")


def _ensembl_ids(database: sqlite3.Connection, genes: pd.DataFrame) -> pd.Series:
    """Give each Ensembl id to one gene: the one that NCBI names, else the oldest."""
    links = pd.read_sql(
        """SELECT DISTINCT _id, ensembl_id FROM ensembl JOIN genes USING (_id)
        ORDER BY (_id, ensembl_id) NOT IN (SELECT _id, ensembl_id FROM ncbi2ensembl),
        CAST(gene_id AS INTEGER), ensembl_id""",
        database,
    )
    links = links[links["_id"].isin(genes.index)].drop_duplicates("ensembl_id")
    return links.groupby("_id")["ensembl_id"].agg("|".join)


def _aliases(database: sqlite3.Connection, genes: pd.DataFrame) -> pd.Series:
    aliases = pd.read_sql("SELECT DISTINCT _id, alias_symbol AS alias FROM alias", database)
    aliases = aliases[~aliases["alias"].str.upper().isin(["NA", "NAN"])]  # also missing values
    aliases = aliases.join(genes["symbol"], on="_id", how="inner")
    successor = aliases["alias"].replace(
        {rf"^{old}(\d+)$": rf"{new}\1" for old, new in RENAMED_FAMILIES.items()}, regex=True
    )
    renamed = (successor != aliases["alias"]) & successor.isin(genes["symbol"])
    keep = (aliases["alias"] != aliases["symbol"]) & (~renamed | (successor == aliases["symbol"]))
    return aliases[keep].sort_values("alias").groupby("_id")["alias"].agg("|".join)


def notice(package: Path, metadata: dict[str, str]) -> str:
    """Return the origin, date and licence of the table."""
    version = re.findall(r"^Version: (.+)$", (package / "DESCRIPTION").read_text(), re.M)[0]
    return (
        f"gene_names.tsv.gz is an extract of the Bioconductor package org.Hs.eg.db {version} by\n"
        f"Marc Carlson, which holds NCBI Gene as of {metadata['EGSOURCEDATE']} and Ensembl as of "
        f"{metadata['ENSOURCEDATE']}.\n"
        "packaging/make_gene_names.py made it. It leaves out regulatory regions, gives each\n"
        "Ensembl id to one gene, and keeps date-like former symbols for their successors alone.\n"
        "The package's licence, the Artistic License 2.0, follows as Debian gives it.\n\n"
        + DEBIAN_COPYRIGHT.read_text()
    )


def main(package: Path) -> None:
    """Write the table and its notice."""
    with closing(sqlite3.connect(package / "extdata" / "org.Hs.eg.sqlite")) as database:
        genes = read_genes(database)
        metadata = dict(database.execute("SELECT name, value FROM metadata"))
    text = genes.to_csv(sep="\t", index=False, lineterminator="\n")
    (RESOURCES / "gene_names.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    (RESOURCES / "gene_names.LICENSE.txt").write_text(notice(package, metadata))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else DEBIAN_PACKAGE)
