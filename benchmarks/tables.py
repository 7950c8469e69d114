"""Tables as the manual shows them."""

import pandas as pd


def markdown(table: pd.DataFrame) -> str:
    """Return a table in Markdown, without its index."""
    rows = [list(table.columns), *table.astype(str).to_numpy().tolist()]
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * len(table.columns), *lines[1:]])
