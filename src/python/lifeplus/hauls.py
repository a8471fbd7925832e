"""Soup searches, and their hauls."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, TypedDict

from . import _native
from .arguments import Count, Path, Paths, Progress, pairs, path, paths, text
from .results import Report

if TYPE_CHECKING:
    from distributed import Client


class Sighting(TypedDict):
    """A kind of overlap between objects of several planes, with the first soups that make it."""

    period: int
    count: int
    samples: list[str]
    code: str


class Methuselah(TypedDict):
    """A soup that takes long to settle."""

    lifespan: int
    source: str


class Haul(Report):
    """All that a search has found. Its "objects" are counts by apgcode, and `load` opens any of its "samples"."""

    seed: str
    symmetry: str
    rule: str
    colours: str
    space: str
    ranges: list[list[int]]
    soups: int
    objects: dict[str, int]
    samples: dict[str, list[str]]
    figures: dict[str, Sighting]
    longest: list[Methuselah]
    unsettled: list[str]
    unsettled_soups: int

    def save(self, path: Paths) -> None:
        """Writes the haul, or for a .png a picture of its finds. A file with soups that this haul lacks is refused."""
        merge([self], path)


def search(
    soups: Count = 100_000,
    *,
    seed: str | None = None,
    first: Count = 0,
    symmetry: str = "C1",
    output: Paths = None,
    client: Client | None = None,
    engine: str = "auto",
    adapter: str | None = None,
    progress: Progress = None,
    **world: object,
) -> Haul:
    """Runs so many of Catagolue's soups, from the `first`, and counts the objects that they leave.

    The haul is saved in the `output` file as it grows, and a search resumes from that file if it exists. With a
    Dask `client`, its workers run the soups, and the haul is the same. The `world` options are `rule`, `colours`,
    `size` and `edges`.

    >>> search(30, seed="k_test")["soups"]
    30
    """
    name = None if seed is None else text(seed)
    options = pairs(world)
    control = _native.Control(engine, adapter)
    whole = _native.Search((text(first), text(soups)), name, symmetry, options, paths(output), control)
    if client is None:
        return Haul(*whole.run(progress))

    from .cluster import Settings, spread

    ledger = whole.ledger()
    try:
        spread(client, Settings(ledger.seed, symmetry, options, engine, adapter), ledger, progress)
    finally:
        report = ledger.close()
    return Haul(*report)


def merge(hauls: Iterable[Haul | Path] | Path, output: Paths = None) -> Haul:
    """Adds up hauls, or their files, of one search that have no soup in common. Given one file, it reads that haul."""
    parts = list(hauls) if isinstance(hauls, Iterable) and not isinstance(hauls, str | dict) else [hauls]
    given = [json.dumps(part) for part in parts if isinstance(part, dict)]
    saved = [path(part) for part in parts if not isinstance(part, dict)]
    return Haul(*_native.merge(given, saved, paths(output)))
