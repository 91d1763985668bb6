import gzip

import numpy as np
import pytest

from scribblescope import InputError, read_ink
from scribblescope.ink.reading import is_ink_file
from tests.ink.making import points, refusal, zipped

STROKES = {
    "inkml/crohme.inkml": 21,
    "inkml/inkmljs.xml": 13,
    "inkml/journal.xml": 116,
    "inkml/word.xml": 1,
    "inkml/onenote.xml": 1,
    "inkml/slate.inkml": 121,
    "svg/slate.svg": 121,
    "svg/quickdraw.svg": 2,
    "svc/x-first.svc": 5,
    "svc/y-first-spiral.svc": 1,
    "quickdraw/raw.ndjson": 16,
    "quickdraw/simplified.ndjson": 23,
    "tables/curious-spiral.csv": 1,
    "tables/openhandwrite.txyp": 8,
    "tables/wacom.csv": 4,
}


@pytest.mark.parametrize("name", STROKES)
def test_real_files(shared_data, name):
    drawings = read_ink(shared_data / "formats" / name)
    assert sum(len(drawing.strokes) for drawing in drawings) == STROKES[name]


def test_the_same_real_ink_in_two_formats_agrees(shared_data):
    (inkml,) = read_ink(shared_data / "formats/inkml/slate.inkml")
    (svg,) = read_ink(shared_data / "formats/svg/slate.svg")
    for in_mm, in_px in zip(inkml.strokes, svg.strokes, strict=True):
        assert np.allclose([in_mm.x, in_mm.y], np.array([in_px.x, in_px.y]) * 25.4 / 96, atol=0.05)


@pytest.mark.parametrize(
    "name", ["tables/wacom.csv", "tables/curious-spiral.csv", "svc/x-first.svc"]
)
def test_real_clocks_in_seconds_become_milliseconds(shared_data, name):
    t = read_ink(shared_data / "formats" / name)[0].strokes[0].t
    assert 3 < np.diff(t).mean() < 10


@pytest.mark.parametrize("name", ["scribbles.ndjson", "tablet.csv", "pen.inkml"])
def test_the_format_is_told_from_the_content(examples, tmp_path, name):
    misnamed = tmp_path / "ink.xlsx"
    misnamed.write_bytes((examples / "ink" / name).read_bytes())
    first, second = (read_ink(path)[0].strokes[0] for path in (examples / "ink" / name, misnamed))
    assert first.x.tolist() == second.x.tolist()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "the file is empty"),
        (b"\xef\xbb\xbf\r\n", "the file is empty"),
        (b"\x89PNG\r\n", "this is a picture"),
        (gzip.compress(b"x,y\n1,2\n", mtime=0), "this file is compressed"),
        (b"Dear colleague\nhere is the ink\n", "unknown format"),
        (b"\x00\x01\x02\x81", "unknown format"),
        (b'{"name": "A"}', "unknown format: JSON"),
        (b".VERSION 1.0\n.PEN_DOWN\n1 2\n", "unknown format: UNIPEN"),
        (zipped({"train.npy": "0"}), "unknown format: a ZIP archive"),
        (b"<html/>", "unknown format: XML with <html>"),
    ],
)
def test_what_is_not_ink_is_refused_by_name(data, message):
    assert refusal(data, "a.dat").startswith(f"a.dat: {message}")


def test_a_missing_file_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: No such file"):
        read_ink(tmp_path / "gone.csv")


def test_a_picture_with_an_ink_name_is_not_ink(tmp_path, examples):
    (tmp_path / "a.svg").write_bytes(b"\x89PNG\r\n")
    assert not is_ink_file(tmp_path / "a.svg")
    assert is_ink_file(examples / "ink/pen.inkml")


def test_a_folder_gives_its_ink_files_in_order(tmp_path):
    with pytest.raises(InputError, match="no ink files"):
        read_ink(tmp_path)
    (tmp_path / "may").mkdir()
    for name in ("page10.csv", "page2.csv", "may/page1.csv", ".hidden.csv", "readme.md"):
        (tmp_path / name).write_text("pupil,visit,x,y\nA7,2,1,1\n")
    drawings = read_ink(path=tmp_path)
    names = ["may/page1.csv", "page2.csv", "page10.csv"]
    assert [drawing.file for drawing in drawings] == [str(tmp_path / name) for name in names]
    assert {(d.child, d.visit, d.name) for d in drawings} == {("A7", "2", "A7/2")}


def test_a_data_frame_is_a_table():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(
        {
            "child": ["A", None, "B"],
            "stroke": [4.0, 4.0, 7.0],
            "x": np.float32([1.5, 2, 3]),
            "y": [4, 5, 6],
            "time": pandas.to_timedelta([0, 8, 61_000], unit="ms"),
            "pressure": np.nan,
        }
    )
    for table in (frame, frame.set_index(["child", "stroke"]), frame.convert_dtypes()):
        first, second = read_ink(table)
        assert (first.child, first.numbers, points(first)) == ("A", [4], [[(1.5, 4), (2, 5)]])
        assert (first.strokes[0].t[1], second.strokes[0].t[0]) == pytest.approx((8, 61_000))
        assert (first.file, first.strokes[0].pressure) == (None, None)
    with pytest.raises(InputError, match="no x and y"):
        read_ink(frame[["child", "y"]])
    with pytest.raises(InputError, match="not a list"):
        read_ink([1, 2])
