"""What all selectors share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from analysis.arrays import Floats, Integers, Mask, Matrix, Submatrix
from analysis.selection.prior import Prior


class Selector(SelectorMixin, BaseEstimator):
    """Keep ``k`` genes, in order of merit.

    A subclass implements :meth:`_rank`. Its constructor takes ``k`` and ``prior``, and may take
    ``has_control`` and any field of the selection settings, such as ``seed`` or ``threshold``: the
    registry passes those by name. ``X`` has no missing values, and must be left unchanged.

    Attributes
    ----------
    order_
        The chosen columns, best first.
    details_
        Figures about the chosen genes, in the same order, by column name for the gene table.
    """

    #: The name in menus and legends.
    label: ClassVar[str]
    #: How the genes were chosen, as sentences for a methods paragraph. ``{name}`` is a parameter.
    description: ClassVar[str]
    #: Whether :meth:`_rank` honours ``prior`` itself. If not, its ranking is rearranged to do so.
    applies_prior: ClassVar[bool] = False
    #: Whether ``X`` may be a :class:`~analysis.arrays.Submatrix`, which saves a copy of the data.
    reads_in_blocks: ClassVar[bool] = False

    def __init__(self, k: int = 10, prior: Prior | None = None) -> None:
        self.k = k
        self.prior = prior

    def fit(self, X: Any, y: Any = None, groups: Integers | None = None) -> Self:
        """Choose genes from samples × genes, class labels and each sample's patient."""
        X, y, groups = self._checked(X, y, groups)
        prior = Prior() if self.prior is None or self.applies_prior else self.prior
        order, details = self._rank(X, y, groups, min(prior.depth(self.k), X.shape[1]))
        kept = prior.arrange(order, min(self.k, X.shape[1]))
        position = {column: index for index, column in enumerate(order.tolist())}
        places = [position.get(column, -1) for column in kept.tolist()]
        self.order_ = kept
        self.details_ = {name: np.r_[each, np.nan][places] for name, each in details.items()}
        return self

    def panels(
        self, X: Matrix, y: Integers, groups: Integers, sizes: Sequence[int]
    ) -> list[Integers]:
        """Return the chosen columns for each size.

        A smaller panel is the start of a larger one. A selector for which that is untrue overrides
        this method.
        """
        order = self.set_params(k=max(sizes)).fit(X, y, groups).order_
        return [order[:size] for size in sizes]

    @abstractmethod
    def _rank(
        self, X: Matrix, y: Integers, groups: Integers, count: int
    ) -> tuple[Integers, dict[str, Floats]]:
        """Return the best ``count`` columns, best first, and figures about them in that order.

        ``y`` holds class numbers from 0; with a control class, that is 0.
        """

    def _checked(
        self, X: Any, y: Any, groups: Integers | None
    ) -> tuple[Matrix, Integers, Integers]:
        if isinstance(X, Submatrix):
            self.n_features_in_ = X.shape[1]
        else:
            X, y = validate_data(self, X, y, dtype=[np.float32, np.float64], ensure_min_samples=2)
        codes = np.unique(y, return_inverse=True)[1]
        return X, codes, np.arange(len(X)) if groups is None else np.asarray(groups)

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.order_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def best_first(scores: Floats | Integers, count: int) -> Integers:
    """Return the columns of the ``count`` highest scores, highest first."""
    return np.argsort(-scores, kind="stable")[:count]
