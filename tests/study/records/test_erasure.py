import shutil
from pathlib import Path

import pytest

from scribblescope.study import models
from scribblescope.study.backups import back_up, keep_dated_backup, restore
from scribblescope.study.rating import sampling
from scribblescope.study.records import labels
from scribblescope.study.records.drawings import refile_drawing
from scribblescope.study.records.erasure import erase_child
from scribblescope.study.records.pictures import stored_image
from scribblescope.study.store import copies
from scribblescope.study.store.database import Study
from tests.study import making as make
from tests.study.fixtures import codes

ZEBEDEE = {"code": "GONE77", "name": "Zebedee Quux", "birth_date": "2019-03-27"}


def found_in(folder, traces):
    contents = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    return [trace for trace in traces if any(trace in content for content in contents)]


def test_deleting_a_child_leaves_no_byte_of_theirs(study):
    child = make.add_child(study, **ZEBEDEE)
    drawing = make.record(study, child, task="Secret task")
    make.send(study, drawing, make.stroke_event([(123.457, 5), (130, 90)]))
    photo = make.review(study, make.score_by_model(study, make.photograph(study, child)))
    sampling.draw_sample(study, "scribbles", 5)
    labels.add_blind_rating(study, make.stroke_ids(study, drawing)[0], "AB", 2)
    pixels = stored_image(study, photo["id"])[200:240]
    make.add_child(study, "STAYS")
    traces = [b"GONE77", b"gone77", b"Zebedee", b"2019-03-27", b"Secret task", b"123.457", pixels]
    assert all(trace in study.path.read_bytes() for trace in traces)
    keep_dated_backup(study)
    [(_, dated)] = copies.list_dated_backups(study.path)
    shutil.copy(dated, dated.with_name(f".{dated.name}.1.part"))
    kept = restore(study, dated).kept
    erase_child(study, child)
    assert found_in(study.path.parent, traces) == []
    for path in (study.path, dated, kept):
        with Study(path) as copy:
            assert codes(copy) == ["STAYS"]
    for table in ("labels", "scores", "evidence", "sampled"):
        assert study.value(f"SELECT count(*) FROM {table}") == 0


def test_a_copy_that_a_killed_studio_left_in_the_temporary_folder_is_removed(study):
    child = make.add_child(study, **ZEBEDEE)
    with copies.scratch_folder(study.uid) as ours, copies.scratch_folder("another") as theirs:
        back_up(study, Path(ours) / "download.study")
        erase_child(study, child)
        assert (Path(ours).exists(), Path(theirs).exists()) == (False, True)


def test_a_page_that_was_matched_after_the_backup_is_erased_from_it(study):
    child = make.add_child(study, **ZEBEDEE)
    page, other = make.photograph(study, None), make.photograph(study, None)
    traces = [stored_image(study, each["id"])[-24:-12] for each in (page, other)]
    keep_dated_backup(study)
    refile_drawing(study, page["id"], child_id=child)
    erase_child(study, child)
    assert found_in(copies.backup_folder(study.path), traces) == traces[1:]


def test_a_child_entered_twice_is_erased_but_not_another_with_their_code(study, tmp_path):
    back_up(study, empty := tmp_path / "elsewhere" / "empty.study")
    make.add_child(study, "GONE77", name="Someone Else")
    restore(study, empty)
    make.add_child(study, **ZEBEDEE)
    restore(study, empty)
    erase_child(study, make.add_child(study, **ZEBEDEE))
    assert found_in(tmp_path, [b"Zebedee", b"Someone Else"]) == [b"Someone Else"]


def test_another_studys_copies_are_left_alone_and_a_damaged_one_is_named(study, tmp_path):
    with Study(tmp_path / "other.study", create=True) as other:
        make.add_child(other, **ZEBEDEE)
        back_up(other, theirs := copies.name_before_restore(other.path))
    before = theirs.read_bytes()
    (broken := copies.name_before_restore(study.path)).write_bytes(before[:-3000])
    assert erase_child(study, make.add_child(study, **ZEBEDEE)) == [broken]
    assert (codes(study), theirs.read_bytes()) == ([], before)


def test_a_tuned_model_no_longer_lists_the_child(study):
    gone, stays = make.add_child(study, "GONE"), make.add_child(study, "STAYS")
    trial = f'{{"learned_from": [{gone}, {stays}], "lessons": 9}}'
    study.insert("models", task="figures", version="tuned", digest="", probe="[]", trial=trial)
    erase_child(study, gone)
    assert models.learned_from(study, "figures") == {"tuned": {stays}}


@pytest.mark.parametrize(("revive", "left"), [(False, ["STAYS"]), (True, ["GONE77", "STAYS"])])
def test_a_backup_saved_elsewhere_brings_a_child_back_only_if_asked(study, tmp_path, revive, left):
    child = make.add_child(study, **ZEBEDEE)
    make.add_child(study, "STAYS")
    back_up(study, saved := tmp_path / "stick" / "saved.study")
    erase_child(study, child)
    assert restore(study, saved, revive=revive).left_out == (not revive)
    assert codes(study) == left
    assert (b"Zebedee" in study.path.read_bytes()) == revive
