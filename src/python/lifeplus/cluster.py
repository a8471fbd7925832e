"""A search's soups, spread over a Dask cluster.

The soups go out in *lots*, which are ranges of their numbers. A lot's haul depends on nothing but that
range, so Dask may run it on any worker, and again if one dies. Only the client keeps the sum, and only
the client needs to reach the haul's file.
"""

import time
from collections import deque
from dataclasses import dataclass

from distributed import Client, Future, TimeoutError, wait

from . import _native
from .arguments import Progress
from .errors import warn

LOT_SECONDS = 20
"""Lots grow until they take this long: enough to repay a worker's GPU trial, and little to lose if it dies."""

SMALLEST_LOT = 96


@dataclass(frozen=True)
class Settings:
    """All that a worker needs, apart from the soups' numbers."""

    seed: str
    symmetry: str
    world: list[tuple[str, str]]
    engine: str
    adapter: str | None


@dataclass(frozen=True)
class LotResult:
    haul: str
    soups: int
    seconds: float


def search_lot(settings: Settings, first: int, soups: int) -> LotResult:
    began = time.monotonic()
    control = _native.Control(settings.engine, settings.adapter)
    search = _native.Search((str(first), str(soups)), settings.seed, settings.symmetry, settings.world, [], control)
    _, haul = search.run(None)
    return LotResult(haul, soups, time.monotonic() - began)


def spread(client: Client, settings: Settings, ledger: _native.Ledger, progress: Progress) -> None:
    """Runs the soups that the ledger is missing, and adds each lot to it as it comes back."""
    missing = deque(range(*numbers) for numbers in ledger.missing)
    total = unsent = sum(len(numbers) for numbers in missing)
    done = 0
    # Each finished lot suggests the size of the next, so a quick worker that is free again gets a large one.
    sizes: deque[int] = deque()
    out: set[Future[LotResult]] = set()
    try:
        while missing or out:
            threads = client.nthreads()
            if not threads:
                warn("the cluster has no worker; the search will go on when one joins")
            # Each worker has one extra lot queued, to start on while its last result travels back.
            places = max(sum(threads.values()) + len(threads), 1)
            while missing and len(out) < places:
                size = max(min(sizes.popleft() if sizes else 0, unsent // places), SMALLEST_LOT)
                lot = _take(missing, size)
                unsent -= len(lot)
                out.add(client.submit(search_lot, settings, lot.start, len(lot), pure=False))
            for future in _finished(client, out):
                result = future.result()
                out.remove(future)
                ledger.add(result.haul)
                done += result.soups
                sizes.append(int(result.soups * min(LOT_SECONDS / max(result.seconds, 1e-3), 4)))
                if progress is not None:
                    progress(done, total)
    finally:
        if out and client.status == "running":
            client.cancel(list(out))


def _take(missing: deque[range], size: int) -> range:
    numbers = missing.popleft()
    if len(numbers) > size:
        missing.appendleft(numbers[size:])
    return numbers[:size]


def _finished(client: Client, out: "set[Future[LotResult]]") -> "set[Future[LotResult]]":
    """Waits for a lot to finish, but not for so long that a worker which has just joined stays idle."""
    try:
        # `wait` takes no client, and would otherwise use the default one, of which there may be none.
        with client.as_current():
            return set(wait(out, timeout=2, return_when="FIRST_COMPLETED").done)
    except TimeoutError:
        return set()
