import numpy as np
import pytest

from scribblescope import make_method
from scribblescope.scribbles.methods.thesis import angle_vector, augment_path, fix_length, normalise


def test_a_stroke_is_centred_and_scaled_with_its_aspect():
    assert normalise(np.array([10 + 10j, 50 + 20j])) == pytest.approx([-1 - 0.25j, 1 + 0.25j])
    assert normalise(np.array([7 + 7j])) == [0]


def test_both_ends_are_padded_or_cut_alike():
    assert fix_length(np.arange(3), 7).tolist() == [0, 0, 0, 1, 2, 2, 2]
    assert fix_length(np.arange(7), 3).tolist() == [2, 3, 4]
    assert len(fix_length(np.arange(4))) == len(fix_length(np.arange(999))) == 500


def test_the_angle_vector_is_each_steps_direction():
    path = np.array([0, 1, 1 + 1j, 1 + 1j, 1j, 0])
    assert angle_vector(path) == pytest.approx([0, 0, 0.5, 0, 1, -0.5])


def test_only_classes_without_a_slant_are_turned_freely():
    rng, level = np.random.default_rng(0), np.array([-1 + 0j, 1])

    def slants(number):
        ends = np.array([augment_path(level, number, rng)[1] for _ in range(200)])
        return np.abs(np.angle(ends**2, deg=True)) / 2

    free = [number for number in range(1, 21) if slants(number).max() > 5.01]
    assert free == [1, 5, *range(9, 21)]
    assert slants(3).max() == pytest.approx(5)


@pytest.mark.parametrize(("name", "size"), [("cnn0", 250_000), ("cnn1", 2_660_000)])
def test_the_networks_have_the_thesis_sizes(name, size):
    pytest.importorskip("torch", reason="needs the [train] extra")
    network = make_method("scribbles", name).build(20)
    assert sum(part.numel() for part in network.parameters()) == pytest.approx(size, rel=0.02)


def test_the_draw_of_references_is_equal_across_classes(make_strokes):
    strokes, labels = make_strokes([3, 3, 3, 3, 15], 2)
    method = make_method("scribbles", "knn-dtw", per_class=5).fit(strokes, labels)
    assert np.bincount(method.state_["labels"]).tolist() == [5, 5]


def test_aligned_dtw_learns_from_a_handful_whatever_the_pose(make_strokes):
    classes = [1, 2, 3, 5, 7, 12, 15, 20]
    method = make_method("scribbles", "knn-dtw-aligned").fit(*make_strokes(classes, 4))
    assert method.score(*make_strokes(classes, 10, seed=1)) >= 0.85
