"""One test of one class, child by child: what the class list and each child's page are made of."""

from dataclasses import dataclass

import orjson

from scribblescope.core.alphabet import alphabetical
from scribblescope.study.change import Comparison, Comparisons
from scribblescope.study.progress import Pupil, State, follow_round
from scribblescope.study.records.rounds import get_round
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import ChildRow, DrawingRow, RoundRow

_EARLIER_SHOWN = 2
# The items that a family can see for themselves, from the head down.
_PLAIN_ITEMS = {
    "1": "head",
    "8a": "hair",
    "7a": "eyes",
    "16b": "pupils",
    "16a": "brows",
    "7b": "nose",
    "7c": "mouth",
    "15a": "ears",
    "6a": "neck",
    "4a": "body",
    "4c": "shoulders",
    "3": "arms",
    "10e": "hands",
    "10a": "fingers",
    "2": "legs",
    "13": "heels",
    "9a": "clothes",
    "18a": "side_view",
}


@dataclass(frozen=True)
class Result:
    """A child's reviewed drawing, the codes of the items that it `passed`, and `earlier` ones."""

    child: ChildRow
    comparison: Comparison
    passed: list[str]
    earlier: list[DrawingRow]

    @property
    def drawing(self) -> DrawingRow:
        return self.comparison.drawing

    @property
    def shows(self) -> list[str]:
        """Name what is in the drawing, as keys of the catalogue's `shows`."""
        return [word for code, word in _PLAIN_ITEMS.items() if code in self.passed]

    @property
    def ideas(self) -> str:
        """Choose the things to try at home: by age, so that they tell no one a child's place."""
        months = self.drawing["age_months"]
        if self.drawing["figure_class"] != "B" or (months is not None and months < 60):
            return "early"
        return "older" if months is not None and months >= 108 else "middle"


@dataclass(frozen=True)
class ClassResults:
    """`left_out` has the children who get no report, each with the reason."""

    round: RoundRow
    group: str | None
    results: list[Result]
    left_out: list[tuple[ChildRow, State]]


def report_class(
    study: Study, round_id: int, group: str | None = None, child_id: int | None = None
) -> ClassResults:
    """Gather a round's results, by group and then by name: all, one group's or one child's."""
    progress, comparisons = follow_round(study, round_id, group), Comparisons(study)
    found = ClassResults(get_round(study, round_id), group, [], [])
    for pupil in sorted(progress.pupils, key=_by_group_and_name):
        if child_id not in (None, pupil.child["id"]):
            continue
        counted = next((drawing for drawing in pupil.drawings if drawing["counts"]), None)
        if counted and pupil.state == "done":
            found.results.append(_read_result(study, comparisons, pupil.child, counted))
        else:  # one who is done may have drawn only ink, which was never scored
            found.left_out.append(
                (pupil.child, "missing" if pupil.state == "done" else pupil.state)
            )
    return found


def _by_group_and_name(pupil: Pupil) -> tuple[object, ...]:
    child = pupil.child
    return alphabetical(child["group_name"] or ""), alphabetical(child["name"] or child["code"])


def _read_result(
    study: Study, comparisons: Comparisons, child: ChildRow, drawing: DrawingRow
) -> Result:
    items = study.value("SELECT items FROM score_details WHERE id = ?", drawing["review_id"])
    passed = [code for code, answer in orjson.loads(items).items() if answer]
    comparison, earlier = comparisons.of(drawing), comparisons.before(drawing)[-_EARLIER_SHOWN:]
    if comparison.change and comparison.change.earlier not in earlier:
        earlier[0] = comparison.change.earlier
    return Result(child, comparison, passed if drawing["figure_class"] == "B" else [], earlier)
