"""Drawings, whether recorded, imported or photographed, and where they are filed."""

from collections.abc import Sequence
from typing import Any, Literal

from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.study.records.rounds import enrol
from scribblescope.study.records.visits import (
    FREE_TASK,
    PERSON_TASK,
    Visit,
    drop_if_empty,
    lasting_round,
    open_visit,
)
from scribblescope.study.store.answers import OF_DRAWINGS
from scribblescope.study.store.database import Record, Study
from scribblescope.study.store.rows import (
    DrawingRow,
    StoredDrawing,
)


def get_drawing(study: Study, drawing_id: int) -> DrawingRow:
    return study.one(DrawingRow, "SELECT * FROM drawing_details WHERE id = ?", drawing_id)


def find_recording(study: Study, uid: str) -> StoredDrawing:
    """Look a drawing up by the unguessable name that its recorder knows."""
    return study.one(
        StoredDrawing,
        "SELECT * FROM drawings WHERE uid = ? AND kind IN ('recorded', 'collected')",
        uid,
    )


def is_recording(study: Study, uid: str) -> bool:
    """Whether the drawing that a recorder holds is still in the study."""
    return bool(study.value("SELECT 1 FROM drawings WHERE uid = ?", uid))


def list_drawings(study: Study, child_id: int) -> list[DrawingRow]:
    """Give a child's drawings, oldest first, with the undated ones last."""
    return study.select(
        DrawingRow,
        "SELECT * FROM drawing_details WHERE child_id = ? ORDER BY date IS NULL, date, id",
        child_id,
    )


def list_all_drawings(study: Study) -> list[DrawingRow]:
    """Give every drawing, which a page that was never drawn on is not."""
    return study.select(DrawingRow, "SELECT * FROM drawing_details WHERE NOT blank ORDER BY id")


def list_scored(study: Study, round_id: int | None) -> list[DrawingRow]:
    """Give a round's drawings that were sent to be scored, even those left out."""
    scored = "SELECT * FROM drawing_details WHERE round_id IS ? AND scoring NOT NULL ORDER BY id"
    return study.select(DrawingRow, scored, round_id)


def find_round_of(study: Study, drawing_id: int) -> int | None:
    found: int | None = study.value("SELECT round_id FROM drawing_details WHERE id = ?", drawing_id)
    return found


def start_recording(
    study: Study, child_id: int, visit: Visit, kind: Literal["recorded", "collected"] = "recorded"
) -> DrawingRow:
    with study.transaction():
        return _blank_page(study, open_visit(study, child_id, visit), kind)


def turn_page(study: Study, uid: str) -> DrawingRow:
    """Start the next drawing of a recording's visit."""
    with study.transaction():
        drawing = find_recording(study, uid)
        return _blank_page(study, drawing["visit_id"], drawing["kind"])


def refile_drawing(study: Study, drawing_id: int, **changes: Any) -> None:
    """Move one drawing to another `child_id`, `date` or `round_id`, but not its whole visit."""
    with study.transaction():
        old = get_drawing(study, drawing_id)
        drawing: Record = {**old, **changes}
        if "round_id" not in changes:
            drawing["round_id"] = lasting_round(study, old, Visit.model_validate(drawing))
        if drawing["child_id"] is None and drawing["kind"] != "picture":
            raise InputError(text("error.needs_child"))
        listed = study.rows("SELECT round_id FROM enrolments WHERE child_id = ?", old["child_id"])
        visit, free = Visit.model_validate(drawing), bool(old["free_picture"])
        visit_id = open_visit(study, drawing["child_id"], visit, free=free)
        study.update("drawings", drawing_id, visit_id=visit_id)
        round_id = find_round_of(study, drawing_id)
        same_child = old["child_id"] and old["child_id"] == drawing["child_id"]
        if same_child and round_id and {"round_id": round_id} not in listed:
            # Correcting an old date must not put the drawing in the child's present group.
            enrol(study, round_id, drawing["child_id"], old["group_name"], tested=not free)
        drop_if_empty(study, drawing["visit_id"])


