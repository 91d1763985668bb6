"""How far a round has got: where each child stands, and the one thing to do next."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, get_args

from scribblescope.core.alphabet import alphabetical
from scribblescope.study.rating.reviews import list_unfinished, resume_at
from scribblescope.study.records import rounds
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import ChildRow, DrawingRow, EnrolledChild, RoundRow

State = Literal["missing", "absent", "opted_out", "choose", "unreviewed", "done"]
Step = Literal["date", "photos", "match", "choose", "review", "missing", "reports"]
STATES: tuple[State, ...] = get_args(State)

_OVER_AFTER = timedelta(days=90)  # with nothing added, the next thing is the next test


class Page(DrawingRow):
    attempt: int


@dataclass(frozen=True)
class Pupil:
    """A child in a round. `drawings` are those not left out, blank sheets among them."""

    child: ChildRow
    state: State
    drawings: list[Page]

    @property
    def attempts(self) -> list[Page]:
        return [drawing for drawing in self.drawings if drawing["attempt"]]


@dataclass(frozen=True)
class Progress:
    """One round, or with `round` None the undated drawings, which have none yet.

    `unmatched` ends with the pages that look blank, such as the backs of sheets, which need no
    child. Of the `unfinished` drawings, `to_review` count here. A review starts at `resume_at`,
    which is one of those or else an unmatched page.
    """

    round: RoundRow | None
    groups: list[str]
    pupils: list[Pupil]
    unmatched: list[Page]
    unfinished: set[int]
    to_review: list[int]
    resume_at: int | None

    @property
    def drawings(self) -> list[Page]:
        return [drawing for pupil in self.pupils for drawing in pupil.drawings] + self.unmatched

    @property
    def tally(self) -> Counter[str]:
        """Count the children in each state, and the `unmatched` pages."""
        tally: Counter[str] = Counter(pupil.state for pupil in self.pupils)
        tally["unmatched"] = sum(page["model_status"] != "blank" for page in self.unmatched)
        return tally

    @property
    def step(self) -> Step:
        tally = self.tally
        due: dict[Step, object] = {
            "date": self.round is None,
            "photos": not self.drawings,
            "match": tally["unmatched"],
            "choose": tally["choose"],
            "review": self.to_review,
            "missing": tally["missing"],
        }
        return next((step for step, applies in due.items() if applies), "reports")


def follow_round(study: Study, round_id: int | None, group: str | None = None) -> Progress:
    """Say where a round stands, for one group or for all. Unmatched pages may be any group's."""
    details = None if round_id is None else rounds.get_round(study, round_id)
    by_child: dict[int | None, list[Page]] = defaultdict(list)
    for page in study.select(
        Page,
        "SELECT *, EXISTS (SELECT 1 FROM attempts a WHERE a.id = d.id) AS attempt"
        " FROM drawing_details d WHERE round_id IS ? AND excluded IS NULL AND NOT blank"
        " AND NOT free_picture"
        " AND kind != 'collected' AND (round_id NOT NULL OR scoring NOT NULL) ORDER BY id",
        round_id,
    ):
        by_child[page["child_id"]].append(page)
    if round_id is None:
        everyone = "SELECT *, 0 AS round_id, NULL AS attendance FROM children"
        listed = [c for c in study.select(EnrolledChild, everyone) if c["id"] in by_child]
    else:
        listed = rounds.list_enrolled(study, round_id)
    unfinished = set(list_unfinished(study))
    pupils = [
        Pupil(child, _state_of(child, by_child[child["id"]], unfinished), by_child[child["id"]])
        for child in listed
        if group in (None, child["group_name"])
    ]
    counting = (page["id"] for pupil in pupils for page in pupil.drawings if page["counts"])
    to_review = sorted(unfinished.intersection(counting))
    unmatched = sorted(by_child[None], key=lambda page: page["model_status"] == "blank")
    nameless = (page["id"] for page in unmatched if page["model_status"] != "blank")
    return Progress(
        details,
        sorted({child["group_name"] for child in listed if child["group_name"]}, key=alphabetical),
        pupils,
        unmatched,
        unfinished,
        to_review,
        resume_at(study, to_review or sorted(unfinished.intersection(nameless))),
    )


def count_undated(study: Study) -> int:
    """Count the drawings that were sent to be scored, and have no round for want of a date."""
    found: int = study.value(
        "SELECT count(*) FROM visits v JOIN drawings d ON d.visit_id = v.id"
        " WHERE v.round_id IS NULL AND d.scoring NOT NULL AND d.excluded IS NULL"
    )
    return found


def current_round(study: Study) -> RoundRow | None:
    """Give the round begun last, leaving aside those that hold only ink or free drawings."""
    found = study.select(
        RoundRow,
        "SELECT * FROM round_details r"
        " WHERE NOT (free_only OR EXISTS (SELECT 1 FROM visits v JOIN drawings d"
        " ON d.visit_id = v.id WHERE v.round_id = r.id AND NOT d.free_picture))"
        " OR EXISTS (SELECT 1 FROM visits v JOIN drawings d ON d.visit_id = v.id"
        " WHERE v.round_id = r.id AND d.scoring NOT NULL) ORDER BY id DESC LIMIT 1",
    )
    return found[0] if found else None


def is_over(study: Study, details: RoundRow, after: timedelta = _OVER_AFTER) -> bool:
    """Whether a round has drawings, and both its date and the last to be added are long past."""
    added = study.value(
        "SELECT max(d.created_at) FROM visits v JOIN drawings d ON d.visit_id = v.id"
        " WHERE v.round_id = ? AND NOT d.free_picture",
        details["id"],
    )
    return bool(added) and max(added, details["date"] or "") < (date.today() - after).isoformat()


def has_ink(study: Study) -> bool:
    """Whether anything was recorded or imported with a pen, which only researchers do."""
    return bool(study.value("SELECT 1 FROM drawings WHERE kind != 'picture' LIMIT 1"))


def _state_of(child: EnrolledChild, drawings: list[Page], unfinished: set[int]) -> State:
    """A drawing outweighs an absence, since the child may have drawn on their return."""
    if counting := next((page for page in drawings if page["counts"]), None):
        return "unreviewed" if counting["id"] in unfinished else "done"
    if any(page["attempt"] for page in drawings):
        return "choose"
    if any(not page["scoring"] for page in drawings):
        return "done"  # ink that was not sent to be scored needs nothing more
    return child["attendance"] or "missing"
