"""The tests of the installed package. `tests/python` runs them."""

import json
import os
import subprocess
import sys
import textwrap

import pytest


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error::lifeplus.Notice")


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LIFEPLUS_CONFIG", str(tmp_path / "settings"))


@pytest.fixture
def command():
    """Runs the `lifeplus` program, and gives its JSON."""

    def run(*arguments):
        words = [os.environ["LIFEPLUS"], *map(str, arguments), "--json"]
        return json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout)

    return run


@pytest.fixture
def script():
    """Starts another interpreter, whose output can be read."""
    started = []

    def start(source, **variables):
        words = [sys.executable, "-u", "-c", "import lifeplus\n" + textwrap.dedent(source)]
        started.append(subprocess.Popen(words, stdout=subprocess.PIPE, text=True, env=os.environ | variables))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()
