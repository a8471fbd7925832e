"""None of the calls here would end by itself, so no test depends on how fast it is."""

import json
import signal
import threading
from pathlib import Path

import pytest

import lifeplus

SOUP = 'lifeplus.load("soup", size=(300, 300), edges="wrap", rule="B2/S", engine="cpu")'

ENDLESS = {
    "step": "board.step(1e18, progress=ready)",
    "census": "board.census(1e8, progress=ready)",
    "analyse": "board.analyse(1e8, progress=ready)",
    "compare": 'board.compare(1e8, ("cpu", "cpu"), progress=ready)',
    "predecessor": 'lifeplus.load("soup", size=(40, 40), density=0.3).predecessor(9, timeout=1e6, progress=ready)',
    "run": 'lifeplus.run(board, 1e18, "end.rle", progress=ready)',
    "search": 'lifeplus.search(1e12, output="haul.json", progress=ready)',
}


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_is_a_keyboard_interrupt_and_loses_nothing(script, name):
    process = script(f"""
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        board, told = {SOUP}, []

        def ready(done, total):
            if done and not told:
                told.append(print("ready"))

        try:
            {ENDLESS[name]}
        except KeyboardInterrupt:
            again = {SOUP}.step(board.generation + 1)
            print(board.step().population == again.population)
    """)
    assert process.stdout.readline() == "ready\n"
    process.send_signal(signal.SIGINT)
    assert (process.communicate(timeout=120)[0], process.returncode) == ("True\n", 0)
    assert {path.name for path in Path().iterdir()} == {"run": {"end.rle"}, "search": {"haul.json"}}.get(name, set())
    if name == "run":
        assert lifeplus.load("end.rle").generation > 0
    if name == "search":
        assert json.loads(Path("haul.json").read_text())["soups"] > 0


def test_other_threads_run_meanwhile_and_an_exception_from_progress_ends_the_call():
    board = lifeplus.load("soup", size=(300, 300), edges="wrap", rule="B2/S")
    has_begun, populations = threading.Event(), []

    def meanwhile():
        has_begun.wait()
        populations.append(lifeplus.load("acorn").step(5206).population)

    def progress(done, total):
        has_begun.set()
        if populations:
            raise StopIteration(total)

    thread = threading.Thread(target=meanwhile, daemon=True)
    thread.start()
    with pytest.raises(StopIteration, match=str(10**18)):
        board.step(1e18, progress=progress)
    assert populations == [633] and board.generation > 0


def test_the_gil_is_released_even_with_no_progress_to_tell(script):
    process = script(f"""
        import os, threading, time
        board = {SOUP}
        threading.Thread(target=lambda: (time.sleep(1), print("ran"), os._exit(0))).start()
        board.step(1e18)
    """)
    assert process.communicate(timeout=120)[0] == "ran\n"


def test_progress_ends_at_the_total():
    told = []
    lifeplus.load("acorn").step(500, progress=lambda *news: told.append(news))
    assert told[-1] == (500, 500)


def test_progress_that_uses_its_own_board_is_refused_and_does_not_hang():
    board = lifeplus.load("soup", size=(300, 300), edges="wrap", rule="B2/S")
    with pytest.raises(lifeplus.InputError, match="its own `progress`"):
        board.step(1e15, progress=lambda done, total: board.population)
    assert board.population > 0


def test_threads_take_turns_with_one_board():
    board = lifeplus.load("acorn")
    threads = [threading.Thread(target=lambda: [board.step(19) for _ in range(137)]) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (board.generation, board.population) == (5206, 633)


def test_a_forked_process_can_step_boards(script):
    process = script("""
        import multiprocessing

        def later(board):
            return board.step(50).population

        soups = [lifeplus.load("soup", size=(600, 600), seed=seed).step(5) for seed in (1, 2)]
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(later, soups) == [later(soup) for soup in soups])
    """)
    assert process.communicate(timeout=120)[0] == "True\n"
