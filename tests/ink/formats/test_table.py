import io

import pytest

from scribblescope import InputError, ReadOptions
from scribblescope.core import text as text_module
from scribblescope.ink.formats.table import cells
from scribblescope.ink.formats.table import reading as table
from scribblescope.ink.reading import read_stream
from tests.ink.making import channel, noted, ods, ods_row, points, read, refusal, workbook

HEADER = ["stroke", "x", "y", "t", "pressure"]
ROWS = [[1, 1010.5, 2, 0, 0.5], [1, 1020, 4.25, 16, 0.75], [2, 30, 6, 500, 0.5], [2, 40, 8, 516, 1]]
CLEAN = "".join(",".join(map(str, row)) + "\n" for row in [HEADER, *ROWS])
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1010", "1.010").replace("1020", "1.020"),
    "quoted decimal commas": '"' + GERMAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "byte-order mark and capitals": f"\ufeff{CLEAN.upper()}",
    "title and empty rows": "Study 4; wave 2\n;;;;\n" + GERMAN.replace("\n", "\n;;;;\n"),
    "NumPy's header": "# " + CLEAN.replace(",", " "),
    "empty first column": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "remarks and a repeated header": CLEAN.replace("\n2,30", f"\n# rest\n{','.join(HEADER)}\n2,30"),
    "other names": CLEAN.replace(",".join(HEADER), "Stroke ID,PosX,PosY,Time [ms],Force"),
    "a row of units": CLEAN.replace("pressure\n", "pressure\n-,px,px,ms,-\n"),
    "Excel": workbook(notes=[["About"]], ink=[["Title"], [], HEADER, *ROWS]),
    "Excel, with text that has decimal commas": workbook(
        ink=[HEADER, [1, "1.010,5", 2, 0, 0.5], [1, 1020, "4,25", 16, "0,75"], *ROWS[2:]]
    ),
    "LibreOffice": ods("".join(ods_row(*row) for row in [HEADER, *ROWS])),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(name):
    (drawing,) = read(SAVED[name])
    assert points(drawing) == [[(1010.5, 2), (1020, 4.25)], [(30, 6), (40, 8)]]
    assert channel(drawing, "t") == [[0, 16], [500, 516]]
    assert channel(drawing, "pressure") == [[0.5, 0.75], [0.5, 1]]


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("pen_down", "0 1 1 0 1 1", [[1, 2], [4, 5]]),
        ("Pen Down", "FALSCH WAHR WAHR FALSCH WAHR WAHR", [[1, 2], [4, 5]]),
        ("pen_status", "0.000 1.000 1.000 0.000 1.000 1.000", [[1, 2], [4, 5]]),
        ("in_air", "1 0 0 1 0 0", [[1, 2], [4, 5]]),
        ("pressure", "0 9 9 0 9 9", [[1, 2], [4, 5]]),
        ("pressure", "0 0 0 0 0 0", [[0, 1, 2, 3, 4, 5]]),
        (
            "event",
            "pointermove pointerdown pointermove pointerup pointermove pointerdown",
            [[1, 2, 3], [5]],
        ),
        ("action", "start move move start move end", [[0, 1, 2], [3, 4, 5]]),
        ("type", "pen pen pen pen pen pen", [[0, 1, 2, 3, 4, 5]]),
        ("idx", "0 0 0 1 1 1", [[0, 1, 2], [3, 4, 5]]),
        ("idx", "0 1 2 3 4 5", [[0, 1, 2, 3, 4, 5]]),
    ],
)
def test_what_tells_strokes_apart(name, values, expected):
    rows = "".join(f"{x},7,{value}\n" for x, value in enumerate(values.split()))
    assert channel(read(f"x,y,{name}\n{rows}")[0], "x") == expected


def test_a_numbered_stroke_keeps_its_landing_but_not_its_time_in_the_air():
    rows = zip("1111222222", "0550000550", strict=True)
    (drawing,) = read(
        "stroke,p,x,y\n" + "".join(f"{s},{p},{x},0\n" for x, (s, p) in enumerate(rows))
    )
    assert channel(drawing, "x") == [[0, 1, 2, 3], [7, 8, 9]]
    assert noted(drawing, "in the air")


