"""How scores hold up on pages as people bring them: python -m training.figures.robustness DATA WORK

Real drawings are laid on a sheet, changed as each row says, and scored by their own fold's model.
The photos are simulated, by the code that also makes some of the training views.
"""

import io
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
from PIL import Image

from scribblescope.figures.result import FigureScore
from scribblescope.pages.cleaning import rotate
from scribblescope.pages.model import Pixels
from scribblescope.pages.reading import read_page_bytes
from training.figures import photos
from training.figures.measure import load_folds, print_table
from training.figures.photos import Rng
from training.figures.views import cut_off, line_up

_DRAWINGS = 30

Change = Callable[[Pixels, Rng], Pixels]


def _photo(sheet: Pixels, rng: Rng, *, ink: str = "pencil", ruling: str = "") -> Pixels:
    table = str(rng.choice([*photos.TABLES, ""]))
    return photos.photograph(
        photos.colour_sheet(sheet, rng, ink=ink, ruling=ruling), rng, table=table
    )


def _resave(sheet: Pixels, rng: Rng) -> Pixels:
    data = io.BytesIO()
    Image.fromarray(sheet).save(data, str(rng.choice(["JPEG", "WEBP", "PDF"])))
    return next(read_page_bytes(data.getvalue(), "page")).pixels


SAME_SCORE: dict[str, Change] = {
    "Saved as JPEG, WebP or PDF": _resave,
    "Sideways or upside down": lambda sheet, rng: rotate(sheet, int(rng.choice([90, 180, 270]))),
    "With a name, a sun and specks": photos.add_clutter,
    "With half-erased lines": photos.add_erased_lines,
    "Coloured in": photos.colour_in,
    "Standing on a ground line": photos.add_ground,
    "Photo: pencil, table, tilt, shadow, tint": _photo,
    "Photo: faint pencil": partial(_photo, ink="faint"),
    "Photo: pale yellow crayon": partial(_photo, ink="crayon"),
    "Photo: ruled paper": partial(_photo, ruling="lines"),
    "Photo: squared paper": partial(_photo, ruling="grid"),
    "Photo: faint pencil on ruled paper": partial(_photo, ink="faint", ruling="lines"),
}
NO_SCORE: dict[str, Change] = {
    "Two figures": lambda sheet, rng: line_up([sheet, sheet[:, ::-1]], rng, spacing=(0.9, 1.6)),
    "A fifth to a half cut off": cut_off,
    "Badly blurred": lambda sheet, rng: cv2.GaussianBlur(_photo(sheet, rng), (0, 0), 10),
    "Very dark": lambda sheet, rng: _photo(sheet, rng) // 8,
    "Photo of an empty sheet, plain or ruled": lambda sheet, rng: _photo(
        np.full_like(sheet, 255), rng, ruling=str(rng.choice(["", "lines"]))
    ),
}


def main() -> None:
    samples, scorers = load_folds(__doc__)
    people = [s for s in samples if s.is_person == 1 and s.source != "kiddraw" and s.score >= 4]
    chosen = [people[i] for i in np.random.default_rng(0).permutation(len(people))[:_DRAWINGS]]

    def score_all(change: Change) -> list[FigureScore]:
        results = []
        for index, sample in enumerate(chosen):
            rng = np.random.default_rng([1, index])
            results.append(
                scorers[sample.fold].score_page(
                    change(photos.lay_on_sheet(sample.read(), rng), rng)
                )
            )
        return results

    scans = [scorers[sample.fold].score_page(sample.read()) for sample in chosen]

    def compare(results: list[FigureScore]) -> tuple[str, ...]:
        moved = np.abs(
            [(a.score or 0) - (b.score or 0) for a, b in zip(results, scans, strict=True)]
        )
        scored = np.array([result.status == "scored" for result in results])
        return f"{moved.mean():.2f}", f"{scored.mean():.0%}", f"{np.mean(scored & (moved > 3)):.0%}"

    def count(results: list[FigureScore]) -> list[str]:
        return [f"{np.mean([r.status == status for r in results]):.0%}" for status in statuses]

    statuses = ("scored", "review", "not_a_person", "blank")
    print_table(
        ("Page", "Mean change from the scan, points", "`scored`", "`scored`, and moved over 3"),
        ((name, *compare(score_all(change))) for name, change in SAME_SCORE.items()),
    )
    print_table(
        ("Page", *(f"`{status}`" for status in statuses)),
        ((name, *count(score_all(change))) for name, change in NO_SCORE.items()),
    )


if __name__ == "__main__":
    main()
