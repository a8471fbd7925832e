"""What the browser's storage keeps of each tab, and what the address bar says of it."""

from typing import Any

import pytest
from playwright.sync_api import expect
from tab import GLIDER, Tab, count, rle_link

PAUSED = rle_link(GLIDER, run="no")

WITH_STORE = """async ([mode, record]) => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const opening = indexedDB.open("lifeplus", 1);
    opening.onupgradeneeded = () =>
        opening.result.createObjectStore("tabs").createIndex("worth", ["isUnsaved", "time"]);
    const tabs = (await done(opening)).transaction("tabs", mode).objectStore("tabs");
    return done(record ? tabs.put(record.value, record.key) : tabs.getAll());
}"""


def records(tab: Tab) -> list[dict[str, Any]]:
    return tab.page.evaluate(WITH_STORE, ["readonly", None])


def wait_until_kept(tab: Tab, generation: int, unsaved: int = 1) -> None:
    """Until so many records have unsaved work, and one of them is at that generation."""

    def is_kept() -> bool:
        links = [record["links"][-1] for record in records(tab) if record["isUnsaved"]]
        return len(links) == unsaved and any(f"&generation={generation}&" in link for link in links)

    tab.until(is_kept)


def draw_and_step(tab: Tab, steps: int, y: int = 200) -> str:
    """Gives the title, which has the generation and the population."""
    last = tab.generation() + steps
    tab.draw(y)
    tab.press(*["Space"] * steps)
    tab.at(last)
    return tab.page.title()


def another(tab: Tab) -> Tab:
    return Tab(tab.page.context.new_page(), tab.address)


@pytest.fixture(params=["with locks", "without locks"])
def any_tab(tab: Tab, request: pytest.FixtureRequest) -> Tab:
    """A site that is served without HTTPS has no locks."""
    if request.param == "without locks":
        tab.page.context.add_init_script("delete Navigator.prototype.locks")
    return tab


def test_a_duplicated_tab_has_the_same_board_and_keeps_its_own(any_tab: Tab) -> None:
    first = any_tab.open(PAUSED)
    title = draw_and_step(first, 2)
    wait_until_kept(first, 2)
    # As when a tab is duplicated, the new one starts with a copy of the first one's session storage.
    with first.page.context.expect_page() as opened:
        first.page.evaluate("void window.open(location.href)")
    second = Tab(opened.value, first.address).revealed()
    expect(second.page).to_have_title(title)
    other_title = draw_and_step(second, 3, y=400)
    wait_until_kept(second, 5, unsaved=2)
    expect(first.reload().page).to_have_title(title)
    expect(second.reload().page).to_have_title(other_title)


def test_a_new_tab_leaves_an_open_tabs_work_and_takes_up_a_closed_ones(any_tab: Tab) -> None:
    first = any_tab.open(PAUSED)
    title = draw_and_step(first, 2)
    wait_until_kept(first, 2)
    second = another(first).open()
    second.titled("Kaleidoscope")
    second.press("Enter")
    wait_until_kept(second, 2)
    first.page.close()
    expect(another(second).open().page).to_have_title(title)


def open_blank(tab: Tab) -> None:
    """Opens a page that shares the site's storage, and does not run the program."""
    tab.page.route(
        "**/blank", lambda route: route.fulfill(body="<link rel=icon href=icon.svg>", content_type="text/html")
    )
    tab.page.goto(f"{tab.address}blank")


def test_unsaved_work_that_fails_to_open_is_still_kept_as_unsaved(tab: Tab) -> None:
    open_blank(tab)
    too_large = "unsaved=yes&tab=0&rle=9o!&size=2x2"
    value = {"link": "", "links": [too_large, f"tab=1&run=no&name=other&rle={GLIDER}"], "isUnsaved": 1, "time": 1}
    tab.page.evaluate(WITH_STORE, ["readwrite", {"key": "1 0.5", "value": value}])
    tab.open().titled("other - generation 0")
    tab.press("Space")
    wait_until_kept(tab, 1)
    assert [record["links"][0] for record in records(tab) if record["isUnsaved"]] == [too_large]


