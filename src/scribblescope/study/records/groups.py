"""Groups from one round to the next: who is listed for a test, and moving up a year."""

import re
from collections.abc import Collection, Mapping

import orjson

from scribblescope.core.alphabet import alphabetical
from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.study.records.rounds import enrol, get_round
from scribblescope.study.store.database import Study

_YEAR = re.compile(r"(?<!\d)\d{1,2}(?!\d)")
# A round in which no one has drawn yet is not history, so it follows the children's groups.
_NOT_BEGUN = "NOT EXISTS (SELECT 1 FROM visits v WHERE v.round_id = enrolments.round_id)"


def count_by_group(study: Study, unlisted_in: int | None = None) -> dict[str, int]:
    """Count the children in each present group, with "" for none, or only those not in a round."""
    rows = study.rows(
        "SELECT ifnull(group_name, '') AS name, count(*) AS size FROM children WHERE id NOT IN"
        " (SELECT child_id FROM enrolments WHERE round_id = ? AND tested) GROUP BY 1",
        unlisted_in,
    )
    rows.sort(key=lambda row: (not row["name"], alphabetical(row["name"])))
    return {row["name"]: row["size"] for row in rows}


def enrol_groups(study: Study, round_id: int, groups: Collection[str]) -> None:
    """List these groups' children for a round. One already there with no group is given theirs."""
    with study.transaction():
        get_round(study, round_id)
        for child in study.rows(
            "SELECT c.id, iif(e.group_name IS NULL, c.group_name, NULL) AS filled FROM children c"
            " LEFT JOIN enrolments e ON e.child_id = c.id AND e.round_id = ?"
            " WHERE ifnull(c.group_name, '') IN (SELECT value FROM json_each(?))",
            *(round_id, orjson.dumps(list(groups)).decode()),
        ):
            enrol(study, round_id, child["id"], child["filled"])


def unenrol(study: Study, round_id: int, child_id: int) -> None:
    """Take a child who was never meant to be tested off a round's list."""
    listing = "WHERE round_id = ? AND child_id = ?", round_id, child_id
    with study.transaction():
        free = f"SELECT min(free_picture) FROM drawing_details {listing[0]}"
        if (only_free := study.value(free, *listing[1:])) == 0:
            raise InputError(text("round.child_has_drawn"))
        change = "UPDATE enrolments SET tested = 0" if only_free else "DELETE FROM enrolments"
        study.run(f"{change} {listing[0]}", *listing[1:])


def move_groups(study: Study, names: Mapping[str, str | None]) -> None:
    """Rename groups all at once, so that 1A to 2A and 2A to 3A do not run together.

    None leaves the children in no group. Rounds in which anyone has drawn stay as they were.
    """
    moved = (
        "SET group_name = (SELECT value FROM json_each(?) WHERE key = group_name)"
        " WHERE group_name IN (SELECT key FROM json_each(?))"
    )
    encoded = [orjson.dumps(names).decode()] * 2
    with study.transaction():
        study.run(f"UPDATE enrolments {moved} AND {_NOT_BEGUN}", *encoded)
        study.run(f"UPDATE children {moved}", *encoded)


def a_year_on(group: str) -> str:
    """Suggest next year's name: "1A" gives "2A", and "Oak" or "Class of 2031" stay as they are."""
    return _YEAR.sub(lambda n: f"{int(n[0]) + 1:0{len(n[0])}}", group, count=1)
