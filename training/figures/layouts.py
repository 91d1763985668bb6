"""What the finder learns from: whole pages, on which the place of everything is known."""

from collections.abc import Callable
from dataclasses import dataclass, field

import cv2
import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import resize, shrink
from training.figures import scenery
from training.figures.cutouts import Cutout, find_side_middles
from training.pictures import media
from training.pictures.media import Rng

_SIDE = 440
_TABLES = ((150, 105, 60), (45, 45, 50), (150, 150, 150), (215, 205, 185), (90, 60, 40))

Source = Callable[[], Cutout]


@dataclass
class Layout:
    """A picture, and boxes in its pixels round its `people` and its `others`.

    `known` is false if it may hold drawings that have no box, and `whole` if a person was not
    whole to begin with. It lies `turns` quarter turns clockwise from upright.
    """

    picture: Pixels
    people: list[Floats] = field(default_factory=list)
    others: list[Floats] = field(default_factory=list)
    known: bool = True
    whole: bool = True
    turns: int = 0

    def add(self, cutout: Cutout, box: Floats) -> None:
        (self.people if cutout.is_person else self.others).append(box)
        self.whole &= not (cutout.is_person and cutout.touches_edge)

    def transform(
        self, matrix: Floats, size: tuple[int, int], ground: Pixels | None = None
    ) -> None:
        """Move everything by a 3 x 3 matrix, onto `ground` or a picture of `size`."""
        border = cv2.BORDER_REPLICATE if ground is None else cv2.BORDER_TRANSPARENT
        self.picture = cv2.warpPerspective(self.picture, matrix, size, ground, borderMode=border)
        for box in (*self.people, *self.others):
            moved = cv2.perspectiveTransform(find_side_middles(box)[None], matrix)[0]
            box[:] = np.r_[moved.min(axis=0), moved.max(axis=0)]

    def crop(self, window: Floats) -> None:
        left, top, right, bottom = np.rint(window).astype(int)
        matrix = np.array([[1.0, 0, -left], [0, 1, -top], [0, 0, 1]])
        self.transform(matrix, (max(right - left, 24), max(bottom - top, 24)))

    @property
    def size(self) -> Floats:
        return np.array(self.picture.shape[1::-1])


def make_layout(rng: Rng, person: Source, other: Source) -> Layout:
    """One page of any kind. `person` and `other` give the drawings to put on it."""
    count = int(rng.choice(4, p=[0.25, 0.58, 0.13, 0.04]))
    first = person() if count else other()
    if count > 1 and rng.random() < 0.35:
        layout = _join([_make_sheet(rng, [person()], other) for _ in range(2)], rng)
    elif count < 2 and first.sample and rng.random() < (0.8 if first.sample.box else 0.35):
        layout = _take_as_it_is(first, rng)
    else:
        drawings = [first, *(person() for _ in range(count - 1))]
        layout = _make_sheet(rng, drawings if count or rng.random() < 0.7 else [], other)
        if rng.random() < 0.3:
            lay_on_table(layout, rng)
        if rng.random() < 0.75:
            layout.picture = media.expose(layout.picture, rng)
    _reframe(layout, rng)
    return turn_some(layout, rng, 0.12)


def turn_some(layout: Layout, rng: Rng, share: float) -> Layout:
    """Lay `share` of the pages each wrong way up."""
    for _ in range(rng.choice(4, p=[1 - 3 * share, share, share, share])):
        width, height = layout.size
        layout.transform(np.array([[0, -1, height - 1], [1, 0, 0], [0, 0, 1.0]]), (height, width))
        layout.turns += 1
    return layout


