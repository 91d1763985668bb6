"""The examples that the finder and the item network learn from."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.figures import finder, network
from scribblescope.figures.evidence import PARTS
from scribblescope.figures.goodenough import CODES
from scribblescope.pages.backbone import Tokens, load_backbone
from scribblescope.pages.patches import PATCH, prepare_picture
from training.figures.closeups import frame_closeup, shift_closeup
from training.figures.cutouts import Cutout, cut_out, generate_other, generate_person, splice_people
from training.figures.data import CHECKLIST, Sample
from training.figures.generator import RATIOS
from training.figures.groups import line_up
from training.figures.layouts import Layout, make_layout
from training.pictures.examples import COMMON, keep_examples, pack
from training.pictures.media import Rng
from training.pictures.shelf import Batch

# How often a drawing is shown, against one from a kiosk. Paper is what users bring.
_PEOPLE = {"pencil": 4.5, "goodenough1926": 3, "jensen": 1.7, "kiddraw": 1, "felt-tip": 0.6}
_OTHERS = {"jensen": 4, "kiddraw": 4, "goodenough1926": 4, "felt-tip": 2, "objects": 1, "stages": 1}
_SPLICED = 0.2  # of the real people
_ROWS = 0.3  # of the pages

Make = Callable[["Pool", Rng], Iterator[Batch]]


class Pool:
    """Draws people and other things from one fold, or from the generators."""

    def __init__(self, samples: list[Sample], fold: int, rng: Rng) -> None:
        self.fold, self._rng = fold, rng
        own = [sample for sample in samples if sample.fold == fold and sample.kind != "several"]
        self._own_people = [sample for sample in own if sample.is_person == 1]
        self._people = self._cycle(self._own_people, _PEOPLE)
        self._others = self._cycle([s for s in own if s.is_person == 0], _OTHERS)

    def draw_person(self) -> Cutout:
        return generate_person(self._rng) if self.fold == COMMON else next(self._people)

    def draw_like(self, person: Sample) -> Cutout:
        """A person from the same source."""
        alike = [sample for sample in self._own_people if sample.source == person.source]
        return cut_out(alike[self._rng.integers(len(alike))], False)

    def draw_other(self) -> Cutout:
        generated = self.fold == COMMON or self._rng.random() < 0.15
        return generate_other(self._rng) if generated else next(self._others)

    def _cycle(self, samples: list[Sample], weights: dict[str, float]) -> Iterator[Cutout]:
        while True:  # in turn and not by chance, so that no drawing is passed over
            counts = [int(weights[sample.source] + self._rng.random()) for sample in samples]
            for index in self._rng.permutation(np.repeat(np.arange(len(samples)), counts)):
                sample = samples[index]
                yield cut_out(sample, bool(sample.twin) and self._rng.random() < 0.3)


def make_closeups(pool: Pool, rng: Rng) -> Iterator[Batch]:
    """Two views of one picture: as it is, and mirrored with the patches falling elsewhere."""
    cutout = pool.draw_person() if rng.random() < 0.85 else pool.draw_other()
    if cutout.is_person and cutout.sample and rng.random() < _SPLICED:
        cutout = splice_people(cutout, pool.draw_like(cutout.sample), rng)
    kind = rng.choice(["whole", "cut", "turned"], p=[0.88, 0.08, 0.04])
    picture, known, parts = frame_closeup(
        cutout, rng, pool.draw_other, str(kind) if cutout.is_person else "whole"
    )
    sizes = {"items": len(CODES), "checklist": len(CHECKLIST), "ratios": len(RATIOS)}
    targets = {name: np.broadcast_to(known.get(name, np.nan), n) for name, n in sizes.items()}
    targets["kinds"] = [known.get(name, np.nan) for name in network.KINDS]
    targets["scorable"] = [cutout.is_person and kind == "whole"]
    for view, marked in (picture, parts), shift_closeup(picture, parts, rng):
        grid = len(view) // PATCH, view.shape[1] // PATCH
        tokens = load_backbone().encode(prepare_picture(view, grid))
        yield pack(pool.fold, tokens, targets | {"parts": _mark_parts(tokens, marked, grid)})


def _mark_parts(tokens: Tokens, parts: Floats, grid: tuple[int, int]) -> Floats:
    if not len(parts):
        return np.full((len(tokens.places), len(PARTS)), np.nan)
    limit = np.array(grid[::-1])
    marked = np.zeros((*limit, len(PARTS)))
    x, y = np.clip(parts[:, :2] * limit, 0, limit - 1).astype(int).T
    marked[x, y, parts[:, 2].astype(int)] = 1
    marks = marked[tuple((tokens.places[:, :2] * limit).astype(int).T)]
    marks[0] = 0
    return marks


def make_pages(pool: Pool, rng: Rng) -> Iterator[Batch]:
    arrange = line_up if rng.random() < _ROWS else make_layout
    layout = arrange(rng, pool.draw_person, pool.draw_other)
    area = int(finder.AREA * rng.uniform(0.85, 1.15))
    # A page is made small to save time, but stands for a full-size one more often than not.
    picture = layout.picture if rng.random() < 0.3 else layout.picture.repeat(2, 0).repeat(2, 1)
    tokens = load_backbone().look(picture, area)
    yield pack(pool.fold, tokens, _describe_layout(layout, tokens))


def _describe_layout(layout: Layout, tokens: Tokens) -> dict[str, Floats]:
    scale = np.tile(layout.size, 2)
    whole = np.reshape([*layout.people, *layout.others], (-1, 4)) / scale
    boxes, patch = whole.clip(0, 1), np.tile(tokens.places[0, 2:], 2)
    shown = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1) / (whole[:, 2:] - whole[:, :2]).prod(axis=1)
    people = len(layout.people)
    reach = (np.tile(tokens.places[:, None, :2], 2) - boxes) * (1, 1, -1, -1) / patch
    inside = (reach.min(axis=2) > -0.3) & (shown > 0)
    own = np.full((len(reach), 4), np.nan)
    for index in reversed(range(people)):
        own[inside[:, index]] = reach[inside[:, index], index].clip(min=0)
    drawn = np.where(inside.any(axis=1), 1, 0 if layout.known else np.nan)
    sizes = np.sort(((boxes[:people, 2:] - boxes[:people, :2]) / patch[:2]).max(axis=1))
    cut = np.nan if people != 1 else 1 if shown[0] < 0.88 else 0 if layout.whole else np.nan
    several = 0 if people < 2 else 1 if sizes[-2] > 2 else np.nan
    return {
        "kinds": np.array([len(boxes) > 0, people > 0, several, cut], float),
        "turns": np.eye(4)[layout.turns] * (1 if people else np.nan),
        "marks": np.column_stack([drawn, inside[:, :people].any(axis=1)]),
        "reach": np.log1p(own),
    }


def gather_examples(
    make: Make, samples: list[Sample], work: Path, *, common: int, real: int
) -> list[Path]:
    """The files of about so many examples of each sort, made now unless `work` has them."""
    draw = partial(_draw, make, samples)
    return keep_examples(draw, work / make.__name__, common=common, real=real)


def _draw(make: Make, samples: list[Sample], fold: int, number: int) -> Iterator[Batch]:
    rng = np.random.default_rng([len(make.__name__), fold + 1, number])
    pool = Pool(samples, fold, rng)
    while True:
        yield from make(pool, rng)
