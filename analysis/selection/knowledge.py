"""Turn the gene names of a user's prior knowledge into columns of a study."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Integers
from analysis.errors import InputError
from analysis.gene_names import match_genes, named_genes
from analysis.selection.prior import Prior
from analysis.selection.settings import PriorSettings
from analysis.study import Study
from analysis.wording import listed

_STEM = re.compile(r"([A-Z]{2,})\d+[A-Z]?\d*")
#: Stems of placeholder names, which say nothing about kinship.
_NO_FAMILY = {"AC", "AL", "AP", "ENSG", "FAM", "KIAA", "LINC", "LOC", "MIR", "TMEM"}


@dataclass(frozen=True, eq=False)
class Knowledge:
    """The columns that may be chosen, and the prior, both in terms of the study's columns."""

    eligible: Integers
    prior: Prior
    notes: tuple[str, ...]


def family(symbol: str) -> str | None:
    """Return the stem that a symbol shares with its family: ``MAGEA`` for ``MAGEA6``."""
    match = _STEM.fullmatch(symbol)
    return match[1] if match and match[1] not in _NO_FAMILY else None


def resolve(study: Study, settings: PriorSettings) -> Knowledge:
    """Find the named genes. A required gene is eligible even if a gene filter would drop it."""
    genes = study.genes
    eligible = np.isin(np.arange(len(genes)), study.candidates)
    notes = []
    required: list[int] = []
    if settings.require:
        found = match_genes(settings.require, genes)
        if (found < 0).any():
            unknown = listed(np.array(settings.require)[found < 0])
            raise InputError(
                f"The panel must contain {unknown}, which names no single gene of the data. "
                "Check the spelling, or give the gene's id."
            )
        required = list(dict.fromkeys(found.tolist()))
        eligible[required] = True
    if settings.forbid:
        forbidden = named_genes(settings.forbid, genes)
        if both := [genes["symbol"].iloc[column] for column in required if forbidden[column]]:
            raise InputError(f"{listed(both)} cannot be both in and out of the panel.")
        eligible &= ~forbidden
    for names, role in ((settings.forbid, "must be out"), (settings.favour, "are favoured")):
        if names and (absent := match_genes(names, genes) < 0).any():
            unmatched = listed(np.array(names)[absent])
            notes.append(f"Of the genes that {role}, {unmatched} named no single gene of the data.")
    favoured = np.flatnonzero(named_genes(settings.favour, genes))
    prior = Prior(tuple(required), frozenset(map(int, favoured)), _families(study, settings))
    return Knowledge(np.flatnonzero(eligible), prior, tuple(notes))


def _families(study: Study, settings: PriorSettings) -> dict[int, frozenset[int]]:
    members: dict[int, set[int]] = defaultdict(set)
    if settings.one_per_set:
        names = sorted({name for each in settings.one_per_set.values() for name in each})
        column_of = dict(zip(names, match_genes(names, study.genes).tolist(), strict=True))
        for number, each in enumerate(settings.one_per_set.values()):
            for name in each:
                members[column_of[name]].add(number)
        members.pop(-1, None)
    if settings.one_per_family:
        numbers: dict[str, int] = {}
        for column, stem in enumerate(map(family, study.genes["symbol"])):
            if stem:
                members[column].add(numbers.setdefault(stem, -1 - len(numbers)))
    return {column: frozenset(sets) for column, sets in members.items()}