def _take_as_it_is(cutout: Cutout, rng: Rng) -> Layout:
    picture = shrink(cutout.page, 2 * _SIDE)
    layout = Layout(picture, known=cutout.sample is not None and cutout.sample.alone)
    layout.add(cutout, cutout.box * len(picture) / len(cutout.page))
    width, height = layout.size
    stretch = np.exp(rng.normal(0, 0.1))
    mirror = [[-stretch, 0, stretch * (width - 1)], [stretch, 0, 0]][rng.integers(2)]
    layout.transform(np.array([mirror, [0, 1, 0], [0, 0, 1]]), (int(width * stretch), height))
    if layout.known and layout.people and rng.random() < 0.08:  # the bare paper above or below it
        _, top, _, bottom = layout.people[0] + 0.02 * height * np.array([0, -1, 0, 1])
        band = (0, top) if top > height - bottom else (bottom, height)
        if band[1] - band[0] > 0.25 * height:
            layout.crop(np.array([0, band[0], layout.size[0], band[1]]))
            layout.people.clear()
    return layout


def _make_sheet(rng: Rng, drawings: list[Cutout], other: Source) -> Layout:
    aspect = rng.choice([0.707, 0.707, 0.77, 1, 1.3, 1.414]) * np.exp(rng.normal(0, 0.04))
    size = (np.array([aspect, 1]) * _SIDE / max(aspect, 1)).astype(int)
    layout = Layout(np.full((*size[::-1], 3), 255, np.uint8))
    extras = [other() for _ in range(rng.choice(5, p=[0.55, 0.15, 0.12, 0.1, 0.08]))]
    drawings = drawings + extras * bool(drawings)
    framed = rng.random() < 0.13
    room = np.r_[size * 0.14, size * 0.86] if framed else np.r_[size * 0.01, size * 0.99]
    style, coloured = int(rng.integers(2**31)), rng.random() < 0.3
    for cutout in drawings:
        box = _find_room(cutout, layout, room, rng, alone=len(drawings) == 1)
        if box is None:
            continue
        left, top, right, bottom = box.astype(int)
        ink = resize(cutout.ink[:, :: rng.choice([1, -1])], right - left, bottom - top)
        if style % 4:  # one hand drew the whole page, mostly
            pen = np.random.default_rng(style) if style % 3 else rng
            ink = media.redraw(ink, pen, thick=len(ink) > len(cutout.ink))
        if coloured:
            ink = media.colour_in(ink, rng)
        area = layout.picture[top:bottom, left:right]
        area[:] = media.overlay(area, ink)
        layout.add(cutout, box)
    furnish(layout, rng, room if framed else None)
    return layout


def _find_room(
    cutout: Cutout, layout: Layout, room: Floats, rng: Rng, *, alone: bool
) -> Floats | None:
    shape = np.array(cutout.ink.shape[1::-1])
    share = rng.uniform(0.3, 1) if alone or cutout.is_person else rng.uniform(0.15, 0.8)
    share *= rng.uniform(0.15, 0.5) if rng.random() < 0.1 else 1 if alone else 0.85
    for _ in range(40):
        extent = np.maximum(shape * share * ((room[2:] - room[:2]) / shape).min(), 4)
        corner = room[:2] + rng.random(2) * (room[2:] - room[:2] - extent)
        box = np.floor(np.r_[corner, corner + extent])
        taken = np.reshape([*layout.people, *layout.others], (-1, 4))
        shared = np.minimum(taken[:, 2:], box[2:]) - np.maximum(taken[:, :2], box[:2])
        if (shared.min(axis=1) < 0.03 * extent.min()).all():
            return box
        share *= 0.975
    return None


def furnish(layout: Layout, rng: Rng, frame: Floats | None) -> None:
    """Add ground, writing, a frame, ruling and specks."""
    width, height = layout.size
    page = np.full_like(layout.picture, 255)
    if layout.people and rng.random() < 0.15:
        scenery.draw_ground(page, rng, layout.people[0][3])
        layout.known = False
    if frame is not None:
        scenery.draw_frame(page, rng, tuple(frame + rng.uniform(0, 20, 4) * (-1, -1, 1, 1)))
    for _ in range(rng.choice(4, p=[0.6, 0.2, 0.12, 0.08])):
        y = rng.choice([rng.uniform(0.04, 0.1), rng.uniform(0.9, 0.98)])
        at = int(width * rng.uniform(0.02, 0.6)), int(height * y)
        scenery.write_words(page, rng, at, rng.uniform(6, 20))
    for speck in rng.uniform(0, layout.size, (rng.choice([0, 0, 0, 2, 8]), 2)).astype(int):
        cv2.circle(page, speck, int(rng.integers(2)), (int(rng.integers(200)),) * 3, -1)
    if rng.random() < 0.17:
        page = media.overlay(page, media.rule_paper(page.shape, rng))
    layout.picture = media.overlay(layout.picture, page)


