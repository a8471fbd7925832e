"""A player in an article, and a phone."""

from playwright.sync_api import expect
from tab import Tab, count, rle_link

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


def swipe(tab, *fingers):
    """Each finger goes from one place to another."""
    session = tab.page.context.new_cdp_session(tab.page)
    for step in range(4):
        points = [
            {"id": number, "x": x + (to_x - x) * step / 3, "y": y + (to_y - y) * step / 3}
            for number, (x, y, to_x, to_y) in enumerate(fingers)
        ]
        session.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points})
        tab.frames()
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    tab.frames()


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
    swipe(tab, (150, 350, 150, 50))
    tab.until(lambda: tab.page.evaluate("scrollY") > 100)


def test_fingers_pinch_pan_and_draw(new_tab):
    tab = new_tab(screen="phone").open(rle_link("2C$2C!", palette="pure", grid="no", view="1,1,39,1"))
    tab.at(0, 4)

    def block():
        """Its left and its width, in the screen's own pixels."""
        screen = tab.screen()
        row = [x for x in range(screen.width) if screen.getpixel((x, 800)) == (255, 255, 0)]
        return row and (row[0], len(row))

    tab.until(lambda: block() == (370, 40))
    swipe(tab, (155, 405, 115, 405), (235, 405, 275, 405))
    left, width = block()
    assert 60 <= width <= 82
    swipe(tab, (100, 300, 160, 300))
    assert 80 <= block()[0] - left <= 120

    tab.page.touchscreen.tap(98, 748)
    tab.frames()
    swipe(tab, (100, 200, 90, 200), (200, 200, 210, 200))
    tab.at(0, "4 ")
    swipe(tab, (50, 600, 300, 600))
    tab.titled(r"\* - generation 0, population 1\d ")
    assert count(tab.screen("phone"), (255, 255, 255)) > 10_000
