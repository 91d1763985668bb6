"""The children of a study. Only the code is required."""

from scribblescope.core.alphabet import alphabetical
from scribblescope.core.errors import InputError
from scribblescope.core.wording import spell_day, text
from scribblescope.study.records.fields import Day, Form, Line
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import ChildRow, ListedChild


class Child(Form):
    code: Line
    name: Line | None = None
    birth_date: Day | None = None
    group_name: Line | None = None


def get_child(study: Study, child_id: int) -> ChildRow:
    return study.one(ChildRow, "SELECT * FROM children WHERE id = ?", child_id)


def find_child(study: Study, code: str) -> ChildRow | None:
    """Look a child up by code, in any letter case."""
    found = study.select(ChildRow, "SELECT * FROM children WHERE folded_code = ?", code.casefold())
    return found[0] if found else None


def require_child(study: Study, code: str) -> int:
    if child := find_child(study, code):
        return child["id"]
    raise InputError(text("error.unknown_code", code=code))


def list_children(study: Study) -> list[ListedChild]:
    """Give every child, with the number of their drawings and the date of their last visit."""
    children = study.select(
        ListedChild,
        "SELECT c.*, count(d.id) AS drawings, max(v.date) FILTER (WHERE d.id) AS last_visit,"
        " (SELECT min(months) FROM given_visits WHERE child_id = c.id) AS given_months,"
        " (SELECT max(in_years) FROM given_visits WHERE child_id = c.id) AS given_in_years"
        " FROM children c LEFT JOIN visits v ON v.child_id = c.id"
        " LEFT JOIN drawn d ON d.visit_id = v.id GROUP BY c.id",
    )
    return sorted(children, key=lambda child: alphabetical(child["code"]))


def list_groups(study: Study) -> list[str]:
    rows = study.rows("SELECT DISTINCT group_name FROM children WHERE group_name NOT NULL")
    return sorted((row["group_name"] for row in rows), key=alphabetical)


def save_child(study: Study, child: Child, child_id: int | None = None) -> int:
    """Add a child, or change the one with `child_id`."""
    columns = child.columns() | {"folded_code": child.code.casefold()}
    with study.transaction():
        holder = find_child(study, child.code)
        if holder and holder["id"] != child_id:
            raise InputError(text("error.code_taken", code=holder["code"]))
        if child_id is None:
            return study.insert("children", **columns)
        study.update("children", child_id, **columns)
        check_dates(study, child_id)
    return child_id


def check_dates(study: Study, child_id: int | None) -> None:
    """Refuse, inside a transaction, a change that puts a visit before the child's birth."""
    early = study.rows(
        "SELECT code, date FROM visit_details WHERE child_id = ? AND date < birth_date", child_id
    )
    if early:
        raise InputError(
            text("error.before_birth", code=early[0]["code"], date=spell_day(early[0]["date"]))
        )
