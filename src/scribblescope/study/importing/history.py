"""What each import added and changed, so that it can be resumed, described, and undone whole."""

from collections import Counter
from collections.abc import Iterable
from typing import TypedDict

import orjson

from scribblescope.core.errors import InputError
from scribblescope.core.wording import spell_list, text
from scribblescope.study.records.rounds import drop_unused_rounds
from scribblescope.study.store.database import Record, Study

_DETAILS = ("name", "birth_date", "group_name")
_TABLES = {  # what is known of a child besides: each table's key, after the child and the round
    "enrolments": (),
    "given_visits": (),
    "child_values": ("name",),
}
_GIVEN_AGES = "SELECT DISTINCT in_years FROM given_visits WHERE months NOT NULL"
_IMPORTS = """
SELECT i.*, (SELECT count(*) FROM drawings WHERE import_id = i.id) AS drawings,
    (SELECT source_name FROM drawings WHERE import_id = i.id ORDER BY id) AS first_file,
    (SELECT count(*) FROM import_changes WHERE import_id = i.id AND earlier IS NULL) AS children
FROM imports i ORDER BY id DESC
"""
_ANSWERED = """
SELECT count(*) FROM drawings d WHERE import_id = ? AND (
    EXISTS (SELECT 1 FROM authors WHERE kind != 'model' AND id IN (
        SELECT author_id FROM scores WHERE drawing_id = d.id AND NOT withdrawn
        UNION ALL SELECT author_id FROM stagings WHERE drawing_id = d.id AND NOT withdrawn))
    OR EXISTS (SELECT 1 FROM strokes s CROSS JOIN label_details l ON l.stroke_id = s.id
        WHERE s.drawing_id = d.id AND l.author_kind IN ('rater', 'settled')))
"""


class ImportRow(TypedDict):
    """`children` counts those that it added. `details` is JSON."""

    id: int
    finished: int
    created_at: str
    details: str
    drawings: int
    children: int
    first_file: str | None


def list_imports(study: Study) -> list[ImportRow]:
    """Give the imports that have not been undone, the latest first."""
    return study.select(ImportRow, _IMPORTS)


def open_import(study: Study, sources: str) -> int:
    """Give the id of the unfinished import of these `sources`, or else of a new one."""
    with study.transaction():
        found = study.value("SELECT id FROM imports WHERE sources = ? AND NOT finished", sources)
        return int(found or study.insert("imports", sources=sources))


def note_details(study: Study, import_id: int, counts: Counter[str], **facts: object) -> None:
    """Add to the `counts` of drawings by what told their child, and set other facts."""
    details = orjson.loads(study.value("SELECT details FROM imports WHERE id = ?", import_id))
    details |= facts | {"matched_by": counts + Counter(details.get("matched_by", {}))}
    study.update("imports", import_id, details=orjson.dumps(details).decode())


def has_only_found_children(study: Study) -> bool:
    """Whether every child came from a file's name or column, so that no list is being kept."""
    return not study.value(
        "SELECT 1 FROM children WHERE id NOT IN (SELECT child_id FROM import_changes c"
        " JOIN imports i ON i.id = c.import_id WHERE earlier IS NULL AND"
        " NOT json_extract(i.details, '$.table'))"
    )


def describe_child(study: Study, child_id: int) -> Record:
    """Give all that an import can change about a child, each thing under a key of its own."""
    known = study.row(f"SELECT {', '.join(_DETAILS)} FROM children WHERE id = ?", child_id)
    for table, keys in _TABLES.items():
        for row in study.rows(f"SELECT * FROM {table} WHERE child_id = ?", child_id):
            key = [table, row["round_id"], *(row[name] for name in keys)]
            known[orjson.dumps(key).decode()] = row
    return known


def note_change(study: Study, import_id: int, child_id: int, earlier: Record | None) -> None:
    """Note how a child is now. `earlier` is how they were, or None if the import added them."""
    before, now = (
        each and orjson.dumps(each).decode() for each in (earlier, describe_child(study, child_id))
    )
    study.run(
        "INSERT INTO import_changes VALUES (?, ?, ?, ?)"
        " ON CONFLICT DO UPDATE SET later = excluded.later",
        *(import_id, child_id, before, now),
    )


def count_answered(study: Study, import_id: int) -> int:
    """Count an import's drawings that a person has rated or reviewed."""
    return int(study.value(_ANSWERED, import_id))


