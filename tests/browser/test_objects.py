"""The census and the soup search, on the page's one thread."""

from tab import count, rle_link

R_PENTOMINO = "b2o$2o$bo!"


def test_a_census_goes_to_an_object_and_copies_its_code(tab):
    tab.open(rle_link(R_PENTOMINO, run="no")).at(0)
    tab.press("Control+i")
    tab.choose("Go to block")
    tab.at(1103, "116")
    tab.screen("census")
    tab.choose("Copy xs4_33")
    assert tab.until(lambda: tab.page.evaluate("navigator.clipboard.readText()")) == "xs4_33"


def test_a_search_shows_its_finds_and_opens_one(new_tab):
    tab = new_tab(screen="desktop").open("scenario=empty")
    tab.press("Control+Shift+f")
    tab.choose("Start")
    tab.until(lambda: count(tab.screen("search").crop((150, 200, 1130, 290)), (255, 255, 255)) > 1000)
    tab.choose("block")
    tab.titled("xs4_33")