def test_unsaved_work_is_never_dropped_and_records_of_release_7011995_open(tab: Tab) -> None:
    open_blank(tab)
    for time in range(24):
        links = [f"unsaved=yes&run=no&name=work{time}&rle={GLIDER}"]
        value = {"link": "scenario=pi", "links": links, "isUnsaved": int(time < 12), "time": time}
        tab.page.evaluate(WITH_STORE, ["readwrite", {"key": f"{time} 0.5", "value": value}])
    tab.open().titled(r"work11\* - generation 0, population 5 ")
    old = sorted(record["time"] for record in records(tab) if record["time"] < 24)
    assert old == [*range(12), *range(16, 24)]

    # That release left a link in the address bar, whatever board the tab went on to.
    tab.page.evaluate("sessionStorage.setItem('lifeplus tab', '3 0.5'); history.replaceState(null, '', '#scenario=pi')")
    tab.reload().titled(r"work3\* ")


def test_every_tab_of_the_program_is_back_in_its_place_after_a_reload(tab: Tab) -> None:
    tab.open(PAUSED).at(0, "5 ")
    first = draw_and_step(tab, 2)
    tab.press("Control+d")
    tab.titled("Copy of ")
    second = draw_and_step(tab, 1, y=400)
    tab.press("Control+d")
    tab.titled("Copy of Copy of ")
    tab.press("{")
    tab.until(lambda: any(len(kept["links"]) == 3 and "tab=1" in kept["links"][-1] for kept in records(tab)))
    expect(tab.reload().page).to_have_title(second)
    tab.press("{")
    expect(tab.page).to_have_title(first)
    tab.press("{")
    tab.titled("Copy of Copy of ")


def test_after_a_reload_reset_goes_back_to_the_drawing(tab: Tab) -> None:
    tab.page.add_init_script("if (navigator.storage) navigator.storage.persist = async () => (window.hasAsked = true)")
    tab.open(PAUSED).at(0, "5 ")
    assert not tab.page.evaluate("window.hasAsked")
    tab.draw()
    drawing = tab.save()
    tab.press("Control+a", "x", "x", "Escape", "Tab")
    tab.at(16)
    wait_until_kept(tab, 16)
    assert tab.page.evaluate("window.hasAsked")
    tab.reload().at(16)
    tab.press("r")
    tab.at(0)
    assert tab.save() == drawing


def test_a_history_is_still_a_history_after_a_reload(tab: Tab) -> None:
    tab.open(rle_link(GLIDER, run="no", speed=1024)).at(0, "5 ")
    tab.press("Control+h", "Enter")
    tab.at(100, "505 ")
    tab.press("b")
    tab.at(99, "500 ")
    tab.until(lambda: any("&generation=99&" in record["links"][-1] for record in records(tab)))
    tab.reload().at(99, "500 ")
    tab.press("Space")
    tab.at(100, "505 ")


def test_a_link_opens_its_own_board_each_time_and_leaves_the_address_when_the_board_changes(tab: Tab) -> None:
    link = "scenario=pi&generation=7&run=no"
    address = f"{tab.address}#{link}"
    tab.open(link).at(7)
    for follow in [lambda: tab.follow(link), lambda: tab.open(link)]:
        tab.page.wait_for_timeout(500)
        assert tab.page.url == address
        tab.press("Space")
        tab.at(8)
        expect(tab.page).to_have_url(tab.address)
        tab.until(lambda: any("&generation=8&" in record["links"][-1] for record in records(tab)))
        follow().at(7)

    tab.press("g")
    tab.click(130, 170)
    tab.titled("Copperheads")
    expect(tab.page).to_have_url(tab.address)


def test_the_link_that_is_in_the_address_can_be_followed_again(tab: Tab) -> None:
    link = "scenario=pi&generation=170&run=yes"
    tab.open(link).at(174)
    tab.page.evaluate(
        """() => {
            window.titles = [];
            new MutationObserver(() => titles.push(document.title))
                .observe(document.querySelector("title"), { childList: true });
        }"""
    )
    tab.page.goto(f"{tab.address}#{link}")
    tab.until(lambda: tab.page.evaluate("titles.some((title) => title.includes('running'))"))


def test_a_paused_link_is_drawn_with_its_trails(each_tab: Tab, graphics: str) -> None:
    tab = each_tab.open(rle_link(GLIDER, colour="red", palette="pure", grid="no", generation=80, view="14,14,60,40"))
    tab.at(80)

    def red_pixels() -> int:
        colours = tab.screen().crop((0, 100, 1000, 690)).getcolors(1 << 24)
        return sum(number for number, (red, green, blue) in colours if red > 12 and green == blue == 0)

    glider = tab.until(lambda: count(tab.screen(), (255, 0, 0)))
    tab.follow(f"{tab.page.url.split('#')[1]}&trails=60")
    tab.until(lambda: red_pixels() > 6 * glider)
    tab.screen(f"paused-trails-{graphics}")
