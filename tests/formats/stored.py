"""What a stored project consists of: its schema, and a comparison of every stored value."""

import dataclasses
from typing import Literal, get_args, get_origin, get_type_hints

import numpy as np
import pandas as pd

from analysis.catalogue import ANALYSES
from analysis.project_format import part_type


def schema(*roots):
    """Return the type of every stored field by its path. Class names are not part of a format."""
    fields, seen = {}, {}

    def describe(hint, path):
        if dataclasses.is_dataclass(hint):
            if hint not in seen:
                seen[hint], hints = path, get_type_hints(hint)
                for field in dataclasses.fields(hint):
                    place = f"{path}.{field.name}"
                    fields[place] = describe(hints[field.name], place)
            return f"<{seen[hint]}>"
        origin = get_origin(getattr(hint, "__value__", hint)) or hint
        if origin is np.ndarray:
            return "array"
        if origin is Literal:
            return " | ".join(map(repr, get_args(hint)))
        parts = [describe(each, path) for each in get_args(hint) if each is not ...]
        if origin in (tuple, list, dict):
            return f"{origin.__name__}[{', '.join(parts)}]"
        return " | ".join(parts) or hint.__name__

    for name, root in roots:
        describe(root, name)
    return dict(sorted(fields.items()))


def project_schema():
    names = ["manifest", "datasets", "study_settings", "model", "worksheet"]
    names += [f"{folder}/{name}" for folder in ("asked", "results") for name in sorted(ANALYSES)]
    return schema(*((name, part_type(name)) for name in names))


def assert_same(one, other, place="project"):
    """Compare two values field by field, with their types."""
    if dataclasses.is_dataclass(one):
        assert type(one) is type(other), place
        for field in dataclasses.fields(one):
            name = field.name
            assert_same(getattr(one, name), getattr(other, name), f"{place}.{name}")
    elif isinstance(one, pd.DataFrame):
        assert list(one.columns) == list(other.columns), place
        if one.size:
            pd.testing.assert_frame_equal(
                one.mask(one.isna()), other.mask(other.isna()), check_exact=True, obj=place
            )
    elif isinstance(one, np.ndarray):
        np.testing.assert_array_equal(one, other, place, strict=True)
    elif isinstance(one, dict):
        assert one.keys() == other.keys(), place
        for key in one:
            assert_same(one[key], other[key], f"{place}[{key}]")
    elif isinstance(one, tuple | list):
        assert type(one) is type(other) and len(one) == len(other), place
        for at, pair in enumerate(zip(one, other, strict=True)):
            assert_same(*pair, f"{place}[{at}]")
    else:
        assert one == other or (one != one and other != other), place
