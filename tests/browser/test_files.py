"""Files and links, in and out."""

import io
from collections.abc import Callable

from PIL import Image
from playwright.sync_api import expect
from tab import GLIDER, Tab, bring, cells, count, native, picture, rle_link


def test_files_open_by_picker_drop_and_paste(tab, tmp_path):
    tab.open("scenario=empty").at(0)
    native("territories", "-g", 9, "-o", tmp_path / "saved.rle.gz")
    with tab.page.expect_file_chooser() as chooser:
        tab.press("Control+o")
    chooser.value.set_files(tmp_path / "saved.rle.gz")
    tab.titled("saved.rle.gz - generation 9")
    assert tab.save() == cells(native("territories", "-g", 9))

    bring(tab, "drop", "soup", GLIDER.encode("utf-16"))
    tab.titled("soup - generation 0, population 5 ")
    png = io.BytesIO()
    Image.new("RGB", (4, 3), "cyan").save(png, "PNG")
    bring(tab, "paste", "image.png", png.getvalue())
    tab.until(tab.has_dialog)
    tab.press("Enter")
    tab.titled("image.png - generation 0, population 12 ")
    bring(tab, "drop", "bad.rle", b"x = 3, y = 3\nbo$2?o!")
    tab.says("bad.rle:2:5: unexpected `?`")
    tab.at(0, 12)


def test_a_photograph_is_previewed_and_then_lives(tab):
    tab.open("scenario=empty")
    across, down = Image.linear_gradient("L").rotate(90), Image.linear_gradient("L")
    jpeg = io.BytesIO()
    Image.merge("RGB", [across, down, down.rotate(180)]).resize((400, 50)).save(jpeg, "JPEG")
    bring(tab, "drop", "sky.jpg", jpeg.getvalue())
    tab.until(tab.has_dialog)
    tab.page.wait_for_timeout(2000)
    tab.screen("picture")
    tab.press("Enter")
    tab.titled("sky.jpg - running")


def test_a_pattern_is_copied_and_pasted(tab):
    tab.open(rle_link(GLIDER)).at(0, 5)
    tab.press("Control+c")
    tab.says("Copied 3×3")
    tab.until(lambda: GLIDER in tab.page.evaluate("navigator.clipboard.readText()"))
    for key, x, population in [("Control+v", 200, 10), ("v", 300, 15)]:
        tab.press(key)
        tab.page.wait_for_timeout(700)
        tab.click(x, 200)
        tab.at(0, population)


def test_ctrl_x_cuts_once_and_the_cells_come_back_in_their_own_colour(tab: Tab) -> None:
    tab.open(rle_link(GLIDER)).at(0, "5 ")
    tab.press("Control+a", "1", "Control+x")
    tab.at(0, "0 ")
    tab.page.wait_for_timeout(700)
    assert tab.message() == "Copied 3×3 cells as RLE"
    assert GLIDER in tab.page.evaluate("navigator.clipboard.readText()")
    tab.press("Control+v")
    tab.page.wait_for_timeout(700)
    tab.click(200, 200)
    tab.at(0, "5 ")
    assert tab.save()[-1] == GLIDER


def test_ctrl_v_needs_no_permission_to_read_the_clipboard(new_tab: Callable[..., Tab]) -> None:
    tab = new_tab(permissions=["clipboard-write"]).open(rle_link(GLIDER))
    tab.at(0, "5 ")
    tab.press("Control+c")
    tab.says("Copied 3×3")
    tab.press("Escape", "Control+v")
    tab.page.wait_for_timeout(700)
    tab.click(200, 200)
    tab.at(0, "10 ")
    assert tab.message() == ""


def test_pictures_and_films_are_downloads(tab):
    tab.open("scenario=0&run=no&palette=pure&generation=250").at(250)
    tab.page.set_viewport_size({"width": 700, "height": 500})
    still = picture(tab.download("Control+e", "Enter"))
    assert count(still, (255, 0, 255)) > 50
    for name, kind in [(None, "GIF"), ("film.apng", "PNG")]:
        film = Image.open(io.BytesIO(tab.download("Control+Shift+E", "Enter", name=name)))
        assert (film.format, film.size) == (kind, still.size)
        assert film.n_frames > 5
    tab.press("Control+Shift+E", "Enter")
    tab.page.keyboard.type("film.mp4")
    tab.press("Enter")
    tab.says("a browser makes films as .gif or .apng")


def test_a_shared_link_shows_another_browser_the_same_screen(new_tab):
    first = new_tab().open("soup=60x40&edges=reflect&colours=majority&palette=ember&glow=0.5&run=no")
    first.at(0)
    first.press("Control+a", "x", "Escape", "h", "Tab", "]", "ArrowLeft", "l")
    first.at(16)
    link = first.share()
    assert "board=" in link and len(link) < 2500
    second = new_tab().open(link)
    second.at(16)
    board = (0, 140, 1000, 540)
    second.until(lambda: second.screen().crop(board).tobytes() == first.screen().crop(board).tobytes())
    assert second.save() == first.save()


def test_a_board_too_large_for_a_link_says_so(tab):
    tab.open("soup=700x700&run=no").at(0)
    assert tab.share().startswith("soup=700x700")
    tab.press("Control+a", "x", "Control+u")
    tab.says("too large for a link")


def test_a_damaged_link_says_so_and_no_text_becomes_markup(tab):
    tab.open("board=H4sIAAAAAAAA_6tQsFUw1lGoBFFc").says("this link is damaged")
    tab.screen("damaged")
    markup = "<img src=x onerror=alert(1)>"
    tab.follow(f"scenario={markup}").says(f"no scenario `{markup}`")
    tab.follow(rle_link(f"#N {markup}\n{GLIDER}", name=markup)).titled("^<img src=x")
    expect(tab.page.locator("img")).to_have_count(1)
