"""Settings of profiles and of selection, which validation and comparison extend."""

from dataclasses import dataclass

from analysis.settings import Settings, seed_setting, setting

MAX_PANEL_GENES = 1_000


def method_choices() -> dict[str, str]:
    """Return the labels of the registered methods."""
    # The registry imports scikit-learn, which profiles alone do not need.
    from analysis.selection.registry import method_labels

    return method_labels()


@dataclass(frozen=True, kw_only=True)
class ProfileSettings(Settings):
    """What counts as a perturbed gene."""

    reference: str = setting(
        "controls",
        "Reference",
        "Controls find what sets cases apart from health; the cohort finds what sets one case "
        "apart from the other cases.",
        choices={"controls": "the controls", "cohort": "the cases themselves"},
        advanced=True,
    )
    threshold: float = setting(
        2.5,
        "Threshold (z)",
        "How many standard deviations from the reference a gene must lie to count as perturbed.",
        minimum=0.5,
        maximum=10,
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class PriorSettings(ProfileSettings):
    """What is known about genes before any is chosen, and the seed."""

    voters: tuple[str, ...] = setting(
        ("mi", "rfe", "forest"),
        "Consensus voters",
        "The methods that vote in the consensus.",
        choices=method_choices,
        advanced=True,
    )
    require: tuple[str, ...] = setting(
        (), "Must be in", "Genes that the panel must contain.", kind="genes", advanced=True
    )
    forbid: tuple[str, ...] = setting(
        (), "Must be out", "Genes that the panel must not contain.", kind="genes", advanced=True
    )
    favour: tuple[str, ...] = setting(
        (),
        "Favoured genes",
        "Genes, from a list or a gene set, that count double when they compete with others.",
        kind="genes",
        advanced=True,
    )
    one_per_family: bool = setting(
        False,
        "One gene per family",
        "Takes at most one of the genes whose symbols share a stem, such as MAGEA3 and MAGEA6.",
        advanced=True,
    )
    one_per_set: dict[str, tuple[str, ...]] = setting(
        {},
        "One gene per set",
        "Takes at most one gene from each set of a GMT file, such as a pathway.",
        kind="gene sets",
        advanced=True,
    )
    seed: int = seed_setting()


@dataclass(frozen=True, kw_only=True)
class SelectionSettings(PriorSettings):
    """How a panel is chosen."""

    method: str = setting("dta", "Method", "How the genes are chosen.", choices=method_choices)
    size: int = setting(
        10, "Genes", "How many genes the panel holds.", minimum=1, maximum=MAX_PANEL_GENES
    )
    published: bool = setting(
        False,
        "As published",
        "Follows the paper's recipe as written, even where that flatters the result.",
        advanced=True,
    )
