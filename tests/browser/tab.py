"""A tab with Life+ in it, worked as a person would work it, and the native program to check it against."""

import functools
import io
import os
import re
import subprocess
from pathlib import Path
from urllib.parse import quote

from PIL import Image
from playwright.sync_api import expect

BUILT = Path(os.environ["LIFEPLUS_BUILT"])
SITE = BUILT / "web"
PATIENCE = 60_000

GLIDER = "bo$2bo$3o!"

BRING = """([kind, name, bytes]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], name));
    const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
    const event = kind === "drop" ? new DragEvent(kind, options) : new ClipboardEvent(kind, options);
    document.querySelector("canvas").dispatchEvent(event);
}"""

expect.set_options(timeout=PATIENCE)


def rle_link(rle, **keys):
    return "&".join([f"rle={quote(rle)}", *(f"{key}={value}" for key, value in keys.items())])


def native(*arguments, engine="reference", text=None):
    """The RLE that a run of the native program ends with."""
    command = [os.environ["LIFEPLUS"], "run", *map(str, arguments), "--engine", engine]
    if "-o" not in command:
        command += ["-o", "-"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def cells(file):
    """All of a file of cells but its name and its comments."""
    text = file.decode() if isinstance(file, bytes) else file
    return [line for line in text.splitlines() if not re.match(r"#[CNOD]( |$)", line)]


def picture(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


def count(image, colour):
    return {found: number for number, found in image.getcolors(1 << 24)}.get(colour, 0)


def bring(tab, kind, name, contents):
    tab.page.evaluate(BRING, [kind, name, list(contents)])


class Tab:
    def __init__(self, page, address):
        self.page = page
        self.address = address

    @functools.cached_property
    def devtools(self):
        return self.page.context.new_cdp_session(self.page)

    def open(self, link=""):
        """Loads the program afresh."""
        self.page.goto("about:blank")
        self.page.goto(f"{self.address}#{link}" if link else self.address)
        return self.revealed()

    def reload(self):
        self.page.reload()
        return self.revealed()

    def revealed(self):
        expect(self.page.locator("body")).to_have_attribute("data-state", "playing")
        # The keyboard reaches the canvas only once the first frame has ended.
        self.frames()
        return self

    def follow(self, link):
        """As typing in the address bar does, with no reload."""
        self.page.evaluate("link => { location.hash = link; }", link)
        return self

    def frames(self, number=2):
        for _ in range(number):
            self.page.evaluate("new Promise(requestAnimationFrame)")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.frames()

    def click(self, x, y):
        self.page.mouse.move(x, y)
        self.frames()
        self.page.mouse.click(x, y)
        self.frames()

    def control(self, name, role="button"):
        """The element that mirrors one of the canvas's controls."""
        return self.page.get_by_role(role, name=name, exact=True).last

    def middle(self, name, role="button"):
        box = self.control(name, role).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def choose(self, name, role="button"):
        """Clicks a control where it is drawn. The mirror may be a fifth of a second behind."""
        self.control(name, role).wait_for()
        self.page.wait_for_timeout(250)
        self.frames()
        self.click(*self.middle(name, role))

    def touch(self, kind, *places):
        """Sends a real touch event, with the places of all the fingers that are down."""
        points = [{"id": number, "x": x, "y": y} for number, (x, y) in enumerate(places)]
        self.devtools.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def swipe(self, *fingers, end="End"):
        """Each finger goes from one place to another. They land one after another."""
        for landed in range(len(fingers)):
            self.touch("Start", *(finger[:2] for finger in fingers[: landed + 1]))
            self.frames(1)
        for step in [1 / 3, 2 / 3, 1]:
            self.touch("Move", *((x + (to_x - x) * step, y + (to_y - y) * step) for x, y, to_x, to_y in fingers))
            self.page.wait_for_timeout(50)
            self.frames()
        self.touch(end)
        self.frames(3)

    def tap_at(self, x, y):
        self.page.touchscreen.tap(x, y)
        self.frames(3)

    def tap(self, name, role="button"):
        self.control(name, role).wait_for()
        self.page.wait_for_timeout(250)
        self.frames()
        self.tap_at(*self.middle(name, role))

    def titled(self, pattern):
        expect(self.page).to_have_title(re.compile(pattern))

    def at(self, generation, population=""):
        self.titled(f"generation {generation:,}, population {population}")

    def generation(self):
        self.titled("generation")
        return int(re.search(r"generation ([\d,]+)", self.page.title())[1].replace(",", ""))

    def says(self, words):
        expect(self.page.locator("#message")).to_contain_text(words)

    def message(self) -> str:
        return self.page.locator("#message").text_content()

    def draw(self, y: int = 200) -> None:
        """Draws a red line across part of the board."""
        self.press("1")
        self.page.mouse.move(200, y)
        self.page.mouse.down()
        self.page.mouse.move(400, y + 60)
        self.page.mouse.up()
        self.titled(r"\*")

    def runs_on(self, words):
        expect(self.page.locator("#engine")).to_contain_text(words)

    def download(self, *keys, name=None):
        """Presses the keys that lead to a file's name, and accepts it or types another."""
        self.press(*keys)
        if name:
            self.page.keyboard.type(name)
        with self.page.expect_download() as download:
            self.press("Enter")
        return Path(download.value.path()).read_bytes()

    def save(self):
        return cells(self.download("Control+s"))

    def has_dialog(self):
        """A dialog dims the menu bar."""
        return self.screen().getpixel((2, 2)) != (22, 23, 27)

    def share(self):
        """The link that Share copies, after its `#`."""
        self.press("Control+u")
        self.until(self.has_dialog)
        self.press("Enter")
        self.says("Copied the link")
        address, link = self.page.evaluate("navigator.clipboard.readText()").split("#")
        assert address == self.address
        return link

    def screen(self, name=None):
        """A coarse one is enlarged to its layout's size. One that has a name is left to be looked at."""
        path = name and BUILT / "browser" / "screens" / f"{name}.png"
        screen = picture(self.page.screenshot(path=path))
        layout = self.page.viewport_size
        if screen.width >= layout["width"]:
            return screen
        return screen.resize((layout["width"], layout["height"]), Image.Resampling.NEAREST)

    def until(self, is_so):
        for _ in range(PATIENCE // 300):
            if found := is_so():
                return found
            self.page.wait_for_timeout(100)
        raise AssertionError("it never happened")
