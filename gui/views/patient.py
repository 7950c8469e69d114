"""One scored sample, and the model that scored it."""

from functools import partial

import numpy as np
import pandas as pd

from analysis.model import Metric, Model
from analysis.prediction import Prediction
from analysis.wording import counted, listed, rate, with_interval
from gui.content import Figure, Table, Text
from gui.formats import column_title
from gui.plots.axis import MOST_NAMES, Axis
from gui.plots.bars import bars
from gui.plots.canvas import Canvas
from gui.plots.curves import intervals
from gui.plots.points import scatter
from gui.theme import mixed

#: One page holds the figures of a larger panel than this, but not its table as well.
_MOST_PRINTED_ROWS = 20
_NEARLY_CERTAIN, _CERTAIN = 0.99, 1 - 1e-12


def call_blocks(result: Prediction, sample: str) -> list[Text | Figure | Table]:
    """Return a sample's flags and, if it got a call, what each gene did for it."""
    model, rows = result.model, result.predictions
    row = rows[rows["sample"] == sample].iloc[0]
    flags = [Text(row["flags"], "note")] * bool(row["flags"])
    if not row["predicted"]:
        return list(flags)
    if len(model.classes) == 2:
        score = (
            f"The score is {row['score']:.2f}. Above {model.threshold:.2f} the call is "
            f"{model.classes[1]}, and below it {model.classes[0]}."
        )
        sides, constant = (model.classes[1], model.classes[0]), model.intercepts[0]
    else:
        score = f"Of {len(model.classes)} classes, this one scores highest, at {row['score']:.2f}."
        sides = row["predicted"], "another class"
        constant = model.intercepts[model.classes.index(row["predicted"])]
    basis = "The probability assumes that the classes were equally likely before the test."
    genes = _gene_blocks(model, result.genes_of(sample), sides, constant)
    return [*flags, Text(f"{score} {basis}"), *genes]


def _gene_blocks(
    model: Model, genes: pd.DataFrame, sides: tuple[str, str], constant: float
) -> list[Figure | Table]:
    shown, part = genes, ""
    if len(genes) > MOST_NAMES:
        shown = genes.loc[genes.contribution.abs().nlargest(MOST_NAMES).index].reset_index()
        part = f" These are the {MOST_NAMES} of {len(genes):,} genes that weigh most."
    baseline, height = (
        model.classes[0],
        110 + round(np.interp(len(shown), (0, 12, 50), (0, 216, 660))),
    )
    return [
        Figure(
            f"Each gene against the {baseline} range",
            partial(_draw_ranges, shown, baseline),
            f"The range holds 95% of {baseline} samples.{part}",
            height=height,
        ),
        Figure(
            "What each gene adds to the score",
            partial(_draw_contributions, shown, sides),
            f"The score is {constant:.2f} plus the sum over all genes.",
            height=height,
        ),
        Table("Panel genes", genes, report_rows=None if len(genes) <= _MOST_PRINTED_ROWS else 0),
    ]


def _draw_ranges(genes: pd.DataFrame, baseline: str, canvas: Canvas) -> None:
    theme, places = canvas.theme, np.arange(len(genes))
    canvas.axes("Normalised expression", Axis(names=genes.symbol.to_numpy()))
    low, high = genes.range_low, genes.range_high
    shade = mixed(theme.border, theme.paper, 0.2)
    intervals(canvas, places, low, high, shade, f"{baseline} range", horizontal=True, width=10)
    values, ids, symbols, positions = (
        genes[n].to_numpy() for n in ("value", "gene", "symbol", "position")
    )
    for position, colour in (("below", theme.down), ("within", theme.ink), ("above", theme.up)):
        at = positions == position
        picks = {"genes": ids[at], "labels": symbols[at]}
        scatter(canvas, values[at], places[at], colour, position, size=8, opacity=1, **picks)


def _draw_contributions(genes: pd.DataFrame, sides: tuple[str, str], canvas: Canvas) -> None:
    parts, ids, symbols = (genes[name].to_numpy() for name in ("contribution", "gene", "symbol"))
    reach = np.abs(parts).max()
    canvas.axes(Axis("Contribution", (-reach, reach)), Axis(names=symbols))
    for code, at in enumerate((parts < 0, parts >= 0)):
        name, picks = f"towards {sides[1 - code]}", {"genes": ids[at], "labels": symbols[at]}
        places, colour = np.flatnonzero(at), canvas.theme.colour(code)
        bars(canvas, places, parts[at], colour, name, horizontal=True, **picks)


def model_blocks(model: Model, prevalence: float) -> list[Text | Table]:
    """Return the model's identity, its validated figures and what they mean at a prevalence."""
    sizes = listed(
        f"{n:,} {name}" for name, n in zip(model.classes, model.class_sizes, strict=True)
    )
    identity = (
        f"Model {model.identity} has {counted(len(model.genes), 'gene')} ({model.method}). It was "
        f"trained in Panelsmith {model.program_version} on {sizes} "
        f"{'simulated ' * model.simulated}samples from {counted(model.patients, 'patient')}."
    )
    metrics = map(model.metric, ("sensitivity", "specificity", "balanced_accuracy", "auc"))
    figures = {column_title(m.metric): [with_interval(m.value, m.low, m.high)] for m in metrics}
    title = "Performance, which may be optimistic" if model.caveats else "Validated performance"
    caption = f"By {model.validation}, with 95% intervals. "
    meaning = []
    if len(model.classes) == 2:
        negative, positive = model.classes
        caption += f"The positive class is {positive}."
        if_positive, if_negative = map(_chance, model.predictive_values(prevalence))
        sentence = (
            f"At a prevalence of {100 * prevalence:.4g}% {positive}, the positive predictive value "
            f"is {if_positive} and the negative predictive value is {if_negative}. These are the "
            f"chances that a call of {positive}, and a call of {negative}, is right."
        )
        meaning.append(Text(sentence))
    else:
        caption += "Each class is taken against the rest, and the classes are averaged."
    return [
        Text("The model", "label"),
        Text(identity),
        Table(title, pd.DataFrame(figures), caption),
        *meaning,
        *(Text(caveat, "note") for caveat in model.caveats),
    ]


def _chance(chance: Metric) -> str:
    """Return a predictive value. Where the study saw no such error, it gives only a lower limit."""
    if np.isnan(chance.value):
        return "not known"
    if chance.value > _CERTAIN or chance.low > _NEARLY_CERTAIN:
        return f"at least {_share(min(chance.low, _NEARLY_CERTAIN))}"
    return f"{_share(chance.value)} ({_share(chance.low)} to {_share(chance.high)})"


def _share(value: float) -> str:
    """In a rare disease, two decimals would round a predictive value to nothing."""
    return f"{value:.2g}" if value < 0.1 else rate(value)
