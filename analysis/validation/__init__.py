"""Cross-validation and the evidence that a panel is real."""
