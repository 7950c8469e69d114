"""A first look at a study: library sizes, principal components and outlying samples."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers, Mask, Matrix
from analysis.moments import column_moments, filled
from analysis.normalisation import library_sizes
from analysis.progress import stage, steps
from analysis.results import Result
from analysis.settings import Settings
from analysis.study import Study
from analysis.wording import counted, listed

MAP_GENES = 2_000
#: A sample is outlying this many robust deviations beyond its class's usual distance,
OUTLIER_DEVIATIONS = 5
#: or with under this share of the median library.
SHALLOW_SHARE = 0.1
_LEAST_CLASS = 8


@dataclass(frozen=True, eq=False, kw_only=True)
class Overview(Result):
    """The samples at a glance.

    Attributes
    ----------
    samples
        ``sample``, ``class``, ``library_size`` (NaN for logged or beta values), ``median`` and
        ``missing_share`` of its values, ``pc1``, ``pc2``, ``outlier`` and ``excluded``. Samples
        that the user excluded are placed on the map of the others, so that they can be restored.
    explained
        The share of variance along each component.
    """

    samples: pd.DataFrame
    explained: tuple[float, float]

    @property
    def headline(self) -> str:
        assert self.study is not None
        sizes = zip(self.study.classes, self.study.class_sizes, strict=True)
        classes = listed(f"{size:,} {name}" for name, size in sizes)
        return (
            f"{counted(self.study.samples, 'simulated ' * self.study.simulated + 'sample')} from "
            f"{counted(self.study.patients, 'patient')}, and {counted(self.study.genes, 'gene')}"
            f"{': ' * bool(classes)}{classes}."
        )

    @property
    def methods(self) -> str:
        return f"Samples were mapped by principal components of up to {MAP_GENES:,} variable genes."

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"overview": self.samples}


def overview(study: Study, settings: Settings) -> Overview:
    """Map the samples, and mark those that lie far from their class. None is removed."""
    with stage("Finding variable genes", 0, 0.6):
        _, deviation, measured = column_moments(study.values, np.arange(len(study.rows)))
        genes = np.sort(np.argsort(-deviation * (2 * measured >= len(study.rows)))[:MAP_GENES])
    kept = filled(study, np.arange(len(study.rows)), genes)
    centre = kept.mean(axis=0)
    kept -= centre
    with stage("Mapping samples", 0.6, 1):
        axes = principal_axes(kept, 2)
    excluded = study.dataset.samples.index.get_indexer(study.settings.exclude)
    others = np.nan_to_num(study.normalised(excluded, genes) - centre)
    scores = np.concatenate([kept, others]) @ axes
    rows = np.concatenate([study.rows, excluded])
    annotation = study.dataset.samples.iloc[rows]
    sizes = np.full(len(rows), np.nan)
    if study.settings.scale in ("counts", "linear"):
        sizes = library_sizes(study.dataset)[rows]
    outlier = np.append(_far_from_class(kept, study.labels), np.zeros(len(excluded), bool))
    outlier |= sizes < SHALLOW_SHARE * np.median(sizes)
    some = pd.DataFrame(study.dataset.values[rows, :: max(1, len(study.genes) // MAP_GENES)])
    samples = pd.DataFrame(
        {
            "sample": annotation.index,
            "class": annotation[study.settings.outcome].to_numpy() if study.classes else "",
            "library_size": sizes,
            "median": some.median(axis=1),
            "missing_share": some.isna().mean(axis=1),
            "pc1": scores[:, 0],
            "pc2": scores[:, 1],
            "outlier": outlier,
            "excluded": np.arange(len(rows)) >= len(kept),
        }
    )
    flagged = samples["sample"][samples.outlier & ~samples.excluded]
    note = f"Far from the rest, or thinly sequenced, and still in use: {listed(flagged, 5)}."
    shares = np.square(scores[: len(kept)]).sum(axis=0) / (np.square(kept).sum() or 1)
    return Overview(
        settings=settings,
        study=study.summary,
        notes=(note,) if len(flagged) else (),
        samples=samples,
        explained=(float(shares[0]), float(shares[1])),
    )


def principal_axes(centred: Matrix, count: int) -> Floats:
    """Return genes × ``count`` leading axes by subspace iteration."""
    random = np.random.default_rng(0)
    basis = random.standard_normal((centred.shape[1], count + 10)).astype(centred.dtype)
    for _ in steps(range(12)):
        basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    axes = basis @ np.linalg.svd(centred @ basis, full_matrices=False)[2][:count].T
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return np.pad(axes, ((0, 0), (0, count - axes.shape[1])))


def _far_from_class(values: Matrix, labels: Integers) -> Mask:
    far = np.zeros(len(values), bool)
    for label in np.flatnonzero(np.bincount(labels) >= _LEAST_CLASS):
        members = values[labels == label]
        distance = np.linalg.norm(members - members.mean(axis=0), axis=1)
        usual = np.median(distance)
        spread = max(1.4826 * np.median(np.abs(distance - usual)), 0.05 * usual)
        far[labels == label] = distance > usual + OUTLIER_DEVIATIONS * spread
    return far
