"""The links that earlier releases made. `tests/web` leaves this file out if there are none."""

import json
from pathlib import Path
from typing import Any

import pytest
from tab import Tab

FILES = sorted((Path(__file__).parents[3] / "shared" / "released").glob("*/links.json"))
CASES = {
    f"{file.parent.name}-{number}": case for file in FILES for number, case in enumerate(json.loads(file.read_text()))
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES.keys())
def test_a_released_link_opens_its_board(tab: Tab, case: dict[str, Any]) -> None:
    tab.open(case["link"].removeprefix("#")).titled(f"population {case['population']:,} ")
    assert tab.message() == ""
