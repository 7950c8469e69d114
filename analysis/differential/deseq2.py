"""DESeq2 (Love et al. 2014) through PyDESeq2, which is imported only when it runs."""

import numpy as np
import pandas as pd

from analysis.arrays import Integers, Matrix
from analysis.differential.linear_model import Design

#: PyDESeq2 keeps about ten double-precision copies of the counts.
MAX_COUNTS = 100_000_000


def deseq2_table(
    counts: Matrix, labels: Integers, blocks: Integers, false_discovery_rate: float
) -> pd.DataFrame:
    """Test class 1 against class 0 in whole-number samples × genes. Run it with ``in_process``."""
    from pydeseq2.dds import DeseqDataSet
    from pydeseq2.ds import DeseqStats

    from analysis.differential.inference import VectorisedInference

    inference = VectorisedInference(Design(labels, blocks))
    samples, genes = (pd.RangeIndex(size).astype(str) for size in counts.shape)
    design = pd.get_dummies(pd.Series(blocks, samples), "block", dtype=float).assign(case=labels)
    model = DeseqDataSet(
        counts=pd.DataFrame(counts.astype(np.int64), samples, genes),
        metadata=pd.DataFrame(index=samples),
        design=design,
        size_factors_fit_type="ratio" if counts.all(axis=0).any() else "poscounts",
        inference=inference,
        quiet=True,
        low_memory=True,
    )
    model.deseq2()
    contrast = (design.columns == "case").astype(float)
    tests = DeseqStats(model, contrast, false_discovery_rate, inference=inference, quiet=True)
    tests.summary()
    names = {
        "log2FoldChange": "log2_fold_change",
        "stat": "statistic",
        "pvalue": "p_value",
        "padj": "adjusted_p",
    }
    return tests.results_df[list(names)].rename(columns=names).reset_index(drop=True)
