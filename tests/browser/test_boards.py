"""Boards in the browser, against the native reference engine, and as they are drawn."""

import re
from collections.abc import Callable

import pytest
from PIL import ImageChops
from tab import GLIDER, Tab, cells, count, native, picture, rle_link

# A link, the same source on the command line, and the generations.
BOARDS = [
    ("scenario=0", ["0"], 48),
    ("scenario=chessboard", ["chessboard"], 5),
    ("soup=300x270&edges=wrap&seed=3", ["soup", "--size", "300x270", "--edges", "wrap", "--seed", 3], 40),
    (
        "soup=70x50&edges=open,left=reflect&colours=majority&rule=B36/S23",
        [
            "soup",
            "--size",
            "70x50",
            "--edges",
            "open,left=reflect",
            "--colours",
            "majority",
            "--rule",
            "B36/S23",
        ],
        8,
    ),
    ("scenario=star-wars", ["star-wars"], 9),
    ("scenario=snow", ["snow"], 24),
    (
        "soup=60x50&edges=wrap&rule=Bosco",
        ["soup", "--size", "60x50", "--edges", "wrap", "--rule", "Bosco"],
        3,
    ),
    ("soup=40x30&rule=/2/200", ["soup", "--size", "40x30", "--rule", "/2/200"], 20),
    ("soup=40x30&rule=JvN29", ["soup", "--size", "40x30", "--rule", "JvN29"], 9),
    (
        "soup=50x50&rule=R20,C2,S1-200,B100-200,NN",
        ["soup", "--size", "50x50", "--rule", "R20,C2,S1-200,B100-200,NN"],
        2,
    ),
    ("scenario=bolide", ["bolide"], 1),
    ("scenario=crossing", ["crossing"], 12),
]

AS_HARDWARE = """if (window.GPUAdapterInfo) {
    Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
}"""


@pytest.mark.parametrize("graphics, engine", [("webgpu", "gpu"), ("webgl", "cpu")])
def test_every_cell_is_as_on_the_reference_engine(new_tab, graphics, engine):
    tab = new_tab(graphics).open("scenario=empty")
    for link, source, generations in BOARDS:
        tab.follow(f"{link}&generation={generations}&run=no&engine={engine}").at(generations)
        tab.runs_on(f"{engine}: ")
        assert tab.save() == cells(native(*source, "-g", generations)), link


def test_on_hardware_the_shaders_step_the_board_unasked(new_tab):
    tab = new_tab("webgpu")
    tab.page.add_init_script(AS_HARDWARE)
    tab.open("scenario=1&generation=20&run=no").at(20)
    tab.runs_on("gpu: ")
    assert "software" not in tab.page.locator("#engine").text_content()
    assert tab.save() == cells(native("1", "-g", 20))


def test_the_gpu_and_the_cpu_run_side_by_side_and_look_alike(new_tab):
    tab = new_tab("webgpu").open("soup=64x64&edges=wrap&run=no&engine=gpu&palette=pure&grid=no")
    tab.at(0)
    tab.press("c", "Tab")
    tab.at(16)
    screen = tab.screen("compare")
    left, right = (count(screen.crop((x, 100, x + 504, 690)), (0, 255, 255)) for x in (0, 504))
    assert left == right > 1000


def test_hashlife_reaches_the_fractal_and_dives_to_its_cells(tab, tmp_path):
    tab.open("scenario=fractal&palette=pure").at(471_219_269_046)
    tab.runs_on("hashlife")
    (tmp_path / "web.mc").write_bytes(tab.download("Control+s", name="fractal.mc"))
    for source in ["fractal", tmp_path / "web.mc"]:
        native(source, "-o", tmp_path / f"{len(str(source))}.png", "--fit", "400x400", engine="hashlife")
    one, other = (picture(path.read_bytes()) for path in tmp_path.glob("*.png"))
    assert one.tobytes() == other.tobytes()
    from_afar = count(tab.screen("fractal"), (0, 255, 0))
    tab.press("j")
    tab.until(lambda: count(tab.screen(), (0, 255, 0)) > 5 * from_afar)


