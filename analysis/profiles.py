"""Each patient's perturbed genes."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.arrays import Integers, blocks
from analysis.errors import InputError
from analysis.results import Result
from analysis.selection.peep import Reference
from analysis.selection.settings import ProfileSettings
from analysis.study import Study
from analysis.threads import thread_map
from analysis.wording import counted


@dataclass(frozen=True, eq=False, kw_only=True)
class Profiles(Result):
    """Perturbation profiles.

    Attributes
    ----------
    samples
        ``sample``, ``up``, ``down``, ``class``: by class, then the most perturbed first.
    genes
        ``gene``, ``symbol``, and the number of cases in which it is ``up`` and ``down`` and their
        ``share``: the most often perturbed first.
    z
        ``samples`` × ``genes``, int8: the rounded z of a perturbed value, and 0 for any other.
    cut
        The cut on z that the nominal threshold became.
    """

    settings: ProfileSettings
    samples: pd.DataFrame
    genes: pd.DataFrame
    z: Integers
    cut: float
    reference_size: int
    typical_count: int

    @property
    def headline(self) -> str:
        return (
            f"A typical case has {self.typical_count:,} of {counted(len(self.genes), 'gene')} "
            f"perturbed, against {self._reference}."
        )

    @property
    def methods(self) -> str:
        return (
            f"Each value became a z-score against {self._reference}, and counted as perturbed "
            f"beyond ±{self.cut:.2f}: the cut of the t prediction interval that keeps the tail "
            f"rate of the nominal threshold, {self.settings.threshold:g} (Rana et al. 2021)."
        )

    @property
    def _reference(self) -> str:
        if self.settings.reference == "cohort":
            return f"the {self.reference_size:,} cases themselves"
        return counted(self.reference_size, "control")

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"samples": self.samples, "genes": self.genes}

    def genes_of(self, sample: str) -> pd.DataFrame:
        """Return one sample's perturbed genes with ``direction`` and ``z``, the strongest first."""
        z = self.z[pd.Index(self.samples["sample"]).get_loc(sample)]
        order = np.argsort(-np.abs(z), kind="stable")[: np.count_nonzero(z)]
        genes = self.genes.iloc[order].reset_index(drop=True)
        direction = np.where(z[order] > 0, "up", "down")
        return genes[["gene", "symbol"]].assign(direction=direction, z=z[order], share=genes.share)


def reference_rows(study: Study, settings: ProfileSettings) -> Integers:
    """Return the samples that a profile is measured against: the cases, if there is no control."""
    by_controls = settings.reference == "controls" and study.has_control
    return np.flatnonzero(~study.is_case if by_controls else study.is_case)


def profile(study: Study, settings: ProfileSettings) -> Profiles:
    """Find the genes that are perturbed in each sample (Rana et al. 2021, section 2.2)."""
    notes = []
    if settings.reference == "controls" and not study.has_control:
        settings = replace(settings, reference="cohort")
        notes.append("No class is a control, so the samples are profiled against each other.")
    if study.has_control:
        study.require_classes(1)
    rows = reference_rows(study, settings)
    if len(rows) < 3:
        raise InputError(
            f"The reference has only {counted(len(rows), 'sample')}, and a gene's normal range "
            "needs at least 3. Add samples, or choose the other reference."
        )
    outside = Reference.fit(study.values, rows, settings.threshold)
    inside = Reference.fit(study.values, rows, settings.threshold, within=True)
    in_reference = np.isin(np.arange(len(study.samples)), rows)
    genes = study.candidates
    z = np.empty((len(study.samples), len(genes)), np.int8)
    cuts = np.stack([outside.cut[genes], inside.cut[genes]])

    def fill(block: slice) -> None:
        scores = outside.z(study.values[block].take(genes, axis=1), genes)
        perturbed = np.abs(scores) > cuts[in_reference[block].astype(int)]
        z[block] = np.where(perturbed, np.rint(scores).clip(-127, 127), 0)

    def count(some_genes: slice) -> Integers:
        cases = z[study.is_case, some_genes]
        return np.stack([side.sum(axis=0, dtype=np.int32) for side in (cases > 0, cases < 0)])

    parts = blocks(*study.values.shape)
    thread_map(fill, parts, "Profiling samples")
    up, down = np.hstack(thread_map(count, blocks(len(genes), len(z))), dtype=np.int64)
    gene_order = np.argsort(-(up + down), kind="stable")

    def reorder(block: slice) -> Integers:
        z[block] = z[block].take(gene_order, axis=1)
        return np.array(
            [[np.count_nonzero(row > 0), np.count_nonzero(row < 0)] for row in z[block]]
        )

    counts = np.concatenate(thread_map(reorder, parts, "Counting perturbed genes"))
    sample_order = np.lexsort((-counts.sum(axis=1), study.labels))
    samples = pd.DataFrame(
        {"sample": study.samples.index, "up": counts[:, 0], "down": counts[:, 1]}
    )
    samples["class"] = study.class_names
    table = study.gene_table(genes).assign(
        up=up, down=down, share=(up + down) / study.is_case.sum()
    )
    return Profiles(
        settings=settings,
        study=study.summary,
        notes=tuple(notes),
        samples=samples.iloc[sample_order].reset_index(drop=True),
        genes=table.iloc[gene_order].reset_index(drop=True),
        z=z[sample_order],
        cut=float((inside if settings.reference == "cohort" else outside).cut.min()),
        reference_size=len(rows),
        typical_count=round(np.median(counts[study.is_case].sum(axis=1))),
    )
