import sqlite3
import threading
from contextlib import closing

import pytest

from scribblescope.core.errors import InputError
from scribblescope.study.rating import sampling
from scribblescope.study.records import labels
from scribblescope.study.records.children import delete_child, list_children
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.pictures import stored_image
from scribblescope.study.store import schema
from scribblescope.study.store.backups import back_up, restore
from scribblescope.study.store.database import NotFoundError, StorageError, Study
from tests.study import making as make


def codes(study):
    return [child["code"] for child in list_children(study)]


def test_a_newer_file_is_refused_untouched(study):
    study.run("PRAGMA user_version = 99")
    before = study.path.read_bytes()
    with pytest.raises(StorageError, match="newer scribblescope"):
        Study(study.path, create=True)
    assert study.path.read_bytes() == before


@pytest.mark.parametrize("kind", ["text", "database"])
def test_another_kind_of_file_is_refused_untouched(tmp_path, kind):
    path = tmp_path / "other"
    if kind == "text":
        path.write_text("code,name\n" * 200)
    else:
        with closing(sqlite3.connect(path)) as other:
            other.execute("CREATE TABLE accounts (x)")
    before = path.read_bytes()
    with pytest.raises(StorageError, match="not a scribblescope study"):
        Study(path, create=True)
    assert path.read_bytes() == before


def test_an_older_file_is_migrated_with_its_data(study, monkeypatch):
    make.add_child(study)
    later = [*schema.MIGRATIONS, "ALTER TABLE children ADD COLUMN school TEXT DEFAULT 'none'"]
    monkeypatch.setattr(schema, "MIGRATIONS", later)
    with Study(study.path) as opened:
        assert opened.rows("SELECT code, school FROM children") == [
            {"code": "C1", "school": "none"}
        ]
        assert opened.value("PRAGMA user_version") == len(later)


def test_a_migration_that_fails_changes_nothing(study, monkeypatch):
    before = study.path.read_bytes()
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "DROP TABLE visits; NONSENSE"])
    with pytest.raises(sqlite3.OperationalError):
        Study(study.path)
    assert study.path.read_bytes() == before


def test_any_folder_and_file_name_will_do(tmp_path):
    path = tmp_path / "Élèves #1 100%" / "école ☀.study"
    with Study(path, create=True) as opened:
        make.add_child(opened)
    with Study(path) as opened:
        assert codes(opened) == ["C1"]
    assert list(path.parent.iterdir()) == [path]


def test_a_full_disk_is_named_and_leaves_no_half_of_a_stroke(study):
    drawing = make.record(study, make.add_child(study), make.VERTICAL)
    study.value(f"PRAGMA max_page_count = {study.value('PRAGMA page_count')}")
    long = make.stroke_event(make.shape(make.SPIRAL) * 50)
    with pytest.raises(StorageError, match="The disk is full"):
        make.send(study, drawing, long)
    assert get_drawing(study, drawing["id"])["strokes"] == 1
    study.value("PRAGMA max_page_count = 1000000")
    make.send(study, drawing, long)
    assert get_drawing(study, drawing["id"])["strokes"] == 2


def test_deleting_a_child_leaves_no_byte_of_theirs(study):
    child = make.add_child(study, "GONE77", name="Zebedee Quux", birth_date="2019-03-27")
    drawing = make.record(study, child, task="Secret task")
    make.send(study, drawing, make.stroke_event([(123.457, 5), (130, 90)]))
    photo = make.review(study, make.score_by_model(study, make.photograph(study, child)))
    sampling.draw_sample(study, "scribbles", 5)
    labels.add_blind_rating(study, make.stroke_ids(study, drawing)[0], "AB", 2)
    pixels = stored_image(study, photo["id"])[200:240]
    make.add_child(study, "STAYS")
    traces = [b"GONE77", b"gone77", b"Zebedee", b"2019-03-27", b"Secret task", b"123.457", pixels]
    assert all(trace in study.path.read_bytes() for trace in traces)
    delete_child(study, child)
    assert [trace for trace in traces if trace in study.path.read_bytes()] == []
    assert codes(study) == ["STAYS"]
    for table in ("labels", "scores", "evidence", "sampled"):
        assert study.value(f"SELECT count(*) FROM {table}") == 0


def test_an_id_past_any_limit_is_not_found(study):
    with pytest.raises(NotFoundError):
        get_drawing(study, 10**30)


@pytest.mark.parametrize("same_connection", [True, False])
def test_a_backup_made_while_recording_is_whole_and_costs_no_stroke(
    study, tmp_path, same_connection
):
    drawing = make.record(study, make.add_child(study), make.DOT)
    events = [make.stroke_event(make.shape(make.ZIGZAG)) for _ in range(30)]
    recorder = threading.Thread(target=make.send, args=(study, drawing, *events))
    with Study(study.path) as second:
        recorder.start()
        for number in range(4):
            back_up(study if same_connection else second, tmp_path / f"{number}.study")
        recorder.join()
    assert get_drawing(study, drawing["id"])["strokes"] == 31
    for number in range(4):
        with Study(tmp_path / f"{number}.study") as copy:
            assert copy.value("PRAGMA integrity_check") == "ok"
            strokes = get_drawing(copy, drawing["id"])["strokes"]
            assert 1 <= strokes == copy.value("SELECT count(*) FROM labels")


def test_restoring_keeps_what_it_replaces_and_reuses_no_id(study, tmp_path):
    make.add_child(study, "EARLY")
    back_up(study, tmp_path / "backup.study")
    late = make.add_child(study, "LATE")
    kept = restore(study, tmp_path / "backup.study")
    assert codes(study) == ["EARLY"]
    assert make.add_child(study, "NEW") > late
    with Study(kept) as before:
        assert codes(before) == ["EARLY", "LATE"]


@pytest.mark.parametrize("damage", ["cut", "overwritten", "empty"])
def test_a_damaged_backup_is_refused_and_the_study_stays(study, tmp_path, damage):
    make.add_child(study)
    back_up(study, path := tmp_path / "backup.study")
    whole = path.read_bytes()
    spoiled = {"cut": whole[:50_000], "overwritten": whole[:-30_000] + b"x" * 30_000, "empty": b""}
    path.write_bytes(spoiled[damage])
    with pytest.raises(InputError, match=r"backup\.study is (damaged|not a)"):
        restore(study, path)
    assert codes(study) == ["C1"]
