"""Real touch events, on three sizes of phone."""

import itertools
import re

import pytest
from playwright.sync_api import expect
from tab import GLIDER, SITE, bring, rle_link

SIZES = ["390x844", "360x640", "844x390"]

CONTROLS = """() => [...document.querySelectorAll("#controls > *")].map((element) => ({
    role: element.role, text: `${element.ariaLabel ?? element.textContent} ${element.ariaDescription ?? ""}`,
    ...element.getBoundingClientRect().toJSON(),
}))"""


def check_screen(tab, name):
    """Every target is large enough and between the sides, and nothing speaks of a mouse or a keyboard."""
    tab.page.wait_for_timeout(300)
    tab.frames()
    size = tab.page.viewport_size
    tab.screen(f"{size['width']}x{size['height']}-{name}")
    controls = tab.page.evaluate(CONTROLS)
    targets = [control for control in controls if control["role"] in ("button", "checkbox", "slider", "textbox")]
    assert targets, name
    assert [target["text"] for target in targets if min(target["width"], target["height"]) < 44] == [], name
    # The row of tabs scrolls sideways.
    scrolled = [each["top"] for each in controls if each["text"].startswith("Add a tab")]
    fixed = [each for each in controls if each["top"] not in scrolled]
    assert [each["text"] for each in fixed if each["left"] < 0 or each["right"] > size["width"]] == [], name
    assert [each["text"] for each in controls if re.search(r"(?i)click|right.(button|drag)|ctrl", each["text"])] == []
    return targets


def overlap(a, b):
    sides = [("left", "right"), ("top", "bottom")]
    return all(min(a[high], b[high]) - max(a[low], b[low]) > 1 for low, high in sides)


def board(tab):
    """The middle of the board."""
    return tab.middle(re.compile("^(Board:|Chessboard|The slice)"), "img")


@pytest.mark.parametrize("size", SIZES)
def test_every_screen_suits_a_finger(new_tab, size):
    tab = new_tab(screen=size).open(rle_link(GLIDER, run="no"))
    buttons = check_screen(tab, "board")
    assert max(button["bottom"] for button in buttons) <= tab.page.viewport_size["height"]
    assert {"Undo", "Sidebar", "Dive"} <= {button["text"].split()[0] for button in buttons}
    expect(tab.page.get_by_text("generation 0", exact=True)).to_be_attached()

    tab.tap("Compare")
    tab.says("Compare is not available: this browser has no WebGPU")
    for name in ["Gallery", "Library", "Menu"]:
        tab.tap(name)
        check_screen(tab, name)
        if name != "Menu":
            tab.tap("Close")
    tab.tap("Help")
    tab.tap("Controls")
    expect(tab.page.get_by_text("Pinch", exact=True)).to_be_attached()
    tab.tap("Close")
    tab.tap("Sidebar")
    for page in ["World", "Look", "Fractal"]:
        tab.tap(page)
        check_screen(tab, page)
    tab.tap("Sidebar")
    tab.press("Control+d")
    tab.titled("Copy of")
    for key, name in [("m", "recipes"), ("j", "explorer"), ("Shift+m", "notes"), ("Shift+f", "search")]:
        tab.press(f"Control+{key}")
        check_screen(tab, name)
        tab.press("Escape")
    tab.press("F3")
    tab.control("Next").wait_for()
    check_screen(tab, "tour")


FORMS = {
    "rules": "Control+Shift+l",
    "picture": "Control+e",
    "film": "Control+Shift+e",
    "save": "Control+s",
    "share": "Control+u",
    "predecessor": "Control+b",
    "history": "Control+h",
    "help": "F1",
}


@pytest.mark.parametrize("size", SIZES)
def test_every_form_suits_a_finger(new_tab, size):
    tab = new_tab(screen=size).open(rle_link(GLIDER, run="no"))
    dialog = tab.page.locator("#controls").get_by_role("heading")

    def check_and_close(name):
        expect(dialog).to_be_attached()
        targets = check_screen(tab, name)
        way_out = next(target for target in targets if target["text"].strip() in ("Cancel", "Close"))
        assert way_out["bottom"] <= tab.page.viewport_size["height"] - 16, name
        # The last row of buttons lies over a form that scrolls.
        rest = [target for target in targets if abs(target["top"] - way_out["top"]) > 1]
        assert [(a["text"], b["text"]) for a, b in itertools.combinations(rest, 2) if overlap(a, b)] == [], name
        tab.press("Escape")
        expect(dialog).not_to_be_attached()

    for name, key in FORMS.items():
        tab.press(key)
        check_and_close(name)
    tab.press(",", "'")
    tab.tap_at(*board(tab))
    check_and_close("label")
    for name, menu, item in [("soup", "File", "New soup…"), ("shots", "View", "Shots…")]:
        tab.tap("Menu")
        tab.tap(menu)
        tab.control(item).focus()
        tab.tap(item)
        check_and_close(name)
    bring(tab, "drop", "sky.png", (SITE / "icon.png").read_bytes())
    check_and_close("photograph")
    tab.press("Control+i")
    check_screen(tab, "census")


