"""A table's strokes and children stay apart, and what the reader assumed is said."""

import json

import pytest

from scribblescope import InputError, ReadOptions, classify, measure_drawing
from scribblescope.ink.formats.table.columns import parse_columns
from tests.ink.making import channel, noted, points, read, refusal


def table(header, *strokes):
    """Each stroke is a template for ten rows, given n from 0 to 9 and y and t that rise with it."""
    rows = (own.format(n=n, y=10 * n, t=f"{10 * n:02}") for own in strokes for n in range(10))
    return "\n".join([header, *rows]).lstrip()


def lengths(text, **options):
    return [[len(stroke) for stroke in drawing.strokes] for drawing in read(text, **options)]


def test_the_files_own_stroke_numbers_reach_the_results():
    drawings = read(table("stroke,x,y", "0,5,{y}", "2.0,50,{y}", "6,90,{y}"))
    assert [record["stroke"] for record in classify(drawings).records()] == [0, 2, 6]
    assert read(table("stroke,x,y", "s4,5,{y}", "s9,50,{y}"))[0].numbers == [4, 9]
    (lettered,) = read(table("stroke,x,y", "a,5,{y}", "b,50,{y}"))
    assert (lettered.numbers, noted(lettered, "numbered in order")) == ([1, 2], True)
    traces = '<ink><trace id="3">1 1,2 2</trace><trace id="8">3 3,4 4</trace></ink>'
    assert read(traces)[0].numbers == [3, 8]


@pytest.mark.parametrize("heading", ["Child code", "pupil", "student", "code", "name", "ID"])
def test_children_who_each_drew_a_stroke_1_stay_apart(heading):
    drawings = read(table(f"{heading},stroke,x,y", "Ann,1,5,{y}", "Bo,1,5,{y}"))
    assert [(d.child, len(d.strokes)) for d in drawings] == [("Ann", 1), ("Bo", 1)]


def test_two_spellings_of_a_name_are_one_child():
    (drawing,) = read(table("child,stroke,x,y", "Zo\xeb,1,5,{y}", "ZOE\u0308,2,50,{y}"))
    assert (drawing.child, drawing.numbers) == ("Zo\xeb", [1, 2])


@pytest.mark.parametrize(
    ("header", "first", "second", "names"),
    [
        ("first name,surname", "Ann,Lee", "Ann,Ray", ["Ann Lee", "Ann Ray"]),
        ("child,task", "A,free", "A,copy", ["A/free", "A/copy"]),
        ("child,task", "A,free", "B,copy", ["A", "B"]),
        ("trial,page", "1,1", "1,2", ["1 1", "1 2"]),
    ],
)
def test_a_further_column_names_a_drawing_where_it_is_needed(header, first, second, names):
    text = table(f"{header},stroke,x,y", first + ",1,5,{y}", second + ",1,5,{y}")
    assert [drawing.name for drawing in read(text)] == names


@pytest.mark.parametrize(
    "text",
    [
        table("Kind,stroke,x,y", "A,1,5,{y}", "B,1,5,{y}"),
        table("Kind,x,y", "1,5,{y}", "2,5,1{t}"),
        table("Kind,x,y", "1,5,{y}", "0,5,1{t}", "1,5,2{t}"),
    ],
)
def test_an_unknown_label_that_would_cut_a_stroke_is_refused_until_it_is_explained(text):
    message = refusal(text)
    assert "line 12: column 'Kind' changes" in message
    assert "--columns Kind=-" in message
    (whole,) = read(text, columns=parse_columns("Kind=-"))
    assert (len(whole.strokes), noted(whole, "Kind")) == (1, False)


def test_an_unknown_column_that_changes_is_named_and_a_steady_one_is_not():
    text = table("stroke,x,y,azimuth,mood,pen type", "1,5,{y},{n},glad,felt", "2,9,{y},3,sad,felt")
    assert "not used: 'azimuth', 'mood';" in read(text)[0].notes[-1]


def test_numbers_that_start_again_point_to_the_column_that_changes_there():
    text = table("Kind,stroke,x,y", "A,1,5,{y}", "A,2,9,{y}", "B,1,5,{y}")
    assert "--columns drawing=Kind" in refusal(text)


@pytest.mark.parametrize(
    ("second", "expected", "note"),
    [
        ("60,{y},3{t}", [10, 10], "a gap in time"),
        ("5,1{t},9{t}", [20], "a pause on one spot"),
        ("5,2{t},2{t}", [20], "time read as"),  # the recorder lost ten samples
        ("5,{y},{t}", [10, 10], "clock starts again"),
    ],
)
def test_lifts_that_only_the_times_show(second, expected, note):
    text = table("x,y,t", "5,{y},{t}", second)
    assert lengths(text) == [expected]
    assert noted(read(text)[0], note)
    assert lengths(text, lifts="none") == [[20]]


def test_a_numbered_stroke_stays_whole_across_a_gap():
    assert lengths(table("stroke,x,y,t", "1,5,{y},{t}", "1,60,{y},9{t}")) == [[20]]


