"""Files that say whose ink they hold and when it was drawn."""

from datetime import date

import orjson
import pytest

from scribblescope import ReadOptions
from scribblescope.core.errors import InputError
from scribblescope.export.writing import export_study
from scribblescope.study.records.drawings import list_all_drawings
from scribblescope.study.records.erasure import erase_child
from scribblescope.study.records.imports import import_ink
from scribblescope.study.records.visits import Visit
from tests.study import making as make
from tests.study.fixtures import STORED

RECORDING = (STORED / "release-0.1.0-recording.json").read_bytes()


def table(heading, *cells):
    """A line of its own for each cell."""
    rows = (f"{cell},1,{9 * at},{y}" for at, cell in enumerate(cells) for y in (0, 50, 99))
    return "\n".join([f"{heading},stroke,x,y", *rows]).encode()


def add(study, child, data, name="ink.csv", **visit):
    return import_ink(study, child, Visit(**visit), data, name, ReadOptions())


def filed(study, column):
    return [drawing[column] for drawing in list_all_drawings(study)]


def test_each_of_several_children_gets_their_own_ink_or_none_does(study):
    first, _ = make.add_child(study, "A1"), make.add_child(study, "B2", name="Zoë Li")
    data = table("child", "a1", "ZOË LI", "C3")
    with pytest.raises(InputError, match=r"3 children.*: “C3”"):
        add(study, first, data)
    assert filed(study, "code") == []
    make.add_child(study, "C3")
    assert add(study, first, data).others == ("B2", "C3")
    assert filed(study, "code") == ["A1", "B2", "C3"]


def test_one_childs_file_is_refused_on_anothers_page(study):
    first, _ = make.add_child(study, "A1"), make.add_child(study, "B2")
    with pytest.raises(InputError, match="this ink is B2's"):
        add(study, first, table("child", "B2"))
    add(study, first, table("child", "the lab's own number"))
    assert filed(study, "code") == ["A1"]


def test_several_visits_never_share_one_typed_date(study):
    child = make.add_child(study)
    assert add(study, child, table("visit", "first", "second"), date=make.DAY).undated
    add(study, make.add_child(study, "C2"), table("visit", "2024-01-05", "2024-07-09"))
    assert filed(study, "date") == [None, None, "2024-01-05", "2024-07-09"]


def exported(study, path):
    export_study(study, path, identifying=True)
    return orjson.loads(path.read_bytes())["drawings"]


def test_a_recording_arrives_with_its_dates_corrections_and_log(study, released_study, tmp_path):
    sent = exported(released_study, tmp_path / "sent.json")
    for code in ("A01", "B02", "C03"):
        child = make.add_child(study, code)
    add(study, child, (tmp_path / "sent.json").read_bytes(), "sent.json")
    assert filed(study, "kind") == ["imported", "imported", "collected", "imported"]
    for before, after in zip(sent, exported(study, tmp_path / "back.json"), strict=True):
        for key in ("child", "date", "task", "hand", "device", "screen_width_mm"):
            assert after["about"].get(key) == before["about"].get(key)
        for key in ("units", "canvas", "mm_per_unit", "events"):
            assert after[key] == before[key]
        for old, new in zip(before["strokes"], after["strokes"], strict=True):
            assert new | {"labels": None} == old | {"labels": None}
            people = [label for label in old["labels"] if label["author_kind"] != "model"]
            assert [label for label in new["labels"] if label["author_kind"] != "model"] == people


def test_a_recording_by_an_earlier_release_keeps_its_own_dates(study):
    for code in ("A01", "B02", "C03"):
        child = make.add_child(study, code)
    add(study, child, RECORDING, "old.json", date=date(2025, 1, 2))
    assert filed(study, "date")[:3] == ["2024-05-14", "2024-11-20", "2024-05-14"]
    assert filed(study, "strokes") == [3, 3, 2, 2]


def test_a_recording_without_dates_is_not_given_one_for_all_its_visits(study, tmp_path):
    child = make.add_child(study)
    make.record(study, child, make.DOT)
    make.record(study, child, make.SPIRAL, date=date(2024, 12, 1))
    export_study(study, tmp_path / "plain.json")
    erase_child(study, child)
    add(study, make.add_child(study), (tmp_path / "plain.json").read_bytes(), date=make.DAY)
    assert filed(study, "date") == [None, None]


def test_a_recording_is_known_again_by_the_study_that_it_came_from(released_study):
    added = add(released_study, 1, RECORDING, "old.json")
    assert (added.ids, added.repeats) == ([], 4)


@pytest.mark.parametrize(
    ("sound", "spoiled"),
    [(b'"class_id":16', b'"class_id":61'), (b"2024-11-20", b"2924-11-20"), (b'"undone"', b"7")],
)
def test_a_recording_with_a_fault_is_refused_whole(study, sound, spoiled):
    with pytest.raises(InputError, match=r"old\.json: drawing \d: "):
        add(study, make.add_child(study), RECORDING.replace(sound, spoiled), "old.json")
    assert filed(study, "id") == []
