import base64
import copy
import doctest
import io
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import lifeplus

WORLDS = [
    ("acorn", {}),
    (5, {}),
    ("xq4_153", {"colour": "cyan", "size": "9x9", "edges": "klein"}),
    ("soup", {"size": "70x40", "edges": "wrap", "seed": 3, "density": 0.3, "colours": "majority"}),
    ("soup", {"size": "30x30", "rule": "345/2/4"}),
    ("glider", {"layer": ["red=block@9,9", "blue=blinker@-9,0"], "move": ["3:+green@4,4", "5:-@9,9"]}),
    ("soup", {"size": "12x10x8", "rule": "4555", "density": 0.2, "move": ["15:+red@1,1,1"]}),
    ("wireworld", {}),
    ("fractal-small", {"levels": 2}),
]


def flags(world):
    listed = ((name, value if isinstance(value, list) else [value]) for name, value in world.items())
    return [f"--{name}={value}" for name, values in listed for value in values]


def same(one, other):
    facts = [(board.generation, board.bounds, board.shape, board.rule, board.colours) for board in (one, other)]
    return facts[0] == facts[1] and np.array_equal(one, other)


def test_the_package_is_the_installed_one_and_its_examples_hold():
    assert "site-packages" in lifeplus.__file__
    results = [doctest.testmod(module) for module in (lifeplus, lifeplus.board, lifeplus.hauls)]
    assert all(result.attempted and not result.failed for result in results)


@pytest.mark.filterwarnings("ignore:.*Golly, which does not have the majority law")
@pytest.mark.parametrize(("source", "world"), WORLDS)
def test_load_takes_what_the_command_line_takes(command, source, world):
    board = lifeplus.load(source, **world).step(20)
    name = "board.rle3" if len(board.shape) == 3 else "board.rle"
    wanted = command("run", source, *flags(world), "-g", 20, "-o", name)
    population, counts = board.population, wanted["population"]
    assert [population, population.red, population.green, population.blue] == [
        counts[key] for key in ("any", "red", "green", "blue")
    ]
    assert population.states == {int(state): cells for state, cells in counts.get("states", {}).items()}
    assert (board.generation, board.rule, board.colours) == (20, wanted["rule"], wanted["colours"])
    assert board.bounds == tuple(wanted["bounds"].values())
    board.save(f"ours-{name}")
    assert Path(f"ours-{name}").read_bytes() == Path(name).read_bytes()


@pytest.mark.parametrize(("source", "world"), WORLDS)
@pytest.mark.parametrize("twin", [lambda board: pickle.loads(pickle.dumps(board)), copy.copy, copy.deepcopy])
def test_a_pickle_or_a_copy_goes_on_as_the_board_does(source, world, twin):
    board = lifeplus.load(source, **world).step(4)
    other = twin(board)
    assert same(other, board) and other.run_length == board.run_length
    assert other.step(16).generation == board.generation + 16
    assert same(other, board.step(16))


def test_a_pickled_history_is_still_a_history():
    history = lifeplus.run("glider", 8, history=True)
    other = pickle.loads(pickle.dumps(history))
    assert other.rule is None and other.generation == 8
    assert other.step(3).population == 9 * 5
    assert np.array_equal(other.to_array(), history.to_array())


def test_a_pickle_holds_a_fractal_and_a_rule_from_a_file(script):
    Path("Flash.rule").write_text(
        "@RULE Flash\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n1,0,0,0,0,2\n2,0,0,0,0,1\n"
    )
    fractal = lifeplus.run("fractal")
    Path("boards").write_bytes(pickle.dumps([lifeplus.loads("A!", rule="Flash.rule"), fractal]))
    Path("Flash.rule").unlink()
    elsewhere = script("""
        import pickle
        flash, fractal = pickle.load(open("boards", "rb"))
        print(flash.step(3).get((0, 0)), fractal.generation, fractal.population)
    """)
    assert elsewhere.stdout.read() == f"2 {fractal.generation} {fractal.population}\n"
    assert pickle.loads(pickle.dumps(fractal.population)).red == fractal.population.red > 10**12


@pytest.mark.parametrize("engine", ["auto", "gpu", "cpu", "hashlife", "reference"])
def test_the_r_pentomino_has_116_cells_at_1103(engine):
    board = lifeplus.loads("b2o$2o$bo!", engine=engine).step(1103)
    assert board.population == 116
    assert engine in ("auto", board.engine)


def test_a_count_may_be_a_float_a_numpy_integer_or_a_power():
    cell = lifeplus.loads("o!", rule="orthogonal").step(1e12).step(np.int32(1)).step("2^50")
    assert cell.generation == 10**12 + 1 + 2**50
    assert cell.population == 4 ** cell.generation.bit_count()


