"""Score new samples with a locked model. Nothing is refitted, and no sample affects another."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers, Matrix
from analysis.classifier import calls, class_scores, probabilities, score_columns
from analysis.dataset import Dataset, Note, Source
from analysis.errors import InputError
from analysis.model import Model, id_table
from analysis.moments import column_moments
from analysis.outcome import class_names, find_column, find_name, guess_control, known
from analysis.resemblance import is_within_drift
from analysis.results import Result
from analysis.sample_filters import filter_samples, patient_ids
from analysis.scoring import as_measured, read_panel
from analysis.settings import Settings, setting, setting_of
from analysis.study_settings import StudySettings
from analysis.validation.metrics import Performance, performance
from analysis.wording import counted, listed, rate

if TYPE_CHECKING:
    from analysis.project import Project

#: A call is uncertain within this distance of the threshold, on which the classes lie near ±1,
UNCERTAIN_SCORE = 0.2
#: or while its odds are within this factor of the odds at the threshold.
UNCERTAIN_ODDS = 3
_DRIFTED = "Uncertain: its genes lie far enough from their usual levels to reverse the call."


@dataclass(frozen=True, kw_only=True)
class PredictionSettings(Settings):
    """How new samples are read and reported."""

    prevalence: float = setting(
        0.5,
        "Prevalence",
        "The share of patients like this one who are in the positive class, for predictive values.",
        minimum=0.0001,
        maximum=0.9999,
    )
    outcome: str = setting(
        "",
        "True classes",
        "A sample column with the known classes, which makes this an external validation.",
        kind="column",
    )
    control: str | None = setting_of(StudySettings, "control", advanced=True)
    where: tuple[str, ...] = setting_of(StudySettings, "where")
    scale: str = setting_of(StudySettings, "scale", advanced=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class Prediction(Result):
    """Calls for new samples.

    Attributes
    ----------
    predictions
        ``sample``, ``score``, ``probability``, ``predicted``, ``flags``, then ``score_CLASS`` for
        several classes and ``label`` where it is known. Score and probability concern the positive
        class of two, or the predicted one of several. With no call, all three are empty and
        ``flags`` gives the reason.
    values
        Samples × the model's genes, normalised.
    performance
        The external validation, on the labelled samples that got a call.
    """

    settings: PredictionSettings
    model: Model
    predictions: pd.DataFrame
    values: Matrix
    performance: Performance | None
    fingerprint: str
    data_notes: tuple[Note, ...]
    sources: tuple[Source, ...]
    simulated: bool

    def is_current(self, project: Project) -> bool:
        data = project.new_samples
        return project.model == self.model and bool(data and data.fingerprint == self.fingerprint)

    @property
    def of_simulated_data(self) -> bool:
        return self.simulated or self.model.simulated

    @property
    def is_of_training_samples(self) -> bool:
        """Whether a labelled class has the very size and gene means that it had in training."""
        model, labels = self.model, self.predictions.get("label", pd.Series()).to_numpy()
        classes = (np.flatnonzero(labels == name) for name in model.classes)
        trained = np.array([gene.means for gene in model.genes]).T
        return any(
            len(rows) == size
            and np.allclose(column_moments(self.values, rows)[0], means, atol=1e-4)
            for rows, size, means in zip(classes, model.class_sizes, trained, strict=True)
        )

    def verdict(self, sample: str) -> str:
        """Return one sample's call with its probability, or ``No call``."""
        row = self.predictions.iloc[self._row(sample)]
        if not row["predicted"]:
            return "No call"
        negative = len(self.model.classes) == 2 and row["predicted"] == self.model.classes[0]
        chance = 1 - row["probability"] if negative else row["probability"]
        shown = "above 0.99" if chance > 0.99 else rate(chance)
        return f"{row['predicted']} (probability {shown}{', uncertain' * bool(row['flags'])})"

    def genes_of(self, sample: str) -> pd.DataFrame:
        """Return one sample's genes against the range of the model's first class.

        The columns are ``gene``, ``symbol``, ``value``, ``range_low``, ``range_high``, ``position``
        (below, within, above) and ``contribution``: the gene's part of the sample's score.
        """
        at, model = self._row(sample), self.model
        values, predicted = self.values[at], self.predictions["predicted"].iloc[at]
        low, high = np.array([(gene.range_low, gene.range_high) for gene in model.genes]).T
        rule = model.rule
        column = model.classes.index(predicted) if predicted and len(model.classes) > 2 else 0
        position = np.select(
            [values < low, values > high, values >= low], ["below", "above", "within"], ""
        )
        return (
            id_table(model.genes)
            .reset_index()[["gene", "symbol"]]
            .assign(
                value=values,
                range_low=low,
                range_high=high,
                position=position,
                contribution=(values - rule.centre) * rule.weights[:, column]
                if predicted
                else np.nan,
            )
        )

    def _row(self, sample: str) -> int:
        return self.predictions["sample"].tolist().index(sample)

    @property
    def headline(self) -> str:
        called = self.predictions["predicted"]
        if len(called) == 1:
            sample = self.predictions["sample"].iloc[0]
            return f"{sample}: {self.verdict(sample)}."
        if self.performance is not None:
            start, figures = (
                f"On {self.performance.confusion.sum():,} of",
                self.performance.in_words,
            )
            if self.is_of_training_samples:
                return (
                    f"{start} {counted(len(called), 'sample')}: {figures}. This is no validation: "
                    "they include the samples that the model was trained on."
                )
            return f"{start} {counted(len(called), 'new sample')}: {figures}."
        counts = called.value_counts().sort_index(key=lambda names: names == "")
        parts = [f"{count:,} {name or 'with no call'}" for name, count in counts.items()]
        return f"{counted(len(called), 'sample')}: {listed(parts)}."

    @property
    def methods(self) -> str:
        return (
            f"Each sample was normalised alone and scored by the locked linear model "
            f"{self.model.identity} of {counted(len(self.model.genes), 'gene')}, with nothing "
            "refitted. Probabilities assume that the classes are equally likely before the test. "
            "Samples unlike the training data got no call."
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {"predictions": self.predictions}
        if self.performance is not None:
            tables |= {"metrics": self.performance.metrics, "classes": self.performance.by_class}
        return tables


def predict(
    model: Model | None, new_samples: Dataset | None, settings: PredictionSettings
) -> Prediction:
    """Call each sample, or say why not. With known classes, also measure the calls."""
    if model is None or new_samples is None:
        raise InputError("Scoring needs a model (--model) and an expression file (--expression).")
    measured = as_measured(model, new_samples)
    notes = list(measured.notes)
    rows = np.flatnonzero(filter_samples(new_samples.samples, settings.where, (), notes))
    samples = new_samples.samples.iloc[rows]
    values, mark_values, reasons = read_panel(model, measured, settings.scale, rows)
    usable = reasons == ""
    scores = np.where(usable[:, None], model.rule.scores(values), np.nan)
    chances, called = probabilities(scores, model.slope), calls(scores, model.threshold)
    table = pd.DataFrame(
        {"sample": samples.index, **score_columns(model.classes, scores, chances, called)}
    )
    table.loc[~usable, "predicted"] = ""
    doubts = np.select(
        [_uncertain(model, scores), is_within_drift(values, mark_values, called, model)],
        ["Uncertain: the score is near the threshold.", _DRIFTED],
        "",
    )
    table.insert(4, "flags", np.where(usable, doubts, "No call: " + reasons))
    remarks = [
        f"No call for {counted(count, 'sample')}: {reason}"
        for reason, count in pd.Series(reasons[~usable]).value_counts().head(3).items()
    ]
    found = None
    if settings.outcome:
        column = samples[find_column(settings.outcome, samples)]
        labels = _labels(model, column, settings.control, remarks)
        table["label"] = np.array([*model.classes, ""])[labels]
        judged = usable & (labels >= 0)
        patients = np.unique(patient_ids(samples), return_inverse=True)[1]
        if len(np.unique(labels[judged])) > 1:
            calling = scores[judged], chances[judged], called[judged]
            found = performance(
                model.classes, *calling, labels[judged], patients[judged], crossed=False
            )
        else:
            remarks.append("There are no metrics: they need called samples of two known classes.")
    return Prediction(
        settings=settings,
        notes=tuple(remarks),
        model=model,
        predictions=table,
        values=values,
        performance=found,
        fingerprint=new_samples.fingerprint,
        data_notes=tuple(notes),
        sources=new_samples.sources,
        simulated=new_samples.simulated,
    )


def _uncertain(model: Model, scores: Floats) -> np.ndarray:
    leaders = np.sort(class_scores(scores - model.threshold), axis=1)[:, -2:]
    margin = (leaders[:, 1] - leaders[:, 0]) / 2
    return (margin < UNCERTAIN_SCORE) | (model.slope * margin < np.log(UNCERTAIN_ODDS))


def _labels(model: Model, column: pd.Series, control: str | None, remarks: list[str]) -> Integers:
    """Return each sample's class in the model, or -1 where it is not known."""
    own = {name.casefold(): label for label, name in enumerate(model.classes)}
    names = class_names(known(column).mask(column.str.casefold().isin(own), column))
    meaning = {name: own[name.casefold()] for name in names if name.casefold() in own}
    # A file of cases alone need not hold the control that the model names.
    if control and own.get(control.casefold()) != 0:
        meaning[find_name(control, names, f"class of column {column.name!r}")] = 0
    elif model.control and 0 not in meaning.values() and (guess := guess_control(names)):
        meaning.setdefault(guess, 0)
    strange = [name for name in names if name not in meaning]
    unused = set(range(len(model.classes))) - set(meaning.values())
    if len(strange) == len(unused) == 1 and len(model.classes) == 2:
        meaning[strange.pop()] = unused.pop()
    if strange:
        raise InputError(
            f"Column {column.name!r} has {listed(map(repr, strange))}, but the model knows only "
            f"{listed(map(repr, model.classes))}. Rename the classes, name the control "
            "(--control), or leave those samples out (--where)."
        )
    remarks += [
        f"The class {name!r} was taken to be the model's {model.classes[label]!r}."
        for name, label in meaning.items()
        if name.casefold() != model.classes[label].casefold()
    ]
    return np.array([meaning.get(name, -1) for name in column], np.intp)
