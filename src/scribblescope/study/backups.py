"""Backing up and restoring. A backup is itself a study file, and is checked before it is kept."""

import time
from dataclasses import dataclass
from datetime import date
from hashlib import sha256
from pathlib import Path

from scribblescope.core.errors import InputError
from scribblescope.core.files import replacing
from scribblescope.core.wording import text
from scribblescope.study.models import stored_files
from scribblescope.study.records.erasure import repeat_erasures
from scribblescope.study.records.pictures import stored_image
from scribblescope.study.store import copies
from scribblescope.study.store.database import DamagedError, StorageError, Study, explain_fault
from scribblescope.study.weights import digest_of

DAYS_KEPT = 5
_SECONDS_BETWEEN = 3600


@dataclass(frozen=True)
class Restored:
    """Where the study's old content was put, and how many erased children were left out."""

    kept: Path
    left_out: int


def back_up(study: Study, path: Path) -> None:
    """Copy the study to `path`, which appears only once the copy has been read back and checked.

    Strokes that arrive meanwhile wait their turn, and go into the study and not the backup.
    """
    with replacing(path) as scratch:
        try:
            study.copy_to(scratch)
            with Study(scratch, read_only=True) as copy:
                _check_content(copy)
        except DamagedError:
            raise DamagedError(text("backup.unsound", file=study.path.name)) from None


def keep_dated_backup(study: Study) -> None:
    """Make or renew today's backup if one is due, and then drop all but the last few days'.

    One is due when the study has changed since the last, and that is an hour old or another day's.
    """
    with study.copying:
        today = copies.name_dated_backup(study.path, study.uid, date.today())
        dated = copies.list_dated_backups(study.path, study.uid)
        made = max((path.stat().st_mtime for _, path in dated), default=0)
        recent = today.exists() and time.time() - made < _SECONDS_BETWEEN
        if recent or study.path.stat().st_mtime < made:
            return
        if not study.value("SELECT 1 FROM children UNION ALL SELECT 1 FROM drawings LIMIT 1"):
            return
        today.parent.mkdir(mode=0o700, exist_ok=True)
        copies.remove_unfinished(study.path)
        back_up(study, today)
        # Those under an earlier name may be another copy's, which is still in use.
        older = [path for _, path in dated if path.parent == today.parent and path != today]
        for path in older[DAYS_KEPT - 1 :]:
            path.unlink()


def restore(study: Study, backup: Path, *, revive: bool = False) -> Restored:
    """Replace the study's content by a backup's, after copying it to a file beside the study.

    The backup is only read. Children who were erased since stay erased, unless `revive` is set.
    """
    with study.copying, copies.scratch_folder(study.uid) as folder:
        scratch = Path(folder) / "restored.study"
        try:
            with Study(backup, read_only=True) as source:
                _check_content(source)
                source.copy_to(scratch)
        except StorageError as error:
            raise InputError(str(error)) from None
        with Study(scratch) as source:
            left_out = 0 if revive else repeat_erasures(study, source)
            study.replace_with(source, kept := copies.name_before_restore(study.path))
    return Restored(kept, left_out)


def _check_content(study: Study) -> None:
    """SQLite checks how a file is built, but not what its long values hold."""
    pictures = "SELECT id, digest FROM drawings JOIN pictures ON drawing_id = id"
    unreadable = (
        "SELECT 1 FROM events WHERE NOT json_valid(data)"
        " UNION ALL SELECT 1 FROM scores WHERE NOT json_valid(items)"
        " UNION ALL SELECT 1 FROM stagings WHERE NOT json_valid(kinds) LIMIT 1"
    )
    if (
        study.value(unreadable)
        or any(
            sha256(stored_image(study, row["id"])).hexdigest() != row["digest"]
            for row in study.rows(pictures)
        )
        or any(
            digest_of(stored_files(study, row["id"])) != row["digest"]
            for row in study.rows("SELECT id, digest FROM models")
        )
    ):
        raise explain_fault("storage.damaged", study.path)