def test_a_block_is_drawn_where_the_link_looks_in_every_look(each_tab):
    block = rle_link("2C$2C!", palette="pure", grid="no", view="1,1,50.4,1")
    tab = each_tab.open(block)
    tab.until(lambda: count(tab.screen(), (255, 255, 0)) == 40 * 40)
    screens = []
    for look in ["decomposed", "symbols", "glow=1&trails=20", "colour-by=age", "colour-by=activity&glow=1"]:
        last = tab.screen()
        tab.follow(f"{block}&{look}")
        tab.until(lambda: ImageChops.difference(tab.screen(), last).crop((0, 70, 1000, 690)).getbbox())  # noqa: B023
        tab.frames(5)
        screens.append(tab.screen())
    assert count(screens[0], (255, 0, 0)) == count(screens[0], (0, 255, 0)) > 0
    assert count(screens[1], (255, 255, 255)) > 500_000
    assert tab.page.locator("#message").text_content() == ""


def test_a_volume_is_drawn_as_the_native_program_draws_it(each_tab, graphics, tmp_path):
    tab = each_tab.open("scenario=crossing&generation=5&run=no")
    tab.at(5)
    tab.until(lambda: count(tab.screen(f"volume-{graphics}"), (11, 12, 15)) > 100_000)
    theirs = picture(tab.download("Control+e", "Enter"))
    native("crossing", "-g", 5, "-o", tmp_path / "native.png")
    differences = ImageChops.difference(theirs, picture((tmp_path / "native.png").read_bytes()))
    assert sum(differences.convert("L").histogram()[8:]) < theirs.width * theirs.height / 500


def test_the_studio_makes_another_fractal(tab):
    tab.open("scenario=empty").press("Control+f")
    tab.titled("Brooch")
    tab.choose("Surprise me")
    tab.titled("A fractal - generation [0-9,]{12}")
    tab.screen("studio")


def test_a_predecessor_is_found_and_becomes_the_board(tab):
    tab.open(rle_link("3o$obo$3o!")).at(0, 8)
    tab.press("Control+b", "Enter")
    tab.says("found one predecessor")
    tab.at(1, 8)


def test_the_computer_answers_a_move(tab):
    tab.open("scenario=empty").press("Control+g", "Space")
    tab.titled("The game - 2 moves")
    tab.screen("game")
    assert re.search(r"1\. pass +\S+", tab.download("Control+s").decode())


def test_the_page_answers_during_long_work_which_can_be_cancelled(tab):
    """A search that held the page would end with a message, and the run would never end."""
    tab.open("soup=48x48&edges=wrap&run=no").at(0)

    def jobs():
        return tab.screen().crop((120, 696, 700, 720)).getcolors(1 << 16)

    tab.until(lambda: len(jobs()) == 1)
    tab.press("Control+b", "Enter")
    tab.until(lambda: len(jobs()) > 1)
    tab.screen("searching")
    tab.choose("Cancel")
    tab.until(lambda: len(jobs()) == 1)
    assert tab.page.locator("#message").text_content() == ""

    tab.follow("soup=1024x1024&edges=wrap&run=no&generation=1e12").titled("generation [1-9]")
    tab.press("Enter")
    tab.follow(rle_link(GLIDER)).at(0, "5 ")


def test_a_size_that_is_typed_without_enter_centres_the_gun(new_tab: Callable[..., Tab]) -> None:
    gun = "\n".join(line for line in native("figure:gosper-gun").splitlines() if not line.startswith("#"))
    tab = new_tab(screen="desktop").open(rle_link(gun))
    tab.at(0, "36 ")
    tab.choose("World")
    tab.choose("Board size", "textbox")
    tab.page.keyboard.type("64x48")
    tab.page.mouse.click(*tab.middle("Board"))
    tab.says("moved to the middle")
    tab.titled(r"\* - generation 0, population 36 ")
    tab.screen("centred")
    assert tab.save() == cells(native("-", "--size", "64x48", text=gun))
