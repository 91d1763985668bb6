import shutil
import sqlite3
from contextlib import closing

import pytest

from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.store import schema
from scribblescope.study.store.database import NotFoundError, StorageError, Study
from scribblescope.study.store.rows import ChildRow
from tests.study import making as make
from tests.study.fixtures import STORED, codes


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


def test_an_id_past_any_limit_is_not_found(study):
    with pytest.raises(NotFoundError):
        get_drawing(study, 10**30)


def test_a_query_that_lacks_a_records_column_is_an_error(study):
    make.add_child(study)
    with pytest.raises(KeyError, match="birth_date"):
        study.select(ChildRow, "SELECT id, code, name, group_name, mark FROM children")


def test_reading_only_changes_no_file_even_an_older_one(study, tmp_path):
    make.add_child(study, "A01")
    old = shutil.copy(STORED / "release-0.1.0.study", tmp_path / "old.study")
    for path in (study.path, old):
        before = path.read_bytes()
        with Study(path, read_only=True) as opened:
            assert codes(opened)[0] == "A01"
            assert opened.value("PRAGMA user_version") == len(schema.MIGRATIONS)
            with pytest.raises(StorageError, match="read-only"):
                make.add_child(opened, "NEW")
        assert path.read_bytes() == before
