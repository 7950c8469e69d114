"""The card of one gene under review."""

from dataclasses import replace
from functools import partial

import pandas as pd

from analysis.review.card import GeneCard
from analysis.wording import counted, listed, p_value
from gui.content import Block, Figure, Section, Table, Text
from gui.plots.kaplan_meier import kaplan_meier
from gui.views.gene import gene_blocks


def card_headline(card: GeneCard) -> str:
    """Return the gene's symbol and full name."""
    return ": ".join(filter(None, [card.symbol, card.full_name]))


def card_notes(card: GeneCard) -> list[str]:
    """Return the warning that another platform may not measure the gene, where that applies."""
    marks = card.figures["marks"]
    return [f"* This gene is {marks}, so another platform or assay may miss it."] * bool(marks)


def card_sections(card: GeneCard) -> list[Section]:
    """Return the evidence, the methods' votes, any survival, the biology and the substitutes."""
    votes = Table(
        "Which methods chose it",
        card.votes,
        "A gene that few resamples choose may be one of many that would do as well.",
    )
    substitutes = Table(
        "Closest substitutes",
        card.substitutes,
        "The candidates that track this gene best, for when its assay fails. Select one to see "
        "its card.",
    )
    figures = (replace(figure, height=250) for figure in gene_blocks(card.values, card.gene))
    evidence: list[Block] = [Text(_finding(card)), *figures]
    return [
        Section("Evidence", evidence),
        Section("Methods", [votes]),
        Section("Survival", _survival(card)),
        Section("Names and GO terms", _biology(card)),
        Section("Substitutes", [substitutes]),
    ]


def _finding(card: GeneCard) -> str:
    row, changes = card.figures, card.changes
    if pd.isna(row["adjusted_p"]):
        change = f"Mean difference {row['mean_difference']:+.2f}; too few reads or values to test."
    elif pd.isna(row["log2_fold_change"]):
        change = (
            f"Mean difference {row['mean_difference']:+.2f} in {row['class']}; adjusted "
            f"{p_value(row['adjusted_p'])} for {changes.comparison}."
        )
    else:
        change = (
            f"The {changes.effect} is {row['log2_fold_change']:+.2f} ({changes.comparison}), "
            f"adjusted {p_value(row['adjusted_p'])}."
        )
    return f"{change} Perturbed in {row['perturbed_share']:.0%} of the cases."


def _survival(card: GeneCard) -> list[Block]:
    if (curves := card.survival) is None:
        return [Text("There is no follow-up by which to compare high and low values of this gene.")]
    caption = (
        f"Split at the median: log-rank {p_value(curves.p_value)}, from "
        f"{counted(curves.events, 'event')} in {counted(curves.patients, 'patient')}. The p-value "
        "does not allow for the number of genes that you look at."
    )
    draw = partial(kaplan_meier, curves=curves)
    return [Figure(f"Survival by {card.symbol}", draw, caption, wide=True, height=290)]


def _biology(card: GeneCard) -> list[Block]:
    facts = {
        "Type": card.figures["gene_type"].replace("_", " "),
        "Id in the data": card.gene,
        "Ensembl": card.ensembl,
        "Entrez": card.entrez,
        "Also called": listed(card.aliases, 12),
    }
    names = Text(" ".join(f"{title}: {text}." for title, text in facts.items() if text))
    if card.terms.empty:
        return [names, Text("No GO biological process is annotated to this gene.", "small")]
    return [names, Table("GO biological processes", card.terms, "The narrowest terms come first.")]
