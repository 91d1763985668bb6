import numpy as np

from scribblescope.figures.evidence import PARTS, locate_items

PLACES = np.array([[0.5, 0.2], [0.5, 0.3], [0.5, 0.7]])


def locate(**chances):
    parts = np.zeros((len(PLACES), len(PARTS)))
    for part, values in chances.items():
        parts[:, PARTS.index(part)] = values
    return locate_items(parts, PLACES)


def test_the_mouth_is_the_curve_beside_the_eyes_not_the_belt():
    assert locate(eye=[0.9, 0, 0], mouth=[0, 0.6, 0.9])["7c"] == (0.5, 0.3)
    assert locate(mouth=[0, 0.6, 0.9])["7c"] == (0.5, 0.7)


def test_a_part_that_was_not_seen_is_not_pointed_at():
    found = locate(leg=[0, 0, 0.9], arm=[0, 0.1, 0])
    assert (found["2"], found["3"], found["14a"]) == ((0.5, 0.7), None, None)
