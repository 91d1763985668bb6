"""Where the studio keeps its own copies of a study.

A dated backup's name ends with the start of the study's uid. So a study that was renamed still
finds its backups, and a new study under an old name never takes the old one's for its own.
"""

import re
import shutil
from datetime import date, datetime
from glob import escape
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

_TAG = 6
_DATED = re.compile(rf".*-(\d{{4}}-\d\d-\d\d)-[0-9a-f]{{{_TAG}}}")


def backup_folder(study: Path) -> Path:
    return study.with_name(f"{study.stem}-backups")


def name_dated_backup(study: Path, uid: str, day: date) -> Path:
    return backup_folder(study) / f"{study.stem}-{day}-{uid[:_TAG]}.study"


def list_dated_backups(study: Path, uid: str | None = None) -> list[tuple[str, Path]]:
    """Give each backup's day and path, the latest first. With no `uid`, go by the study's name."""
    if uid is None:
        found = backup_folder(study).glob("*.study")
    else:
        found = study.parent.glob(f"*-backups/*-{escape(uid[:_TAG])}.study")
    named = ((_DATED.fullmatch(path.stem), path) for path in found)
    return sorted(((name[1], path) for name, path in named if name), reverse=True)


def name_before_restore(study: Path) -> Path:
    moment = f"{datetime.now():%Y-%m-%d-%H%M%S-%f}"[:-3]
    return study.with_name(f"{study.stem}-before-restore-{moment}.study")


def list_copies(study: Path, uid: str) -> list[Path]:
    """Give every copy that may hold one of the study's children, whatever the study was called."""
    dated = list_dated_backups(study, uid) + list_dated_backups(study)
    kept = study.parent.glob("*-before-restore-*.study")
    return sorted({*kept, *(path for _, path in dated)} - {study})


def remove_unfinished(study: Path) -> None:
    """Remove what a studio that was killed had written of a dated backup."""
    for part in backup_folder(study).glob(".*.part*"):
        part.unlink(missing_ok=True)


def scratch_folder(uid: str) -> TemporaryDirectory[str]:
    """Give a private folder for a copy or an export on its way, which `remove_scratch` can find."""
    return TemporaryDirectory(prefix=_scratch_prefix(uid))


def remove_scratch(study: Path, uid: str) -> None:
    """Remove every copy that is on its way, or was when a studio was killed."""
    remove_unfinished(study)
    trials = study.parent.glob(f".{escape(study.name)}.trial-*")
    for folder in (*trials, *Path(gettempdir()).glob(f"{_scratch_prefix(uid)}*")):
        shutil.rmtree(folder, ignore_errors=True)


def _scratch_prefix(uid: str) -> str:
    return f"scribblescope-{sha256(uid.encode()).hexdigest()[:12]}-"
