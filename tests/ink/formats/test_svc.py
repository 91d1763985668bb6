import pytest

from tests.ink.making import channel, noted, points, read, refusal

SAMPLES = """10 20 1000 0 900 450 0
11 21 1008 1 900 450 50
12 22 1016 1 900 450 60
13 23 1024 0 900 450 0
14 24 1032 1 900 450 70
"""


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"5\n{SAMPLES}", "a.txt"),
        (f"6\r\n{SAMPLES}\r\n".replace(" ", "\t"), "a.svc"),
        (SAMPLES, "a.SVC"),
        (f"5\n{SAMPLES}".replace(" ", ",000000 "), "a.svc"),
    ],
)
def test_samples_in_the_air_are_not_ink(text, name):
    (drawing,) = read(text, name)
    assert points(drawing) == [[(11, 21), (12, 22)], [(14, 24)]]
    assert channel(drawing, "t") == [[1008, 1016], [1032]]
    assert channel(drawing, "pressure") == [[50, 60], [70]]


def test_the_order_of_coordinates_is_said_or_chosen():
    assert "x was assumed" in read(SAMPLES, "a.svc")[0].notes[0]
    (drawing,) = read(SAMPLES, "a.svc", svc_order="yx", y_axis="down", time_unit="ms")
    assert (points(drawing)[1], drawing.notes) == ([(24, 14)], ())


def test_samples_beyond_the_count_are_read_with_a_note():
    (drawing,) = read(f"4\n{SAMPLES}", "a.svc", y_axis="up")
    assert points(drawing)[1] == [(14, -24)]
    assert noted(drawing, "more samples than")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"9\n{SAMPLES}", "line 1: the file announces 9 samples but holds 5"),
        (f"5\n{SAMPLES[:-4]}", "line 6: this row has 6 cells, not 7"),
        (
            SAMPLES.replace("1016 1", "1016 2"),
            "line 3: the fourth number, pen down, must be 0 or 1",
        ),
        (SAMPLES.replace("12 22", "12 nan"), "line 3: y is 'nan', which is not a number"),
        ("0\n", "holds no strokes"),
    ],
)
def test_refusals(text, message):
    assert message in refusal(text, "a.svc")
