"""Backing up and restoring. A backup is itself a study file."""

from datetime import datetime
from pathlib import Path

from scribblescope.core.errors import InputError
from scribblescope.core.files import replacing
from scribblescope.core.wording import text
from scribblescope.study.store.database import StorageError, Study


def back_up(study: Study, path: Path) -> None:
    """Strokes that arrive meanwhile wait their turn, and go into the study and not the backup."""
    with replacing(path) as scratch:
        study.copy_to(scratch)


def restore(study: Study, backup: Path) -> Path:
    """Replace the study by a scratch copy of a backup, and give where its old content was put."""
    moment = f"{datetime.now():%Y-%m-%d-%H%M%S-%f}"[:-3]
    kept = study.path.with_name(f"{study.path.stem}-before-restore-{moment}.study")
    try:
        source = Study(backup)
    except StorageError as error:
        raise InputError(str(error)) from None
    with source:
        try:
            sound = source.value("PRAGMA quick_check") == "ok"
        except StorageError:
            sound = False
        if not sound:
            raise InputError(text("storage.damaged", file=backup.name))
        study.replace_with(source, kept)
    return kept
