"""An export without names holds none: in text, in pixels or in dates."""

import base64
import re
import zipfile

import orjson
import pytest

from scribblescope import ReadOptions, open_study
from scribblescope.core.errors import InputError
from scribblescope.export.writing import PARTS, export_study
from scribblescope.study.records import sharing
from scribblescope.study.records.drawings import exclude_drawing, get_drawing
from scribblescope.study.records.imports import import_ink
from scribblescope.study.records.pictures import frame_picture
from scribblescope.study.records.strokes import exclude_stroke
from scribblescope.study.records.visits import Visit
from tests.study import making as make


def everything(study, folder, **options):
    """All of an export's names and contents, unpacked."""
    export_study(study, folder, PARTS, **options)
    export_study(study, folder / "all.json", **options)
    files = [path for path in folder.rglob("*.*") if path.suffix != ".xlsx"]
    found = [path.name.encode() + path.read_bytes() for path in files]
    with zipfile.ZipFile(folder / "tables.xlsx") as book:
        return b"\n".join([*found, *map(book.read, book.namelist())])


def approve(study, number):
    picture, digest = sharing.picture_to_share(study, get_drawing(study, number))
    sharing.approve_pictures(study, {number: digest})
    return picture


def test_no_visit_has_a_date_but_the_days_between_them_are_given(released_study, tmp_path):
    dates = re.compile(rb"2024-\d\d-\d\d|\d+\W+(?:May|Jun|Nov)\w*\W+2024")
    assert dates.findall(everything(released_study, tmp_path / "plain")) == []
    assert b"20 Nov 2024" in dates.findall(
        everything(released_study, tmp_path / "named", identifying=True).replace(b"\xc2\xa0", b" ")
    )
    tables = open_study(released_study.path)
    visits = [row for row in tables["visits"].records() if row["child"] == "B02"]
    assert [(v["study_day"], v["age_months"]) for v in visits] == [(0, 29), (1, 29), (190, 35)]
    assert "created_at" not in next(tables["labels"].records())
    [report] = (tmp_path / "plain" / "reports").glob("child-B02*")
    assert "Day 190" in report.read_text("utf-8")


def test_a_devices_clock_does_not_tell_the_date(study, tmp_path):
    strokes = [
        {"x": [0, 5], "y": [0, 90], "t": [at, at + 40]} for at in (make.EPOCH, make.EPOCH + 70)
    ]
    file = {"format": "scribblescope-recording", "version": 1, "drawings": [{"strokes": strokes}]}
    import_ink(study, make.add_child(study), Visit(), orjson.dumps(file), "a.json", ReadOptions())
    assert b"17184000" not in everything(study, tmp_path / "out")
    assert [row["start_ms"] for row in open_study(study.path)["strokes"].records()] == [0, 70]


def test_names_in_codes_and_in_typed_text_are_hidden(study, tmp_path):
    child = make.add_child(study, "zebedee2", name="Zébedee de Quux")
    make.add_child(study, "B2", name="Bo")
    make.add_child(study, "M3", name="小明")
    page = make.record(study, child, make.DOT, make.SPIRAL, task="Draw ZEBEDEE's mum")
    exclude_stroke(study, page["id"], 2, "Bo de Quux drew it, 小明画的")
    found = everything(study, tmp_path / "out").decode().casefold()
    assert [name for name in ("bedee", "quux", "小明") if name in found] == []
    [row] = open_study(study.path)["left_out"].records()
    assert (row["child"], row["left_out_reason"]) == ("child-1", "[name] de [name] drew it, [name]")


def test_excluded_ink_goes_out_only_with_identifying_details(study, tmp_path):
    child = make.add_child(study)
    signed, back = make.record(study, child, make.DOT), make.record(study, child)
    make.send(study, signed, make.stroke_event([(123.457, 5), (130, 90)]))
    make.send(study, back, make.stroke_event([(765.432, 5), (130, 90)]))
    exclude_stroke(study, signed["id"], 2, "a signature")
    exclude_drawing(study, back["id"], "the name")
    traces = re.compile(rb"123\.457|765\.432")
    assert not traces.findall(everything(study, tmp_path / "plain"))
    assert len(set(traces.findall(everything(study, tmp_path / "named", identifying=True)))) == 2


def test_only_approved_pictures_go_out_and_just_as_they_were_seen(released_study, tmp_path):
    study, excluded = released_study, 10
    picture = approve(study, 5)
    approve(study, excluded)
    approve(study, 6)
    frame_picture(study, 6, 90, None)
    make.score_by_model(study, {"id": 6})
    assert export_study(study, tmp_path / "out", PARTS).pictures == 5
    files = [path for path in (tmp_path / "out").rglob("*") if path.suffix in (".png", ".jpeg")]
    assert [(path.name, path.read_bytes()) for path in files] == [("A01-5.png", picture)]
    reports = b"".join(path.read_bytes() for path in (tmp_path / "out" / "reports").iterdir())
    inlined = re.findall(rb"data:image/(?:png|jpeg);base64,([^\"]*)", reports)
    assert set(inlined) == {base64.b64encode(picture)}
    assert "5 pictures" in (tmp_path / "out" / "pictures-held-back.txt").read_text("utf-8")


def test_an_export_of_nothing_but_unapproved_pictures_says_what_to_do(study, tmp_path):
    make.photograph(study, make.add_child(study))
    with pytest.raises(InputError, match="Choose the pictures"):
        export_study(study, tmp_path / "out.zip", ["drawings"])
