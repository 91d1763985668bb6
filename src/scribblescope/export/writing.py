"""The export behind both the command and the studio's button."""

import re
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from scribblescope.core.errors import InputError
from scribblescope.core.files import read_head, replacing
from scribblescope.core.languages import ENGLISH, current_language, speaking
from scribblescope.core.outputs import check_output, filling_folder
from scribblescope.core.wording import text
from scribblescope.export import datapackage, files
from scribblescope.export.disclosure import Disclosure
from scribblescope.export.provenance import as_text, describe_export
from scribblescope.export.reports import export_reports
from scribblescope.export.tables import TABLES, Table, build_table
from scribblescope.study.backups import back_up
from scribblescope.study.store.copies import scratch_folder
from scribblescope.study.store.database import Study
from scribblescope.tables.results import names_of
from scribblescope.tables.workbook import write_workbook
from scribblescope.tables.writing import holds_columns, save_csv

USUAL_PARTS = ("tables", "drawings")
SINGLE_FILES = (".xlsx", ".csv", ".json", ".study")

_METHODS = "methods.txt"
_HELD_BACK = "pictures-held-back.txt"
_ARCHIVED = {
    *(_METHODS, _HELD_BACK, datapackage.NAME, "tables", "tables.xlsx"),
    *("recordings", "pictures", "left-out", "reports", "classes"),
}


class HeldBack(NamedTuple):
    """What an export without identifying details kept in: pictures that no one has approved, and
    the headings of the user's own columns that could identify a child."""

    pictures: int = 0
    columns: tuple[str, ...] = ()


def export_study(
    study: Study,
    path: Path,
    parts: Collection[str] = USUAL_PARTS,
    *,
    table: str = "drawings",
    identifying: bool = False,
    overwrite: bool = False,
) -> HeldBack:
    """Write the study as it is now, in the form that the name of `path` asks for.

    That is a .xlsx of all tables, a .csv of one `table`, a .json of the recordings, a .study as a
    backup, or `parts` as a .zip or a folder. Only an earlier export is replaced, unless
    `overwrite` is set.
    """
    if path.exists() and path.samefile(study.path):
        raise InputError(text("export.onto_study"), str(path))
    suffix = path.suffix.lower()
    if suffix == ".study":
        if path.exists() or not identifying:
            cause = "export.onto_other" if path.exists() else "export.backup_identifies"
            raise InputError(text(cause), str(path))
        back_up(study, path)
        return HeldBack()
    methods = path.with_name(f"{path.stem}.{_METHODS}") if suffix == ".csv" else None
    if is_file := suffix in (*SINGLE_FILES, ".zip"):
        for file in filter(None, (path, methods)):
            check_output(file, is_ours=partial(_is_export, study), overwrite=overwrite)
    with study.snapshot() as frozen:
        source = Disclosure(frozen, identifying=identifying)
        if methods:
            save_table(build_table(source, table), path)
            _save_methods(source, methods)
        elif not is_file:
            with filling_folder(path) as folder:
                _write_parts(source, folder, parts)
        else:
            with replacing(path) as scratch:
                if suffix == ".xlsx":
                    _save_workbook((build_table(source, name) for name in TABLES), scratch)
                elif suffix == ".json":
                    files.export_recordings(source, scratch, describe_export(source))
                else:
                    _write_archive(source, scratch, parts)
        return HeldBack(len(source.held_back), tuple(source.own.held_back))


def _export_tables(source: Disclosure, folder: Path) -> None:
    def saved() -> Iterator[Table]:  # so that only one is in memory at a time
        for name in TABLES:
            save_table(table := build_table(source, name), folder / f"tables/{name}.csv")
            yield table

    _save_workbook(saved(), folder / "tables.xlsx")
    layouts = {f"tables/{name}.csv": (f"table.{name}", source.columns(name)) for name in TABLES}
    datapackage.save_datapackage(folder, layouts)


_PARTS: dict[str, Callable[[Disclosure, Path], None]] = {
    "tables": _export_tables,
    "drawings": files.export_drawings,
    "reports": export_reports,
    "classes": files.export_classes,
}
PARTS = tuple(_PARTS)


def _write_parts(source: Disclosure, folder: Path, parts: Collection[str]) -> None:
    for part in dict.fromkeys(parts):
        # Data is the same whatever the language of the screen that asked for it.
        with speaking(current_language() if part == "reports" else ENGLISH):
            _PARTS[part](source, folder)
    held = source.held_back and text("export.held_back", count=len(source.held_back))
    if not any(folder.iterdir()):
        raise InputError(held or text("export.nothing"))
    if held:
        (folder / _HELD_BACK).write_text(f"{held}\n", encoding="utf-8")
    _save_methods(source, folder / _METHODS)


def _write_archive(source: Disclosure, path: Path, parts: Collection[str]) -> None:
    with (
        scratch_folder(source.study.uid) as scratch,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as out,
    ):
        _write_parts(source, Path(scratch), parts)
        for made in sorted(Path(scratch).rglob("*")):
            out.write(made, made.relative_to(scratch))


def save_table(table: Table, path: Path) -> None:
    save_csv(path, names_of(table.columns), table.rows())


def _save_workbook(tables: Iterable[Table], path: Path) -> None:
    write_workbook(path, ((t.name, names_of(t.columns), t.rows()) for t in tables))


@speaking(ENGLISH)
def _save_methods(source: Disclosure, path: Path) -> None:
    path.write_text(as_text(describe_export(source)), encoding="utf-8")


def _is_export(study: Study, path: Path) -> bool:
    """Tell an earlier export from a user's own file, or from an export that they added to."""
    match path.suffix.lower():
        case ".csv":  # a roster can have just the columns of `children`
            sources = [Disclosure(study, identifying=choice) for choice in (False, True)]
            layouts = [names_of(source.columns(table)) for table in TABLES for source in sources]
            methods = path.with_name(f"{path.stem}.{_METHODS}")
            return _is_export(study, methods) and holds_columns(path, layouts)
        case ".xlsx" | ".zip" if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                return _holds_export(archive)
        case ".txt" | ".json":
            return b"scribblescope_version" in read_head(path, 100_000)
    return False


def _holds_export(archive: zipfile.ZipFile) -> bool:
    names = archive.namelist()
    if "xl/workbook.xml" not in names:
        return _METHODS in names and {name.split("/")[0] for name in names} <= _ARCHIVED
    with archive.open("xl/workbook.xml") as stream:
        sheets = re.findall(
            r'<sheet name="([^"]*?)(?: \d+)?"', stream.read(100_000).decode("latin-1")
        )
    return "codebook" in sheets and set(sheets) <= set(TABLES)  # an earlier release had fewer
