"""The methods paragraph of a subtype result."""

from typing import TYPE_CHECKING

from analysis.normalisation import NORMALISATIONS
from analysis.study_settings import SCALES, StudySettings
from analysis.subtyping.continuum import ROTATIONS
from analysis.subtyping.fusion import ITERATIONS, SIGMA
from analysis.subtyping.stability import STABLE
from analysis.wording import counted, listed

if TYPE_CHECKING:
    from analysis.subtyping.result import SubtypeResult

_DESCRIPTIONS = {
    "all": "All features of each layer were standardised",
    "dta": (
        "Features were chosen in each layer by DTA on profiles against the cohort itself (Rana et "
        "al. 2021) and standardised"
    ),
    "variance": "The most variable features of each layer were standardised",
    "pca": "Each layer was standardised and reduced to its leading principal components",
}


def describe(result: SubtypeResult) -> str:
    """Return how the subtypes were found and tested, for a manuscript."""
    settings = result.settings
    unit = "principal components of" if settings.select == "pca" else "of"
    layers = "; ".join(
        f"{layer.name}: {layer.used:,} {unit} {counted(layer.features, 'feature')}, "
        f"{_treatment(layer.study_settings)}"
        for layer in result.layers
    )
    fused = "were joined" if len(result.layers) > 1 else "were joined with themselves"
    chosen = listed(result.chosen_automatically)
    return (
        f"One tumour from each of {len(result.labels):,} {'simulated ' * result.simulated}patients "
        f"was clustered on {counted(len(result.layers), 'layer')} ({layers}). "
        f"{_DESCRIPTIONS[settings.select]}. Euclidean distances became similarities with "
        f"{settings.neighbours} neighbours and σ = {SIGMA}, {fused} by {ITERATIONS} rounds of "
        "similarity network fusion, and were cut into "
        f"{len(result.names)} subtypes by spectral clustering (Wang et al. 2014). Selection, "
        f"fusion and clustering were repeated on {settings.resamples} random parts of the "
        "cohort. Stability is their mean adjusted Rand index with the subtypes, and a subtype "
        f"was called stable at a mean Jaccard index of {STABLE} or more (Hennig 2007). "
        f"The mean silhouette was set against that of {ROTATIONS} random rotations of the "
        "patients, which keep all correlations between features and hold no groups. "
        f"{f'Stability decided {chosen}. ' * bool(chosen)}Survival played no part in the "
        f"subtypes. {result.survival.methods if result.survival else ''}"
    ).strip()


def _treatment(settings: StudySettings) -> str:
    if settings.normalisation == "none":
        return f"{SCALES[settings.scale]}, not transformed"
    return f"{SCALES[settings.scale]}, transformed by {NORMALISATIONS[settings.normalisation]}"
