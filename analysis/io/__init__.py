"""Readers and writers. Start at ``reading``, ``sorting``, ``gene_lists`` or ``export``.

A dataset is read in five steps:

1. Paths become files: ``inputs``, ``downloads``, ``containers``, ``excel``, ``files``.
2. The first rows give a layout: ``delimited``, ``headers``, ``orientation``, ``columns``,
   ``layout``, with the usual names in ``vocabulary``.
3. The body becomes a matrix: ``matrices``, ``survey``, ``cells``, ``numbers``, ``raw_matrix``, and
   one module for each special layout (``geo``, ``gct``, ``per_sample``, ``anndata``, ``frames``).
4. Its genes are named and cohorts merged: ``tidying``, ``excel_dates``, ``gene_tables``,
   ``probes``, ``merging``.
5. Sample tables are joined: ``sample_tables``, ``gdc``, ``table_keys``, ``joining``, ``patients``.
"""
