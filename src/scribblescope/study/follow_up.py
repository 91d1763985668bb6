"""The private list of children to see again, with dated notes. No report or export reads it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Annotated

import orjson
from pydantic import StringConstraints

from scribblescope.study.change import Comparison, Comparisons
from scribblescope.study.records.children import get_child, list_children
from scribblescope.study.records.fields import Day, Form
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import ChildRow, DrawingRow, FollowUpNote

MAX_NOTE = 4000


class Note(Form):
    child_id: int
    note_date: Day
    note: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_NOTE)]


@dataclass(frozen=True)
class FollowUp:
    """One child's entry. `again` holds what they have drawn since the latest of `concerns`."""

    child: ChildRow
    concerns: list[Comparison]
    again: list[DrawingRow]
    notes: list[FollowUpNote]
    closed_on: str | None


@dataclass(frozen=True)
class FollowUps:
    """`to_check` has the drawings that need every item checked before they can be judged."""

    open: list[FollowUp]
    closed: list[FollowUp]
    to_check: list[DrawingRow]


def list_follow_ups(study: Study) -> FollowUps:
    """List each child with a real fall, a very low place or a note.

    A closed entry opens again when another drawing gives cause.
    """
    comparisons = Comparisons(study)
    attempts: dict[int | None, list[DrawingRow]] = defaultdict(list)
    tries = "SELECT * FROM drawing_details WHERE id IN (SELECT id FROM attempts) ORDER BY date, id"
    for drawing in sorted(study.select(DrawingRow, tries), key=comparisons.position):
        attempts[drawing["child_id"]].append(drawing)
    notes = defaultdict(list)
    for note in study.select(FollowUpNote, "SELECT * FROM follow_up_notes ORDER BY note_date, id"):
        notes[note["child_id"]].append(note)
    closings = {row["child_id"]: row for row in study.rows("SELECT * FROM closed_follow_ups")}

    found = FollowUps([], [], [])
    for child in list_children(study):
        own = attempts[child["id"]]
        judged = [comparisons.of(drawing) for drawing in _one_a_round(own)]
        found.to_check.extend({d["id"]: d for each in judged for d in each.to_check}.values())
        concerns = [each for each in judged if each.needs_follow_up]
        if not concerns and not notes[child["id"]]:
            continue
        causes = [each.drawing["id"] for each in concerns]
        again = own[[d["id"] for d in own].index(causes[-1]) + 1 :] if causes else []
        closing = closings.get(child["id"])
        dealt_with = closing and set(causes) <= set(orjson.loads(closing["drawings"]))
        closed_on = closing["date"] if closing and dealt_with else None
        entry = FollowUp(child, concerns, again, notes[child["id"]], closed_on)
        (found.closed if closed_on else found.open).append(entry)
    return found


def _one_a_round(attempts: list[DrawingRow]) -> Iterator[DrawingRow]:
    """Until one attempt is chosen the first stands, so that drawing again clears no one unseen."""
    rounds = defaultdict(list)
    for drawing in attempts:
        rounds[drawing["round_id"]].append(drawing)
    for tries in rounds.values():
        first: DrawingRow = {**tries[0], "counts": 1}
        yield next((drawing for drawing in tries if drawing["counts"]), first)


def count_open(study: Study) -> int:
    """Count the children who are on the list, or have a drawing to be checked for it."""
    found = list_follow_ups(study)
    return len({e.child["id"] for e in found.open} | {d["child_id"] for d in found.to_check})


def add_note(study: Study, note: Note) -> None:
    """Keep a dated note, which puts the child on the list or opens their entry again."""
    with study.transaction():
        reopen_follow_up(study, note.child_id)
        study.insert("follow_up_notes", **note.columns())


def delete_note(study: Study, note_id: int) -> None:
    study.run("DELETE FROM follow_up_notes WHERE id = ?", note_id)


def close_follow_up(study: Study, child_id: int, drawing_ids: list[int]) -> None:
    """Say that a child needs nothing more on account of these drawings. The notes are kept."""
    with study.transaction():
        reopen_follow_up(study, child_id)
        closing = {"date": date.today().isoformat(), "drawings": orjson.dumps(drawing_ids).decode()}
        study.insert("closed_follow_ups", child_id=child_id, **closing)


def reopen_follow_up(study: Study, child_id: int) -> None:
    get_child(study, child_id)
    study.run("DELETE FROM closed_follow_ups WHERE child_id = ?", child_id)