def refile_drawings(
    study: Study,
    drawing_ids: Sequence[int],
    on_paper: bool | None = None,
    free: bool | None = None,
    **changes: Any,
) -> None:
    """Give all of these drawings, or none, another medium, purpose, `date` or `round_id`."""
    if not drawing_ids:
        raise InputError(text("pictures.none_ticked"))
    with study.transaction():
        for drawing_id in drawing_ids:
            if free is not None:
                set_free(study, drawing_id, free)
            refile_drawing(study, drawing_id, **changes)
            if on_paper is not None:
                set_medium(study, drawing_id, on_paper)


def set_medium(study: Study, drawing_id: int, on_paper: bool) -> None:
    """Say whether a picture is of paper. Recorded ink never is."""
    pictured = "UPDATE drawings SET on_paper = ? WHERE id = ? AND kind = 'picture'"
    study.run(pictured, on_paper, drawing_id)


def set_free(study: Study, drawing_id: int, free: bool) -> None:
    """Make a drawing a free one, or a person test, and queue it for that model.

    Its answers as the other are kept, unseen, and count again if it is changed back.
    """
    with study.transaction():
        drawing = get_drawing(study, drawing_id)
        if free == bool(drawing["staging"]) or drawing["kind"] == "collected":
            return
        if drawing["kind"] != "picture" and not drawing["strokes"]:
            raise InputError(text("free.no_strokes" if free else "error.nothing_to_score"))
        fresh = {"revision": drawing["revision"] + 1, "scoring_error": None, "twin_id": None}
        study.update("drawings", drawing_id, **queue_for(free), **fresh)
        if drawing["kind"] == "picture":
            refile_drawing(study, drawing_id, task=name_task(drawing["task"], free))


def queue_for(free: bool) -> Record:
    """Give the columns that queue a drawing to be staged if it is `free`, or else scored."""
    return {"scoring": None if free else "waiting", "staging": "waiting" if free else None}


def name_task(task: str | None, free: bool) -> str | None:
    """Give a picture's task. The studio's own name for it follows `free`."""
    if task in (PERSON_TASK, FREE_TASK):
        return FREE_TASK if free else PERSON_TASK
    return task


def exclude_drawing(study: Study, drawing_id: int, reason: str | None) -> None:
    """Leave a drawing out of every count and report, or with no reason put it back."""
    study.update("drawings", drawing_id, excluded=reason)


def delete_drawing(study: Study, drawing_id: int) -> None:
    with study.transaction():
        visit_id = get_drawing(study, drawing_id)["visit_id"]
        study.run("DELETE FROM drawings WHERE id = ?", drawing_id)
        drop_if_empty(study, visit_id)


def mark_changed(study: Study, drawing_id: int, *, keep_reviews: bool = False) -> None:
    """Retire the answers to a drawing that is no longer what they were for, and queue it again."""
    for answers in OF_DRAWINGS.values():
        study.run(
            f"UPDATE {answers.table} SET outdated = 1 WHERE drawing_id = ?"
            " AND NOT (? AND status IN ('draft', 'unsure', 'reviewed'))",
            *(drawing_id, keep_reviews),
        )
    study.run(
        "UPDATE drawings SET scoring = iif(scoring NOT NULL, 'waiting', NULL),"
        " staging = iif(staging NOT NULL, 'waiting', NULL), revision = revision + 1 WHERE id = ?",
        drawing_id,
    )


def leave_queue(study: Study, drawing: DrawingRow, failure: str | None = None) -> bool:
    """Note that a model has read a drawing, or failed to. False if it has changed meanwhile."""
    queue = "staging" if drawing["staging"] else "scoring"
    return bool(
        study.run(
            f"UPDATE drawings SET {queue} = ?, scoring_error = ?"
            f" WHERE uid = ? AND revision = ? AND {queue} = 'waiting'",
            *(
                "done" if failure is None else "failed",
                failure,
                drawing["uid"],
                drawing["revision"],
            ),
        )
    )


def _blank_page(study: Study, visit_id: int, kind: str) -> DrawingRow:
    return get_drawing(study, study.insert("drawings", visit_id=visit_id, kind=kind, units="px"))
