"""Choose a panel, and measure the way it was chosen on patients that it never saw."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers
from analysis.classifier import calls, fit_slope, probabilities, score_columns, threshold_for
from analysis.confounding import associations
from analysis.errors import InputError
from analysis.gene_list import find_listed
from analysis.gene_names import match_genes
from analysis.locking import lock
from analysis.outcome import HEALTHY
from analysis.panel import Panel, describe, follows_published_recipe, select
from analysis.progress import stage
from analysis.selection.knowledge import resolve
from analysis.selection.settings import MAX_PANEL_GENES, SelectionSettings
from analysis.selection.training import RANKED_GENES
from analysis.study import Study
from analysis.threads import one_blas_thread
from analysis.validation.curves import roc_curve
from analysis.validation.metrics import as_columns, estimates, performance
from analysis.validation.permutation import mean_auc, null_aucs, permutation_p
from analysis.validation.pipeline import Pipeline, Trial, for_splits, pooled
from analysis.validation.result import Validation
from analysis.validation.settings import ValidationSettings
from analysis.validation.splits import Folds, Split, make_folds
from analysis.validation.stability import selection_shares, stability
from analysis.wording import counted, listed

#: The log odds per unit of score where a study is too small for inner folds: a cautious value.
_UNCALIBRATED_SLOPE = 1.0

_FIXED_CAVEAT = (
    "These genes were given, not chosen inside the folds. If they were picked by looking at these "
    "samples, the figures are optimistic, and only an external cohort can validate them."
)
_PUBLISHED_CAVEAT = (
    "As published, {}, so the figures are optimistic. Turn off As published for honest ones."
)


def validate(study: Study, settings: ValidationSettings) -> Validation:
    """Cross-validate selection and training together, then lock the model of all samples."""
    folds = make_folds(study, settings, settings.seed, by_patient=not settings.published)
    if (settings.sensitivity or settings.specificity) and len(study.classes) > 2:
        raise InputError("A wanted sensitivity or specificity needs an outcome of two classes.")
    main_share = 1 / (1 + settings.permutations / 10)
    with one_blas_thread:
        with stage("", 0, 0.15 * main_share):
            panel = _listed_panel(study, settings) if settings.panel else select(study, settings)
        columns = study.genes.index.searchsorted(panel.genes["gene"])
        fixed = bool(settings.panel) or follows_published_recipe(settings)
        pipeline = Pipeline(study, settings, resolve(study, settings), columns if fixed else None)
        size = len(columns) if fixed or settings.method == "none" else settings.size
        most = min(RANKED_GENES, size if fixed else len(pipeline.knowledge.eligible))
        sizes = [size] if settings.method == "none" and not fixed else [*range(1, most + 1), size]
        with stage("", 0.15 * main_share, main_share):
            outer, inner = _cross_validate(pipeline, folds, sorted(set(sizes)), size)
        with stage("", main_share, 1):
            null = null_aucs(pipeline, folds, size) if settings.permutations else np.empty(0)
        return _assemble(pipeline, folds, panel, columns, outer, size, inner, null)


def _listed_panel(study: Study, settings: ValidationSettings) -> Panel:
    if len(settings.panel) > MAX_PANEL_GENES:
        raise InputError(
            f"The gene list has {len(settings.panel):,} names, and a panel can hold "
            f"{MAX_PANEL_GENES:,}. To choose among them, give the list as candidates."
        )
    rows, notes = find_listed(settings.panel, study.genes)
    if not len(rows):
        raise InputError(
            f"No name in the gene list ({listed(settings.panel)}) fits a gene of the data "
            f"({listed(study.genes['symbol'], 3)}). Check the names, or add a gene table."
        )
    # Single matches keep the order of the list, and the probes of any other name follow.
    single = match_genes(settings.panel, study.genes)
    columns = pd.unique(np.concatenate([single[single >= 0], rows]))
    panel = describe(
        study, columns, SelectionSettings.like(settings), "The genes were a fixed list."
    )
    return replace(panel, notes=tuple(notes))


def _cross_validate(
    pipeline: Pipeline, folds: Folds, sizes: list[int], size: int
) -> tuple[dict[int, list[Trial]], dict[tuple[int, int], Trial]]:
    """Return each size's trial of each outer fold, and the trial of each inner split."""
    outer, inner = folds.outer, folds.inner

    def run(job: tuple[Split, list[int]]) -> list[Trial]:
        split, wanted = job
        return pipeline.trials(pipeline.training(split.train), split.test, wanted)

    jobs = [(split, sizes) for split in outer] + [(split, [size]) for split in inner.values()]
    done = for_splits(pipeline.study, run, jobs, "Validating on held-out patients")
    by_size = {each: [trials[at] for trials in done[: len(outer)]] for at, each in enumerate(sizes)}
    return by_size, {pair: each[0] for pair, each in zip(inner, done[len(outer) :], strict=True)}


def _decide(
    folds: Folds, scores: Floats, inner: dict[tuple[int, int], Trial], settings: ValidationSettings
) -> tuple[Floats, Integers]:
    """Return probabilities and calls, each fold's learnt from its own training samples alone."""
    chances = np.empty((len(scores), folds.labels.max() + 1))
    called, inner_splits = np.empty(len(scores), np.intp), folds.inner
    for train, test in folds.outer:
        known = np.full(scores.shape, np.nan)
        for pair, trial in inner.items():
            if folds.blocks[test[0]] in pair:
                known[inner_splits[pair].test] = trial.scores
        rows = train[(folds.blocks[train] != folds.blocks[test[0]]) & ~np.isnan(known[train, 0])]
        held_out = known[rows], folds.labels[rows]
        slope, threshold = _UNCALIBRATED_SLOPE, 0.0
        if len(np.unique(held_out[1])) == chances.shape[1]:
            slope = fit_slope(*held_out)
            threshold = threshold_for(*held_out, settings.sensitivity, settings.specificity)
        elif settings.sensitivity or settings.specificity:
            raise InputError(
                "There are too few patients or folds to choose a threshold inside each fold. "
                "Leave the wanted sensitivity and specificity unset, or use more folds."
            )
        chances[test] = probabilities(scores[test], slope)
        called[test] = calls(scores[test], threshold)
    return chances, called


