"""Readers and writers, one module per layout."""