def test_cells_are_set_and_read_by_x_and_y():
    board = lifeplus.load("empty", size=(5, 3))
    board.set((2, -1), "magenta")
    board.set(np.array([-2, 1]), 2)
    assert (board.shape, board.corner, board.get((2, -1))) == ((3, 5), (-2, -1), 5)
    assert board.to_array().tolist() == [[0, 0, 0, 0, 5], [0] * 5, [2, 0, 0, 0, 0]]
    board.set((2, -1), 0)
    assert board.bounds == (-2, 1, 1, 1)


def test_a_board_is_a_source_whose_world_can_be_changed():
    glider = lifeplus.load("glider").step(4)
    other = lifeplus.load(glider, rule="seeds", size=(20, 20))
    assert (other.generation, other.bounds, other.rule, other.shape) == (4, glider.bounds, "B2/S", (20, 20))


@pytest.mark.parametrize("name", ["a.rle", "a.mc", "a.txt", "a.cells", "a.lif", "a.rle.gz", "ä b.png"])
def test_every_format_is_saved_and_loaded(name):
    board = lifeplus.load("acorn").step(30)
    board.save(Path(name), scale=1 if name.endswith("png") else None)
    assert np.array_equal(lifeplus.load(name), board)
    assert np.array_equal(lifeplus.loads(Path(name).read_bytes()), board)


def test_studies_give_the_command_lines_json(command):
    board = lifeplus.load("pulsars", engine="cpu")
    assert board.census() == command("census", "pulsars")
    assert board.analyse() == command("analyse", "pulsars", "--engine", "cpu")
    assert "the least period is 30" in str(board.analyse())
    comparison = board.compare(30, ("gpu", "reference"), every=7)
    assert (comparison["equal"], comparison["generation"], board.generation) == (True, 30, 0)
    assert lifeplus.load("glider-4555").analyse()["shift"] == command("analyse", "glider-4555")["shift"]


def test_predecessors_become_the_board():
    block = lifeplus.load("block", colour="green")
    ancestry = block.predecessor(count=3)
    assert ancestry["result"] == "found" and len(ancestry.boards) == 3
    assert all(ancestor.step().bounds == block.bounds for ancestor in ancestry.boards)
    assert block.predecessor(minimal=True, margin=1).boards[0].population == 3


def test_a_run_is_filmed_and_tabled_and_a_board_is_dived_into():
    end = lifeplus.run("glider", 8, ["a.gif", "a.rle"], csv="a.csv", size=(10, 10), scale=3, colour="red")
    with Image.open("a.gif") as film:
        assert (film.n_frames, film.size) == (9, (30, 30))
    assert len(Path("a.csv").read_text().splitlines()) == 10
    assert same(lifeplus.load("a.rle"), end)
    lifeplus.load("acorn").step(300).save("dive.gif", dive=True, fit=(40, 30), seconds=0.5)
    with Image.open("dive.gif") as film:
        assert film.n_frames > 1 and film.size == (40, 30)


@pytest.mark.parametrize("source", ["copperhead", "empty", "fractal", "wireworld", "snow", "glider-4555"])
def test_a_board_shows_itself(source):
    board = lifeplus.load(source).step(2)
    shown = board._repr_mimebundle_()
    with Image.open(io.BytesIO(base64.b64decode(shown["image/png"]))) as picture:
        assert max(picture.size) <= 800
        assert (len(picture.getcolors(1 << 20)) > 1) == (source != "empty")
    assert f"generation 2, population {board.population}" in shown["text/plain"]


def test_a_picture_is_its_png_and_its_pixels():
    board = lifeplus.load("soup", size=(20, 10))
    picture = board.picture(scale=1)
    assert np.array_equal(picture, board.to_rgb())
    assert np.array_equal(Image.open(io.BytesIO(picture.png)), picture)


