"""Reports as files: each is one HTML page that needs nothing else."""

from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from scribblescope.core.wording import text
from scribblescope.export.disclosure import Disclosure
from scribblescope.export.files import file_stem
from scribblescope.export.rendering import make_environment
from scribblescope.scribbles.class_pictures import class_picture
from scribblescope.study.change import Comparisons
from scribblescope.study.records.children import list_children, list_groups
from scribblescope.study.records.images import as_address
from scribblescope.study.records.pictures import report_picture
from scribblescope.study.reporting.overviews import report_child, report_group
from scribblescope.study.reporting.school import School, get_school
from scribblescope.study.store.rows import DrawingRow

_STYLES = ("base", "layout", "tables", "report")


def export_reports(source: Disclosure, folder: Path) -> None:
    """Write a report for each child, each group and the whole study."""
    study, template = source.study, make_environment().get_template("standalone.html")

    def picture_of(drawing: DrawingRow) -> str | None:
        private = drawing["kind"] == "picture" and not source.identifying
        picture = source.picture(drawing) if private else report_picture(study, drawing)
        return as_address(picture) if picture else None

    def count_days(child_id: int, day: str | None) -> str:
        days = source.study_day(child_id, day)
        return text("common.undated") if days is None else text("report.study_day", days=days)

    def save(name: str, part: str, report: object) -> None:
        html = template.render(common, part=f"parts/{part}.html", report=report)
        (folder / "reports" / f"{name}.html").write_text(html, encoding="utf-8")

    sheets = files("scribblescope.export") / "static" / "css"
    school = get_school(study)
    common = {
        "styles": "".join((sheets / f"{name}.css").read_text(encoding="utf-8") for name in _STYLES),
        "picture_of": picture_of,
        "class_picture": lambda class_id: as_address(class_picture(class_id).encode()),
        "named": source.identifying,
        "listing": None,
        "withheld": (),
        "school": school if source.identifying else School(age_equivalents=school.age_equivalents),
        **({} if source.identifying else {"when": count_days}),
    }
    (folder / "reports").mkdir()
    comparisons = Comparisons(study)
    for child in map(source.show, list_children(study)):
        own = report_child(study, child["id"], comparisons)
        drawings, scored = ([*map(source.show, rows)] for rows in (own.drawings, own.scored))
        shown = replace(own, child=child, drawings=drawings, scored=scored)
        save(f"child-{file_stem(child['code'], child['id'])}", "child_report", shown)
    for number, group in enumerate([None, *list_groups(study)]):
        report = report_group(study, group)
        name = f"group-{file_stem(group, number)}" if group else "everyone"
        save(name, "group_report", replace(report, children=[*map(source.show, report.children)]))