def test_each_trials_own_clock_gives_no_wrong_total():
    (drawing,) = read(table("x,y,t", "5,{y},{t}", "50,{y},{t}"))
    measures = measure_drawing(drawing)
    assert (measures["duration_ms"], measures["in_air_ms"]) == (180, None)


def test_a_lift_in_doubt_is_refused_with_the_option_that_decides():
    timed = table("x,y,t", "5,{y},{t}", "35,1{t},9{t}")
    assert "line 12: no column marks pen lifts" in refusal(timed)
    assert "--lifts 300" in refusal(timed)
    assert (lengths(timed, lifts=300), lengths(timed, lifts="none")) == ([[10, 10]], [[20]])
    untimed = table("x,y", "5,{y}", "5,1{t}", "90,{y}")
    assert "--lifts jumps" in refusal(untimed)
    assert lengths(untimed, lifts="jumps") == [[20, 10]]
    assert "--lifts jumps" in refusal(table("x,y,dt", "5,{y},8", "5,1{t},8", "90,{y},8"))
    assert "needs times" in refusal(untimed, lifts=300)


def test_zero_pressure_inside_a_numbered_stroke():
    def text(zeros):
        return "stroke,x,y,p\n" + "".join(f"1,{x},0,{p}\n" for x, p in enumerate(f"55{zeros}55"))

    assert lengths(text("0000")) == [[8]]
    assert "--columns stroke=- lifts the pen there" in refusal(text("0" * 20))
    assert lengths(text("0" * 20), columns={"stroke": "-"}) == [[2, 2]]
    assert lengths(text("0" * 20), columns={"pressure": "-"}) == [[24]]


def test_lone_flags_among_smooth_hovering_are_taps():
    text = "x,y,pen_down\n" + "".join(f"{x},0,{int(x in (4, 9))}\n" for x in range(14))
    assert channel(read(text)[0], "x") == [[4], [9]]


def test_a_state_that_the_pressure_contradicts_is_refused():
    text = table("x,y,p,pen_state", "5,{y},9,0", "9,{y},0,1")
    assert "--columns pen_down=pen_state or pen_up=pen_state" in refusal(text)
    assert channel(read(text, columns={"pen_up": "pen_state"})[0], "x") == [[5] * 10]


def test_with_no_header_a_column_that_counts_is_not_taken_for_pressure():
    assert "x=1,y=2,stroke=3" in refusal(table("", "5,{y},0", "9,{y},1", "13,{y},2"))
    assert "t=1,x=2,y=3" in refusal(table("", "17171600001{t},5,{y}"))
    flagged = "".join(f"5,{y},{int(y % 10 == 9)}\n" for y in range(20))
    assert "x=1,y=2 and stroke_end=3" in refusal(flagged)
    assert lengths(flagged, columns=parse_columns("x=1,y=2,stroke_end=3")) == [[10, 10]]


def test_a_whiteboards_points_count_from_the_lines_place():
    assert points(read('[{"x": 7, "y": 9, "points": [[0, 0], [1, 2]]}]')[0]) == [[(7, 9), (8, 11)]]


def test_y_and_time_are_assumed_aloud_or_given():
    text = table("x,y,t,tilt_y", "5,{y},{t}0,20")
    assert noted(read(text)[0], "--y-axis up")
    (drawing,) = read(text, y_axis="up", time_unit="0.1ms")
    (stroke,) = drawing.strokes
    assert (stroke.y[-1], stroke.t[-1], stroke.tilt_y[0], drawing.notes) == (-90, 90, -20, ())


@pytest.mark.parametrize("wrong", [{"time_unit": "0ms"}, {"lifts": "all"}, {"y_axis": "left"}])
def test_a_wrong_option_is_refused(wrong):
    with pytest.raises(InputError, match=", not '"):
        ReadOptions(**wrong)


@pytest.mark.parametrize(("time", "note"), [("1.60123E+12", "rounded away"), ("7", "not advance")])
def test_a_stopped_clock_is_said(time, note):
    (drawing,) = read(table("x,y,time", "5,{y}," + time))
    assert (drawing.strokes[0].t, noted(drawing, note)) == (None, True)


def test_lists_of_different_lengths_are_refused():
    assert "line 2: 'y' lists 1 values, but x lists 2" in refusal('x,y\n"[1, 2]",[3]\n')
    assert "different lengths" in refusal('{"x": [1, 2], "y": [3]}')


def test_a_fault_among_nested_points_names_the_point():
    assert "point 2: y is empty" in refusal('[{"x": 1, "y": 1}, {"x": 2}]')


def test_lists_under_names_can_be_named_as_children():
    text = json.dumps({name: [{"x": 1, "y": 2}] for name in "AB"})
    assert noted(read(text)[0], "not used: 'key'")
    assert [(d.child, points(d)) for d in read(text, columns={"child": "key"})] == [
        ("A", [[(1, 2)]]),
        ("B", [[(1, 2)]]),
    ]
