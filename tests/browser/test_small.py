"""A player in an article."""

from playwright.sync_api import expect
from tab import Tab, rle_link

ARTICLE = """<input autofocus><br><iframe src="{}" width="640" height="400" style="border: 0"></iframe>
<div style="height: 4000px"></div>"""

COUNT_DRAWS = """window.draws = 0;
const draw = WebGL2RenderingContext.prototype.scissor;
WebGL2RenderingContext.prototype.scissor = function (...given) { draws++; return draw.apply(this, given); };"""


def article(tab, link):
    page = tab.page
    page.add_init_script(COUNT_DRAWS)
    body = ARTICLE.format(f"{tab.address}#{link}")
    page.route("**/article", lambda route: route.fulfill(body=body, content_type="text/html"))
    page.goto(f"{tab.address}article")
    expect(page.frame_locator("iframe").locator("body")).to_have_attribute("data-state", "playing")
    return page.frames[1]


def test_a_player_leaves_the_article_its_keys_and_scrolling_and_rests_out_of_sight(tab):
    player = article(tab, "embed&" + rle_link("3o!"))
    tab.until(lambda: "running" in player.title())
    assert tab.page.evaluate("document.activeElement.tagName") == "INPUT"
    tab.screen("embedded")
    tab.page.mouse.move(300, 200)
    tab.page.mouse.wheel(0, 1500)
    tab.until(lambda: tab.page.evaluate("scrollY") == 1500)

    def draws_in_a_second():
        before = player.evaluate("draws")
        tab.page.wait_for_timeout(1000)
        return player.evaluate("draws") - before

    tab.until(lambda: draws_in_a_second() == 0)
    tab.page.evaluate("scrollTo(0, 0)")
    tab.until(lambda: draws_in_a_second() > 0)

    with tab.page.context.expect_page() as opened:
        tab.click(600, 410)
    whole = Tab(opened.value, tab.address).revealed()
    assert whole.page.url == f"{tab.address}#{rle_link('3o!')}"
    whole.at(0, 3)


def test_a_player_of_a_fractal_stays_at_the_fractal(tab: Tab) -> None:
    tab.open("embed&scenario=brooch").at(2**39 - 1)
    tab.page.wait_for_timeout(1000)
    assert tab.generation() == 2**39 - 1


def test_a_finger_on_a_player_scrolls_the_article(new_tab):
    tab = new_tab(screen="phone")
    article(tab, "embed&scenario=0")
    tab.swipe((150, 350, 150, 50))
    tab.until(lambda: tab.page.evaluate("scrollY") > 100)
