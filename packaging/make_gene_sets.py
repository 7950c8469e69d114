"""Rebuild the bundled GO Biological Process sets and the notice that goes with them.

Needs Debian's r-bioc-go.db and r-bioc-org.hs.eg.db, whose SQLite files it reads without R:

    python packaging/make_gene_sets.py [R_LIBRARY]
"""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd

RESOURCES = Path(__file__).parents[1] / "resources"

ANNOTATIONS = """
    SELECT DISTINCT go_id, symbol FROM {table} JOIN gene_info USING (_id)
    WHERE evidence != 'ND' AND go_id NOT IN ('GO:0008150', 'all')
"""

NOTICE = """\
go_biological_process.npz holds {terms:,} Gene Ontology Biological Process terms and the {genes:,}
human genes annotated to them or to their descendants.

Ontology release: {release}
Annotations: NCBI Gene, {annotated}

The Gene Ontology and its annotations are the work of the Gene Ontology Consortium and are licensed
under Creative Commons Attribution 4.0 International (https://creativecommons.org/licenses/by/4.0/).
They were taken from the Bioconductor packages GO.db and org.Hs.eg.db (Artistic-2.0) by
packaging/make_gene_sets.py, which keeps Biological Process alone and leaves out its root term.
"""


def _database(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))


def main(library: Path) -> None:
    with _database(library / "GO.db/extdata/GO.sqlite") as ontology:
        names = dict(ontology.execute("SELECT go_id, term FROM go_term"))
    with _database(library / "org.Hs.eg.db/extdata/org.Hs.eg.sqlite") as human:
        metadata = dict(human.execute("SELECT name, value FROM metadata"))
        pairs, direct = (
            pd.read_sql(ANNOTATIONS.format(table=table), human) for table in ("go_bp_all", "go_bp")
        )
    pairs = pairs.merge(direct, how="left", indicator=True).sort_values(["go_id", "symbol"])
    terms, sizes = np.unique(pairs["go_id"].to_numpy(str), return_counts=True)
    genes, members = np.unique(pairs["symbol"].to_numpy(str), return_inverse=True)
    np.savez_compressed(
        RESOURCES / "go_biological_process.npz",
        release=metadata["GOSOURCEDATE"],
        ids="\n".join(terms).encode(),
        names="\n".join(names[term] for term in terms).encode(),
        genes="\n".join(genes).encode(),
        sizes=sizes.astype(np.uint16),
        # Gaps between sorted members compress far better than the members, and wrap around safely.
        gaps=np.diff(members, prepend=0).astype(np.uint16),
        direct=(pairs["_merge"] == "both").to_numpy(),
    )
    notice = NOTICE.format(
        terms=len(terms),
        genes=len(genes),
        release=metadata["GOSOURCEDATE"],
        annotated=metadata["GOEGSOURCEDATE"],
    )
    (RESOURCES / "go_biological_process.txt").write_text(notice, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/lib/R/site-library"))
