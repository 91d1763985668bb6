"""The form of Goodenough's items, as one person finds it when they open it."""

from dataclasses import dataclass, field, replace

import orjson

from scribblescope.figures.goodenough import CODES, ITEMS, Item, keep_consistent
from scribblescope.study.rating.cases import Case
from scribblescope.study.rating.reviews import Given, list_answers
from scribblescope.study.records.authors import known_as
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import DrawingRow


@dataclass(frozen=True)
class Hints:
    """What the model says of each item, by code. `places` are shares of the figure's picture."""

    chances: dict[str, float | None] = field(default_factory=dict)
    by_eye: list[str] = field(default_factory=list)
    places: dict[str, list[tuple[float, float]]] = field(default_factory=dict)


@dataclass(frozen=True)
class Sheet:
    """`source` is the person's answer that the ticks come from, and `first` the items to ask first.

    `finished` is the answer that stands meanwhile, which `source` is too unless it is a draft.
    """

    source: Given | None = None
    finished: Given | None = None
    figure_class: str = "B"
    ticked: set[str] = field(default_factory=set)
    unsure: set[str] = field(default_factory=set)
    first: list[str] = field(default_factory=list)
    hints: Hints = field(default_factory=Hints)

    @property
    def state(self) -> str:
        return self.source.status if self.source else "new"

    @property
    def doubtful(self) -> list[Item]:
        return [ITEMS[CODES.index(code)] for code in dict.fromkeys(self.first)]

    @property
    def others(self) -> list[Item]:
        return [item for item in ITEMS if item.code not in self.first]


def open_sheet(study: Study, drawing: DrawingRow, rater: str) -> Sheet:
    """Start from the rater's draft, else the review that counts, whoever's, else the model."""
    answers = list_answers(study, drawing["id"])
    by_id: dict[int | None, Given] = {answer.id: answer for answer in answers}
    model = by_id.get(drawing["model_score_id"])
    stored = study.value("SELECT details FROM evidence WHERE score_id = ?", model and model.id)
    details = orjson.loads(stored or "{}")
    no_person = drawing["model_status"] in ("not_a_person", "blank")
    suggested = Sheet(
        figure_class=("A1" if drawing["model_score"] else "A0") if no_person else "B",
        ticked=set(keep_consistent(details.get("passed", ()))),
        first=details.get("doubtful", []) + details.get("by_eye", []),
        hints=Hints(
            model.items if model else {}, details.get("by_eye", []), details.get("places", {})
        ),
    )
    draft = _own(study, answers, rater, blind=False).get("draft")
    return _resume(suggested, draft, by_id.get(drawing["review_id"]))


def blind_sheet(study: Study, drawing_id: int, rater: str) -> Sheet:
    """Start from the rater's own blind answer, or from nothing."""
    own = _own(study, list_answers(study, drawing_id), rater, blind=True)
    return _resume(Sheet(), own.get("draft"), own.get("finished"))


def settling_sheet(study: Study, case: Case, rater: str) -> Sheet:
    """Tick what all who were sure agree on, and put the rest first."""
    columns = zip(CODES, *(answer.values for answer in case.blind.values()), strict=True)
    given = {code: set(values) for code, *values in columns}
    common = Sheet(
        ticked=set(keep_consistent([code for code in CODES if given[code] - {None} == {1}])),
        first=[code for code in CODES if given[code] not in ({0}, {1})],
    )
    answers = list_answers(study, case.key)
    settling = [answer for answer in answers if answer.author_kind == "settled"]
    settled = next((a for a in settling if case.settled and a.id == case.settled.id), None)
    return _resume(common, _own(study, settling, rater, blind=False).get("draft"), settled)


def _own(study: Study, answers: list[Given], rater: str, *, blind: bool) -> dict[str, Given]:
    name = known_as(study, rater)
    return {
        "draft" if answer.status == "draft" else "finished": answer
        for answer in answers
        if answer.author_kind != "model" and (answer.author, answer.blind) == (name, blind)
    }


def _resume(sheet: Sheet, draft: Given | None, finished: Given | None) -> Sheet:
    if not (source := draft or finished):
        return sheet
    itemised = source.figure_class == "B"
    return replace(
        sheet,
        source=source,
        finished=finished,
        figure_class=source.figure_class or "B",
        ticked={code for code, passed in source.items.items() if passed},
        unsure={code for code, passed in source.items.items() if passed is None and itemised},
    )
