"""What boards and studies give back."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import DTypeLike, NDArray

if TYPE_CHECKING:
    from .board import Board


class Printer(Protocol):
    """IPython's."""

    def text(self, text: str, /) -> None: ...


class Report(dict[str, Any]):
    """The object that a command's `--json` prints. Printed, or in a notebook, it is that command's words."""

    def __init__(self, words: str, as_json: str) -> None:
        super().__init__(json.loads(as_json))
        self._words = words

    def __str__(self) -> str:
        return self._words

    def _repr_pretty_(self, printer: Printer, _is_cycle: bool) -> None:
        printer.text(self._words)


class Ancestry(Report):
    """The report of a search for predecessors."""

    boards: list[Board]
    """The ancestors that were found."""


class Population(int):
    """The number of live cells, of any colour."""

    red: int
    green: int
    blue: int
    states: dict[int, int]
    """Under a rule of several states, the cells in each but 0."""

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
