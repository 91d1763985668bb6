"""Erasing a child from a study and from the studio's copies of it, and keeping them erased.

The study remembers only random tokens and a salted digest of the code.
"""

from hashlib import sha256
from pathlib import Path

import orjson

from scribblescope.core.errors import ScribblescopeError
from scribblescope.study.records.children import find_child, get_child
from scribblescope.study.store.copies import list_copies, remove_scratch
from scribblescope.study.store.database import Record, Study
from scribblescope.study.store.rows import ChildRow

# In an older copy, a drawing of theirs may still be unmatched, or filed under another child.
_THEIRS = """
SELECT id FROM drawing_details WHERE uid IN (SELECT value FROM json_each(?))
    OR (child_id IS NULL AND digest IN (SELECT value FROM json_each(?)))
"""


def erase_child(study: Study, child_id: int) -> list[Path]:
    """Erase a child with every visit, drawing, label and score, here and in the studio's copies.

    Give the copies that could not be changed, because they are damaged, read-only or in use.
    """
    with study.copying:
        child = get_child(study, child_id)
        own = study.rows("SELECT uid, digest FROM drawing_details WHERE child_id = ?", child_id)
        tokens = [token for drawing in own for token in drawing.values() if token]
        note = {
            "mark": child["mark"],
            "code_digest": _digest(study, child["code"]),
            "drawings": orjson.dumps(tokens).decode(),
        }
        remove_scratch(study.path, study.uid)
        unreached = []
        # The copies go first: if this is cut short, the child is still there to be erased again.
        for path in list_copies(study.path, study.uid):
            try:
                _erase_from_copy(study, path, child, note)
            except ScribblescopeError:
                unreached.append(path)
        _erase(study, note, child_id)
        study.scrub()
    return unreached


def was_erased(study: Study, code: str) -> bool:
    """Tell whether a child with this code, in any letter case, was erased from the study."""
    return bool(study.value("SELECT 1 FROM erased WHERE code_digest = ?", _digest(study, code)))


def repeat_erasures(study: Study, backup: Study) -> int:
    """Erase from a backup all whom the study has erased, and count the children that it held."""
    count = 0
    for note in study.rows("SELECT * FROM erased") if backup.uid == study.uid else ():
        child_id = _marked(backup, note["mark"])
        _erase(backup, note, child_id)
        count += child_id is not None
    if count:
        backup.scrub()
    return count


def _erase_from_copy(study: Study, path: Path, child: ChildRow, note: Record) -> None:
    with Study(path, read_only=True) as copy:
        child_id = _marked(copy, child["mark"]) or _entered_earlier(copy, child, study)
        # A restore may have put this study in another's place. Other studies are left alone.
        replaced = child_id and path.name.startswith(f"{study.path.stem}-before-restore-")
        if copy.uid != study.uid and not replaced:
            return
    with Study(path) as copy:
        _erase(copy, note, child_id)
        copy.scrub()


def _marked(study: Study, mark: str) -> int | None:
    found: int | None = study.value("SELECT id FROM children WHERE mark = ?", mark)
    return found


def _entered_earlier(copy: Study, child: ChildRow, study: Study) -> int | None:
    """Find a child who was lost in a restore and entered again, and so has a new mark."""
    if not (other := find_child(copy, child["code"])) or _marked(study, other["mark"]):
        return None
    if copy.uid != study.uid and not (other["name"] and child["name"]):
        return None  # two studies may well use one code
    details = (other["name"], child["name"]), (other["birth_date"], child["birth_date"])
    return None if any(a and b and a != b for a, b in details) else other["id"]


def _erase(study: Study, note: Record, child_id: int | None) -> None:
    with study.transaction():
        study.run(f"DELETE FROM drawings WHERE id IN ({_THEIRS})", *[note["drawings"]] * 2)
        study.run("DELETE FROM children WHERE id = ?", child_id)
        study.run("DELETE FROM visits WHERE id NOT IN (SELECT visit_id FROM drawings)")
        study.run(
            "UPDATE models SET trial = json_set(trial, '$.learned_from', json(("
            " SELECT json_group_array(value) FROM json_each(trial, '$.learned_from')"
            " WHERE value IS NOT ?))) WHERE trial NOT NULL",
            child_id,
        )
        study.run("REPLACE INTO erased VALUES (?, ?, ?)", *note.values())


def _digest(study: Study, code: str) -> str:
    return sha256(f"{study.uid}{code.casefold()}".encode()).hexdigest()
