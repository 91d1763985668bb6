"""Deciding each drawing's child, round and task. What is in doubt is left out, with a reason."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from pydantic import ValidationError

from scribblescope.core.wording import spell_list, text
from scribblescope.study.importing.finds import Find, Opened
from scribblescope.study.importing.labels import Labels, Manifest, Pattern
from scribblescope.study.importing.names import Named, read_names
from scribblescope.study.importing.people import People
from scribblescope.study.importing.results import Means, Placement, Status
from scribblescope.study.importing.sources import Route
from scribblescope.study.records.children import Child
from scribblescope.study.records.erasure import was_erased
from scribblescope.study.records.fields import Order, explain, read_date, short_line
from scribblescope.study.records.rounds import list_rounds
from scribblescope.study.records.visits import Visit
from scribblescope.study.roster.headings import round_number
from scribblescope.study.roster.saving import Step
from scribblescope.study.store.database import Study
from scribblescope.tables.children import fold_name

# The rounds in which a table has a child, with the day of each. None stands for no round.
_LISTED = """
SELECT c.code, r.name AS round, g.date FROM given_visits g JOIN children c ON c.id = g.child_id
LEFT JOIN rounds r ON r.id = g.round_id
"""


@dataclass(frozen=True)
class Guides:
    """What the user has said about the files. With `add_children`, a new code is a new child."""

    manifests: tuple[Manifest, ...] = ()
    pattern: Pattern | None = None
    defaults: Labels = Labels()  # noqa: RUF009 (it is frozen)
    order: Order | None = None
    add_children: bool = False


class _DoubtError(Exception):
    def __init__(self, status: Status, key: str, **values: object) -> None:
        self.status, self.reason = status, text(f"refusal.{key}", **values)


class Placer:
    """Knows the study's children as the table's `plan` leaves them, and writes nothing.

    `added` has the codes that files brought.
    """

    def __init__(
        self, study: Study, plan: list[Step], guides: Guides, paths: Iterable[Route]
    ) -> None:
        self._study, self._guides = study, guides
        self.added: list[str] = []
        rows = study.rows("SELECT * FROM children")
        children = {row["code"]: Child.model_validate(row) for row in rows}
        children |= {step.child.code: step.child for step in plan if step.change != "erased"}
        self._people = People(children.values())
        self._erased = People(step.child for step in plan if step.change == "erased")
        self._marks = {row["mark"]: row["code"] for row in rows}
        self._rounds = {fold_name(row["name"]): row["name"] for row in list_rounds(study)}
        self._spell_round = cache(self._respell_round)
        self._tasks = {
            fold_name(row["task"]): row["task"]
            for row in study.rows("SELECT DISTINCT task FROM visits WHERE task NOT NULL")
        }
        self._listed: dict[str, dict[str | None, str | None]] = defaultdict(dict)
        for row in study.rows(_LISTED):
            self._listed[row["code"]][row["round"]] = row["date"]
        for step in plan:
            for sitting in step.sittings:
                own = self._listed[step.child.code]
                name = sitting.round and self._spell_round(sitting.round)
                own[name] = sitting.given.columns()["date"] or own.get(name)
        # Every name is read before any file brings a child, so that their order does not matter.
        self._named = {
            parts: read_names(parts, above, self._people, lambda n: fold_name(n) in self._rounds)
            for parts, above in paths
        }
        self._folders_are_tasks = _are_tasks(self._named.values())

    def place(self, opened: Opened) -> list[Placement]:
        """Give a placement for each of a file's drawings, as if all were new."""
        several = len({fold_name(find.labels.child or "") for find in opened.finds} - {""}) > 1
        placements = []
        for find in opened.finds:
            placement = Placement(opened.name, "new", find.part, strokes=find.strokes)
            try:
                placements.append(self._place(placement, opened, find, several))
            except _DoubtError as doubt:
                placements.append(replace(placement, status=doubt.status, reason=doubt.reason))
            except ValidationError as error:
                placements.append(replace(placement, status="refused", reason=explain(error)))
        return placements

    def _place(self, placement: Placement, opened: Opened, find: Find, several: bool) -> Placement:
        guides, named = self._guides, self._named.get(opened.parts, Named())
        path = (*opened.above, *opened.parts)
        rows = [row for each in guides.manifests for row in each.read(opened.parts, find.part)]
        if several:  # each row of a manifest may be about one of the file's children
            rows = [
                row for row in rows if not row.child or self._agree(row.child, find.labels.child)
            ]
        if len(set(rows)) > 1:
            raise _DoubtError("ambiguous", "manifest_twice")
        listed = rows[0] if rows else Labels()
        fitted = guides.pattern and guides.pattern.read(path)
        if fitted:  # the pattern has the last word on what the names mean
            named = Named() if fitted.child else Named(named.children, named.written)
        told: list[tuple[Means, str | None]] = [("manifest", listed.child)]
        told += [("pattern", fitted.child if fitted else None)]
        code, means = self._find_child(find, Named() if several else named, [] if several else told)
        task = named.task or (named.folder if self._folders_are_tasks else None)
        guessed = Labels(None, named.round, None if several else task, named.date)
        labels = listed | find.labels | (fitted or Labels()) | guides.defaults | guessed
        round_name, day = self._find_occasion(code, labels)
        born = (child := self._people.by_code.get(code)) and child.birth_date
        if day and born and day < born:
            raise _DoubtError("refused", "before_birth", code=code, day=day)
        visit = Visit(date=day, task=labels.task, device=labels.device)
        task = visit.task and self._tasks.setdefault(fold_name(visit.task), visit.task)
        if not child:
            self._people.add(Child(code=code))
            self.added.append(code)
        when = {"round": round_name, "date": visit.columns()["date"], "device": visit.device}
        return replace(placement, child=code, task=task, matched_by=means, **when)

    def _find_child(
        self, find: Find, named: Named, told: list[tuple[Means, str | None]]
    ) -> tuple[str, Means]:
        """Whatever names a child must name the same one, but the user's word outranks a name."""
        claims = [(means, [written]) for means, written in told if written][:1]
        if not claims and (written := [*named.children, *filter(None, [named.written])]):
            claims = [("name", written)]
        if marked := [self._marks[token] for token in find.marks if token in self._marks]:
            claims.insert(0, ("mark", marked))
        if own := find.labels.child:
            overruled = claims and (find.loose or claims[0][0] != "name")
            if self._people.find(own) or not overruled:
                claims.insert(0, ("column", [own]))
        if not claims:
            raise _DoubtError("unmatched", "no_child")
        if len(claims) > 1 and named.written and not self._guides.add_children:
            claims = [claim for claim in claims if claim[1] != [named.written]] or claims
        written = [each for _, own_words in claims for each in own_words]
        fits = {code for each in written for code in self._people.find(each)}
        unknown = [each for each in written if not self._people.find(each)]
        if len(fits) > 1 or (unknown and (fits or not self._agree(*unknown))):
            names = spell_list([*sorted(fits), *dict.fromkeys(unknown)], "or")
            raise _DoubtError("ambiguous", "two_children", codes=names)
        return (fits.pop() if fits else self._admit(short_line(unknown[0]))), claims[0][0]

    def _admit(self, code: str) -> str:
        if self._erased.find(code) or was_erased(self._study, code):
            raise _DoubtError("unmatched", "erased", code=code)
        if not self._guides.add_children:
            raise _DoubtError("unmatched", "unknown_child", code=code)
        return Child(code=code).code

    def _agree(self, first: str, *others: str | None) -> bool:
        alike = People([Child(code=short_line(first))])
        known = self._people.find(first)
        return all(
            other and (alike.find(other) or (known and known == self._people.find(other)))
            for other in others
        )

    def _find_occasion(self, code: str, labels: Labels) -> tuple[str | None, date | None]:
        """The table of children may supply the round or the day, if it leaves no choice."""
        listed = self._listed.get(code, {})
        rounds = [name for name in listed if name]
        day = self._read_day(labels.date) if labels.date else None
        name = labels.round and self._spell_round(short_line(labels.round))
        if not name and rounds:
            fitting = [each for each in rounds if not day or listed[each] in (None, str(day))]
            if len(fitting) > 1:
                raise _DoubtError("ambiguous", "which_round", code=code, rounds=spell_list(fitting))
            name = fitting[0] if fitting else None
        if not day and (given := listed.get(name)):
            day = date.fromisoformat(given)
        return name or None, day

    def _read_day(self, typed: str) -> date:
        meanings = read_date(typed)
        if len(days := set(meanings.values())) == 1:
            return days.pop()
        if self._guides.order in meanings:
            return meanings[self._guides.order]
        raise _DoubtError("refused", "two_dates" if days else "bad_date", typed=typed[:40])

    def _respell_round(self, name: str) -> str:
        """Give a round's name as it was first spelt: "2", "t2" and "ses-02" are one."""
        number = round_number(name)
        alike = [
            n for n in self._rounds.values() if number is not None and round_number(n) == number
        ]
        if fold_name(name) not in self._rounds and len(alike) == 1:
            return str(alike[0])
        return str(self._rounds.setdefault(fold_name(name), name))


def _are_tasks(paths: Iterable[Named]) -> bool:
    """Folders that share a child are tasks. Schools or conditions would not."""
    folders = defaultdict(set)
    for named in paths:
        if named.folder and not named.task:
            folders[(*named.children, named.written)].add(named.folder)
    return any(len(own) > 1 for child, own in folders.items() if any(child))