def _make_table(size: Floats, rng: Rng) -> Pixels:
    colour = np.array(_TABLES[rng.integers(5)]) if rng.random() < 0.8 else media.pick_crayon(rng)
    cells = [(4, 90), (90, 4), (60, 60), (12, 12), (200, 200)][rng.integers(5)]
    grain = 1 + rng.uniform(0, 0.15) * media.smooth_noise(rng, tuple(size[::-1]), cells)
    table = (grain[..., None] * colour.astype(np.float32)).clip(0, 255).astype(np.uint8)
    for _ in range(rng.choice([0, 0, 2, 5])):  # pens, hands and other papers
        ends = rng.uniform(0, size, (2, 2)).astype(int)
        cv2.line(table, *ends, media.pick_crayon(rng).tolist(), int(rng.integers(3, 50)))
    return table


def lay_on_table(layout: Layout, rng: Rng) -> None:
    size = (layout.size * rng.uniform(1, 1.7) * rng.uniform(1, 1.2, 2)).astype(int)
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * layout.size
    lean = rng.normal(0, 0.07)
    placed = (corners - layout.size / 2) @ [[1, lean], [-lean, 1]] + rng.normal(0, 9, (4, 2))
    placed += size / 2 + rng.uniform(-0.4, 0.4, 2) * (size - layout.size)
    matrix = cv2.getPerspectiveTransform(np.float32(corners), np.float32(placed))
    layout.transform(matrix, tuple(size), _make_table(size, rng))


def _join(sheets: list[Layout], rng: Rng) -> Layout:
    """Two sheets in one picture, side by side or one above the other."""
    gap, axis = int(rng.choice([0, 0, 8, 30])), int(rng.random() < 0.2)
    sizes = np.array([sheet.size for sheet in sheets])
    size = np.where(np.arange(2) == axis, sizes.sum(axis=0) + gap, sizes.max(axis=0)) + 2 * gap
    joined = Layout(_make_table(size, rng), known=all(sheet.known for sheet in sheets))
    corner = np.array([gap, gap])
    for sheet, extent in zip(sheets, sizes, strict=True):
        if rng.random() < 0.7:
            sheet.picture = media.expose(sheet.picture, rng)
        shift = np.array([[1.0, 0, corner[0]], [0, 1, corner[1]], [0, 0, 1]])
        sheet.transform(shift, tuple(size), joined.picture)
        joined.people += sheet.people
        joined.others += sheet.others
        corner[axis] += extent[axis] + gap
    return joined


def _reframe(layout: Layout, rng: Rng) -> None:
    """Sometimes move in close on the one person, and sometimes cut them off."""
    if len(layout.people) != 1:
        return
    box, window = layout.people[0], np.r_[0, 0, layout.size].astype(float)
    extent, outward = np.tile(box[2:] - box[:2], 2), np.array([-1, -1, 1, 1])
    if rng.random() < 0.25:
        margins = rng.uniform(0, rng.choice([0.03, 0.7]), 4) * extent.max()
        window = np.clip(box + margins * outward, 0, np.tile(layout.size, 2))
    if rng.random() < 0.17:
        side = rng.choice(4, p=[0.13, 0.17, 0.13, 0.57])
        lost = rng.uniform(0.15 if side % 2 else 0.27, 0.5) * extent[side]
        window[side] = box[side] - outward[side] * lost
    layout.crop(window)
