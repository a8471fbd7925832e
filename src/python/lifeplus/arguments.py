"""Converts Python values to the text that the command line would be given."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

import numpy as np

from .errors import InputError

Path: TypeAlias = str | os.PathLike[str]

Paths: TypeAlias = Path | Iterable[Path] | None

Count: TypeAlias = int | float | str | np.integer
"""A whole number, which may be written as `1e12` or `"2^40"`."""

Progress: TypeAlias = Callable[[int, int], object] | None
"""Called with the work done and the total. If it raises, the work is cancelled."""

REPEATABLE = ("layer", "move")
SIZES = ("size", "fit")


def text(value: object, joint: str = ",") -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    if isinstance(value, tuple | list | np.ndarray):
        return joint.join(text(part) for part in np.atleast_1d(np.asarray(value, dtype=object)))
    return str(value)


def pairs(options: Mapping[str, object]) -> list[tuple[str, str]]:
    """Names and values as text. Options that are None are left out."""
    given: list[tuple[str, str]] = []
    for name, value in options.items():
        values = value if name in REPEATABLE and isinstance(value, tuple | list) else [value]
        given += [(name, text(each, "x" if name in SIZES else ",")) for each in values if each is not None]
    return given


def paths(files: Paths) -> list[str]:
    if files is None:
        return []
    several = files if isinstance(files, Iterable) and not isinstance(files, str | bytes) else [files]
    return [path(file) for file in several]


def path(file: object) -> str:
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"a file is named by a string or a path, and not by {type(file).__name__}")
    return os.fsdecode(file)
