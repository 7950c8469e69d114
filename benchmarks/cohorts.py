"""The public cohorts, read as users would read them."""

from pathlib import Path

import panelsmith as ps
from benchmarks.timing import DATA, cohort_file


def read_cohort(*names: str, data: Path = DATA) -> ps.Dataset:
    """Read one expression cohort, or merge several."""
    folders = [cohort_file(f"expression/{name}", data) for name in names]
    genes = folders[0] / "genes.tsv.gz"
    return ps.read_dataset(
        [folder / "expression.tsv.gz" for folder in folders],
        [folder / "samples.tsv" for folder in folders],
        genes if genes.exists() else None,
    )


def read_layers(name: str, data: Path = DATA) -> dict[str, ps.Dataset]:
    """Read the omics layers of one cohort."""
    folder = cohort_file(f"omics/{name}", data)
    return {
        path.name.split(".")[0]: ps.read_dataset(path, folder / "clinical.tsv", keep_unlisted=True)
        for path in sorted(folder.glob("*.tsv.gz"))
    }
