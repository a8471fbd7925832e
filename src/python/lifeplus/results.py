"""What boards and studies give back."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol, TypedDict

import numpy as np
from numpy.typing import DTypeLike, NDArray

if TYPE_CHECKING:
    from .board import Board


class Printer(Protocol):
    """IPython's pretty printer."""

    def text(self, text: str, /) -> None: ...


class Report(dict[str, Any]):
    """The object that a command's `--json` prints. `print` and notebooks show it as that command's text.

    Each kind of report also has its keys as typed attributes. One whose key is absent is None.
    """

    def __init__(self, words: str, as_json: str) -> None:
        super().__init__(json.loads(as_json))
        self._words = words

    def __str__(self) -> str:
        return self._words

    def _repr_pretty_(self, printer: Printer, _is_cycle: bool) -> None:
        printer.text(self._words)

    if not TYPE_CHECKING:  # A type checker is to know only the attributes that are declared.

        def __getattr__(self, name: str) -> object:
            if name not in type(self).__annotations__:
                raise AttributeError(name)
            return self.get(name)


class Counts(TypedDict):
    """The live cells in each plane, and in any."""

    red: int
    green: int
    blue: int
    any: int


class Growth(TypedDict):
    """Cells that grow for ever at a steady rate, and the objects that they emit in each period."""

    code: str
    since: int
    period: int
    shift: list[int] | None
    speed: str | None
    emits: dict[str, int]


class Overlap(TypedDict):
    """Objects of several planes that overlap. Each member has a "plane" and a "code"."""

    period: int
    code: str
    cell: list[int]
    members: list[dict[str, str]]


class Inventory(Report):
    """The objects that a board leaves: by plane and apgcode in `planes`, or under majority in `objects`."""

    settled: int | None
    planes: dict[str, dict[str, int]] | None
    objects: dict[str, int] | None
    figures: list[Overlap]
    names: dict[str, str]
    growth: dict[str, Growth]
    unsettled: dict[str, int]
    generation: int


class Fate(TypedDict):
    """What one plane becomes."""

    kind: str
    start: int | None
    period: int | None
    shift: list[int] | None


class Details(TypedDict):
    """How fast one plane moves, how much of it changes, and how it settles or grows."""

    speed: str | None
    heat: float | None
    lifespan: int | None
    order: float | None
    growth: Growth | None
    objects: dict[str, int] | None


class RuleRange(TypedDict):
    """The least and the greatest isotropic rules under which a board has the same history."""

    min: str
    max: str


class Analysis(Report):
    """What a board becomes, with each plane's fate in `planes` and `details`."""

    kind: str
    start: int | None
    period: int | None
    shift: list[int] | None
    speed: str | None
    heat: float | None
    lifespan: int | None
    order: float | None
    growth: Growth | None
    objects: dict[str, int] | None
    planes: dict[str, Fate] | None
    details: dict[str, Details] | None
    rules: RuleRange | None
    generation: int
    engine: str


class Mismatch(TypedDict, total=False):
    """The first cell on which two engines differ. Only a volume's has a "z"."""

    x: int
    y: int
    z: int
    states: list[str]
    last_equal: int | None
    cells: int


class Comparison(Report):
    """Whether two engines agree. Each list has an entry for each engine."""

    equal: bool
    generation: int
    engines: list[str]
    adapter: str | None
    seconds: list[float]
    setup_seconds: list[float]
    speedup: float | None
    populations: list[Counts]
    mismatch: Mismatch | None


class Ancestor(TypedDict):
    """A board that becomes the target."""

    population: Counts
    rle: str


class Ancestry(Report):
    """The report of a search for predecessors."""

    result: str
    depth: int
    planes: list[str]
    count: int
    complete: bool
    ancestors: list[Ancestor]
    seconds: float
    boards: list[Board]
    """The ancestors that were found."""


class Population(int):
    """The number of live cells, of any colour."""

    red: int
    green: int
    blue: int
    states: dict[int, int]
    """Under a rule of several states, the number of cells in each state but 0."""

    @classmethod
    def _of(cls, counts: Mapping[str, Any]) -> Population:
        population = cls(counts["any"])
        population.red, population.green, population.blue = counts["red"], counts["green"], counts["blue"]
        population.states = {int(state): cells for state, cells in counts.get("states", {}).items()}
        return population


class Picture:
    """A picture of a board. A notebook shows it, and `numpy.asarray` gives its pixels."""

    def __init__(self, png: bytes, pixels: NDArray[np.uint8]) -> None:
        self.png = png
        self._pixels = pixels

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self._pixels.astype(dtype or np.uint8, copy=bool(copy))

    def __repr__(self) -> str:
        height, width, _ = self._pixels.shape
        return f"<lifeplus.Picture of {width}×{height} pixels>"

    def _repr_png_(self) -> bytes:
        return self.png
