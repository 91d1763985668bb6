import os
import sqlite3
import threading
from contextlib import closing
from datetime import date, timedelta

import pytest

from scribblescope.core.errors import InputError
from scribblescope.study import backups
from scribblescope.study.backups import back_up, keep_dated_backup, restore
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.pictures import stored_image
from scribblescope.study.store import copies
from scribblescope.study.store.database import DamagedError, Study
from tests.study import making as make
from tests.study.fixtures import STORED, codes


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
    kept = restore(study, tmp_path / "backup.study").kept
    assert codes(study) == ["EARLY"]
    assert make.add_child(study, "NEW") > late
    with Study(kept) as before:
        assert codes(before) == ["EARLY", "LATE"]


def spoil(whole, part):
    at = whole.index(part)
    return whole[:at] + bytes(len(part)) + whole[at + len(part) :]


@pytest.mark.parametrize("damage", ["cut", "short", "overwritten", "empty", "picture", "stroke"])
def test_a_damaged_backup_is_refused_and_the_study_stays(study, tmp_path, damage):
    child = make.add_child(study)
    make.send(study, make.record(study, child), make.stroke_event([(123.457, 5), (130, 90)]))
    pixels = stored_image(study, make.photograph(study, child)["id"])[200:210]
    back_up(study, path := tmp_path / "backup.study")
    whole = path.read_bytes()
    spoiled = {
        "cut": whole[:50_000],
        "short": whole[:-3000],
        "overwritten": whole[:-30_000] + b"x" * 30_000,
        "empty": b"",
        "picture": spoil(whole, pixels),
        "stroke": spoil(whole, b"123.457"),
    }[damage]
    path.write_bytes(spoiled)
    with pytest.raises(InputError, match=r"backup\.study is (damaged|not a)"):
        restore(study, path)
    assert (codes(study), path.read_bytes()) == (["C1"], spoiled)


def test_a_backup_that_restore_would_refuse_is_never_saved(study, tmp_path):
    make.photograph(study, make.add_child(study))
    study.run("UPDATE pictures SET image = substr(image, 1, 100)")
    with pytest.raises(DamagedError, match=r"No backup was saved.*test\.study"):
        back_up(study, tmp_path / "backup.study")
    assert list(tmp_path.iterdir()) == [study.path]


def test_a_backup_by_an_earlier_release_is_restored_and_only_read(study):
    restore(study, STORED / "release-0.1.0.study")
    assert get_drawing(study, 8)["model_reason"] == "several"
    with closing(sqlite3.connect(STORED / "release-0.1.0.study")) as stored:
        assert stored.execute("PRAGMA user_version").fetchone() == (1,)


def age_backups(study):
    """Make it as if every dated backup had been made a day earlier."""
    for day, path in copies.list_dated_backups(study.path, study.uid)[::-1]:
        earlier = date.fromisoformat(day) - timedelta(days=1)
        os.utime(path, (0, path.stat().st_mtime - 86_400))
        path.rename(copies.name_dated_backup(study.path, study.uid, earlier))


def test_the_last_few_days_of_work_are_backed_up(study):
    keep_dated_backup(study)
    assert copies.list_dated_backups(study.path) == []  # there was nothing to lose
    stranger = copies.name_dated_backup(study.path, "0" * 32, date(2020, 1, 1))
    back_up(study, stranger)
    for day in range(backups.DAYS_KEPT + 2):
        age_backups(study)
        make.add_child(study, f"C{day}")
        keep_dated_backup(study)
    make.add_child(study, "WITHIN THE HOUR")
    keep_dated_backup(study)
    held = []
    for _, path in copies.list_dated_backups(study.path, study.uid):
        with Study(path) as copy:
            held.append(len(codes(copy)))
    assert held == [7, 6, 5, 4, 3]
    assert stranger.exists()


def test_a_study_that_has_not_changed_is_not_backed_up_again(study):
    make.add_child(study)
    keep_dated_backup(study)
    age_backups(study)
    os.utime(study.path, (0, 0))
    keep_dated_backup(study)
    assert len(copies.list_dated_backups(study.path)) == 1
