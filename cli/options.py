"""Command-line options, generated from the settings that they fill."""

import argparse
import os
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from analysis.io.gene_lists import read_gene_list, read_gene_sets
from analysis.settings import Option, Settings, parse_sizes

_METAVARS = {"column": "COLUMN", "value": "VALUE", "gene sets": "GMT", "sizes": "1-20"}


def add_settings(parser: argparse.ArgumentParser, titles: dict[type[Settings], str]) -> None:
    """Add a group of options for each class. A name that two classes share is one option."""
    added: set[str] = set()
    for kind, title in titles.items():
        group, hints, defaults = parser.add_argument_group(title), get_type_hints(kind), kind()
        for name, option in kind.options().items():
            if name not in added:
                text = option.help + _default_in_words(option, getattr(defaults, name))
                flag = "--" + name.replace("_", "-")
                group.add_argument(
                    flag, help=text.replace("%", "%%"), **_syntax(option, hints[name])
                )
                added.add(name)


def _default_in_words(option: Option, default: Any) -> str:
    if isinstance(default, bool) or default in (None, "", (), {}):
        return ""
    if option.kind == "sizes":
        return f" Default: {option.show(default)}."
    return f" Default: {','.join(default) if isinstance(default, tuple) else default}."


def _syntax(option: Option, hint: Any) -> dict[str, Any]:
    """Return how argparse reads a setting. One that is not given stays ``None``."""
    if hint is bool:
        return {"action": argparse.BooleanOptionalAction}
    if option.kind == "genes":
        return {"metavar": "FILE", "action": "append"}
    if option.kind in ("columns", "texts"):
        return {"metavar": "COLUMN" if option.kind == "columns" else "TEXT", "action": "append"}
    if option.kind in _METAVARS:
        return {"metavar": _METAVARS[option.kind]}
    if get_origin(hint) is tuple:
        return {"metavar": "A,B", "type": _comma_separated}
    number = next((each for each in (int, float) if each in (hint, *get_args(hint))), None)
    if number is not None:
        return {"type": number, "metavar": "N" if number is int else "X"}
    return {"choices": list(option.allowed())} if option.choices else {"metavar": "TEXT"}


def _comma_separated(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split(",") if part.strip())


def read_settings[S: Settings](kind: type[S], arguments: argparse.Namespace) -> S:
    """Return the settings that the arguments give, reading any files that they name."""
    given = {name: getattr(arguments, name, None) for name in kind.options()}
    options = kind.options()
    return kind(**{n: _value(options[n], typed) for n, typed in given.items() if typed is not None})


def _value(option: Option, typed: Any) -> Any:
    if option.kind == "genes":
        return tuple(gene for each in typed for gene in _genes(each))
    if option.kind == "gene sets":
        return read_gene_sets(Path(typed))
    return parse_sizes(typed) if option.kind == "sizes" else typed


def _genes(typed: str) -> tuple[str, ...]:
    """Return the genes of a file, or those typed as ``AGER,SFTPC``."""
    path = Path(typed)
    is_file = not _comma_separated(typed)[1:] and (path.suffix or len(path.parts) > 1)
    return read_gene_list(path) if is_file or os.access(typed, os.F_OK) else _comma_separated(typed)
