"""The example: a small simulated study with three omics layers, subtypes and survival."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.gene_ontology import go_sets
from analysis.gene_registry import registry
from analysis.io.reading import read_dataset
from analysis.project import Project
from analysis.simulation import MODULE_SIZE, simulate_cohort, simulate_counts, simulate_methylation

TUMOURS, NORMALS = 120, 36
GENES, PROBES, MIRNAS = 3000, 600, 400
LAYERS = {"mRNA": "expression.tsv", "methylation": "methylation.tsv", "miRNA": "mirna.tsv"}

#: The GO term that lends its gene names to each simulated module, in the simulator's order.
_MODULE_TERMS = (
    "GO:0042110",  # T cell activation
    "GO:0006631",  # fatty acid metabolic process
    "GO:0030198",  # extracellular matrix organization
    "GO:0000070",  # mitotic sister chromatid segregation
    "GO:0003341",  # cilium movement
    "GO:0051607",  # defense response to virus
)

_README = f"""\
A simulated study, made by Panelsmith with seed {{seed}}.

Every number and every patient here is simulated. The gene symbols are real, so that gene names
and enrichment can be tried, but the values say nothing about those genes.

expression.tsv   read counts of {GENES:,} genes in {TUMOURS} tumours and {NORMALS} paired normals
samples.tsv      group, patient, survival (time in days; event 1 is a death), age, sex, stage,
                 batch, and the subtype that was planted
methylation.tsv  beta values of {PROBES} probes; two tumours are missing
mirna.tsv        read counts of {MIRNAS} miRNAs; one tumour is missing
new_patient.tsv  one more tumour, to score with a locked model

Commands to try in this folder:

panelsmith validate --expression expression.tsv --samples samples.tsv --out validation

panelsmith predict --model validation/model.json --expression new_patient.tsv --out scored

panelsmith subtype --layer mRNA=expression.tsv --layer methylation=methylation.tsv \
--layer miRNA=mirna.tsv --samples samples.tsv --time time --event event --out subtypes
"""


def write_example(folder: Path | str, seed: int = 0) -> list[Path]:
    """Write the example's input files into a folder, and return their paths."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    tables = _tables(seed)
    for name, table in tables.items():
        table.to_csv(folder / name, sep="\t", lineterminator="\n")
    (folder / "README.txt").write_text(_README.format(seed=seed), encoding="utf-8")
    return [folder / name for name in [*tables, "README.txt"]]


def example_project(seed: int = 0) -> Project:
    """Return the example as if its files had been opened."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_example(folder, seed)
        layers = {
            layer: read_dataset(folder / file, folder / "samples.tsv")
            for layer, file in LAYERS.items()
        }
    return Project(dataset=layers["mRNA"], layers=layers)


def _tables(seed: int) -> dict[str, pd.DataFrame]:
    cohort = simulate_cohort(TUMOURS + 1, NORMALS, seed)
    ids = cohort.samples.index
    new = ids[TUMOURS]
    genes = pd.Index(_symbols(), name="gene")
    probes = pd.Index([f"simulated-probe-{i + 1:03d}" for i in range(PROBES)], name="probe")
    mirnas = pd.Index([f"simulated-miR-{i + 1:03d}" for i in range(MIRNAS)], name="mirna")
    counts = pd.DataFrame(simulate_counts(cohort, GENES).T, genes, ids).astype(int).sort_index()
    beta = pd.DataFrame(simulate_methylation(cohort, PROBES).T, probes, ids).round(4)
    mirna = pd.DataFrame(simulate_counts(cohort, MIRNAS, stream=2).T, mirnas, ids).astype(int)
    return {
        "expression.tsv": counts.drop(columns=new),
        "samples.tsv": cohort.samples.drop(index=new),
        "methylation.tsv": beta[ids[:TUMOURS].delete([16, 70])],
        "mirna.tsv": mirna[ids[:TUMOURS].delete(41)],
        "new_patient.tsv": counts[[new]].set_axis(["simulated-new-patient"], axis=1),
    }


def _symbols() -> list[str]:
    """Name the genes of each module after one GO term, and the others at random."""
    known, sets = registry(), go_sets()
    coding = {
        s for s, kind in zip(known.symbol, known.gene_type, strict=True) if kind == "protein_coding"
    }
    free = sorted(coding & set(sets.genes))
    random = np.random.default_rng(0)
    symbols: list[str] = []
    for term in _MODULE_TERMS:
        members = {sets.genes[at] for at in sets.members[[sets.ids.index(term)]].indices}
        symbols += random.permutation(sorted(members & coding - set(symbols)))[
            :MODULE_SIZE
        ].tolist()
    rest = [symbol for symbol in random.permutation(free).tolist() if symbol not in symbols]
    return symbols + rest[: GENES - len(symbols)]
