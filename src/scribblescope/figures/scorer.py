"""Score Draw-a-Person pages: the one path behind the command, the web app and the Python call."""

import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

from PIL import Image

from scribblescope.core.progress import Meter, showing_progress
from scribblescope.figures.evidence import locate_items
from scribblescope.figures.goodenough import CODES, MAX_SCORE, age_equivalent_months
from scribblescope.figures.inputs import to_page
from scribblescope.figures.network import ItemNetwork, Reading
from scribblescope.figures.reasons import Reason
from scribblescope.figures.result import FigureScore, Status
from scribblescope.figures.review import find_reasons
from scribblescope.figures.totals import Calibration, compute_total
from scribblescope.ink.model import Drawing
from scribblescope.pages.backbone import Backbone
from scribblescope.pages.cleaning import CleanPage, Figure, clean_page
from scribblescope.pages.download import (
    BACKBONE_BYTES,
    REPOSITORY,
    BackboneError,
    backbone_is_present,
    download_backbone,
    find_backbone,
)
from scribblescope.pages.marks import Area, find_marks, is_drawn_into, wipe_marks
from scribblescope.pages.model import Box, Page, Pixels

__all__ = [
    "BACKBONE_BYTES",
    "BackboneError",
    "FigureScore",
    "Scorer",
    "backbone_is_present",
    "clean_picture",
    "download_backbone",
    "load_scorer",
]

MODEL_FOLDER = Path(__file__).with_name("model")
_BODY = [CODES.index("2"), CODES.index("4a")]
_SURE = 0.9  # that a group of marks is a person


class Scorer:
    """The shipped model, loaded once. It may be used from several threads."""

    def __init__(self, backbone: Path | None = None, *, model: Path = MODEL_FOLDER) -> None:
        """`backbone` is a folder with its weights; without one they are downloaded if need be."""
        self._network = ItemNetwork(
            Backbone(download_backbone(folder=backbone)), model / "head.onnx"
        )
        self._calibration = Calibration.load(model / "calibration.json")
        self.version = self._calibration.version

    def score_page(
        self,
        page: Page | Drawing | Image.Image | Pixels,
        *,
        rotation: int | None = None,
        crop: Box | None = None,
        marks: list[Area] | None = None,
    ) -> FigureScore:
        """Score one page, finding its figure and which way up it is unless told.

        `rotation` turns the page clockwise by 0, 90, 180 or 270 degrees. `crop` is (left, top,
        right, bottom) in fractions of the page as it was read, before any rotation. A printed
        sheet's marks are wiped; `marks` gives their areas if they have been found already.
        """
        page = to_page(page)
        if marks is None:
            marks = [] if page.recorded else [mark.area for mark in find_marks(page.pixels)]
        page = replace(page, pixels=wipe_marks(page.pixels, marks))
        cleaned = clean_page(page, rotation=rotation, crop=crop)
        if not cleaned.figures and not cleaned.problem:
            return FigureScore(
                status="blank",
                picture=cleaned.picture,
                rotation=rotation or 0,
                page=page.number,
                model_version=self.version,
            )
        figure, reading, people = self._choose_figure(cleaned, turn=rotation is None)
        reading = self._network.refine(reading)
        total = compute_total(reading.items, reading.person, reading.shape, self._calibration)
        reasons = find_reasons(
            cleaned, figure, reading, total, people=people, highest=self._calibration.highest
        )
        if any(is_drawn_into(page.pixels, area) for area in marks):
            reasons.append(Reason.INTO_MARK)
        status: Status = "review" if reasons else "scored" if total.is_person else "not_a_person"
        if status == "review" and not total.is_person:  # a bad picture may hide any drawing
            total = replace(total, high=MAX_SCORE)
        if status == "not_a_person":
            reasons = [Reason.SHAPES if total.score else Reason.SCRIBBLE]
        has_age = status == "scored" and not page.recorded
        return FigureScore(
            status=status,
            reasons=tuple(reasons),
            score=total.score,
            score_low=total.low,
            score_high=total.high,
            age_equivalent_months=age_equivalent_months(total.score) if has_age else None,
            items=dict(zip(CODES, total.items.round(3).tolist(), strict=True)),
            needs_eye=tuple(self._calibration.unlearned),
            picture=reading.picture,
            evidence=locate_items(reading.parts, reading.places)
            if total.is_person
            else dict.fromkeys(CODES),
            rotation=rotation or reading.rotation,
            page=page.number,
            model_version=self.version,
        )

    def _choose_figure(self, cleaned: CleanPage, *, turn: bool) -> tuple[Figure, Reading, int]:
        """The largest group of marks that is a person, and how many groups are people."""
        read = self._network.read_upright if turn else self._network.read
        looks = [(figure, read(figure.picture)) for figure in cleaned.figures]
        people = [look for look in looks if look[1].person > _SURE]
        # A smiling sun is a face and no more, so faces count only where nobody has a body.
        people = [look for look in people if look[1].items[_BODY].max() > 0] or people
        if people:
            return *people[0], len(people)
        if len(looks) != 1:
            whole = cleaned.join_marks()
            looks[1:] = [(whole, read(whole.picture))]
        return *max(looks, key=lambda look: look[1].person), 0


@cache
def load_scorer(backbone: Path | None = None) -> Scorer:
    """The shared scorer. If the backbone must be downloaded, say so on standard error."""
    if find_backbone(backbone) is None:
        size = f"{BACKBONE_BYTES / 1e6:.0f} MB"
        print(f"Downloading {REPOSITORY} ({size}), once. No drawing is sent.", file=sys.stderr)
        with showing_progress(), Meter("Downloading") as meter:
            download_backbone(lambda done, total: meter.update(done / total))
    return Scorer(backbone)


def clean_picture(
    page: Page | Drawing | Image.Image | Pixels,
    *,
    rotation: int | None = None,
    crop: Box | None = None,
) -> Pixels:
    """The page's largest figure, cleaned. It needs no backbone, and does not turn it upright."""
    return clean_page(to_page(page), rotation=rotation, crop=crop).picture
