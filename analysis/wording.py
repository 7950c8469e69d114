"""Numbers and lists as they appear in sentences."""

from collections.abc import Iterable


def counted(count: int, noun: str, plural: str = "") -> str:
    """Return ``1 gene`` or ``1,200 genes``."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 8) -> str:
    """Return ``A, B and C``, or the first ``most`` items and how many more there are."""
    names = [str(item) for item in items]
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most:,} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def rate(value: float) -> str:
    """Return a rate to two decimals, or more where rounding would make it look perfect."""
    if round(value, 2) < 1 or value > 1 - 1e-12:
        return f"{value:.2f}"
    return f"{value:.3f}" if value < 0.9995 else f"{min(value, 0.9999):.4f}"


def with_interval(value: float, low: float, high: float) -> str:
    """Return ``0.97 (0.94 to 0.99)``."""
    return f"{rate(value)} ({rate(low)} to {rate(high)})"


def p_value(value: float) -> str:
    """Return ``p = 0.03`` or ``p = 8.8e-05``."""
    return f"p = {value:.2g}" if value > 1e-300 else "p < 1e-300"
