"""One module for each group of limits; its ``rows()`` yields a figure beside each limit."""

from benchmarks.timing import Row


def against(work: str, value: float, limit: float, unit: str) -> Row:
    """Return the row of a figure that must not pass its limit."""
    return {"work": work, "value": value, "limit": limit, "unit": unit}