def test_a_column_of_an_unknown_name_gets_a_note_and_can_be_named():
    text = "a,b,seg\n1,2,1\n3,4,2\n"
    assert "no x and y columns (it has a, b, seg); --columns" in refusal(text)
    assert "were not used: 'seg'" in read(text, columns={"x": "a", "y": "b"})[0].notes[-1]
    (drawing,) = read(text, columns={"x": "B", "y": "1", "stroke": "seg"}, y_axis="down")
    assert (points(drawing), drawing.notes) == ([[(2, 1)], [(4, 3)]], ())
    assert "no column 'when'" in refusal(text, columns={"x": "a", "y": "b", "t": "when"})


def test_a_column_can_be_left_out():
    text = "x,y,time\n1,2,morning\n"
    assert "--columns t=- leaves the column out" in refusal(text)
    assert channel(read(text, columns={"t": "-"})[0], "t") == [None]


def test_drawings_are_named_and_merged_cells_repeat():
    drawings = read("child,trial,x,y\nA,1,1,1\n,,2,2\n,2,3,3\nB,2,4,4\n")
    assert {d.name: channel(d, "x") for d in drawings} == {
        "A/1": [[1, 2]],
        "A/2": [[3]],
        "B/2": [[4]],
    }


def test_each_sheet_of_ink_is_read_and_the_others_are_named():
    drawings = read(workbook(a=[HEADER, *ROWS], b=[HEADER, *ROWS], c=[["u", "v"]], empty=[]))
    assert [drawing.name for drawing in drawings] == ["a/1", "b/1"]
    assert noted(drawings[0], "sheet 'c' has no x and y columns, and was left out")
    assert "line 2: y is empty (sheet 'b')" in refusal(workbook(b=[["x", "y"], [1]]))


def test_units_canvas_and_brush():
    (drawing,) = read("x_cm,y_cm,canvas_width,canvas_height,brush_size,color\n1,2,21,29,0.2,red\n")
    assert (points(drawing), drawing.units, drawing.canvas) == ([[(10, 20)]], "mm", (210, 290))
    assert (drawing.strokes[0].brush_size, drawing.strokes[0].colour) == (2, "red")
    assert read("x,y\n1,2\n", units="mm")[0].units == "mm"


@pytest.mark.parametrize(
    ("name", "values", "said"),
    [
        ("t", ["100", "108", "116"], True),
        ("t", ["1717160000100", "1717160000108", "1717160000116"], False),
        ("t", ["0.1", "0.108", "0.116"], True),
        ("t", ["100000", "108000", "116000"], True),
        ("time in s", ["1", "1.008", "1.016"], False),
        ("dt", ["", "8", "8"], True),
        (
            "time",
            ["2024-05-31T23:59:59.992Z", "2024-06-01T00:00:00Z", "2024-06-01 00:00:00.008"],
            False,
        ),
        ("time", ["0:59.992", "1:00", "00:01:00.008"], False),
    ],
)
def test_time_becomes_milliseconds(name, values, said):
    (drawing,) = read(f"x,y,{name}\n" + "".join(f"1,2,{value}\n" for value in values))
    t = drawing.strokes[0].t
    assert t - t[0] == pytest.approx([0, 8, 16], abs=0.01)
    assert noted(drawing, "time read as") == said


def test_a_frame_counter_is_not_taken_for_milliseconds_in_silence():
    text = "x,y,t\n1,2,0\n1,2,1\n1,2,2\n"
    assert noted(read(text)[0], "time read as milliseconds; --time-unit says otherwise")
    assert channel(read(text, time_unit="s")[0], "t") == [[0, 1000, 2000]]


def test_with_no_header_a_table_is_one_stroke():
    (drawing,) = read("1,2,0.5,16\n3,4,0,17\n5,6,0.5,16\n")
    assert points(drawing) == [[(1, 2), (3, 4), (5, 6)]]
    assert channel(drawing, "t") == [[16, 33, 49]]
    assert "x, y, pressure, ms since the last point" in drawing.notes[0]
    (mouse,) = read("Scribble\n1,5;2;0;16\n")
    assert (points(mouse), channel(mouse, "pressure")) == ([[(1.5, 2)]], [None])
    assert points(read("0,1,2\n", columns={"x": "2", "y": "3"})[0]) == [[(1, 2)]]


