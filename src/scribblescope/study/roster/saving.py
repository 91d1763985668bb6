"""What a list of children would change in a study, and making those changes."""

from dataclasses import dataclass
from typing import Literal

from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.study.records.children import Child, save_child
from scribblescope.study.records.erasure import was_erased
from scribblescope.study.records.own_columns import (
    GivenVisit,
    get_given_visit,
    list_own_columns,
    save_given_visit,
    save_own_values,
)
from scribblescope.study.records.rounds import enrol, find_round, list_rounds, open_round
from scribblescope.study.roster.codes import make_codes, match_by_name, name_key
from scribblescope.study.roster.headings import round_number
from scribblescope.study.roster.reading import Entry, Roster, Sitting
from scribblescope.study.store.database import Record, Study
from scribblescope.study.store.rows import ChildRow
from scribblescope.tables.reading import column_key

Change = Literal["new", "updated", "unchanged", "erased"]

_DAYS_A_MONTH = 30.4375


class ConflictError(InputError):
    """A code has another name or birth date in the study, so may have been used twice."""


@dataclass(frozen=True)
class Step:
    """A child's details after the import, and their id if they are in the study already."""

    child_id: int | None
    child: Child
    sittings: list[Sitting]
    change: Change
    made_code: bool = False
    revived: bool = False

    @property
    def saves(self) -> bool:
        return self.change in ("new", "updated")

    @property
    def label(self) -> str:
        """What the list calls the child."""
        return (self.made_code and self.child.name) or self.child.code


def plan_roster(
    study: Study,
    roster: Roster,
    *,
    correct: bool | None = False,
    moved: bool | None = None,
    revive: bool | None = False,
) -> list[Step]:
    """Say what the import would do with each child, and change nothing.

    A list adds children, fills gaps, and changes groups, ages and the user's own columns. Another
    name or birth date raises `ConflictError`, unless the list is to `correct` the study. For
    `moved`, see `match_by_name`. A child who was erased is added again only with `revive`.
    """
    entries = roster.entries
    children = {c["code"].casefold(): c for c in study.select(ChildRow, "SELECT * FROM children")}
    listed = {entry.details.code.casefold() for entry in entries if entry.details.code}
    uncoded = {at: entry for at, entry in enumerate(entries) if not entry.details.code}
    others = [child for code, child in children.items() if code not in listed]
    by_name = match_by_name(study, uncoded, others, moved) if uncoded else {}
    spellings = {column_key(column.name): column.name for column in list_own_columns(study)}
    taken, plan = listed | children.keys(), []
    for at, entry in enumerate(entries):
        code, sittings = entry.details.code, [_respell(s, spellings) for s in entry.sittings]
        given = entry.details.columns() | {"group_name": entry.group_name}
        if known := children.get(code.casefold()) if code else by_name.get(at):
            child = _update(known, given, entry, bool(correct))
            same = child == Child.model_validate(known) and not any(
                _adds_to(study, known["id"], sitting) for sitting in sittings
            )
            plan.append(Step(known["id"], child, sittings, "unchanged" if same else "updated"))
            continue
        offered = make_codes(study, entry.details.name or "")
        made = code or next(each for each in offered if each.casefold() not in taken)
        taken.add(made.casefold())
        erased = was_erased(study, made)
        change: Change = "erased" if erased and not revive else "new"
        child = Child.model_validate(given | {"code": made})
        plan.append(
            Step(None, child, sittings, change, made_code=not code, revived=erased and bool(revive))
        )
    return plan


def save_step(study: Study, step: Step) -> int:
    """Carry out one step of a plan, and give the child's id."""
    with study.transaction():
        child_id = save_child(study, step.child, step.child_id)
        for sitting in step.sittings:
            _save_sitting(study, child_id, sitting)
    return child_id


def import_roster(study: Study, roster: Roster, **choices: bool | None) -> None:
    """Save all of a list's children, or none. The `choices` are those of `plan_roster`."""
    with study.transaction():
        for step in plan_roster(study, roster, **choices):
            if step.saves:
                save_step(study, step)


def recognise_round(study: Study, name: str) -> int | None:
    """Find a round by its name or its number, since a table's 2 is a folder's t2 or ses-02."""
    if (found := find_round(study, name)) or (number := round_number(name)) is None:
        return found
    alike = [row["id"] for row in list_rounds(study) if round_number(row["name"]) == number]
    return alike[0] if len(alike) == 1 else None


def _respell(sitting: Sitting, spellings: dict[str, str]) -> Sitting:
    """A second list's "SEX" is the first one's "Sex"."""
    named = {key: key.replace("#", "column ") for key in sitting.values}
    values = {spellings.get(column_key(n), n): sitting.values[key] for key, n in named.items()}
    return sitting.model_copy(update={"values": values})


def _update(known: ChildRow, given: Record, entry: Entry, correct: bool) -> Child:
    held: Record = dict(known)
    given = {key: value for key, value in given.items() if value is not None and key != "code"}
    for key in ("name", "birth_date"):
        if correct or not (held[key] and key in given):
            continue
        new = given.pop(key)
        if name_key(held[key]) != name_key(new) if key == "name" else held[key] != new:
            cause = text("roster.conflict", code=entry.details.code, old=held[key], new=new)
            raise ConflictError(cause, entry.sheet, entry.line)
    return Child.model_validate(held | given)


def _adds_to(study: Study, child_id: int, sitting: Sitting) -> bool:
    round_id = recognise_round(study, sitting.round) if sitting.round else None
    whose = "WHERE child_id = ? AND round_id IS ?", child_id, round_id
    if sitting.round:
        listed = study.rows(f"SELECT group_name FROM enrolments {whose[0]}", *whose[1:])
        if not listed or sitting.group_name not in (None, listed[0]["group_name"]):
            return True
    rows = study.rows(f"SELECT name, value FROM child_values {whose[0]}", *whose[1:])
    given = get_given_visit(study, child_id, round_id)
    kept = sitting.values.items() <= {(row["name"], row["value"]) for row in rows}
    return not kept or _combine(given, sitting.given) != given


def _save_sitting(study: Study, child_id: int, sitting: Sitting) -> None:
    round_id = None
    if sitting.round:
        round_id = recognise_round(study, sitting.round) or open_round(study, sitting.round)
        enrol(study, round_id, child_id, sitting.group_name)
    save_own_values(study, child_id, sitting.values, round_id)
    given = _combine(get_given_visit(study, child_id, round_id), sitting.given)
    save_given_visit(study, child_id, given, round_id)


def _combine(old: GivenVisit, new: GivenVisit) -> GivenVisit:
    """Next year's list, with each child a year older, leaves this year's ages as they were."""
    age = old if new.months is None else new
    if old.months is not None and new.months is not None and old.age_on and new.age_on:
        grown = old.months + (new.age_on - old.age_on).days / _DAYS_A_MONTH
        leeway = 1 + 5 * (old.in_years + new.in_years)
        age = old if abs(grown - new.months) <= leeway and old.in_years <= new.in_years else new
    return age.model_copy(update={"date": new.date or old.date})