@pytest.mark.parametrize("size", SIZES)
def test_a_finger_changes_only_what_it_is_meant_to(new_tab, size):
    tab = new_tab(screen=size).open(rle_link("2C$2C!", run="no", view="1,1,40,40"))
    x, y = board(tab)
    pinch = [(x - 30, y, x - 60, y), (x + 30, y, x + 60, y)]

    tab.tap("Draw")
    tab.swipe(*pinch)
    tab.swipe(*[(to_x, to_y, x, y) for x, y, to_x, to_y in pinch])
    tab.titled(r"[^*] - generation 0, population 4 ")

    # A stroke that the system cuts short is not joined to the next.
    tab.swipe((x - 100, y - 80, x - 80, y - 80), end="Cancel")
    tab.swipe((x + 100, y + 80, x + 80, y + 80))
    tab.titled(r"\* - generation 0, population (\d|1[0-4]) ")
    tab.tap("Undo")
    tab.tap("Undo")
    tab.at(0, "4 ")

    # A figure from the library is moved by a drag, and is put down only by its button.
    tab.tap("Pan")
    tab.tap("Library")
    tab.tap("Beehive")
    tab.control("Place").wait_for()
    tab.page.wait_for_timeout(800)
    tab.swipe((x, y, x + 60, y + 60))
    tab.swipe((x - 100, y + 90, x - 90, y + 110))
    tab.tap("Turn")
    check_screen(tab, "figure")
    tab.at(0, "4 ")
    tab.tap("Place")
    tab.at(0, "10 ")

    tab.tap("Sidebar")
    tab.tap("Look")
    slider = tab.page.get_by_role("slider", name="Glow").first
    slider.focus()
    tab.page.wait_for_timeout(800)
    before = slider.bounding_box()
    from_x, from_y = before["x"] + 60, before["y"] + before["height"] / 2
    tab.swipe((from_x, from_y, from_x + 5, from_y + 50))
    tab.until(lambda: slider.bounding_box()["y"] > before["y"] + 20)
    expect(slider).to_have_attribute("aria-valuenow", "0")
    tab.tap("Sidebar")

    tab.follow("scenario=glider-4555&run=no").titled(r"[^*] - generation 0, population 10 ")
    tab.tap("Draw")
    x, y = tab.middle("The slice", "img")
    tab.swipe((x - 20, y, x - 50, y), (x + 20, y, x + 50, y))
    check_screen(tab, "volume")
    tab.titled(r"[^*] - generation 0, population 10 ")


@pytest.mark.parametrize("size", SIZES)
def test_in_the_game_a_move_is_played_only_by_its_button(new_tab, size):
    tab = new_tab(screen=size).open("scenario=empty")
    tab.press("Control+g")
    x, y = tab.middle(re.compile("^Chessboard"), "img")
    tab.tap_at(x + 10, y + 10)
    tab.tap_at(x + 10, y + 10)
    play = tab.control(re.compile("^Play .+"))
    first = play.get_attribute("aria-label")

    # The same place is another square, once the board has been magnified about a corner.
    tab.swipe((x - 110, y - 90, x - 130, y - 90), (x - 90, y - 90, x - 70, y - 90))
    tab.tap_at(x + 10, y + 10)
    expect(play).not_to_have_attribute("aria-label", first)
    second = play.get_attribute("aria-label")
    check_screen(tab, "game")

    tab.control("White player").focus()
    tab.tap("White player")
    tab.control("human").wait_for()
    tab.tap_at(30, 30)
    expect(tab.control("human")).not_to_be_attached()
    tab.titled("The game - 0 moves")
    play.focus()
    tab.tap(second)
    tab.titled("The game - 2 moves")
