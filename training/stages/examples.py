"""The examples that the stage network learns from. A target that is not known is NaN."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.pages.backbone import Tokens, load_backbone
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import darkest_channel, resize
from scribblescope.stages.definitions import KIND_NAMES, STAGES
from scribblescope.stages.network import AREA, CONTENTS
from training.pictures.examples import keep_examples, pack
from training.pictures.media import Rng
from training.pictures.shelf import Batch
from training.stages import others
from training.stages.data import UNKNOWN_KINDS, Sample
from training.stages.sketches import Sketcher
from training.stages.strokes import Stock, find_subject
from training.stages.views import Window, view_mangled, view_samples, view_sketch

Lesson = tuple[Window, dict[str, Floats]]

# How often a drawing is shown. Plain pictures are many and easy.
_SHOWN = {"stages": 1, "objects": 0.75, "people": 0.6, "paper": 0.4}
_SHOWN_BY_STAGE = (1.7, 1, 1.3, 0.9)
_PLAIN_PERSON = 0.2
_SHARED = 0.25
_MANGLED = 0.45  # of the real drawings, for the teacher to judge
_PLAIN_SIDE = 160
_SHOWS = (0.04, 0.2)  # under this share of the line a kind may go unseen; over this it cannot
_CLEAR_DOTS = 8  # points, of which a dot has two


def draw_common(stock: Stock, shared: list[Sample], rng: Rng) -> Iterator[Lesson]:
    """What every fold may learn from: generated pages, and the `shared` real ones."""
    sketcher, real = Sketcher(stock, rng), draw_real(shared, rng)
    while True:
        draw = rng.random()
        if draw < 0.025:
            sheet = others.make_bare_sheet(rng)
            yield Window(sheet, sheet), _describe("nothing")
        elif draw < 0.06:
            other = (others.make_print if draw < 0.037 else others.make_photo)(rng)
            yield Window(other, other), _describe("other")
        elif draw > 1 - _SHARED and shared:
            yield next(real)
        else:
            sketch = sketcher.sketch()
            picture, points = view_sketch(sketch, rng)
            known = _describe("drawing", sketch.stages, _find_kinds(points), sketch.prompt)
            yield picture, known | {"points": points}


def draw_real(samples: list[Sample], rng: Rng) -> Iterator[Lesson]:
    samples = [sample for sample in samples if not np.isnan(sample.stages).any()]
    scribbles = [sample for sample in samples if not np.isnan(sample.kinds).any()]
    on_screen = [sample for sample in samples if sample.source != "paper"]
    shown = np.array([_SHOWN[one.source] * one.stages @ _SHOWN_BY_STAGE for one in samples])
    shown[[sample.prompt == "person" for sample in samples]] = _PLAIN_PERSON
    while True:
        counts = (0.7 * shown + rng.random(len(samples))).astype(int)
        for index in rng.permutation(np.repeat(np.arange(len(samples)), counts)):
            own = [sample := samples[index]]
            if sample.source != "paper" and rng.random() < _MANGLED:
                other = on_screen[rng.integers(len(on_screen))]
                yield view_mangled(sample, other, rng), _describe("drawing")
                continue
            if sample in scribbles and rng.random() < 0.15:
                own.append(scribbles[rng.integers(len(scribbles))])
            kinds = np.max([one.kinds for one in own], axis=0)
            yield view_samples(own, rng), _describe("drawing", sample.stages, kinds, sample.prompt)


def _describe(
    content: str, stages: Floats | None = None, kinds: Floats = UNKNOWN_KINDS, prompt: str = ""
) -> dict[str, Floats]:
    subject = find_subject(prompt) if stages is not None and stages[-1] > 0.6 else None
    return {
        "contents": np.eye(len(CONTENTS))[CONTENTS.index(content)],
        "stages": np.full(len(STAGES), np.nan) if stages is None else stages,
        "kinds": kinds,
        "subject": np.array(-1 if subject is None else subject),
    }


def _find_kinds(points: Floats) -> Floats:
    """Which kinds show, from how much of the line in view is of each."""
    amounts = points[(np.abs(points[:, :2] - 0.5) < 0.5).all(axis=1), 2:]
    shown = np.interp(amounts.sum(axis=0) / max(len(amounts), 1), _SHOWS, (0, 1))
    dots = KIND_NAMES.index("dots")
    shown[dots] = max(shown[dots], np.interp(amounts[:, dots].sum(), (2, _CLEAR_DOTS), (0, 1)))
    return shown


def _mark_patches(tokens: Tokens, points: Floats | None) -> Floats:
    """For each patch, how much of its line is of each kind. Half is enough."""
    if points is None:
        return np.full((len(tokens.places), len(KIND_NAMES)), np.nan)
    patch = tokens.places[0, 2:]
    inside = (tokens.places[:, None, :2] // patch == points[:, :2] // patch).all(axis=2)
    inside[0] = False
    counts = inside.sum(axis=1, keepdims=True).clip(min=1)
    return np.minimum(2 * (inside @ points[:, 2:]) / counts, 1)


def make_example(fold: int, lesson: Lesson, rng: Rng) -> Batch:
    window, known = lesson
    tokens = load_backbone().look(window.seen, int(AREA * rng.uniform(0.85, 1.15)))
    marks = _mark_patches(tokens, known.pop("points", None))
    return pack(fold, tokens, known | {"marks": marks, "plain": square_up(window.plain)})


def square_up(plain: Pixels) -> Pixels:
    """What the teacher is shown: a grey square, in which the firmest line is black."""
    grey = cv2.normalize(darkest_channel(plain), None, 0, 255, cv2.NORM_MINMAX)
    spare = max(grey.shape) - np.array(grey.shape)
    ground = int(np.median(grey[::4, ::4]))
    square = np.pad(grey, np.c_[spare // 2, spare - spare // 2], constant_values=ground)
    return resize(square, _PLAIN_SIDE, _PLAIN_SIDE)


def gather_examples(
    stock: Stock, samples: list[Sample], work: Path, *, common: int, real: int
) -> list[Path]:
    """The files of about so many examples of each sort, made now unless `work` has them."""
    return keep_examples(partial(_draw, stock, samples), work / "windows", common=common, real=real)


def _draw(stock: Stock, samples: list[Sample], fold: int, number: int) -> Iterator[Batch]:
    rng = np.random.default_rng([fold + 1, number])
    own = [sample for sample in samples if sample.fold == fold and not sample.shared]
    shared = [sample for sample in samples if sample.shared]
    lessons = draw_real(own, rng) if own else draw_common(stock, shared, rng)
    return (make_example(fold, lesson, rng) for lesson in lessons)
