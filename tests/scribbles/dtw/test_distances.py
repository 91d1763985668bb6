import numpy as np
import pytest
from dtaidistance import dtw

from scribblescope import InputError, dtw_matrix, dtw_neighbours
from scribblescope.scribbles.dtw.distances import warping_path


def plain_dtw(a, b, band=None, power=1):
    a, b = (np.reshape(side, (len(side), -1)) for side in (a, b))
    table = np.full((len(a) + 1, len(b) + 1), np.inf)
    table[0, 0] = 0
    for i, j in np.ndindex(len(a), len(b)):
        low, high = sorted((0, len(b) - len(a)))
        if band is None or low - band <= j - i <= high + band:
            before = min(table[i, j], table[i + 1, j], table[i, j + 1])
            table[i + 1, j + 1] = (np.abs(a[i] - b[j]) ** power).sum() + before
    return table[-1, -1]


def walks(count, seed, channels=(), longest=25):
    rng = np.random.default_rng(seed)
    sizes = [1, *rng.integers(1, longest, count - 1)]
    return [rng.normal(size=(size, *channels)).cumsum(axis=0) for size in sizes]


@pytest.mark.parametrize("band", [None, 0, 3])
@pytest.mark.parametrize("channels", [(), (2,)])
@pytest.mark.parametrize(("cost", "power"), [("absolute", 1), ("squared", 2)])
def test_the_matrix_is_that_of_the_plain_algorithm(band, channels, cost, power):
    queries, references = walks(4, 0, channels), walks(19, 1, channels)
    expected = np.array([[plain_dtw(q, r, band, power) for r in references] for q in queries])
    assert dtw_matrix(queries, references, band=band, cost=cost) == pytest.approx(expected)
    assert dtw_matrix(references, queries, band=band, cost=cost) == pytest.approx(expected.T)


@pytest.mark.parametrize("band", [None, 5])
def test_the_matrix_is_that_of_dtaidistance(band):
    queries, references = walks(6, 2, longest=200), walks(40, 3, longest=200)
    window = band and band + 1  # its window counts the diagonal
    for cost, inner, power in (("absolute", "euclidean", 1), ("squared", "squared euclidean", 2)):
        expected = [
            [
                dtw.distance_fast(q, r, window=window, inner_dist=inner, use_pruning=False)
                for r in references
            ]
            for q in queries
        ]
        found = dtw_matrix(queries, references, band=band, cost=cost)
        assert found == pytest.approx(np.array(expected) ** power)


@pytest.mark.parametrize("k", [1, 3, 20])
@pytest.mark.parametrize("band", [None, 2])
@pytest.mark.parametrize("channels", [(), (2,)])
@pytest.mark.parametrize("cost", ["absolute", "squared"])
def test_pruning_keeps_the_same_neighbours_even_among_ties(k, band, channels, cost):
    queries = [walk.round() for walk in walks(20, 4, channels, 60)]
    references = [walk.round() for walk in walks(150, 5, channels, 60)] * 2
    matrix = dtw_matrix(queries, references, band=band, cost=cost)
    indices, distances = dtw_neighbours(queries, references, k, band=band, cost=cost)
    assert (indices == np.argsort(matrix, axis=1, kind="stable")[:, :k]).all()
    assert (distances == np.sort(matrix, axis=1)[:, :k]).all()


def test_the_warping_path_costs_the_distance():
    _, first, second = walks(3, 6)
    table, cells = warping_path(first, second)
    cost = np.abs(first[cells[:, 0]] - second[cells[:, 1]]).sum()
    assert cost == pytest.approx(table[-1, -1]) == pytest.approx(plain_dtw(first, second))


def test_no_sequences_give_an_empty_matrix():
    assert dtw_matrix([], [[1.0]]).shape == (0, 1)
    assert dtw_matrix([[1.0]], []).shape == (1, 0)


@pytest.mark.parametrize(
    ("queries", "options", "cause"),
    [
        ([[]], {}, "non-empty"),
        ([1, 2, 3], {}, "non-empty"),
        ([[1, np.nan]], {}, "NaN"),
        ([[[1, 2]]], {}, "channels"),
        ([[1]], {"band": -1}, "band"),
        ([[1]], {"cost": "cubed"}, "cost"),
    ],
)
def test_bad_input_is_named(queries, options, cause):
    with pytest.raises(InputError, match=cause):
        dtw_matrix(queries, [[1, 2]], **options)
