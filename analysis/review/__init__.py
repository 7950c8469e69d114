"""Gene-by-gene review of a panel: the evidence, the decisions, and what they do to its figures."""
