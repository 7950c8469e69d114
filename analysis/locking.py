"""Train on all samples and freeze the result as a model."""

import numpy as np

from analysis.arrays import Floats, Integers, Matrix
from analysis.assay import Assay
from analysis.classifier import LinearRule, fit_slope, threshold_for
from analysis.memo import remembered
from analysis.model import Gene, Landmark, Limits, Metric, Model, PanelGene
from analysis.moments import column_moments
from analysis.normalisation import REFERENCE_LEVEL, find_references
from analysis.resemblance import landmark_distances, panel_distances
from analysis.selection.peep import adjusted_cut
from analysis.selection.registry import SELECTORS
from analysis.study import Study
from analysis.validation.intervals import Z_95
from analysis.validation.metrics import Performance
from analysis.validation.pipeline import Pipeline
from resources import program_version

LANDMARKS = 200
#: The allowance for another platform, in typical deviations of a gene.
_ALLOWANCE = 1.5
#: A limit is this many times the distance that 99% of the training samples keep within,
_HEADROOM = 1.5
#: and at least this: the shift in allowances, the scatter and the panel distance in z.
_LEAST_SHIFT, _LEAST_SCATTER, _LEAST_PANEL = 1.25, 1.75, 4.5


def lock(
    pipeline: Pipeline,
    columns: Integers,
    held_out: Floats,
    performance: Performance,
    caveats: tuple[str, ...],
) -> Model:
    """Return the model of these genes. Its calibration and threshold come from held-out scores."""
    study, settings = pipeline.study, pipeline.settings
    rows = np.arange(len(study.rows))
    rule, assay = pipeline.fit(rows, columns)
    if assay is None and study.settings.normalisation == "reference-genes":
        assay = Assay(find_references(study.settings.reference_genes, study.genes), REFERENCE_LEVEL)
    references = assay.references if assay else rows[:0]
    marks = np.union1d(references, remembered(study, "landmarks", lambda: _landmarks(study)))
    values, mark_values = (pipeline.inputs(rows, each, assay) for each in (columns, marks))
    genes = _panel_genes(study, columns, values, rule)
    means, deviations, _ = column_moments(mark_values, rows)
    landmarks = tuple(
        Landmark(*ids, round(mean, 4), round(deviation, 4))
        for ids, mean, deviation in zip(
            _ids(study, marks), means.tolist(), deviations.tolist(), strict=True
        )
    )
    held = f"one {settings.leave_out} held out at a time" if settings.leave_out else ""
    return Model(
        program_version=program_version(),
        outcome=study.settings.outcome or "",
        classes=study.classes,
        control=study.settings.control or "",
        class_sizes=study.summary.class_sizes,
        patients=study.summary.patients,
        simulated=study.dataset.simulated,
        method="a fixed list" if settings.panel else SELECTORS[settings.method].label,
        validation=held or "cross-validation",
        metrics=tuple(Metric(*row) for row in performance.metrics.itertuples(False, None)),
        caveats=caveats,
        scale=study.scale,
        normalisation="reference-genes" if assay else study.settings.normalisation,
        reference_genes=tuple(Gene(*ids) for ids in _ids(study, references)),
        reference_level=float(assay.level if assay else REFERENCE_LEVEL),
        genes=genes,
        intercepts=tuple(rule.intercepts.tolist()),
        slope=fit_slope(held_out, study.labels),
        threshold=threshold_for(held_out, study.labels, settings.sensitivity, settings.specificity),
        limits=_limits(values, genes, mark_values, landmarks, is_assay=assay is not None),
        landmarks=landmarks,
    )


def _ids(study: Study, columns: Integers) -> list[tuple[str, str, str, str]]:
    return list(study.genes.iloc[columns][["symbol", "ensembl", "entrez"]].itertuples(name=None))


def _panel_genes(
    study: Study, columns: Integers, values: Matrix, rule: LinearRule
) -> tuple[PanelGene, ...]:
    members = [np.flatnonzero(study.labels == label) for label in range(len(study.classes))]
    moments = [column_moments(values, rows) for rows in members]
    means, deviations, counts = (np.array(part) for part in zip(*moments, strict=True))
    reach = adjusted_cut(Z_95, np.maximum(counts[0], 2), within=False) * deviations[0]
    floor = 0 if study.scale in ("counts", "linear") else -np.inf
    figures = zip(
        rule.centre.tolist(),
        map(tuple, rule.weights.tolist()),
        map(tuple, means.T.tolist()),
        map(tuple, deviations.T.tolist()),
        np.maximum(means[0] - reach, floor).tolist(),
        (means[0] + reach).tolist(),
        strict=True,
    )
    return tuple(
        PanelGene(*ids, *own) for ids, own in zip(_ids(study, columns), figures, strict=True)
    )


def _landmarks(study: Study) -> Integers:
    """Return genes that other platforms are likely to measure, spread evenly over their levels."""
    means, deviations, counts = column_moments(study.values, np.arange(len(study.rows)))
    usable = (deviations > 0) & (counts >= 0.9 * len(study.rows))
    wishes = [(study.genes["gene_type"] == "protein_coding").to_numpy()]
    if study.settings.normalisation == "per-million":
        wishes.append(means >= 2)
    elif usable[study.candidates].sum() >= LANDMARKS // 4:
        # The candidates may be all that the other platform measures.
        usable &= np.isin(np.arange(len(usable)), study.candidates)
    for wish in wishes:
        if (usable & wish).sum() >= LANDMARKS:
            usable &= wish
    ranked = np.flatnonzero(usable)[np.argsort(means[usable], kind="stable")]
    return np.sort(ranked[np.linspace(0, len(ranked) - 1, min(LANDMARKS, len(ranked))).astype(int)])


def _limits(
    values: Matrix,
    genes: tuple[PanelGene, ...],
    mark_values: Matrix,
    landmarks: tuple[Landmark, ...],
    is_assay: bool,
) -> Limits:
    # An assay's own file holds only steady genes beside the panel, which shows what is typical.
    typical = [float(np.mean(gene.deviations)) for gene in genes]
    if landmarks and not is_assay:
        typical = [landmark.deviation for landmark in landmarks]
    allowance = _ALLOWANCE * float(np.median(typical)) or 1.0
    distances = [
        *landmark_distances(mark_values, landmarks, allowance),
        panel_distances(values, genes, allowance),
    ]
    least = [_LEAST_SHIFT * allowance, _LEAST_SCATTER, _LEAST_PANEL]
    return Limits(
        allowance, *np.maximum(_HEADROOM * np.quantile(distances, 0.99, 1), least).tolist()
    )
