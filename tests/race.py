#!/usr/bin/env python3
"""Races Life+, with no engine named, against Golly's best algorithm on each pattern of Golly's collection.

    tests/race.py PROGRAM [WORD]...

Only the patterns whose paths have one of the words are raced, if any are given. It needs Debian's `golly`.
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

GOLLY = Path("/usr/share/golly")
ALGORITHMS = ["HashLife", "QuickLife", "Generations", "Larger than Life", "JvN", "RuleLoader"]

# A pattern is run for the first power of 4 that takes Golly this many seconds, or else for the longest run.
LONG_ENOUGH = 0.08
LONGEST_RUN = 4**13
PATIENCE = 5.0

# These seconds are added to both times, so that starting a process does not decide a ratio.
GRACE = 0.02


def timed(command: list[str | Path], patience: float) -> tuple[float, str] | None:
    """The seconds that a command took, and its output, unless it failed or ran out of time."""
    began = time.perf_counter()
    try:
        done = subprocess.run(command, check=False, capture_output=True, errors="replace", timeout=patience)
    except subprocess.TimeoutExpired:
        return None
    return None if done.returncode else (time.perf_counter() - began, done.stdout)


def in_golly(pattern: Path, algorithm: str, first: int, generations: int, patience: float) -> tuple[float, str] | None:
    options = ["-a", algorithm, "-s", f"{GOLLY}/Rules/", "-M", "2000"]
    return timed(["bgolly", *options, "-m", str(first + generations), "-i", str(generations), pattern], patience)


def gollys_best(pattern: Path, first: int) -> tuple[int, float, int] | None:
    """The generations, the seconds and the population, if `bgolly` opens a pattern of generation `first`."""
    algorithms = [name for name in ALGORITHMS if in_golly(pattern, name, first, 1, PATIENCE)]
    # Golly's other algorithms also run two-state rules, but more slowly.
    algorithms = [name for name in algorithms if name in ALGORITHMS[:2]] or algorithms
    best, generations = None, 16
    while algorithms and generations <= LONGEST_RUN and (not best or best[1] < LONG_ENOUGH):
        seconds = PATIENCE
        for name in list(algorithms):
            result = in_golly(pattern, name, first, generations, seconds)
            if result and result[0] < seconds:
                seconds, last_line = result[0], result[1].splitlines()[-1]
                best = generations, seconds, int(last_line.split(":")[-1].replace(",", ""))
                algorithms.insert(0, algorithms.pop(algorithms.index(name)))
        if seconds == PATIENCE:
            break
        generations *= 4
    return best


def main(program: str, *words: str) -> int:
    ratios, wrong = [], 0
    for pattern in sorted((GOLLY / "Patterns").rglob("*.*")):
        name = str(pattern.relative_to(GOLLY / "Patterns"))
        if pattern.suffix in (".lua", ".py", ".zip") or (words and not any(word in name for word in words)):
            continue
        opened = timed([program, "run", pattern, "--json"], PATIENCE)
        best = gollys_best(pattern, json.loads(opened[1])["generation"] if opened else 0)
        if not best:
            print(f"      {name}: bgolly does not run it")
            continue
        generations, theirs, population = best
        result = timed([program, "run", pattern, "-g", str(generations), "--json"], PATIENCE)
        ours, summary = (result[0], json.loads(result[1])) if result else (PATIENCE, None)
        ratios.append((theirs + GRACE) / (ours + GRACE))
        outcome = f"{ours:.2f} s on {summary['engine']}" if summary else "failed or too slow"
        if summary and summary["population"]["any"] != population:
            outcome += f" WITH POPULATION {summary['population']['any']}, NOT {population}"
            wrong += 1
        print(f"{ratios[-1]:5.2f} {name}: {generations} generations, {outcome}, bgolly {theirs:.2f} s", flush=True)
    tenths = " ".join(f"{ratio:.2f}" for ratio in [min(ratios), *statistics.quantiles(ratios, n=10), max(ratios)])
    print(f"{len(ratios)} patterns; by tenths: {tenths}")
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}; below 0.9: {sum(ratio < 0.9 for ratio in ratios)}")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