def _assemble(
    pipeline: Pipeline,
    folds: Folds,
    panel: Panel,
    columns: Integers,
    outer: dict[int, list[Trial]],
    size: int,
    inner: dict[tuple[int, int], Trial],
    null: Floats,
) -> Validation:
    study, settings, splits = pipeline.study, pipeline.settings, folds.outer
    labels, patients = study.labels, study.patients
    scores = pooled(splits, outer[size])
    chances, called = _decide(folds, scores, inner, settings)
    further, chosen = {}, pd.DataFrame()
    if pipeline.fixed is None:
        resamples = [trial.panel for trial in [*outer[size], *inner.values()]]
        further["stability"] = stability(resamples, len(pipeline.knowledge.eligible))
        chosen = selection_shares(study, resamples, columns)
        shares = chosen.set_index("gene")["chosen_share"]
        panel = replace(panel, genes=panel.genes.assign(fold_share=panel.genes["gene"].map(shares)))
    if len(null):
        further["permutation_p"] = permutation_p(mean_auc(scores, labels), null)
    found = performance(study.classes, scores, chances, called, labels, patients, further)
    predictions = pd.DataFrame(
        {
            "sample": study.samples.index,
            "patient": study.patient_ids,
            "fold": folds.of_sample + 1,
            "label": study.class_names,
            **score_columns(study.classes, scores, chances, called),
        }
    )
    predictions.insert(5, "predicted", predictions.pop("predicted"))
    by_size = []
    for each, trials in outer.items():
        held_out = pooled(splits, trials)
        figures = estimates(held_out, calls(held_out), labels, patients)
        by_size.append({"size": each, **as_columns(figures)})
    confounders = associations(labels, study.samples.drop(columns=study.settings.outcome))
    caveats = _caveats(pipeline)
    warnings = (
        *panel.notes,
        *folds.notes,
        *_batch_notes(study, confounders, folds),
        *_gap_notes(panel),
    )
    fold_table, fold_roc = _fold_tables(study, folds, outer[size])
    return Validation(
        settings=settings,
        study=study.summary,
        notes=tuple(dict.fromkeys((*caveats, *study.outcome_warnings, *warnings))),
        panel=panel,
        model=lock(pipeline, columns, scores, found, caveats + study.outcome_warnings),
        performance=found,
        predictions=predictions,
        folds=fold_table,
        fold_roc=fold_roc,
        by_size=pd.DataFrame(by_size),
        chosen=chosen,
        confounders=confounders,
        null_aucs=null,
        optimistic=bool(caveats),
    )


def _fold_tables(
    study: Study, folds: Folds, trials: list[Trial]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows, curves = [], []
    for name, split, trial in zip(folds.names, folds.outer, trials, strict=True):
        labels = study.labels[split.test]
        symbols = listed(study.genes["symbol"].iloc[trial.panel], RANKED_GENES)
        rows.append((name, len(labels), mean_auc(trial.scores, labels), symbols))
        if len(study.classes) == 2 == len(np.unique(labels)):
            curves.append(roc_curve(trial.scores[:, 0], labels == 1).assign(fold=name))
    table = pd.DataFrame(rows, columns=["fold", "samples", "auc", "genes"])
    return table, pd.concat(curves, ignore_index=True) if curves else pd.DataFrame()


def _caveats(pipeline: Pipeline) -> tuple[str, ...]:
    """Return the reasons why the figures may be optimistic."""
    settings, study = pipeline.settings, pipeline.study
    caveats = []
    if settings.panel:
        caveats.append(_FIXED_CAVEAT)
    elif follows_published_recipe(settings):
        caveats.append(_PUBLISHED_CAVEAT.format("the genes are chosen before the folds are made"))
    if settings.published and study.summary.patients < len(study.rows):
        caveats.append(_PUBLISHED_CAVEAT.format("a patient's samples can lie in different folds"))
    return tuple(caveats)


def _batch_notes(study: Study, confounders: pd.DataFrame, folds: Folds) -> list[str]:
    # A column that calls one of its values normal or healthy is the outcome in other words.
    columns = [
        column
        for column in confounders["column"][confounders["coincides"]]
        if column != folds.column
        and not study.samples[column].str.count(HEALTHY, flags=re.IGNORECASE).any()
    ]
    note = (
        f"The outcome largely coincides with {listed(map(repr, columns), 4)}. If that is a batch "
        "or a site, the panel may detect it in place of the biology: hold out by that column."
    )
    return [note] * bool(columns)


def _gap_notes(panel: Panel) -> list[str]:
    gaps = np.isnan(panel.values.values)
    genes = np.array(panel.values.symbols)[gaps.any(axis=0)]
    samples = counted(int(gaps.any(axis=1).sum()), "sample")
    note = (
        f"A value of {listed(genes, 5)} is missing in {samples}. "
        "Validation fills such gaps with the training mean, but the locked model gives no call."
    )
    return [note] * bool(len(genes))
