"""The export behind both the command and the studio's button."""

import base64
import zipfile
from collections.abc import Callable, Collection
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from scribblescope.core.errors import InputError
from scribblescope.core.files import replacing
from scribblescope.study import exports
from scribblescope.study.children import list_children, list_groups
from scribblescope.study.pictures import figure_alone, media_type, preview
from scribblescope.study.reports import report_child, report_group
from scribblescope.study.store import Record, Study
from scribblescope.study.tables import build_tables, each_drawing
from scribblescope.study.wording import text
from scribblescope.web.class_pictures import class_picture
from scribblescope.web.rendering import render


def export_reports(study: Study, folder: Path, identifying: bool) -> None:
    """Write each child's and each group's report as one HTML file that needs nothing else."""

    def picture_of(drawing: Record) -> str:
        private = drawing["kind"] == "picture" and not identifying
        return _inline((figure_alone if private else preview)(study, drawing))

    def save(name: str, part: str, **values: object) -> None:
        html = render("standalone.html", part=f"parts/{part}.html", **common, **values)
        (folder / "reports" / f"{name}.html").write_text(html, encoding="utf-8")

    sheets = files("scribblescope.web") / "static" / "css"
    names = ("base", "layout", "tables", "report")
    common = {
        "styles": "".join((sheets / f"{name}.css").read_text(encoding="utf-8") for name in names),
        "picture_of": picture_of,
        "class_picture": lambda class_id: _inline(class_picture(class_id).encode()),
        "named": identifying,
        "listing": None,
    }
    (folder / "reports").mkdir()
    for child in list_children(study):
        report = report_child(study, child["id"])
        if not identifying:
            report.child.update(name=None, birth_date=None)
        save(
            f"child-{exports.file_stem(child['code'], child['id'])}", "child_report", report=report
        )
    save("everyone", "group_report", report=report_group(study))
    for number, group in enumerate(list_groups(study), 1):
        name = f"group-{exports.file_stem(group, number)}"
        save(name, "group_report", report=report_group(study, group))


PARTS: dict[str, Callable[[Study, Path, bool], None]] = {
    "tables": exports.export_tables,
    "drawings": exports.export_drawings,
    "reports": export_reports,
    "classes": exports.export_classes,
}
USUAL_PARTS = ("tables", "drawings")


def export_study(
    study: Study,
    path: Path,
    parts: Collection[str] = USUAL_PARTS,
    *,
    table: str = "drawings",
    identifying: bool = False,
) -> None:
    """Write a .xlsx, one .csv table, the .json recordings, or `parts` as a .zip or a folder."""
    if path.exists() and path.samefile(study.path):
        raise InputError(text("export.onto_study"), str(path))
    suffix = path.suffix.lower()
    if suffix not in (".xlsx", ".csv", ".json", ".zip"):
        return _export_folder(study, path, parts, identifying)
    with replacing(path) as scratch:
        if suffix == ".xlsx":
            exports.save_workbook(scratch, build_tables(study, identifying=identifying))
        elif suffix == ".csv":
            exports.save_csv(scratch, *build_tables(study, identifying=identifying)[table])
        elif suffix == ".json":
            inked = (drawing for drawing in each_drawing(study) if drawing["kind"] != "picture")
            records = (exports.recording_of(study, drawing, identifying) for drawing in inked)
            exports.save_recording(scratch, records)
        else:
            with scratch.open("wb") as stream:
                write_archive(study, stream, parts, identifying)
    return None


def write_archive(
    study: Study, stream: IO[bytes], parts: Collection[str], identifying: bool
) -> None:
    with TemporaryDirectory() as scratch, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as out:
        for path in sorted(_write_parts(study, Path(scratch), parts, identifying).rglob("*")):
            out.write(path, path.relative_to(scratch))


def _export_folder(study: Study, path: Path, parts: Collection[str], identifying: bool) -> None:
    # Files left by an earlier export could hold names, or a child deleted since.
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(text("export.not_empty"), str(path))
    path.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path) as scratch:
        for made in _write_parts(study, Path(scratch), parts, identifying).iterdir():
            made.rename(path / made.name)


def _write_parts(study: Study, folder: Path, parts: Collection[str], identifying: bool) -> Path:
    for part in dict.fromkeys(parts):
        PARTS[part](study, folder, identifying)
    if not any(folder.iterdir()):
        raise InputError(text("export.nothing"))
    return folder


def _inline(picture: bytes) -> str:
    return f"data:{media_type(picture)};base64,{base64.b64encode(picture).decode()}"
