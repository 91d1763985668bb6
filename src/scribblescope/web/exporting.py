"""The export behind both the command and the studio's button."""

import zipfile
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from scribblescope.core.errors import InputError
from scribblescope.core.files import replacing
from scribblescope.core.wording import text
from scribblescope.evaluation.validation.accuracy import measure_accuracy
from scribblescope.export import files as exports
from scribblescope.export import tables
from scribblescope.export.provenance import as_text, describe_export
from scribblescope.study.backups import back_up
from scribblescope.study.models import TASKS
from scribblescope.study.rating.cases import list_cases
from scribblescope.study.store.database import Record, Study
from scribblescope.tables.writing import save_csv
from scribblescope.web.report_files import export_reports

_FOLDERS: dict[str, Callable[[Study, Path, bool], None]] = {
    "drawings": exports.export_drawings,
    "reports": export_reports,
    "classes": exports.export_classes,
}
PARTS = ("tables", *_FOLDERS)
USUAL_PARTS = ("tables", "drawings")
SINGLE_FILES = (".xlsx", ".csv", ".json", ".study")


def export_study(
    study: Study,
    path: Path,
    parts: Collection[str] = USUAL_PARTS,
    *,
    table: str = "drawings",
    identifying: bool = False,
) -> None:
    """Write a .xlsx, one .csv table, the .json recordings, a .study backup, or `parts` as a .zip
    or a folder."""
    if path.exists() and path.samefile(study.path):
        raise InputError(text("export.onto_study"), str(path))
    suffix = path.suffix.lower()
    if suffix == ".study":
        if path.exists() or not identifying:
            cause = "export.onto_other" if path.exists() else "export.backup_identifies"
            raise InputError(text(cause), str(path))
        return back_up(study, path)
    about = describe_export(study, identifying)
    if suffix not in (*SINGLE_FILES, ".zip"):
        return _export_folder(study, path, parts, about)
    with replacing(path) as scratch:
        if suffix == ".xlsx":
            exports.save_workbook(scratch, _tables(study, about))
        elif suffix == ".csv":
            save_csv(scratch, *_tables(study, about, [table])[table])
            path.with_suffix(".methods.txt").write_text(as_text(about), encoding="utf-8")
        elif suffix == ".json":
            inked = (row for row in tables.each_drawing(study) if row["kind"] != "picture")
            records = (exports.recording_of(study, drawing, identifying) for drawing in inked)
            exports.save_recording(scratch, records, about)
        else:
            _export_archive(study, scratch, parts, about)
    return None


def _export_archive(study: Study, path: Path, parts: Collection[str], about: Record) -> None:
    with TemporaryDirectory() as scratch, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as out:
        for made in sorted(_write_parts(study, Path(scratch), parts, about).rglob("*")):
            out.write(made, made.relative_to(scratch))


def _export_folder(study: Study, path: Path, parts: Collection[str], about: Record) -> None:
    # Files left by an earlier export could hold names, or a child deleted since.
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(text("export.not_empty"), str(path))
    path.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path) as scratch:
        for made in list(_write_parts(study, Path(scratch), parts, about).iterdir()):
            made.rename(path / made.name)


def _write_parts(study: Study, folder: Path, parts: Collection[str], about: Record) -> Path:
    for part in dict.fromkeys(parts):
        if part == "tables":
            exports.save_tables(folder, _tables(study, about))
        else:
            _FOLDERS[part](study, folder, about["identifying"])
    if not any(folder.iterdir()):
        raise InputError(text("export.nothing"))
    (folder / "methods.txt").write_text(as_text(about), encoding="utf-8")
    return folder


def _tables(study: Study, about: Record, wanted: Collection[str] = tables.TABLES) -> tables.Tables:
    facts = [("about", {"setting": name, "value": value}) for name, value in about.items()]
    more = [*facts, *(("accuracy", record) for record in _accuracy(study))]
    return tables.build_tables(study, identifying=about["identifying"], wanted=wanted, more=more)


def _accuracy(study: Study) -> Iterator[Record]:
    for task in TASKS:
        if not (found := measure_accuracy(list_cases(study, task), task)):
            continue
        whole = {None: found.overall, "sure": found.sure} | {
            "months_{}_to_{}".format(*ages) if ages else "age_unknown": result
            for ages, result in found.ages.items()
        }
        parts = {tables.name_part(task, part): result for part, result in found.parts.items()}
        for part, result in (whole | parts).items():
            if result:
                statistic = "mean_error" if task == "figures" and part in whole else "share_right"
                place = {"answers": task, "part": part, "statistic": statistic}
                yield place | vars(result) | tables.spread(result.estimate)
