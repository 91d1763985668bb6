"""The answers to Goodenough's items, as one person finds them when they open a drawing."""

from dataclasses import dataclass, field, replace

from scribblescope.figures.goodenough import CODES, MAX_SCORE
from scribblescope.study.rating.cases import Case
from scribblescope.study.rating.hints import Hints, read_hints
from scribblescope.study.rating.reviews import Given, Ticks, list_answers
from scribblescope.study.records.authors import known_as
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import DrawingRow


@dataclass(frozen=True)
class Sheet:
    """`answers` are a person's, in the order given, with None for unsure. They come from `source`.

    `finished` is the answer that stands meanwhile, which `source` is too unless it is a draft.
    With no `figure_class`, that is the first thing to ask.
    """

    source: Given | None = None
    finished: Given | None = None
    figure_class: str | None = None
    answers: dict[str, bool | None] = field(default_factory=dict)
    hints: Hints = field(default_factory=Hints)

    @property
    def state(self) -> str:
        return self.source.status if self.source else "new"

    @property
    def ticks(self) -> Ticks:
        """The answers as a page holds them, and sends them back."""
        return Ticks(
            asked=list(self.answers),
            items=[code for code, passes in self.answers.items() if passes],
            unsure=[code for code, passes in self.answers.items() if passes is None],
        )


def open_sheet(study: Study, drawing: DrawingRow, rater: str) -> Sheet:
    """Start from the rater's draft, else the review that counts, whoever's, else from nothing."""
    answers, hints = list_answers(study, drawing["id"]), read_hints(study, drawing)
    standing = next((answer for answer in answers if answer.id == drawing["review_id"]), None)
    fresh = Sheet(figure_class="B" if hints.trusted else None, hints=hints)
    return _resume(fresh, _own(study, answers, rater, blind=False).get("draft"), standing)


def blind_sheet(study: Study, drawing_id: int, rater: str) -> Sheet:
    """Start from the rater's own blind answer, or from nothing."""
    own = _own(study, list_answers(study, drawing_id), rater, blind=True)
    return _resume(Sheet(), own.get("draft"), own.get("finished"))


def settling_sheet(study: Study, case: Case, rater: str) -> Sheet:
    """Take as answered what the raters agree on, which leaves the rest to be asked."""
    columns = zip(CODES, *(answer.values for answer in case.blind.values()), strict=True)
    agreed = {code: bool(said[0]) for code, *said in columns if set(said) in ({0}, {1})}
    settling = [a for a in list_answers(study, case.key) if a.author_kind == "settled"]
    settled = next((a for a in settling if case.settled and a.id == case.settled.id), None)
    draft = _own(study, settling, rater, blind=False).get("draft")
    return _resume(Sheet(answers={**agreed}), draft, settled)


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
    said = {code: None if value is None else bool(value) for code, value in source.items.items()}
    if source.figure_class != "B":
        asked = []
    elif source.asked is not None:
        asked = source.asked.split()
    elif source.items_checked == MAX_SCORE:
        asked = list(CODES)
    else:  # 0.1.0's form came ticked by the model, so only a change shows that someone looked
        asked = [code for code in CODES if said[code] != (sheet.hints.chances.get(code, 0) >= 0.5)]
    answers = {code: said[code] for code in asked}
    return replace(
        sheet, source=source, finished=finished, figure_class=source.figure_class, answers=answers
    )
