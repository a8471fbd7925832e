"""Prints the browser's figures for docs/performance.md. `tests/web -s tests/browser/measure.py` runs it."""

import json
import os
import statistics
import subprocess
import time

from tab import SITE

WATCH = """window.stalls = [];
new PerformanceObserver((list) => stalls.push(...list.getEntries().map((task) => task.duration)))
    .observe({ type: "longtask" });"""


def test_start(new_tab, graphics):
    times = []
    for _ in range(5):
        tab = new_tab(graphics, "desktop").open()
        times.append(tab.page.evaluate("performance.getEntriesByName('playing')[0].startTime"))
        tab.page.close()
    size = next(SITE.glob("*/lifeplus.wasm.bin")).stat().st_size
    print(f"\n{graphics}: {size:,} bytes, playing after {statistics.median(times):.0f} ms, at most {max(times):.0f}")


def test_speed(new_tab, graphics):
    engine, side, generations = ("gpu", 1024, 500) if graphics == "webgpu" else ("cpu", 2048, 8000)
    tab = new_tab(graphics, "desktop")
    tab.page.set_viewport_size({"width": 320, "height": 320})
    tab.open(f"soup={side}x{side}&edges=wrap&rule=B2/S&engine={engine}&run=no&step={generations}&generation=64")
    tab.at(64)
    began = time.monotonic()
    tab.page.keyboard.press("Space")
    tab.page.wait_for_function("goal => document.title.includes(goal)", arg=f"{generations + 64:,}", polling=50)
    seconds = time.monotonic() - began
    tab.page.close()

    def natively(generations):
        command = f"run soup --size {side}x{side} --edges wrap --rule B2/S --engine {engine} -g {generations} --json"
        environment = os.environ | ({"RAYON_NUM_THREADS": "1"} if engine == "cpu" else {})
        began = time.monotonic()
        report = subprocess.run(
            [os.environ["LIFEPLUS"], *command.split()], env=environment, capture_output=True, check=True
        )
        assert json.loads(report.stdout)["generation"] == generations
        return time.monotonic() - began

    own = natively(generations + 64) - natively(64)
    cells = side * side * generations / 1e9
    print(f"\n{engine}: {cells / seconds:.2f} billion cells a second, and natively {cells / own:.2f}")


def test_stalls(tab):
    tab.page.add_init_script(WATCH)
    tab.open("scenario=empty")

    def report(job):
        print(
            f"\n{job}: the longest stall was {tab.page.evaluate('Math.max(0, ...stalls.splice(0))'):.0f} ms",
            end="",
        )

    report("starting")
    tab.follow("scenario=temple").titled("Temple")
    tab.press("j")
    tab.page.wait_for_timeout(5000)
    report("a fractal and its dive")
    tab.follow("scenario=empty").at(0, "0 ")
    for side in [4096, 16384, 32768]:
        tab.follow(f"soup={side}x{side}&edges=wrap&run=no&generation={side // 4096}").at(side // 4096)
        tab.press("f", "Space")
        tab.at(side // 4096 + 1)
        report(f"a soup of {side}")
    tab.follow("scenario=brooch").titled("Brooch")
    tab.press("Control+f")
    tab.page.evaluate("stalls.length = 0")
    tab.click(1140, 552)
    tab.download("Enter")
    report("a poster")
