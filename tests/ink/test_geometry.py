import numpy as np
import pytest

from scribblescope.ink.geometry import Paths, arc_length


@pytest.mark.parametrize("count", [2, 9, 193])
def test_a_resampled_point_is_the_mean_of_its_stretch(count):
    rng = np.random.default_rng(count)
    walks = [np.cumsum(rng.normal(size=(size, 2)) @ [1, 1j]) for size in (2, 3, 40, 3000)]
    walks += [np.repeat(walks[2], 3) + 1e6, np.array([0, 1e-320, 5, 5j])]
    for path, found in zip(walks, Paths.of(walks).resample(count), strict=True):
        along = arc_length(path)
        places = np.arange(1, count - 1)[:, None] + (np.arange(2000) + 0.5) / 2000 - 0.5
        means = np.interp(places / (count - 1) * along[-1], along, path).mean(axis=1)
        expected = (np.r_[path[0], means, path[-1]] - path[0]) / along[-1]
        assert found == pytest.approx(expected, abs=1e-6)


def test_a_path_without_length_stays_at_0_and_spoils_no_other():
    found = Paths.of([np.array([3 + 1j]), np.full(4, 2j), np.array([7, 7 + 2j])]).resample(3)
    assert found == pytest.approx(np.array([[0, 0, 0], [0, 0, 0], [0, 0.5j, 1j]]))


def test_turning_counts_both_ways_and_ignores_pauses_and_neighbours():
    paths = Paths.of([np.array([0, 1, 1, 1 + 1j, 2 + 1j]), np.array([5j]), np.array([0, -1j])])
    assert paths.turning() == pytest.approx([np.pi, 0, 0])
    assert paths.lengths == pytest.approx([3, 0, 1])
