"""The download, the start, and what the page says when it cannot go on."""

import gzip

from playwright.sync_api import expect
from tab import BUILT, GLIDER, SITE, cells, count, native, picture, rle_link


def test_all_of_the_site_is_under_five_mebibytes_gzipped():
    files = [path for path in SITE.rglob("*") if path.is_file() and path.name != "preview.png"]
    assert 1 << 20 < sum(len(gzip.compress(path.read_bytes())) for path in files) <= 5 << 20


def test_a_first_visit_plays_a_board_in_colour_and_says_what_steps_it(each_tab, graphics):
    tab = each_tab.open()
    tab.titled("Kaleidoscope - running")
    tab.runs_on({"webgpu": "WebGPU has no GPU here, so cpu: SIMD", "webgl": "no WebGPU here, so cpu: SIMD"}[graphics])
    tab.until(lambda: count(tab.screen(f"first-{graphics}"), (0x3F, 0x86, 0xFF)) > 500)
    bar = tab.page.locator("progress")
    assert bar.get_attribute("value") == bar.get_attribute("max")


def test_the_page_describes_itself(tab):
    page = tab.open().page
    assert "Life" in page.locator("meta[name=description]").get_attribute("content")
    preview = page.locator("meta[property='og:image']").get_attribute("content")
    assert picture(page.request.get(tab.address + preview).body()).width >= 1200
    assert page.request.get(tab.address + page.locator("link[rel=icon]").get_attribute("href")).ok


def test_with_no_graphics_the_page_says_what_is_needed(new_tab):
    tab = new_tab("neither")
    tab.page.goto(tab.address)
    expect(tab.page.get_by_role("alert")).to_contain_text("needs WebGPU or WebGL 2")
    tab.screen("no-graphics")


def test_the_tour_reaches_the_fractal_and_is_offered_once(tab):
    tab.open().choose("Take the tour")
    titles = ["gosper", "R-pentomino", "Copperheads", "R-pentomino", "fuses", "pi hex", "B-hept", "Flyover"]
    titles += ["Still", "oscillator", "ulsar", "olide", "Territories", "irror"]
    for title in titles:
        tab.titled(title)
        tab.choose("Next")
    tab.at(471_219_269_046)
    tab.screen("tour")
    tab.page.wait_for_timeout(1000)
    tab.reload().control("Gallery").wait_for()
    assert not tab.control("Take the tour").count()


def test_the_gallery_starts_with_the_articles_scenarios(tab):
    tab.open("scenario=empty").press("g")
    tab.screen("gallery")
    tab.click(130, 170)
    tab.titled("Copperheads")


EDITED = rle_link(GLIDER, run="no")


def edit(tab):
    """Draws a line, and steps."""
    tab.at(0, 5)
    tab.draw()
    tab.press("Space", "Space")
    tab.at(2)


def test_edits_survive_a_reload_and_a_closed_tab_and_are_still_unsaved(tab):
    edit(tab.open(EDITED))
    title = tab.page.title()
    tab.page.wait_for_timeout(2000)
    expect(tab.reload().page).to_have_title(title)
    tab.page.wait_for_timeout(1000)
    context = tab.page.context
    tab.page.close()
    tab.page = context.new_page()
    expect(tab.open().page).to_have_title(title)


def test_a_large_edited_soup_survives_a_reload(tab):
    tab.open("soup=1024x1024&edges=wrap&run=no").at(0)
    tab.press("Control+a", "x", "Escape", "Space")
    tab.at(1)
    before = tab.save()
    tab.page.wait_for_timeout(3000)
    tab.reload().at(1)
    assert tab.save() == before


def test_a_hidden_tab_rests_and_then_goes_on(tab):
    tab.open(rle_link(GLIDER, run="yes", speed=64)).titled("running")
    hide = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    tab.press("Enter")
    before = tab.generation()
    tab.page.evaluate("window.began = performance.now()")
    tab.press("Enter")
    tab.page.evaluate(hide, True)
    seen = tab.page.evaluate("performance.now() - began") / 1000
    tab.page.wait_for_timeout(6000)
    tab.page.evaluate("window.began = performance.now()")
    tab.page.evaluate(hide, False)
    tab.titled("running")
    tab.press("Enter")
    generation = tab.generation()
    seen += tab.page.evaluate("performance.now() - began") / 1000
    assert before < generation <= before + 64 * (seen + 2)
    assert tab.save()[1:] == cells(native("-", "-g", generation, text=GLIDER))[1:]


KEEP_DEVICE = """if (window.GPUAdapter) {
    const request = GPUAdapter.prototype.requestDevice;
    GPUAdapter.prototype.requestDevice = async function (...given) {
        return (window.device = await request.apply(this, given));
    };
}"""
LOSE = {
    "webgpu": "device.destroy()",
    "webgl": "document.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()",
}


def test_a_lost_device_loses_no_work(each_tab, graphics):
    tab = each_tab
    tab.page.add_init_script(KEEP_DEVICE)
    edit(tab.open(EDITED + ("&engine=gpu" if graphics == "webgpu" else "")))
    before = tab.save()
    tab.says("Saved")
    tab.page.evaluate(LOSE[graphics])
    tab.says("Your work is safe")
    tab.until(lambda: count(tab.screen(), (0xFF, 0x42, 0x52)) > 500)
    assert tab.save() == before
    tab.press("Control+z")
    tab.at(0, "5 ")


def test_a_board_too_large_for_the_tab_is_refused_and_the_old_one_stays(tab):
    tab.open(EDITED).at(0, 5)
    tab.follow("soup=65536x65536").says("this browser tab")
    tab.press("Space")
    tab.at(1, 5)


def test_the_engines_race_and_a_report_is_saved(new_tab):
    tab = new_tab("webgpu").open("soup=128x128&edges=wrap&rule=B2/S&run=no")
    tab.at(0)
    tab.press("Control+Enter")
    tab.titled("running")
    tab.page.wait_for_timeout(10_000)
    tab.screen("race")
    tab.press("Enter")
    assert tab.generation() > 0
    with tab.page.expect_download(timeout=120_000) as download:
        tab.press("Control+Shift+Enter", "Enter")
    download.value.save_as(BUILT / "browser" / "screens" / "report.png")
    assert picture(download.value.path().read_bytes()).size == (2400, 1440)
