"""The package's exceptions and its warning."""

import inspect
import warnings


class Error(Exception):
    """Life+ could not do something."""


class InputError(Error, ValueError):
    """An argument or a file is wrong, and has to change. If a file could not be opened, the cause is an `OSError`."""


class LimitError(Error):
    """The work is valid, but needs more memory, disk or time than there is."""


class OutOfMemoryError(LimitError, MemoryError):
    """The system refused the memory that the work needs."""


class GpuError(Error):
    """There is no usable GPU, or it failed."""


class BugError(Error):
    """A bug in Life+. Please report it."""


class Notice(UserWarning):
    """Something that you should know of, such as an option that changes nothing."""


def warn(message: str) -> None:
    """Warns from the line that called this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, Notice, stacklevel=level)
