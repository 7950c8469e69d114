"""The consensus of several selectors."""

from analysis.arrays import Floats, Integers, Matrix
from analysis.errors import InputError
from analysis.selection.base import Selector
from analysis.selection.prior import Prior
from analysis.selection.voting import RESAMPLES, SHORTLIST, hold_vote

PAPER_VOTERS = ("mi", "rfe", "forest")


class ConsensusSelector(Selector):
    """Keep the genes that several methods choose most often over resamples.

    After Abdelwahab et al. (2022), PLOS ONE 17:e0269126. The paper takes each method's best size
    from the test set and keeps the strict intersection. Here the sizes come from inner folds and
    genes are ranked by votes, so that any ``k`` can be met.

    Parameters
    ----------
    voters
        Names from the registry.
    has_control, reference, threshold
        Passed to the voters that take them.

    Attributes
    ----------
    evidence_
        The voters' curves and genes.
    """

    label = "Consensus"
    description = (
        "Genes were chosen by a consensus of methods ({voters}), after Abdelwahab et al. 2022. In "
        f"each of {RESAMPLES} inner folds that kept patients together, the genes were narrowed to "
        f"at most {SHORTLIST:,} by the separation of their class means, and each method voted for "
        "as many as gave it the best balanced accuracy across those folds. Genes were ranked by "
        "their votes, then by their places in the methods' lists."
    )

    def __init__(
        self,
        k: int = 10,
        prior: Prior | None = None,
        voters: tuple[str, ...] = PAPER_VOTERS,
        has_control: bool = True,
        reference: str = "controls",
        threshold: float = 2.5,
        seed: int = 0,
    ) -> None:
        self.k = k
        self.prior = prior
        self.voters = voters
        self.has_control = has_control
        self.reference = reference
        self.threshold = threshold
        self.seed = seed

    def _rank(
        self, X: Matrix, y: Integers, groups: Integers, count: int
    ) -> tuple[Integers, dict[str, Floats]]:
        vote = hold_vote(self._voters(), X, y, groups, self.seed)
        self.evidence_ = vote.evidence
        order = vote.ranking[:count]
        votes = vote.votes[order].astype(float)
        return order, {"votes": votes, "vote_share": votes / vote.ballots}

    def _voters(self) -> list[Selector]:
        # The registry lists this class, so it cannot be imported first.
        from analysis.selection.registry import SELECTORS, make_selector

        if not self.voters:
            raise InputError("The consensus has no voters. Choose at least one method (--voters).")
        shared = self.get_params() | {"prior": None, "voters": PAPER_VOTERS}
        names = sorted(set(self.voters), key=list(SELECTORS).index)
        return [make_selector(name, **shared) for name in names]
