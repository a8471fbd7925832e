"""Screen readers, the keyboard, reduced motion, and use offline."""

import shutil

from conftest import serving
from playwright.sync_api import expect
from tab import GLIDER, SITE, rle_link


def test_the_tour_the_board_and_the_controls_are_read_and_worked_from_the_keyboard(new_tab):
    tab = new_tab(reduced_motion="reduce").open()
    expect(tab.page.get_by_role("img", name="Board: Kaleidoscope, paused at generation 0")).to_be_attached()
    expect(tab.page.locator("#tour")).to_contain_text("Life")

    def go_to(name):
        tab.control(name).wait_for()
        tab.until(
            lambda: tab.page.evaluate("document.activeElement.ariaLabel") == name or tab.page.keyboard.press("Tab")
        )
        tab.press("Enter")

    tab.press("Shift+Tab")
    go_to("Step")
    tab.at(1)
    tab.press("Shift+Tab", "Escape", "Shift+Tab")
    go_to("Library")
    expect(tab.page.get_by_role("heading", name="Library")).to_be_attached()
    expect(tab.control("Step")).not_to_be_attached()
    tab.press("Escape", "Escape")

    tab.follow("scenario=empty").at(0, "0 ")
    tab.press("Insert", "ArrowLeft", "Enter", "Insert", "Enter")
    tab.at(0, "2 ")


def test_a_key_of_a_russian_layout_goes_by_its_place(tab):
    tab.open(rle_link(GLIDER, run="no")).press("Space")
    tab.at(1)
    for kind in ["keyDown", "keyUp"]:
        tab.devtools.send("Input.dispatchKeyEvent", {"type": kind, "key": "и", "code": "KeyB", "text": "и"})
    tab.at(0)


def test_the_site_works_offline_and_takes_a_new_version_whole_with_its_board(new_tab, tmp_path):
    site = shutil.copytree(SITE, tmp_path / "site")
    [old] = [path.name for path in site.iterdir() if path.is_dir()]

    def versions():
        return [name.split()[-1] for name in tab.page.evaluate("caches.keys()")]

    def loaded():
        names = tab.page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
        return {name.split("/")[-2] for name in names if name.endswith((".js", ".bin", ".css"))}

    with serving(site) as address:
        tab = new_tab(site=address, service_workers="allow").open(rle_link(GLIDER, run="no"))
        tab.until(lambda: tab.page.evaluate("!!navigator.serviceWorker.controller"))
        assert tab.devtools.send("Page.getAppManifest")["errors"] == []
        problems = tab.devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {problem["errorId"] for problem in problems} <= {"in-incognito"}
        tab.draw()
        tab.page.wait_for_timeout(1500)
        title = tab.page.title()

        (site / old).rename(site / "1")
        for name in ["index.html", "worker.js"]:
            (site / name).write_text((site / name).read_text().replace(old, "1"))
        expect(tab.reload().page).to_have_title(title)
        assert loaded() == {"1"}
        tab.page.evaluate("navigator.serviceWorker.ready.then((worker) => void worker.update())")
        tab.until(lambda: versions() == ["1"])

    expect(tab.reload().page).to_have_title(title)
    assert loaded() == {"1"}
