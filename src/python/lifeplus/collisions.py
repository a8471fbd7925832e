"""Collisions of gliders."""

from __future__ import annotations

from typing import TypedDict

from . import _native
from .arguments import Count, Path, Paths, Progress, pairs, path, paths, text
from .results import Report


class Collision(TypedDict):
    """One way for some gliders to meet. `loads` opens its "rle", and `load` its "source"."""

    rle: str
    objects: dict[str, int]
    settled: int | None
    source: str


class Collisions(Report):
    """Collisions, grouped by what they leave. The commonest result comes first, and within it the quickest."""

    gliders: int
    window: int | None
    rule: str
    colours: str
    names: dict[str, str]
    collisions: list[Collision]


def collide(
    gliders: Count = 2,
    *,
    makes: Path | None = None,
    window: Count = 64,
    output: Paths = None,
    progress: Progress = None,
    **world: object,
) -> Collisions:
    """Tries every way for two or three gliders to meet, and takes a census of each.

    With `makes`, which is an apgcode or any other source, only the collisions that leave that object and nothing else
    are kept. A third glider arrives within `window` generations. The `world` options are `rule` and `colours`.

    >>> len(collide(makes="block").collisions)
    6
    """
    target = None if makes is None else path(makes)
    control = _native.Control("cpu", None)
    numbers = (text(gliders), text(window))
    return Collisions(*_native.collide(numbers, target, pairs(world), paths(output), control, progress))
