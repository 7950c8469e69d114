"""Differential expression: limma, voom and DESeq2."""
