from itertools import pairwise, permutations

import numpy as np

from scribblescope import Drawing, Stroke, classify, segment
from scribblescope.ink.geometry import to_path
from scribblescope.scribbles.synthesis.augmentation import join


def test_joined_scribbles_come_apart_in_order(make_strokes):
    right = []
    for seed, pair in enumerate([*permutations((7, 12, 15, 17), 2)] * 2):
        path = 200 * join(*map(to_path, make_strokes(pair, 1, seed)[0]))
        (parts,) = segment(Drawing([Stroke(path.real, path.imag)], units="px"))
        assert (parts[0].start, parts[-1].end) == (0, len(path) - 1)
        assert all(a.start < a.end == b.start for a, b in pairwise(parts))
        right.append(tuple(part.prediction.class_id for part in parts) == pair)
    assert np.mean(right) >= 0.7


def test_single_scribbles_stay_whole_with_the_same_answer(make_strokes):
    strokes, _ = make_strokes(range(1, 21), 5)
    answers = zip(segment(strokes), classify(strokes), strict=True)
    same = [[part.prediction for part in parts] == [answer] for parts, answer in answers]
    assert np.mean(same) >= 0.95


def test_a_chain_of_five_is_split_throughout(make_strokes):
    classes, right = [12, 15, 7, 17, 12], []
    for seed in range(5):
        path = np.zeros(1, dtype=complex)
        for part in map(to_path, make_strokes(classes, 1, seed)[0]):
            path = np.r_[path, part[1:] - part[0] + path[-1]]
        (parts,) = segment(Drawing([Stroke(path.real, path.imag)], units="px"))
        right.append([part.prediction.class_id for part in parts] == classes)
    assert sum(right) >= 2
