"""A board, and the ways to get one."""

from __future__ import annotations

import base64
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native, arrays
from .arguments import Count, Path, Paths, Progress, pairs, path, paths, text
from .errors import Error, InputError
from .results import Analysis, Ancestry, Comparison, Inventory, Picture, Population, Report

SHOWN_SIDE = 480
"""The most pixels across a board in a notebook."""

LARGEST_SHOWN_CELL = 12


def load(source: Path | int | Board, *, engine: str = "auto", adapter: str | None = None, **world: object) -> Board:
    """Opens what the command line calls a SOURCE, or a copy of a board.

    A source is a pattern, picture or scenario file, the name of a scenario or a figure, an apgcode, one of a
    search's soups, "empty" or "soup". The `world` options are `rule`, `colours`, `size`, `edges`, `colour`, `layer`,
    `move`, `seed`, `density`, `symmetry`, `picture`, `dither`, `invert` and `trust`, and a fractal's `digits`,
    `shift`, `levels`, `arrangement` and `figure`. A scenario that is shown as a history opens as its flat board:
    only `run` stacks the generations.

    >>> load("soup", size=(512, 256), edges="wrap", seed=7).shape
    (256, 512)
    """
    return Board._open(_source(source), engine, adapter, world)


def loads(contents: str | bytes, *, engine: str = "auto", adapter: str | None = None, **world: object) -> Board:
    """Like `load`, but from what a file would hold, in any format.

    >>> loads("3o!", colour="red").population.red
    3
    """
    data = contents.encode() if isinstance(contents, str) else contents
    return Board._open(_native.Source.of_bytes("the text", data), engine, adapter, world)


def from_array(states: ArrayLike, *, engine: str = "auto", adapter: str | None = None, **world: object) -> Board:
    """A board with the array's shape: (height, width), or for a volume (depth, height, width).

    An integer is a state, `red + 2 * green + 4 * blue`. True is a live cell of `colour`, which is
    white by default. The sides absorb unless `edges` says otherwise; "open" makes the board infinite.
    """
    return Board._open(arrays.of_states(states), engine, adapter, world)


def from_rgb(picture: ArrayLike, *, engine: str = "auto", adapter: str | None = None, **world: object) -> Board:
    """Like `from_array`, with a last axis of red, green and blue. A plane is alive at 128 or more, or if True."""
    return Board._open(arrays.of_rgb(picture), engine, adapter, world)


def run(
    source: Path | int | Board,
    generations: Count | None = None,
    output: Paths = None,
    *,
    engine: str = "auto",
    adapter: str | None = None,
    progress: Progress = None,
    **options: object,
) -> Board:
    """Does what `lifeplus run` does, with all its options, and gives the board at the end.

    Use it to film a run, or to write a `csv` table or a `checkpoint`. With no `generations`, a scenario runs for
    its own length. At Ctrl-C the files are written from the last whole generation.
    """
    control = _native.Control(engine, adapter)
    length = None if generations is None else text(generations)
    native = _source(source).run(length, paths(output), pairs(options), control, progress)
    return Board.__new__(Board)._adopt(native, control)


def scenarios() -> list[str]:
    """The names of the built-in scenarios."""
    return _native.scenarios()


def _source(source: object) -> _native.Source:
    if isinstance(source, Board):
        return source._held.source()
    if isinstance(source, int):
        return _native.Source(str(source))
    if isinstance(source, str | os.PathLike):
        return _native.Source(path(source))
    raise InputError(
        f"a source is a name, a path or a board, and not {type(source).__name__}; see loads, from_array and from_rgb"
    )


