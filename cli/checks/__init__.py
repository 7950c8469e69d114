"""The checks of ``panelsmith self-test``."""

from collections.abc import Callable

#: A title, and a function that returns what it found or raises.
Check = tuple[str, Callable[[], str]]


class CheckFailed(Exception):
    """A result is not what the example was made to give."""


def expect(holds: object, finding: str) -> str:
    """Return the finding if the expectation holds, and fail with it if not."""
    if not holds:
        raise CheckFailed(finding)
    return finding
