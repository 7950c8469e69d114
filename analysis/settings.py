"""Frozen settings that describe themselves.

One declaration gives a setting its default, its limits, its command-line option, its control in
the window, its tooltip and its line in the report.
"""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from itertools import groupby
from typing import Any, Literal, Self

from analysis.errors import InputError

#: What a value refers to, which tells an interface how to ask for it.
#:
#: column, columns  the name of one sample column (``str``), or of several (``tuple[str, ...]``)
#: value            one value of the column that the setting named by ``of`` holds (``str``)
#: genes            gene names (``tuple[str, ...]``); a file on the command line
#: gene sets        ``dict[str, tuple[str, ...]]``; a GMT file on the command line
#: sizes            panel sizes (``tuple[int, ...]``), typed as ``1-20`` or ``3,5,10``
#: texts            free strings (``tuple[str, ...]``); a repeatable option
Kind = Literal["plain", "column", "columns", "value", "genes", "gene sets", "sizes", "texts"]


@dataclass(frozen=True)
class Option:
    """What interfaces know about one setting.

    ``choices`` maps values to labels. With a ``tuple[str, ...]`` setting, several may be chosen.
    A setting whose type admits ``None`` is automatic, or off, when it is ``None``.
    """

    label: str
    help: str
    kind: Kind = "plain"
    choices: Mapping[str, str] | Callable[[], Mapping[str, str]] | None = None
    minimum: float | None = None
    maximum: float | None = None
    advanced: bool = False
    of: str = ""

    def allowed(self) -> Mapping[str, str]:
        """Return the choices, or nothing for a free value."""
        return self.choices() if callable(self.choices) else self.choices or {}

    def check(self, value: Any) -> None:
        """Refuse a value that is out of range or not among the choices."""
        low = -math.inf if self.minimum is None else self.minimum
        high = math.inf if self.maximum is None else self.maximum
        for item in value if isinstance(value, tuple) else [value]:
            if self.choices and item is not None and item not in self.allowed():
                known = ", ".join(self.allowed())
                raise InputError(f"{self.label}: {item!r} is not known. Choose from {known}.")
            if isinstance(item, int | float) and not low <= item <= high:
                limits = (
                    f"{low:,.10g} or more" if high == math.inf else f"{low:,.10g} to {high:,.10g}"
                )
                raise InputError(f"{self.label}: {item} is out of range. Use {limits}.")

    def show(self, value: Any) -> str:
        """Return a value as a reader would write it."""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if self.kind == "sizes":
            return write_sizes(value)
        if isinstance(value, tuple | dict):
            if len(value) > 20:
                return f"{len(value):,} entries"
            return ", ".join(self.show(item) for item in value) or "none"
        if value is None or value == "":
            return "not set"
        return self.allowed().get(value, str(value))


def parse_sizes(text: str) -> tuple[int, ...]:
    """Return the sizes that ``1-20`` or ``3, 5, 10`` stands for."""
    sizes: set[int] = set()
    for part in text.split(","):
        match = re.fullmatch(r"\s*(\d{1,5})\s*(?:(?:-|–|to)\s*(\d{1,5})\s*)?", part)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not span:
            raise InputError(f"Sizes: {text!r} is not understood. Write 1-20 or 3,5,10.")
        sizes.update(span)
    return tuple(sorted(sizes))


def write_sizes(sizes: tuple[int, ...]) -> str:
    """Return sizes as :func:`parse_sizes` reads them."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(sizes), lambda at: at[1] - at[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def setting(default: Any, label: str, help: str, **details: Any) -> Any:
    """Declare a field of a :class:`Settings` class. ``help`` is one sentence for a biologist."""
    metadata = {"option": Option(label, help, **details)}
    if isinstance(default, dict):
        return field(default_factory=default.copy, metadata=metadata)
    return field(default=default, metadata=metadata)


def setting_of(owner: type[Settings], name: str, **changes: Any) -> Any:
    """Declare a field that means what it means in another class."""
    option = replace(owner.options()[name], **changes)
    return field(default=getattr(owner, name), metadata={"option": option})


def seed_setting() -> Any:
    """Declare the seed of an analysis that draws random numbers."""
    return setting(
        0,
        "Seed",
        "Fixes every random choice, so that the same data and settings give the same result.",
        minimum=0,
        maximum=2**31 - 1,
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The base of every analysis's settings. Values are checked on construction."""

    def __post_init__(self) -> None:
        for name, option in self.options().items():
            if isinstance(getattr(self, name), list | range):
                object.__setattr__(self, name, tuple(getattr(self, name)))
            if getattr(self, name) != getattr(type(self), name, None):
                option.check(getattr(self, name))

    @classmethod
    def options(cls) -> dict[str, Option]:
        """Return each declared setting by field name."""
        return {item.name: item.metadata["option"] for item in fields(cls) if item.metadata}

    @classmethod
    def like(cls, other: Settings, **changes: Any) -> Self:
        """Return settings of this class that take every value they share with ``other``."""
        shared = {f.name: getattr(other, f.name) for f in fields(cls) if hasattr(other, f.name)}
        return cls(**shared | changes)


@dataclass(frozen=True, kw_only=True)
class Seed(Settings):
    """A seed alone."""

    seed: int = seed_setting()