@pytest.mark.parametrize(
    ("attempt", "kind", "words"),
    [
        (lambda: lifeplus.load("no-such"), lifeplus.InputError, "cannot read no-such"),
        (lambda: lifeplus.load("a\0b"), lifeplus.InputError, "cannot read a"),
        (lambda: lifeplus.load(np.zeros((2, 2))), lifeplus.InputError, "from_array"),
        (lambda: lifeplus.load("soup"), lifeplus.InputError, "a soup needs a size"),
        (lambda: lifeplus.load("soup", size=(0, 4)), lifeplus.InputError, "size: "),
        (lambda: lifeplus.load("soup", size="1000000x1000000"), lifeplus.LimitError, "soup"),
        (lambda: lifeplus.load("pi", rules="life"), lifeplus.InputError, "`rules` is not an option here; .* rule,"),
        (lambda: lifeplus.load("pi", trust="yes"), lifeplus.InputError, "true or false"),
        (lambda: lifeplus.load("pi", engine="fast"), lifeplus.InputError, "`fast` is not an engine"),
        (lambda: lifeplus.load("pi", engine="gpu", adapter="none"), lifeplus.InputError, "no adapter is called"),
        (lambda: lifeplus.loads("x = 1, y = 1\n?!"), ValueError, "the text:2:1: unexpected `\\?`"),
        (lambda: lifeplus.load("pi").step(-1), lifeplus.InputError, "`-1` is not a whole number"),
        (lambda: lifeplus.load("pi").step(1.5), lifeplus.InputError, "`1.5` is not a whole number"),
        (lambda: lifeplus.load("pi").step(2**64), lifeplus.InputError, "below 2\\^64"),
        (lambda: lifeplus.load("pi").get((99, 0)), lifeplus.InputError, "outside the board"),
        (lambda: lifeplus.load("pi").get((0, 0, 0)), lifeplus.InputError, "0,0,0"),
        (lambda: lifeplus.load("empty").set((2**63 - 1, 0)), lifeplus.InputError, "limit"),
        (lambda: lifeplus.load("pi").set((0, 0), 8), lifeplus.InputError, "there is no state 8"),
        (lambda: lifeplus.load("pi").save("a.doc"), lifeplus.InputError, "cannot tell the format"),
        (lambda: lifeplus.load("pi").save("no/a.rle"), lifeplus.InputError, "cannot write no/a.rle"),
        (lambda: lifeplus.load("pi").save([]), lifeplus.InputError, "name a file"),
        (lambda: lifeplus.load("pi").picture(scale=2, fit="9x9"), lifeplus.InputError, "cannot be used with"),
        (lambda: lifeplus.load("pi").picture(fps=3), lifeplus.InputError, "films"),
        (lambda: lifeplus.load("pi").census(1e9), lifeplus.InputError, "from 0 to 100,000,000"),
        (lambda: lifeplus.load("pi").compare(9, every=0), lifeplus.InputError, "at least 1"),
        (lambda: lifeplus.load("block").predecessor(0), lifeplus.InputError, "from 1 to 64"),
        (lambda: lifeplus.load("block").predecessor(timeout=-1), lifeplus.InputError, "seconds"),
        (lambda: lifeplus.load("crossing").census(), lifeplus.InputError, "is a volume"),
        (lambda: lifeplus.Board(), TypeError, "lifeplus.load"),
    ],
)
def test_a_mistake_is_an_exception_that_names_it(attempt, kind, words):
    with pytest.raises(kind, match=words):
        attempt()


def test_with_no_adapter_the_gpu_is_refused_and_a_volume_still_has_words(script):
    bare = script(
        """
        try:
            lifeplus.load("pi", engine="gpu")
        except lifeplus.GpuError as error:
            print(error)
        print(lifeplus.load("crossing")._repr_mimebundle_())
        """,
        WGPU_BACKEND="noop",
    )
    refusal, shown = bare.stdout.read().splitlines()
    assert "no GPU adapter" in refusal and "It cannot be drawn" in shown


def test_a_notice_is_a_warning_from_the_callers_line():
    with pytest.warns(lifeplus.Notice, match="are for soups") as heard:
        lifeplus.load("glider", seed=2)
    assert heard[0].filename == __file__


def test_a_report_has_a_typed_attribute_for_each_of_its_keys():
    glider = lifeplus.load("glider")
    reports = [glider.census(), glider.analyse(), glider.compare(4, ("cpu", "reference")), glider.predecessor()]
    for report in [*reports, lifeplus.search(3)]:
        declared = set(type(report).__annotations__)
        assert set(report) - {"haul"} <= declared
        assert all(getattr(report, key) == report[key] for key in declared & set(report))
        assert not hasattr(report, "misspelt")
    assert (reports[0].objects, reports[1].period) == (None, 4)


def test_advice_names_keywords_and_a_missing_file_has_its_cause():
    with pytest.raises(lifeplus.InputError, match='use a larger size=, or edges="open"'):
        lifeplus.load("gosper-gun", size=(8, 8))
    with pytest.raises(lifeplus.InputError) as raised:
        lifeplus.load("no such file.rle")
    assert isinstance(raised.value.__cause__, FileNotFoundError)


@pytest.mark.parametrize(
    "call",
    [
        'load("soup", size=(80_000, 80_000), engine="cpu")',
        'load("empty", size=(2048, 2048, 1000), engine="cpu")',
        'load("glider", engine="cpu").picture(fit=(16_000, 16_000))',
        'load("glider", engine="cpu").to_array((0, 0, 60_000, 60_000))',
    ],
)
def test_memory_that_the_system_refuses_is_a_memory_error(call):
    script = f"""
import resource, lifeplus
lifeplus.load("soup", size=(600, 600), engine="cpu").step(2).picture()
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (400 << 20), resource.RLIM_INFINITY))
try:
    lifeplus.{call}
except MemoryError as error:
    print(isinstance(error, lifeplus.LimitError))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "True\n"
