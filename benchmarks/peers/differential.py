"""limma-voom and DESeq2 on the 549 LUAD samples of Abdelwahab et al., against R and PyDESeq2.

Every side starts from counts in memory. R times itself, so its start-up and reading are free.
"""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis.differential.testing import DifferentialSettings, differential_expression
from analysis.io.reading import read_dataset
from analysis.study import Study, make_study
from analysis.study_settings import StudySettings
from analysis.threads import thread_count
from benchmarks.timing import Race, Timing, Unavailable, cohort_file, timed

_R_SCRIPT = """
if (!suppressMessages(suppressWarnings(require({package})))) quit(status = 3)
group <- factor(scan("labels.txt", quiet = TRUE))
cells <- readBin("counts.bin", "integer", file.size("counts.bin") / 4)
counts <- matrix(cells, ncol = length(group))
seconds <- system.time({{
  kept <- counts[rowSums(counts >= 10) >= {min_samples}, ]
  {work}
}})[["elapsed"]]
write.csv(data.frame(statistic, adjusted_p, seconds), "result.csv")
"""
_R_WORK = {
    "limma": """
  fit <- eBayes(lmFit(voom(kept, model.matrix(~group))))
  table <- topTable(fit, coef = 2, n = Inf, sort.by = "none")
  statistic <- table$t; adjusted_p <- table$adj.P.Val""",
    "DESeq2": """
  BiocParallel::register(BiocParallel::MulticoreParam({cores}))
  model <- DESeq(DESeqDataSetFromMatrix(kept, data.frame(group), ~group), parallel = TRUE)
  table <- results(model)
  statistic <- table$stat; adjusted_p <- table$padj""",
}


#: PyDESeq2's own options are tried on one gene in this many.
_OPTIONS_STRIDE = 25
_OPTIONS: dict[str, dict[str, Any]] = {
    "one core": {"n_cpus": 1},
    "batches of 512": {"batch_size": 512},
    "no refit of outliers": {"refit_cooks": False},
    "low memory": {"low_memory": True},
}


def races(min_samples: int = 54) -> Iterator[Race]:
    """Race both methods as published. A higher ``min_samples`` leaves fewer genes."""
    files = (
        cohort_file(f"expression/luad/{name}") for name in ("expression.tsv.gz", "samples.tsv")
    )
    study = make_study(read_dataset(*files), StudySettings(where=("in_abdelwahab_2022=yes",)))
    counts = study.dataset.values[study.rows][:, study.columns].astype(np.int32, order="C")

    ours = _ours(study, "limma", min_samples, repeats=3)
    theirs = _in_r("limma", counts, study, min_samples)
    gap = np.abs(ours.result["statistic"].to_numpy() - theirs.result["statistic"]).max()
    assert gap < 1e-3, "limma's t statistics disagree"
    size = f"LUAD, {len(counts)} × {len(ours.result):,}"
    yield Race(f"limma-voom, {size}", "R limma", ours, theirs, 8, f"every t within {gap:.0e}")

    ours = _ours(study, "deseq2", min_samples, repeats=1)
    kept = pd.DataFrame(counts, study.samples.index, study.genes.index)
    kept = kept.loc[:, (counts >= 10).sum(axis=0) >= min_samples]
    plainly = timed(partial(_pydeseq2, kept, study))
    peers = {f"PyDESeq2 called plainly ({_reach_of_options(kept, study)})": plainly}
    with suppress(Unavailable):
        peers["R DESeq2"] = _in_r("DESeq2", counts, study, min_samples)
    for peer, theirs in peers.items():
        calls = [each.result["adjusted_p"].to_numpy() < 0.05 for each in (ours, theirs)]
        shared = (calls[0] & calls[1]).sum() / (calls[0] | calls[1]).sum()
        assert shared > 0.99, "DESeq2's calls disagree"
        yield Race(f"DESeq2, {size}", peer, ours, theirs, 1, f"{shared:.2%} of calls shared")


def _ours(study: Study, method: str, min_samples: int, repeats: int) -> Timing:
    settings = DifferentialSettings(method=method, min_samples=min_samples, published=True)
    timing = timed(lambda: differential_expression(study, settings), repeats)
    return replace(timing, result=timing.result.genes.sort_values("gene"))


def _in_r(package: str, counts: np.ndarray, study: Study, min_samples: int) -> Timing:
    missing = Unavailable(f"R with {package} is needed (Debian: r-bioc-{package.lower()}).")
    if not shutil.which("Rscript"):
        raise missing
    work = _R_WORK[package].format(cores=thread_count())
    script = _R_SCRIPT.format(package=package, work=work, min_samples=min_samples)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        counts.tofile(folder / "counts.bin")
        np.savetxt(folder / "labels.txt", study.labels, "%d")
        (folder / "race.R").write_text(script)
        timing = timed(lambda: subprocess.run(["Rscript", "race.R"], cwd=folder, check=False))
        if timing.result.returncode == 3:
            raise missing
        timing.result.check_returncode()
        table = pd.read_csv(folder / "result.csv")
    return replace(timing, seconds=table["seconds"][0], result=table)


def _reach_of_options(counts: pd.DataFrame, study: Study) -> str:
    """Say how each option changes PyDESeq2's speed, on a share of the genes."""
    run = partial(_pydeseq2, counts.iloc[:, ::_OPTIONS_STRIDE], study)
    plainly = timed(run).seconds
    speeds = (
        f"{name} {plainly / timed(partial(run, **options)).seconds:.2f}×"
        for name, options in _OPTIONS.items()
    )
    return f"its speed with other options, on one gene in {_OPTIONS_STRIDE}: {', '.join(speeds)}"


def _pydeseq2(
    counts: pd.DataFrame,
    study: Study,
    refit_cooks: bool = True,
    low_memory: bool = False,
    **pool: Any,
) -> pd.DataFrame:
    from pydeseq2.dds import DeseqDataSet
    from pydeseq2.default_inference import DefaultInference
    from pydeseq2.ds import DeseqStats

    inference = DefaultInference(**{"n_cpus": thread_count()} | pool)
    shared = {"inference": inference, "n_cpus": inference.n_cpus, "quiet": True}
    model = DeseqDataSet(
        counts=counts,
        metadata=study.samples[["group"]],
        design="~group",
        refit_cooks=refit_cooks,
        low_memory=low_memory,
        **shared,
    )
    model.deseq2()
    tests = DeseqStats(model, ["group", *study.classes[::-1]], **shared)
    tests.summary()
    return tests.results_df.rename(columns={"padj": "adjusted_p"})
