"""Reports as files: each is one HTML page that needs nothing else."""

import base64
from importlib.resources import files
from pathlib import Path

from scribblescope.export.files import file_stem
from scribblescope.study.norms import Norms
from scribblescope.study.records.children import list_children, list_groups
from scribblescope.study.records.images import media_type
from scribblescope.study.records.pictures import figure_alone, preview
from scribblescope.study.reports import report_child, report_group
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import (
    DrawingRow,
)
from scribblescope.web.class_pictures import class_picture
from scribblescope.web.rendering import render


def export_reports(study: Study, folder: Path, identifying: bool) -> None:
    def picture_of(drawing: DrawingRow) -> str:
        private = drawing["kind"] == "picture" and not identifying
        return _inline((figure_alone if private else preview)(study, drawing))

    def save(name: str, part: str, report: object) -> None:
        html = render("standalone.html", part=f"parts/{part}.html", report=report, **common)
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
    norms = Norms(study)
    for child in list_children(study):
        report = report_child(study, child["id"], norms)
        if not identifying:
            report.child.update({"name": None, "birth_date": None})
        save(f"child-{file_stem(child['code'], child['id'])}", "child_report", report)
    save("everyone", "group_report", report_group(study))
    for number, group in enumerate(list_groups(study), 1):
        save(f"group-{file_stem(group, number)}", "group_report", report_group(study, group))


def _inline(picture: bytes) -> str:
    return f"data:{media_type(picture)};base64,{base64.b64encode(picture).decode()}"