def test_with_no_header_a_rising_fourth_column_is_a_clock():
    (drawing,) = read("".join(f"1,2,0.5,{16 * step}\n" for step in range(10)))
    assert drawing.strokes[0].t[-1] == 144


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\nNaN,4\n", "line 3: x is 'NaN', which is not a number"),
        ("x,y\n1,2\n#N/A,#N/A\n", "line 3: x is '#N/A'"),
        ("x,y\n1,2\n3\n", "line 3: y is empty"),
        ("x,y,t\n1,2,0\n3,4,\n", "line 3: t is empty"),
        ("x,y,dt\n1,2,8\n3,4,\n5,6,8\n", "line 3: t is empty"),
        (",2,0.5,16\n3,4,0.5,16\n", "line 1: x is empty"),
        ("x,y\n1,5,2,5\n", "line 2: this row has 4 cells, not 2; with decimal commas"),
        ("x (mm) y (mm) t\n1 2 3\n", "line 2: this row has 3 cells, not 5"),
        ("x,y\n", "a header but no points"),
        ("x,y,X\n1,2,3\n", "two columns are named like x"),
        ("x_mm,y_px\n1,2\n", "different units"),
        ("1,2,3,4,5\n", "with no header, the columns must be"),
        ("x,y,pen_down\n1,2,maybe\n", "line 2: pen_down is 'maybe'"),
        ("x,y,pen_down\n1,2,0\n", "holds no strokes"),
        ("stroke,x,y\n1,1,1\n,2,2\n", "line 3: stroke is empty"),
        ("stroke,x,y\n1,1,1\n2,2,2\n1,3,3\n", "line 4: stroke '1' resumes"),
        ("drawing,x,y\na,1,1\nb,2,2\na,3,3\n", "line 4: drawing 'a' resumes"),
    ],
)
def test_refusals_name_the_line_and_the_cause(text, message):
    assert message in refusal(text, "a.csv")


@pytest.fixture
def long_table(monkeypatch):
    monkeypatch.setattr(text_module, "_CHUNK_BYTES", 256)
    monkeypatch.setattr(cells, "_BLOCK_ROWS", 107)
    monkeypatch.setattr(table, "CHUNK_ROWS", 20)
    rows = [f"{'' if n % 6 else n // 6};{n // 3};{n};0;{n * 8000}\n" for n in range(6000)]
    return "drawing;stroke;x;y;t\n" + "".join(rows)


def test_a_long_table_is_streamed_with_the_same_result(long_table):
    stream = io.BytesIO(long_table.encode())
    items = read_stream(stream, "a.csv", ReadOptions())
    drawings = [next(items)]
    assert stream.tell() < len(long_table) / 10
    drawings += items
    assert [d.name for d in drawings] == [str(n) for n in range(1000)]
    strokes = [[n, n + 1, n + 2] for n in range(0, 6000, 3)]
    assert [x for d in drawings for x in channel(d, "x")] == strokes
    assert channel(drawings[-1], "t")[-1][-1] == 5999 * 8


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(";", " ; ").replace("\n", "\r"),
        lambda text: text.replace("\n500;", "\n;;;;\n# a;b;c;d;e\ndrawing;stroke;x;y;t\n500;"),
        lambda text: text.replace("\n500;", '\n"500";'),
        lambda text: text + ";;;;\n" * 500,
    ],
)
def test_untidy_rows_far_down_change_nothing(long_table, change):
    clean, untidy = (
        [(d.name, points(d)) for d in read(t)] for t in (long_table, change(long_table))
    )
    assert untidy == clean


def test_faults_far_down_keep_their_line(long_table):
    assert "line 5002: y is 'O'" in refusal(long_table.replace(";5000;0;", ";5000;O;"))
    for rows in range(210, 330):  # wherever the last block ends
        text = "note,x,y\n" + ",1,2\n" * rows + "Sum,3,4\n"
        assert len(read(text + "Recorded by,a tablet\n")[0].strokes[0]) == rows


def test_a_late_fault_says_how_much_was_read(long_table):
    stream = io.BytesIO(f"{long_table}x;1;1,500;987;0\n".encode())
    *drawings, error = read_stream(stream, "a.csv", ReadOptions())
    assert isinstance(error, InputError)
    assert "thousands mark" in error.cause
    assert f"up to line {6 * len(drawings) + 1} were read" in error.cause


def test_one_drawing_has_a_limit(long_table, monkeypatch):
    monkeypatch.setattr(table, "MAX_DRAWING_ROWS", 150)
    assert len(read(long_table)) == 1000
    assert len(read("x,y\n" + "1,2\n" * 150)[0].strokes[0]) == 150
    assert "over 150 rows" in refusal("x,y\n" + "1,2\n" * 151)
