"""Times arrays into and out of a board, and small calls. It is a benchmark, for a release build of the package."""

import time

import numpy as np

import lifeplus

SIDE = 16384


def least_time(work, repeats=1):
    times = []
    for _ in range(3):
        began = time.perf_counter()
        for _ in range(repeats):
            result = work()
        times.append((time.perf_counter() - began) / repeats)
    return min(times), result


def round_trip(name, array, there, back):
    copying, _ = least_time(array.copy)
    loading, board = least_time(lambda: there(array))
    reading, returned = least_time(lambda: back(board))
    assert np.array_equal(returned, array)
    total = loading + reading
    print(f"{name:6} in {loading:.2f} s, out {reading:.2f} s, both {total:.2f} s; NumPy copies it in {copying:.2f} s")
    return board


def main():
    states = np.random.default_rng(1).integers(0, 8, (SIDE, SIDE), dtype=np.uint8)
    board = round_trip("states", states, lifeplus.from_array, lifeplus.Board.to_array)
    round_trip("RGB", board.to_rgb(), lifeplus.from_rgb, lifeplus.Board.to_rgb)
    glider = lifeplus.load("glider")
    for name, call in [("step()", glider.step), ("population", lambda: glider.population)]:
        print(f"a glider's {name} takes {least_time(call, 2000)[0] * 1e6:.0f} µs")


if __name__ == "__main__":
    main()
