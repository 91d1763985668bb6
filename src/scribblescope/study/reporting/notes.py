"""The notes that are printed on reports. Each is for one kind of reader, and reaches no other."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator, StringConstraints

from scribblescope.study.records.children import get_child
from scribblescope.study.records.fields import Form, one_line
from scribblescope.study.records.rounds import get_round
from scribblescope.study.store.database import Study

MAX_NOTE = 600  # as much as fits on a child's one page

Reader = Literal["family", "file", "head"]


class ReportNote(Form):
    """A note on one child, or else on one group, or with neither on the whole round."""

    round_id: int
    reader: Reader
    child_id: int | None = None
    group_name: str | None = None
    note: Annotated[str, StringConstraints(max_length=MAX_NOTE), AfterValidator(one_line)] = ""


@dataclass(frozen=True)
class Notes:
    """One reader's notes in a round. In `groups`, the key None is the whole round."""

    children: dict[int, str]
    groups: dict[str | None, str]

    def for_child(self, child_id: int, group: str | None) -> str | None:
        """Give the child's own note, or else their group's, or else the round's."""
        return self.children.get(child_id) or self.groups.get(group) or self.groups.get(None)


def read_notes(study: Study, round_id: int, reader: Reader) -> Notes:
    found = "SELECT * FROM report_notes WHERE round_id = ? AND reader = ?"
    rows = study.rows(found, round_id, reader)
    return Notes(
        {row["child_id"]: row["note"] for row in rows if row["child_id"]},
        {row["group_name"]: row["note"] for row in rows if not row["child_id"]},
    )


def save_note(study: Study, note: ReportNote) -> None:
    """Replace a note. An empty one removes it."""
    columns = note.columns()
    with study.transaction():
        get_round(study, note.round_id)
        if note.child_id is not None:
            get_child(study, note.child_id)
            columns["group_name"] = None
        study.run(
            "DELETE FROM report_notes"
            " WHERE round_id = ? AND reader = ? AND child_id IS ? AND group_name IS ?",
            *(note.round_id, note.reader, note.child_id, columns["group_name"]),
        )
        if note.note:
            study.insert("report_notes", **columns)
