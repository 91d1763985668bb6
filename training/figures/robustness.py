"""How scores hold up on pages as people bring them: python -m training.figures.robustness DATA WORK

Real photos are changed as each row says, and scored by their own fold's model. Only the scanning
app's copies were made by something other than this project's code.
"""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from scribblescope.figures.result import FigureScore
from scribblescope.pages.framing import crop_pixels, find_extent, rotate, widen
from scribblescope.pages.model import Box, Pixels
from scribblescope.pages.pixels import resize, shrink, to_rgb
from scribblescope.pages.reading import read_page_bytes
from scribblescope.pages.tones import brighten
from training.figures import photos, scenery
from training.figures.data import Sample, parse_folders
from training.figures.held_out import score_held_out
from training.figures.measure import STATUSES, count_statuses, print_table
from training.pictures import media
from training.pictures.media import Rng

_PHOTOS = 60  # of pencil, beside all from home

Change = Callable[[Sample, Rng], Pixels]


def _find_box(sample: Sample, page: Pixels) -> Box:
    return sample.box or find_extent(page)


def _cut_out(sample: Sample, margin: float = 0.05) -> Pixels:
    page = sample.read()
    return shrink(
        brighten(crop_pixels(page, widen(_find_box(sample, page), page.shape, margin))), 800
    )


def _put_in_pdf(sample: Sample, rng: Rng) -> Pixels:
    photo = to_rgb(sample.read())
    margins = (rng.uniform(0.05, 0.25, (2, 2)) * np.array(photo.shape[:2])[:, None]).astype(int)
    data = io.BytesIO()
    Image.fromarray(np.pad(photo, [*margins, (0, 0)], constant_values=255)).save(data, "PDF")
    return next(read_page_bytes(data.getvalue(), "page")).pixels


def _colour(sample: Sample, rng: Rng, *, tone: int) -> Pixels:
    return media.colour_in(_cut_out(sample), rng, skin=media.SKIN_TONES[tone])


def _put_in_scene(sample: Sample, rng: Rng) -> Pixels:
    figure = _cut_out(sample)
    things = [to_rgb(resize(scenery.generate_thing(rng), *[len(figure)] * 2)) for _ in range(2)]
    things.insert(rng.integers(3), figure)
    return shrink(
        np.pad(np.hstack(things), [(250, 150), (0, 0), (0, 0)], constant_values=255), 1600
    )


def _put_in_frame(sample: Sample, rng: Rng) -> Pixels:
    page = np.pad(_cut_out(sample), [(160, 160), (160, 160), (0, 0)], constant_values=255)
    scenery.draw_frame(page, rng, (120, 120, page.shape[1] - 120, len(page) - 120))
    scenery.write_words(page, rng, (120, 45), 25)
    return page


def _rule(sample: Sample, rng: Rng) -> Pixels:
    page = shrink(sample.read(), 1000)
    return media.overlay(page, media.rule_paper(page.shape, rng))


def _photograph(sample: Sample, rng: Rng) -> Pixels:
    return photos.photograph(
        brighten(sample.read()), rng, table=str(rng.choice(list(photos.TABLES)))
    )


def _double(sample: Sample, rng: Rng) -> Pixels:
    page = sample.read()
    left, _, right, _ = widen(_find_box(sample, page), page.shape, rng.uniform(0.02, 0.3))
    strip = crop_pixels(page, (left, 0, right, 1))
    return shrink(np.hstack([strip, strip[:, ::-1]]), 1600)


def _cut_off(sample: Sample, rng: Rng) -> Pixels:
    page = sample.read()
    _, top, _, bottom = _find_box(sample, page)
    return crop_pixels(page, (0, 0, 1, bottom - (bottom - top) * rng.uniform(0.25, 0.45)))


def _show_through(sample: Sample, rng: Rng) -> Pixels:
    ghost = cv2.GaussianBlur(255 - _cut_out(sample, 0.3)[:, ::-1], (0, 0), rng.uniform(0.8, 2))
    return (250 - ghost * rng.uniform(0.05, 0.15)).astype(np.uint8)


def _blur(sample: Sample, rng: Rng) -> Pixels:
    figure = shrink(_cut_out(sample), 500)
    return np.asarray(cv2.GaussianBlur(figure, (0, 0), max(figure.shape) * rng.uniform(0.01, 0.02)))


def _leave_empty(sample: Sample, rng: Rng) -> Pixels:
    sheet = np.full((1100, 780), 255, np.uint8)
    paper = photos.colour_sheet(sheet, rng, ruling=str(rng.choice(["", "lines", "grid"])))
    return photos.photograph(paper, rng, table=str(rng.choice([*photos.TABLES, ""])))


SAME_SCORE: dict[str, Change] = {
    "On a PDF page with white margins": _put_in_pdf,
    "Sideways or upside down": lambda one, rng: rotate(one.read(), 90 * int(rng.integers(1, 4))),
    "In a scene": _put_in_scene,
    "In a printed frame, with a title": _put_in_frame,
    "On ruled or squared paper": _rule,
    "Tilted on a table, with a shadow": _photograph,
}
NO_SCORE: dict[str, Change] = {
    "Two figures": _double,
    "The lowest third cut off": _cut_off,
    "Showing through from the back": _show_through,
    "Badly blurred": _blur,
    "An empty sheet, plain or ruled": _leave_empty,
}


def report(samples: list[Sample], work: Path) -> None:
    as_taken = dict(zip(samples, score_held_out(samples, work, "all"), strict=True))
    pencil = [sample for sample in samples if sample.source == "pencil"]
    chosen = pencil[:_PHOTOS] + [sample for sample in samples if sample.source == "home"]

    def score_changed(name: str, change: Change, own: list[Sample] = chosen) -> list[FigureScore]:
        seeds = {sample: np.random.default_rng(number) for number, sample in enumerate(own)}
        return score_held_out(own, work, name, lambda sample: change(sample, seeds[sample]))

    def compare(
        name: str, after: list[FigureScore], before: list[FigureScore]
    ) -> tuple[object, ...]:
        moved = np.array(
            [(a.score or 0) - (b.score or 0) for a, b in zip(after, before, strict=True)]
        )
        scored = np.array([result.status == "scored" for result in after])
        shares = f"{scored.mean():.0%}", f"{np.mean(scored & (np.abs(moved) > 3)):.0%}"
        return name, len(moved), f"{np.abs(moved).mean():.2f}", f"{moved.mean():+.2f}", *shares

    twinned = [sample for sample in pencil if sample.twin]
    twins = score_changed("twins", lambda sample, _: sample.read(twin=True), twinned)
    plain = pencil[:_PHOTOS] + [s for s in samples if s.medium == "paper" and s.score > 8][::2]
    dark, pale = (score_changed(f"tone {n}", partial(_colour, tone=n), plain) for n in (-2, 0))
    before = [as_taken[sample] for sample in chosen]
    print_table(
        ("Page", "Count", "Moves", "Bias", "`scored`", "`scored`, and moved over 3"),
        [
            compare("As a scanning app enhanced it", twins, [as_taken[one] for one in twinned]),
            compare("Coloured dark brown in place of pale", dark, pale),
            *(compare(name, score_changed(name, way), before) for name, way in SAME_SCORE.items()),
        ],
    )
    print_table(
        ("Page", "Count", *(f"`{status}`" for status in STATUSES)),
        [(name, *count_statuses(score_changed(name, change))) for name, change in NO_SCORE.items()],
    )


if __name__ == "__main__":
    report(*parse_folders(__doc__))
