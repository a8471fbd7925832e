"""Life+: Conway's Life in colour, on the GPU or the CPU.

>>> import lifeplus
>>> lifeplus.load("acorn").step(5206).population
633

Options have the names and values that they have on the command line, with `_` for `-`.
"""

from . import _native
from .board import Board, from_array, from_rgb, load, loads, run, scenarios
from .collisions import Collisions, collide
from .errors import BugError, Error, GpuError, InputError, LimitError, Notice, OutOfMemoryError
from .hauls import Haul, merge, search
from .results import Analysis, Ancestry, Comparison, Inventory, Picture, Population, Report

__version__: str = _native.VERSION

__all__ = [
    "Analysis",
    "Ancestry",
    "Board",
    "BugError",
    "Collisions",
    "Comparison",
    "Error",
    "GpuError",
    "Haul",
    "InputError",
    "Inventory",
    "LimitError",
    "Notice",
    "OutOfMemoryError",
    "Picture",
    "Population",
    "Report",
    "collide",
    "from_array",
    "from_rgb",
    "load",
    "loads",
    "merge",
    "run",
    "scenarios",
    "search",
]
