import numpy as np
import pytest

import lifeplus

SHAPES = [(1, 1), (3, 200), (130, 67), (64, 64), (5, 7, 3), (9, 70, 40)]


def states(shape):
    return np.random.default_rng(sum(shape)).integers(0, 8, shape, dtype=np.uint8)


def as_rgb(cells):
    return np.stack([(cells >> plane & 1) * np.uint8(255) for plane in range(3)], axis=-1)


@pytest.mark.parametrize("shape", SHAPES)
def test_states_and_rgb_go_there_and_back(shape):
    cells = states(shape)
    for board in (lifeplus.from_array(cells), lifeplus.from_rgb(as_rgb(cells))):
        assert board.shape == shape and board.population == np.count_nonzero(cells)
        assert board.to_array().dtype == np.uint8 and np.array_equal(board.to_array(), cells)
        assert np.array_equal(board.to_rgb(), as_rgb(cells))
        assert board.get(board.corner) == cells.flat[0]


@pytest.mark.parametrize("engine", ["cpu", "gpu"])
def test_a_torus_steps_as_numpy_does(engine):
    planes = as_rgb(states((50, 300))) > 0
    board = lifeplus.from_rgb(planes, edges="wrap", engine=engine).step(9)
    for _ in range(9):
        nine = sum(np.roll(planes, (y, x), (0, 1)).astype(int) for y in (-1, 0, 1) for x in (-1, 0, 1))
        planes = (nine == 3) | (planes & (nine == 4))
    assert np.array_equal(board.to_rgb() > 0, planes)


@pytest.mark.parametrize(
    "change",
    [
        lambda cells: cells.T,
        lambda cells: cells[::-2, 1::3],
        lambda cells: cells.astype(">i8"),
        lambda cells: cells.astype(np.int8),
        lambda cells: np.broadcast_to(cells[0], (4, 31)),
        lambda cells: np.asmatrix(cells).view(np.ndarray),
        lambda cells: cells.tolist(),
    ],
)
def test_any_layout_and_any_integers_will_do(change):
    cells = change(states((20, 31)))
    assert np.array_equal(lifeplus.from_array(cells), cells)


@pytest.mark.parametrize("shape", [(6, 9), (4, 6, 9)])
def test_true_is_a_live_cell_of_the_colour(shape):
    alive = states(shape) > 4
    assert np.array_equal(lifeplus.from_array(alive), alive * 7)
    assert np.array_equal(lifeplus.from_array(alive, colour="blue"), alive * 4)


def test_under_a_rule_of_states_true_is_state_1():
    assert lifeplus.from_array([[True, False]], rule="/2/3").to_array().tolist() == [[1, 0]]


@pytest.mark.parametrize("engine", ["cpu", "gpu"])
def test_all_256_states_go_there_and_back_and_fade(engine):
    cells = np.arange(256).reshape(16, 16)
    board = lifeplus.from_array(cells, rule="/8/256", engine=engine)
    assert np.array_equal(board.to_array(), cells) and board.get((7, 7)) == 255
    assert board.population.states[200] == 1
    assert np.array_equal(board.step().to_array(), np.where(cells > 0, (cells + 1) % 256, 0))
    with pytest.raises(lifeplus.InputError, match="255"):
        lifeplus.from_array(cells, rule="/8/255")


def test_a_channel_is_alive_from_128():
    assert lifeplus.from_rgb([[[127, 128, 255], [200, 0, 1]]]).to_array().tolist() == [[6, 1]]


def test_an_array_may_be_put_in_the_middle_of_a_larger_or_an_open_board():
    blinker = [[0, 0, 0], [1, 1, 1], [0, 0, 0]]
    assert lifeplus.from_array(blinker, size=(9, 9)).bounds == (-1, 0, 3, 1)
    assert lifeplus.from_array(blinker, edges="open").step().shape == (3, 1)


def test_a_region_may_reach_beyond_the_board_or_into_a_fractal():
    cells = states((4, 6))
    assert np.array_equal(lifeplus.from_array(cells).to_array((-5, -3, 10, 6)), np.pad(cells, [(1, 1), (2, 2)]))
    assert not lifeplus.from_array(cells).to_array((100, 100, 2, 2)).any()
    far = lifeplus.loads("o!", rule="orthogonal", engine="hashlife").step(2**40 + 1)
    assert far.to_array((2**40 - 1, -1, 3, 3)).tolist() == [[0, 7, 0], [7, 0, 7], [0, 7, 0]]
    with pytest.raises(lifeplus.LimitError, match="ask for a smaller region"):
        far.to_array()


@pytest.mark.parametrize(
    ("make", "given", "words"),
    [
        (lifeplus.from_array, np.zeros(5, int), r"shape is \(5,\)"),
        (lifeplus.from_array, 3, r"shape is \(\)"),
        (lifeplus.from_array, np.zeros((2, 2, 2, 2), int), "shape is"),
        (lifeplus.from_array, np.zeros((0, 4), int), "each of at least 1"),
        (lifeplus.from_array, np.zeros((2, 2)), "dtype is float64"),
        (lifeplus.from_array, [["a"]], "dtype is <U1"),
        (lifeplus.from_array, [[None]], "dtype is object"),
        (lifeplus.from_array, [[1, 2], [3]], "not an array"),
        (lifeplus.from_array, np.array([[0, 0, 0], [0, 0, 8]], np.uint8), "8 in row 1, column 2"),
        (lifeplus.from_array, [[256]], "has 256"),
        (lifeplus.from_array, [[-1]], "has -1"),
        (lifeplus.from_array, np.full((5, 5, 3), 255, np.uint8), "use from_rgb"),
        (lifeplus.from_rgb, np.zeros((4, 4), int), r"\(height, width, 3\)"),
        (lifeplus.from_rgb, np.zeros((4, 4, 4), int), r"\(height, width, 3\)"),
        (lifeplus.from_rgb, np.zeros((4, 4, 3), np.float32), "array >= 0.5"),
        (lifeplus.from_rgb, np.full((1, 1, 3), 300), "has 300"),
        (lambda cells: lifeplus.from_array(cells, rule="/2/3"), [[5]], "state"),
        (lambda cells: lifeplus.from_array(cells, size=(2, 2)), np.ones((5, 5), int), "2×2"),
    ],
)
def test_a_wrong_array_is_refused_by_name(make, given, words):
    with pytest.raises(lifeplus.InputError, match=words):
        make(given)
