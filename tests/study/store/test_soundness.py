import os
import shutil
from datetime import date

import pytest

from scribblescope.study.backups import back_up, keep_dated_backup
from scribblescope.study.store.database import DamagedError, Study
from tests.study import making as make
from tests.study.fixtures import STORED, codes


@pytest.fixture
def killed(study, tmp_path):
    """The files that a kill leaves in the middle of a large write, beside an earlier backup."""
    folder = tmp_path / "killed"
    with study.transaction():
        for number in range(300):
            make.add_child(study, f"A{number}")
    back_up(study, folder / "good.study")
    with study.transaction():
        for number in range(300):
            make.add_child(study, f"B{number}")
    study.run("PRAGMA cache_size = 4")  # so that unfinished work spills into the file
    with study.transaction():
        for number in range(2000):
            make.add_child(study, f"{number}", name="x" * 150)
        for name in ("test.study", "test.study-journal"):
            shutil.copy(tmp_path / name, folder)
    return folder


def test_a_killed_write_is_undone(killed):
    with Study(killed / "test.study") as opened:
        assert len(codes(opened)) == 600
    assert sorted(os.listdir(killed)) == ["good.study", "test.study"]  # noqa: PTH208


def test_a_backup_copied_over_a_killed_study_is_not_ruined_by_its_journal(killed):
    shutil.copy(killed / "good.study", killed / "test.study")
    with Study(killed / "test.study") as opened:
        assert len(codes(opened)) == 300
    assert (killed / "test.study").read_bytes() == (killed / "good.study").read_bytes()


@pytest.mark.parametrize("journal", ["missing", "cut"])
def test_a_killed_study_without_its_journal_is_refused_untouched(killed, journal):
    if journal == "missing":
        (killed / "test.study-journal").unlink()
    else:
        os.truncate(killed / "test.study-journal", 6000)
    before = {path: path.read_bytes() for path in killed.iterdir()}
    with pytest.raises(DamagedError, match=r"test\.study is damaged.*another backup"):
        Study(killed / "test.study", create=True)
    assert {path: path.read_bytes() for path in killed.iterdir()} == before


def test_anothers_write_in_progress_is_not_taken_for_a_kill(study):
    with study.transaction():
        make.add_child(study)
        with Study(study.path, read_only=True) as reader:
            assert codes(reader) == []
    assert codes(study) == ["C1"]


@pytest.mark.parametrize("keep", [0, 50, -3000, -4096])
def test_a_study_cut_short_is_refused_and_its_backup_named(study, keep):
    make.photograph(study, make.add_child(study))
    keep_dated_backup(study)
    study.close()
    study.path.write_bytes(cut := study.path.read_bytes()[:keep])
    with pytest.raises(DamagedError, match=rf"test\.study is.*test-{date.today()}-"):
        Study(study.path, create=True)
    assert study.path.read_bytes() == cut


def test_a_damaged_older_study_is_not_migrated(tmp_path):
    cut = (STORED / "release-0.1.0.study").read_bytes()[:-1000]
    (path := tmp_path / "old.study").write_bytes(cut)
    with pytest.raises(DamagedError):
        Study(path)
    assert path.read_bytes() == cut
