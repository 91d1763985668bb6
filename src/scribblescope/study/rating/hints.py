"""What the model's reading of a drawing offers to a person who reviews it in the open."""

from dataclasses import dataclass, field

import orjson

from scribblescope.figures.evidence import PART_OF_ITEM, Point
from scribblescope.figures.questions import may_guide
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import DrawingRow

_FACE = ("eye", "brow", "nose", "mouth")
_HEAD = (*_FACE, "head", "hair", "ear", "neck")
# A close-up of a part keeps these others in view. Trunk, limbs and clothes span the whole figure.
_IN_VIEW = {
    **dict.fromkeys(_HEAD, _HEAD),
    **dict.fromkeys(_FACE, _FACE),
    "neck": ("mouth", "shoulder"),
    "shoulder": ("neck", "trunk"),
    "hand": ("finger",),
    "finger": ("hand",),
    "foot": (),
}
_WHOLE = ("5a", "12d")  # judged on every limb, or against the length of the leg


@dataclass(frozen=True)
class Hints:
    """`chances` are the model's, by code. `trusted` is whether they may stand in for answers.

    `close_ups` has the points that an item's close-up must show, in fractions of the figure's
    picture. An item with none is shown on the whole figure.
    """

    chances: dict[str, float] = field(default_factory=dict)
    trusted: bool = False
    close_ups: dict[str, list[Point]] = field(default_factory=dict)

    @property
    def guide(self) -> dict[str, float] | None:
        """The chances that choose the questions, or None if every item is to be asked."""
        return self.chances if self.trusted else None


def read_hints(study: Study, drawing: DrawingRow) -> Hints:
    """Give the hints of the model's latest reading, or none if it has not read the drawing."""
    rows = study.rows(
        "SELECT items, details FROM scores JOIN evidence ON score_id = id WHERE id = ?",
        drawing["model_score_id"],
    )
    if not rows:
        return Hints()
    details = orjson.loads(rows[0]["details"])
    places = details["places"]
    sound = may_guide(drawing["model_status"], (drawing["model_reason"] or "").split())
    # Only 0.1.0 kept a list of doubts. Its model errs more than the questions allow for.
    trusted = sound and "doubtful" not in details
    found = {PART_OF_ITEM[code]: at[0] for code, at in places.items() if code in PART_OF_ITEM}
    close_ups = {
        code: [found[shown] for shown in dict.fromkeys((part, *_IN_VIEW[part])) if shown in found]
        for code, part in PART_OF_ITEM.items()
        if part in found and part in _IN_VIEW and code not in _WHOLE
    }
    return Hints(orjson.loads(rows[0]["items"]), trusted, close_ups)
