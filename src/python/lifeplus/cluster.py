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
"""Lots grow until they take this long. That repays a worker's trial of its GPU, and is little to lose."""

SMALLEST_LOT = 96


@dataclass(frozen=True)
class Order:
    """All that a worker needs but the numbers."""

    seed: str
    symmetry: str
    world: list[tuple[str, str]]
    engine: str
    adapter: str | None


@dataclass(frozen=True)
class Catch:
    """What comes back from a lot."""

    haul: str
    soups: int
    seconds: float


def search_lot(order: Order, first: int, soups: int) -> Catch:
    began = time.monotonic()
    control = _native.Control(order.engine, order.adapter)
    search = _native.Search((str(first), str(soups)), order.seed, order.symmetry, order.world, [], control)
    _, haul = search.run(None)
    return Catch(haul, soups, time.monotonic() - began)


def spread(client: Client, order: Order, ledger: _native.Ledger, progress: Progress) -> None:
    """Runs the soups that the ledger is missing, and adds each lot to it as it comes back."""
    missing = deque(range(*numbers) for numbers in ledger.missing)
    total = unsent = sum(len(numbers) for numbers in missing)
    done = 0
    # One for each lot that has come back, so that a quick worker's large lot follows its last.
    sizes: deque[int] = deque()
    out: set[Future[Catch]] = set()
    try:
        while missing or out:
            threads = client.nthreads()
            if not threads:
                warn("the cluster has no worker; the search will go on when one joins")
            # Each worker has one more in hand, to start on while its last travels back.
            places = max(sum(threads.values()) + len(threads), 1)
            while missing and len(out) < places:
                size = max(min(sizes.popleft() if sizes else 0, unsent // places), SMALLEST_LOT)
                lot = _take(missing, size)
                unsent -= len(lot)
                out.add(client.submit(search_lot, order, lot.start, len(lot), pure=False))
            for future in _finished(client, out):
                catch = future.result()
                out.remove(future)
                ledger.add(catch.haul)
                done += catch.soups
                sizes.append(int(catch.soups * min(LOT_SECONDS / max(catch.seconds, 1e-3), 4)))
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


def _finished(client: Client, out: "set[Future[Catch]]") -> "set[Future[Catch]]":
    """Waits for one, but not for so long that a worker which has just joined stays idle."""
    try:
        # `wait` takes no client, and would otherwise use the default one, of which there may be none.
        with client.as_current():
            return set(wait(out, timeout=2, return_when="FIRST_COMPLETED").done)
    except TimeoutError:
        return set()
