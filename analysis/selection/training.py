"""Selection on some of a study's samples, with nothing learnt from the others."""

from collections.abc import Sequence
from functools import cached_property
from typing import cast

import numpy as np
from sklearn import config_context

from analysis.arrays import Integers, Matrix, Submatrix, blocks, gather
from analysis.errors import InputError
from analysis.memo import remembered
from analysis.moments import filled
from analysis.progress import checkpoint
from analysis.selection.base import Selector
from analysis.selection.knowledge import Knowledge
from analysis.selection.registry import SELECTORS, make_selector
from analysis.selection.settings import SelectionSettings
from analysis.study import Study

#: Panels up to this size are read off one ranking, which is kept for the next request.
RANKED_GENES = 20


class Training:
    """The rows that a selector may see. Their matrix is built on first use.

    Genes that are constant in these rows, or missing in over half of them, are left out. Other
    missing values become the gene's mean in these rows.
    """

    def __init__(self, study: Study, rows: Integers, knowledge: Knowledge) -> None:
        self.study, self.rows, self.knowledge = study, rows, knowledge

    @cached_property
    def columns(self) -> Integers:
        """The study's columns that can be chosen."""
        values = self.study.values
        lowest, highest = values[self.rows[0]].copy(), values[self.rows[0]].copy()
        measured, constant = np.full(values.shape[1], len(self.rows)), np.arange(values.shape[1])
        for block in blocks(len(self.rows), values.shape[1]):
            checkpoint()
            part = gather(values, self.rows[block], constant)
            lowest = np.fmin(lowest, np.fmin.reduce(part))
            highest = np.fmax(highest, np.fmax.reduce(part))
            still = ~(highest > lowest)
            constant, lowest, highest = constant[still], lowest[still], highest[still]
            if self.study.has_missing:
                measured -= np.isnan(values[self.rows[block]]).sum(axis=0)
        usable = 2 * measured >= len(self.rows)
        usable[constant] = False
        usable[list(self.knowledge.prior.required)] = True
        columns = self.knowledge.eligible[usable[self.knowledge.eligible]]
        if not len(columns):
            raise InputError(
                "No gene can be chosen: each candidate is constant, or missing in over half of "
                "the samples. Check the matrix, or loosen the gene filters."
            )
        return columns

    def panels(
        self, settings: SelectionSettings, sizes: Sequence[int], labels: Integers | None = None
    ) -> list[Integers]:
        """Return the study's columns for each size; for other ``labels``, if those are given."""

        def choose(sizes: Sequence[int], labels: Integers) -> list[Integers]:
            selector = self.selector(settings)
            # Repeats on other labels read the rows again and again, which repays a copy.
            X = self.data_for(selector) if labels is self.study.labels else self.matrix
            with config_context(assume_finite=True):
                found = selector.panels(X, labels[self.rows], self.patients, sizes)
            return [self.columns[panel] for panel in found]

        if labels is not None:
            return choose(sizes, labels)
        nested = is_nested(settings.method)
        asked = [ranked_size(settings.method, max(sizes))] if nested else sizes
        key = ("panels", self.rows.tobytes(), selection_key(settings), tuple(asked))
        found = remembered(self.study, key, lambda: choose(asked, self.study.labels))
        return [found[0][:size] for size in sizes] if nested else found

    def selector(self, settings: SelectionSettings) -> Selector:
        """Return an unfitted selector for :attr:`matrix`."""
        return make_selector(
            settings.method,
            k=settings.size,
            prior=self.knowledge.prior.within(self.columns),
            has_control=self.study.has_control,
            **vars(settings),
        )

    def data_for(self, selector: Selector) -> Matrix:
        """Return :attr:`matrix`, or a stand-in that copies nothing if the selector can read one."""
        values = self.study.values
        is_most = 2 * len(self.columns) > values.shape[1]
        if selector.reads_in_blocks and is_most and not self.study.has_missing:
            return cast(Matrix, Submatrix(values, self.rows, self.columns))
        return self.matrix

    @property
    def patients(self) -> Integers:
        """The patient of each row."""
        return self.study.patients[self.rows]

    @cached_property
    def matrix(self) -> Matrix:
        """The rows × the usable columns, with no missing value."""
        return filled(self.study, self.rows, self.columns)


def is_nested(method: str) -> bool:
    """Tell whether a method's smaller panels are the start of its larger ones."""
    return SELECTORS[method].panels is Selector.panels


def ranked_size(method: str, size: int) -> int:
    """Return how many genes to ask a method for, so that a change of size finds them ready."""
    return max(size, RANKED_GENES) if is_nested(method) else size


def selection_key(settings: SelectionSettings) -> str:
    """Return what identifies a ranking: the selection settings but for the size."""
    return repr(SelectionSettings.like(settings, size=1))
