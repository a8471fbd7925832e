"""Converts between NumPy arrays and the extension's cells."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from .errors import InputError


def of_states(given: ArrayLike) -> _native.Source:
    array = _whole_numbers(given, "states from 0 to 255", "`array > 0.5` gives live cells")
    if array.ndim not in (2, 3):
        raise InputError(
            f"the array's shape is {array.shape}, but states are (height, width) or (depth, height, width)"
        )
    if array.dtype == bool:
        return _native.Source.of_array("alive", array.shape[::-1], _bytes(array))
    if array.ndim == 3 and array.shape[2] in (3, 4) and array.max(initial=0) > 7:
        raise InputError(
            f"the array has {array.max()}, but in a volume a state is from 0 to 7; use from_rgb for a picture"
        )
    return _native.Source.of_array("state", array.shape[::-1], _bytes(array))


def of_rgb(given: ArrayLike) -> _native.Source:
    array = _whole_numbers(given, "levels from 0 to 255", "`array >= 0.5` gives live planes")
    if array.ndim not in (3, 4) or array.shape[-1] != 3:
        raise InputError(
            f"the array's shape is {array.shape}, but RGB is (height, width, 3) or (depth, height, width, 3)"
        )
    levels = array * np.uint8(255) if array.dtype == bool else array
    return _native.Source.of_array("rgb", array.shape[-2::-1], _bytes(levels))


def shaped(sides: list[int], cells: NDArray[np.uint8], *channels: int) -> NDArray[np.uint8]:
    """The extension lists the width first, and NumPy lists it last."""
    return cells.reshape(*sides[::-1], *channels)


def _whole_numbers(given: ArrayLike, wanted: str, advice: str) -> NDArray[np.integer | np.bool_]:
    try:
        array = np.asarray(given)
    except ValueError as cause:
        raise InputError(f"this is not an array: {cause}") from cause
    if array.dtype.kind not in "biu":
        hint = f"; {advice}" if array.dtype.kind == "f" else ""
        raise InputError(f"the array's dtype is {array.dtype}, but it must hold booleans, or {wanted}{hint}")
    return array


def _bytes(array: NDArray[np.integer | np.bool_]) -> NDArray[np.uint8]:
    """Flattens to bytes, copying only if necessary. A number that would wrap in a byte is refused."""
    if array.dtype not in (np.uint8, bool):
        for extreme in (int(array.min(initial=0)), int(array.max(initial=0))):
            if not 0 <= extreme <= 255:
                raise InputError(f"the array has {extreme}, but its values must be from 0 to 255")
    return np.ascontiguousarray(array.view(np.uint8) if array.dtype == bool else array, np.uint8).reshape(-1)
