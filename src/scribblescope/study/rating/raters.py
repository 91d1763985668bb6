"""The people who have rated in a study: listing, renaming, merging and removing them."""

from dataclasses import dataclass

from scribblescope.core.alphabet import alphabetical
from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.study.records.authors import NAMED, known_as, person_id
from scribblescope.study.records.labels import choose_labels
from scribblescope.study.store.answers import OF_DRAWINGS
from scribblescope.study.store.database import NotFoundError, Study

# Whether the answer came after a sighting under the other name. A tie within the second is a yes.
_SEEN_FIRST = {
    "labels": "s.task = 'scribbles' AND (s.stroke_id IS NULL OR s.stroke_id = labels.stroke_id)"
    " AND s.drawing_id = (SELECT drawing_id FROM strokes WHERE id = labels.stroke_id)",
    **{
        table: f"s.task = '{task}' AND s.drawing_id = {table}.drawing_id AND status != 'draft'"
        for task, (table, *_) in OF_DRAWINGS.items()
    },
}
_SIGNED = (*_SEEN_FIRST, "seen")


@dataclass(frozen=True)
class Rater:
    """A person, with how many strokes and how many whole drawings they have answered."""

    name: str
    strokes: int
    drawings: int


def list_raters(study: Study) -> list[Rater]:
    names = study.rows("SELECT DISTINCT name FROM authors WHERE kind IN ('rater', 'settled')")
    names.sort(key=lambda row: alphabetical(row["name"]))
    strokes = f"SELECT count(DISTINCT stroke_id) FROM label_details WHERE author_id IN ({NAMED})"
    answers = (f"SELECT drawing_id, author_id, status FROM {a.view}" for a in OF_DRAWINGS.values())
    drawings = (
        f"SELECT count(DISTINCT drawing_id) FROM ({' UNION ALL '.join(answers)})"
        f" WHERE author_id IN ({NAMED}) AND status != 'draft'"
    )
    return [
        Rater(row["name"], study.value(strokes, row["name"]), study.value(drawings, row["name"]))
        for row in names
    ]


def rename_rater(study: Study, name: str, new_name: str) -> None:
    """Respell a person's name on all their answers. Another person's name is refused."""
    with study.transaction():
        name = _require(study, name)
        if (taken := known_as(study, new_name)) not in (None, name):
            raise InputError(text("raters.taken", name=taken))
        study.run(f"UPDATE authors SET name = ? WHERE id IN ({NAMED})", new_name, name)


def merge_raters(study: Study, name: str, into: str) -> None:
    """Make one person of two names. Where both answered a case, the later answer stands.

    An answer stops being blind if the person had already seen the case under their other name.
    """
    with study.transaction():
        name, into = _require(study, name), _require(study, into)
        if name == into:
            return
        for answered, looked in ((name, into), (into, name)):
            for table, same_case in _SEEN_FIRST.items():
                study.run(
                    f"UPDATE {table} SET blind = 0 WHERE blind AND author_id IN ({NAMED})"
                    f" AND EXISTS (SELECT 1 FROM seen s WHERE s.author_id IN ({NAMED})"
                    f" AND {same_case} AND s.created_at <= {table}.created_at)",
                    *(answered, looked),
                )
        strokes = _labelled_by(study, name)
        for old in study.rows(f"SELECT id, kind FROM authors WHERE id IN ({NAMED})", name):
            new = person_id(study, into, old["kind"])
            for table in _SIGNED:
                study.run(f"UPDATE {table} SET author_id = ? WHERE author_id = ?", new, old["id"])
            study.run("DELETE FROM authors WHERE id = ?", old["id"])
        choose_labels(study, strokes)


def remove_rater(study: Study, name: str) -> None:
    """Erase a person and all their answers. Whatever answer came before theirs counts again."""
    with study.transaction():
        strokes = _labelled_by(study, _require(study, name))
        for table in _SIGNED:
            study.run(f"DELETE FROM {table} WHERE author_id IN ({NAMED})", name)
        study.run(f"DELETE FROM authors WHERE id IN ({NAMED})", name)
        choose_labels(study, strokes)


def _require(study: Study, name: str) -> str:
    if spelling := known_as(study, name):
        return spelling
    raise NotFoundError(text("error.not_found"))


def _labelled_by(study: Study, name: str) -> list[int]:
    rows = study.rows(f"SELECT DISTINCT stroke_id FROM labels WHERE author_id IN ({NAMED})", name)
    return [row["stroke_id"] for row in rows]
