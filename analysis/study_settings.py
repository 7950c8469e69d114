"""The choices that turn a dataset into a study."""

from dataclasses import dataclass

from analysis.normalisation import NORMALISATIONS
from analysis.settings import Settings, setting

SCALES = {
    "counts": "sequencing counts",
    "linear": "linear (FPKM, TPM, array intensities)",
    "log": "already logged or z-scored",
    "beta": "methylation beta values",
}


@dataclass(frozen=True, kw_only=True)
class StudySettings(Settings):
    """Outcome, filters and normalisation. ``None`` and ``auto`` are inferred from the data."""

    outcome: str | None = setting(
        None, "Outcome", "The sample column that holds the classes to tell apart.", kind="column"
    )
    control: str | None = setting(
        None,
        "Control class",
        "The healthy or baseline class; leave it empty if no class is a control.",
        kind="value",
        of="outcome",
    )
    where: tuple[str, ...] = setting(
        (),
        "Keep samples where",
        "Keeps only the samples with this COLUMN=VALUE; repeat a column to keep several values.",
        kind="texts",
        advanced=True,
    )
    exclude: tuple[str, ...] = setting(
        (),
        "Excluded samples",
        "Samples to leave out, by id, such as outliers.",
        kind="texts",
        advanced=True,
    )
    scale: str = setting(
        "auto",
        "Scale",
        "What kind of numbers the file holds, which decides how they are normalised.",
        choices={"auto": "automatic", **SCALES},
    )
    normalisation: str = setting(
        "auto",
        "Normalisation",
        "How each sample is put on a common footing, using that sample's values alone.",
        choices={"auto": "automatic", **NORMALISATIONS},
    )
    reference_genes: tuple[str, ...] = setting(
        (),
        "Reference genes",
        "The stable housekeeping genes that a targeted assay is scaled by.",
        kind="genes",
        advanced=True,
    )
    protein_coding: bool = setting(
        False, "Protein-coding genes only", "Chooses only among genes that code for a protein."
    )
    candidates: tuple[str, ...] = setting(
        (),
        "Candidate genes",
        "Chooses only among these genes, such as those that another platform or assay measures.",
        kind="genes",
        advanced=True,
    )