def remove_import(study: Study, import_id: int, *, force: bool = False) -> tuple[int, int]:
    """Take away an import's drawings, and put back what it changed, unless that changed again.

    A child or round that it added stays if anything else has come to need them. Drawings that a
    person has answered for go only with `force`. Give the numbers of drawings and children gone.
    """
    with study.transaction():
        if not study.value("SELECT 1 FROM imports WHERE id = ?", import_id):
            raise InputError(text("importing.nothing_to_undo"))
        if not force and (answered := count_answered(study, import_id)):
            raise InputError(text("importing.answered", count=answered))
        children = study.value("SELECT count(*) FROM children")
        drawings = study.run("DELETE FROM drawings WHERE import_id = ?", import_id)
        study.run("DELETE FROM visits WHERE id NOT IN (SELECT visit_id FROM drawings)")
        for change in study.rows("SELECT * FROM import_changes WHERE import_id = ?", import_id):
            _put_back(study, change)
        study.run(
            "DELETE FROM rounds WHERE import_id = ? AND NOT EXISTS"
            " (SELECT 1 FROM enrolments WHERE round_id = rounds.id)"
            " AND NOT EXISTS (SELECT 1 FROM visits WHERE round_id = rounds.id)",
            import_id,
        )
        drop_unused_rounds(study)
        study.run("DELETE FROM imports WHERE id = ?", import_id)
        children -= study.value("SELECT count(*) FROM children")
    study.scrub()
    return drawings, children


def describe_imports(study: Study) -> list[str]:
    """Give the sentences of a methods paragraph that say how drawings and ages came in."""
    imports = [row for row in list_imports(study) if row["drawings"]]
    details = [orjson.loads(row["details"]) for row in imports]
    sentences = []
    if imports:
        counts = sum((Counter(each.get("matched_by", {})) for each in details), Counter[str]())
        means = spell_list(text(f"means.{key}", count=n) for key, n in counts.most_common())
        sentences.append(text("methods.imported", count=counts.total(), means=means))
        if left_out := details[0].get("left_out"):
            sentences.append(text("methods.not_imported", count=left_out))
    rough = {row["in_years"] for row in study.rows(_GIVEN_AGES)}
    sentences += [text("methods.given_ages")] if rough else []
    return sentences + ([text("methods.whole_years")] if 1 in rough else [])


def _put_back(study: Study, change: Record) -> None:
    child_id = change["child_id"]
    others = study.rows(
        "SELECT import_id FROM import_changes WHERE child_id = ? AND import_id > ? ORDER BY 1",
        *(child_id, change["import_id"]),
    )
    if change["earlier"] is None:
        if others:  # the next import that has them is now the one that added them
            inherit = (
                "UPDATE import_changes SET earlier = NULL WHERE child_id = ? AND import_id = ?"
            )
            study.run(inherit, child_id, others[0]["import_id"])
        elif not study.value("SELECT 1 FROM visits WHERE child_id = ?", child_id):
            study.run("DELETE FROM children WHERE id = ?", child_id)
        return
    earlier, later = orjson.loads(change["earlier"]), orjson.loads(change["later"])
    now = describe_child(study, child_id)
    for key in (key for key in later if earlier.get(key) != later[key] == now.get(key)):
        if key in _DETAILS:
            study.update("children", child_id, **{key: earlier[key]})
        else:
            _put_row_back(study, child_id, orjson.loads(key), earlier.get(key))


def _put_row_back(study: Study, child_id: int, key: Iterable[object], row: Record | None) -> None:
    table, round_id, *rest = key
    drew = "SELECT 1 FROM visits WHERE child_id = ? AND round_id = ?"
    if table not in _TABLES or (
        table == "enrolments" and row is None and study.value(drew, child_id, round_id)
    ):
        return
    same = "".join(f" AND {name} = ?" for name in _TABLES[str(table)])
    whose = f"child_id = ? AND round_id IS ?{same}"
    held = study.row(f"SELECT rowid AS at, * FROM {table} WHERE {whose}", child_id, round_id, *rest)
    if row is None:
        study.run(f"DELETE FROM {table} WHERE rowid = ?", held["at"])
    else:
        names = [name for name in held if name in row and name != "chosen_id"]
        changes = ", ".join(f"{name} = ?" for name in names)
        study.run(f"UPDATE {table} SET {changes} WHERE rowid = ?", *map(row.get, names), held["at"])
