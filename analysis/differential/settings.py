"""The choices of a differential expression analysis."""

from dataclasses import dataclass

from analysis.false_discovery import fdr_setting
from analysis.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class DifferentialSettings(Settings):
    """Method, comparison and count filter. ``None`` is chosen from the data."""

    method: str = setting(
        "limma",
        "Method",
        "limma suits any expression data and is quickest; DESeq2 needs raw sequencing counts.",
        choices={"limma": "limma (with voom for counts)", "deseq2": "DESeq2"},
    )
    case: str | None = setting(
        None,
        "Case class",
        "The class to look at; by default, all classes that are not the control.",
        kind="value",
        of="outcome",
    )
    against: str = setting(
        "control",
        "Compare with",
        "What the case class is compared with when there are more than two classes.",
        choices={"control": "the control class, if any", "rest": "all other classes"},
        advanced=True,
    )
    block: str | None = setting(
        None,
        "Block by",
        "Compares samples only within each patient, batch or other group; by default within "
        "patients when all samples are paired.",
        kind="column",
    )
    panel: tuple[str, ...] = setting(
        (), "Genes to mark", "Genes to mark in the table and the volcano plot.", kind="genes"
    )
    min_count: float = setting(
        10.0,
        "Minimum count",
        "A gene is tested if enough samples have at least this many reads of it.",
        minimum=0,
        advanced=True,
    )
    min_samples: int | None = setting(
        None,
        "Minimum samples",
        "How many samples must reach the minimum count; by default, as many as the smaller group.",
        minimum=0,
        advanced=True,
    )
    keep_repeats: bool = setting(
        False,
        "Keep repeated samples apart",
        "Counts one patient's samples of the same class as independent instead of merging them.",
        advanced=True,
    )
    fdr: float = fdr_setting()
    published: bool = setting(
        False,
        "As published",
        "Follows the papers: no TMM, no automatic pairing or merging of samples, and library "
        "sizes taken after the count filter.",
        advanced=True,
    )