class Board:
    """A flat board or a volume, in an engine.

    A cell is (x, y) or (x, y, z). x grows to the right and y downwards, and a board that has a size
    has the origin in its middle. Threads may share a board, and then take turns with it.
    """

    _held: _native.Board
    _control: _native.Control

    def __init__(self) -> None:
        raise TypeError("a Board comes from lifeplus.load, loads, from_array, from_rgb or run")

    @classmethod
    def _open(cls, source: _native.Source, engine: str, adapter: str | None, world: dict[str, object]) -> Board:
        control = _native.Control(engine, adapter)
        return cls.__new__(cls)._adopt(source.open(pairs(world), control), control)

    def _adopt(self, native: _native.Board, control: _native.Control) -> Board:
        self._held, self._control = native, control
        return self

    def _summary(self) -> Report:
        return Report(*self._held.summary())

    def _setting(self) -> Report:
        return Report(*self._held.setting())

    @property
    def generation(self) -> int:
        """How many generations have passed."""
        return self._held.generation()

    @property
    def run_length(self) -> int:
        """The generations that its scenario is meant to run for, or 0."""
        return self._held.run_length()

    @property
    def population(self) -> Population:
        """The number of live cells. Its `red`, `green` and `blue` are each plane's."""
        return Population._of(self._summary()["population"])

    @property
    def bounds(self) -> tuple[int, ...] | None:
        """The live cells' bounding box: (x, y, width, height), or (x, y, z, width, height, depth)."""
        bounds = self._summary()["bounds"]
        return None if bounds is None else tuple(bounds.values())

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of `to_array()`: the whole board if no side is open, or else the live cells' bounding box."""
        _, sides = self._held.frame()
        return tuple(sides[::-1])

    @property
    def corner(self) -> tuple[int, ...]:
        """The cell that is first in `to_array()`."""
        corner, _ = self._held.frame()
        return tuple(corner)

    @property
    def rule(self) -> str | None:
        """The rule, as it is written in a saved file. A history has none."""
        rule: str | None = self._setting()["rule"]
        return rule

    @property
    def colours(self) -> str | None:
        """The colour law. A rule of several states has none."""
        law: str | None = self._setting()["colours"]
        return law

    @property
    def engine(self) -> str:
        """The engine that is running, which under "auto" may change."""
        return str(self._setting()["engine"])

    def step(self, n: Count = 1, *, progress: Progress = None) -> Board:
        """Advances by `n` generations, and gives this same board. Ctrl-C leaves it at a whole generation."""
        self._held.step(text(n), progress)
        return self

    def get(self, cell: Sequence[int]) -> int:
        """A cell's state: `red + 2 * green + 4 * blue`."""
        return self._held.get(text(cell))

    def set(self, cell: Sequence[int], colour: str | int = "white") -> None:
        """Gives a cell a colour, by its name or its state. 0 empties it."""
        self._held.set(text(cell), text(colour))

    def copy(self) -> Board:
        """Another board, with the same cells and the same moves to come."""
        return self._open_alike(self._held.source())

    def _open_alike(self, source: _native.Source) -> Board:
        return Board.__new__(Board)._adopt(source.open([], self._control), self._control)

    def to_array(self, region: Sequence[int] | None = None) -> NDArray[np.uint8]:
        """The states of all that `shape` covers, or of a region (x, y, width, height), indexed [y, x]."""
        return arrays.shaped(*self._held.array("state", None if region is None else text(region)))

    def to_rgb(self, region: Sequence[int] | None = None) -> NDArray[np.uint8]:
        """Like `to_array`, with a last axis of red, green and blue, each 0 or 255."""
        return arrays.shaped(*self._held.array("rgb", None if region is None else text(region)), 3)

    def picture(self, **options: object) -> Picture:
        """Draws the board, with a PNG's options: `scale`, `fit`, `region`, `palette`, `decomposed` and so on."""
        png, (sides, pixels) = self._held.picture(pairs(options))
        return Picture(png, arrays.shaped(sides, pixels, 3))

    def save(self, path: Paths, *, progress: Progress = None, **options: object) -> None:
        """Writes the board to one file or several, each in the format that its extension names."""
        files = paths(path)
        if not files:
            raise InputError("name a file to save the board in")
        self._held.save(files, pairs(options), progress)

    def census(self, limit: Count = 100_000, *, progress: Progress = None) -> Inventory:
        """Runs a copy until it settles, for at most `limit` generations, and names the objects that it leaves."""
        return Inventory(*self._held.source().census(text(limit), self._control, progress))

    def analyse(self, limit: Count = 10_000, *, progress: Progress = None) -> Analysis:
        """Says what the board and each plane become, looking through at most `limit` generations of a copy."""
        return Analysis(*self._held.source().analyse(text(limit), self._control, progress))

    def compare(
        self,
        generations: Count,
        engines: tuple[str, str] = ("gpu", "cpu"),
        *,
        every: Count = 64,
        progress: Progress = None,
    ) -> Comparison:
        """Runs copies on two engines, and checks `every` so many generations that all cells agree."""
        if len(engines) != 2:
            raise InputError('name two engines, as in ("gpu", "reference")')
        source = self._held.source()
        return Comparison(*source.compare(engines, text(generations), text(every), self._control, progress))

    def predecessor(
        self,
        depth: Count = 1,
        *,
        margin: Count = 3,
        count: Count = 1,
        minimal: bool = False,
        timeout: float = 60,
        progress: Progress = None,
    ) -> Ancestry:
        """Finds up to `count` boards that become this one in `depth` generations, or the `minimal` one."""
        if minimal and count != 1:
            raise InputError("give `minimal` or `count`, but not both: `minimal` finds just one predecessor")
        report, found = self._held.source().predecessor(
            (text(depth), text(margin)), None if minimal else text(count), str(timeout), self._control, progress
        )
        ancestry = Ancestry(*report)
        ancestry.boards = [self._open_alike(each) for each in found]
        return ancestry

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise InputError("a board's cells are packed, so its array is always a copy")
        return self.to_array().astype(dtype or np.uint8, copy=False)

    def __copy__(self) -> Board:
        return self.copy()

    def __deepcopy__(self, _copied: object) -> Board:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """A saved file, which every later release opens. The engine belongs to the machine, and is not kept."""
        file, moves = self._held.dump()
        return {"file": file, "moves": moves, "run_length": self.run_length}

    def __setstate__(self, state: dict[str, Any]) -> None:
        opened = loads(state["file"], move=state["moves"], trust=True)
        self._adopt(opened._held, opened._control)._held.set_run_length(state["run_length"])

    def __str__(self) -> str:
        return str(self._summary())

    def __repr__(self) -> str:
        summary, world = self._summary(), self._setting()
        generation, population = summary["generation"], summary["population"]["any"]
        return f"<lifeplus.Board at generation {generation:,}, population {population:,}: {world}>"

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        try:
            png = self._shown().png
        except Error as cause:
            return {"text/plain": f"{self!r}\nIt cannot be drawn: {cause}"}
        return {"text/plain": repr(self), "image/png": base64.b64encode(png).decode()}

    def _shown(self) -> Picture:
        shape = self.shape
        if len(shape) == 3:
            return self.picture(fit=(SHOWN_SIDE, SHOWN_SIDE))
        palette = None if self.colours is None else "vivid"
        if max(shape) <= SHOWN_SIDE:
            return self.picture(scale=min(SHOWN_SIDE // max(shape), LARGEST_SHOWN_CELL), palette=palette)
        return self.picture(fit=[max(SHOWN_SIDE * side // max(shape), 1) for side in shape[::-1]], palette=palette)
