"""Generated things that share a page with a figure: houses, trees, suns, animals and print."""

import string
from itertools import pairwise

import cv2
import numpy as np

from scribblescope.pages.model import Pixels
from training.figures.pen import Pen, arc, render, rounded, toward
from training.pictures.media import Rng

_BOX = np.array([(-1, 0), (1, 0), (1, 1), (-1, 1), (-1, 0)], float)


def generate_thing(rng: Rng) -> Pixels:
    """A grey picture of something that is not a person."""
    pen = Pen(rng, tremor=rng.uniform(0.02, 0.8))
    pen.pick(*[_draw_house, _draw_tree, _draw_sun, _draw_animal] * 2, _draw_flower, _draw_star)(pen)
    return render(pen, 320)[0]


def _draw_house(pen: Pen) -> None:
    half = pen.between(0.4, 0.8)
    pen.draw(_BOX * (half, 1))
    eaves, ridge = half * pen.between(1, 1.2), pen.pick(0, 0, half / 2)
    top = -pen.between(0.35, 0.8)
    pen.draw([(-eaves, 0), (-ridge, top), (ridge, top), (eaves, 0), (-eaves, 0)])
    pen.draw(_BOX * (0.13, 0.45) + (pen.pick(0, 0, half / 2), 0.55))
    size, barred = pen.between(0.09, 0.16), pen.chance(0.7)
    for x in (-half * 0.55, half * 0.55)[: pen.pick(1, 2, 2)]:
        pen.draw(_BOX * (size, 2 * size) + (x, 0.17))
        if barred:
            pen.draw([(x, 0.17), (x, 0.17 + 2 * size)])
            pen.draw([(x - size, 0.17 + size), (x + size, 0.17 + size)])


def _draw_puffs(pen: Pen, width: float, height: float, depth: float) -> None:
    turn = np.linspace(0, 2 * np.pi, 140)
    reach = 1 + depth * np.abs(np.sin(turn * pen.rng.integers(5, 14) / 2))
    pen.draw(toward(turn).T * reach[:, None] * (width, height), opaque=True)


def _draw_tree(pen: Pen) -> None:
    half = pen.between(0.08, 0.25)
    if pen.chance(0.8):  # or else a cloud
        pen.draw(_BOX * (half, pen.between(1.2, 2)))
    if pen.chance(0.2):
        steps = [(0, -1.2), (0.4, -0.5), (0.2, -0.5), (0.6, 0.1), (0.3, 0.1), (0.8, 0.8), (0, 0.8)]
        pen.draw([*steps, *(np.array(steps[::-1]) * (-1, 1))], opaque=True)
    else:
        _draw_puffs(pen, pen.between(0.5, 0.8), pen.between(0.35, 0.7), pen.between(0, 0.2))


def _draw_smile(pen: Pen, size: float) -> None:
    for side in (-1, 1):
        pen.ring((0.37 * size * side, -0.2 * size), *[size * 0.1] * 2, fill=pen.pick("", "solid"))
    pen.draw(arc((0, 0.2 * size), 0.45 * size, 0.3 * size, 0.3, 2.85))


def _draw_sun(pen: Pen) -> None:
    pen.ring((0, 0), 0.5, 0.5)
    start, end = pen.between(0.5, 0.65), pen.between(0.8, 1.2)
    for angle in np.linspace(0, 2 * np.pi, pen.rng.integers(8, 18), endpoint=False):
        pen.draw(np.outer([start, end], toward(angle + pen.rng.normal(0, 0.15 * pen.tremor))))
    if pen.chance(0.35):
        _draw_smile(pen, 0.5)


def _draw_flower(pen: Pen) -> None:
    length = pen.between(1, 2)
    pen.draw(rounded([(0, 0), (pen.between(-0.2, 0.2), length / 2), (0, length)]))
    for side in (-1, 1)[: pen.pick(0, 1, 2, 2)]:
        pen.ring((0.24 * side, 0.7 * length), 0.24, 0.09)
    _draw_puffs(pen, 0.22, 0.22, pen.between(0.6, 1.4))
    pen.ring((0, 0), 0.15, 0.15)


def _draw_star(pen: Pen) -> None:
    crossed = pen.chance(0.5)
    turn = np.arange(6 if crossed else 11) * np.pi * (0.8 if crossed else 0.2) - np.pi / 2
    reach = np.where(crossed | (np.arange(len(turn)) % 2 == 0), 1, pen.between(0.35, 0.5))
    pen.draw(toward(turn).T * reach[:, None] + pen.rng.normal(0, 0.06, (len(turn), 2)))


def _draw_animal(pen: Pen) -> None:
    length, depth, head = pen.between(0.6, 1), pen.between(0.25, 0.5), pen.between(0.28, 0.5)
    middle = np.array([length + head * 0.5, pen.between(0.1, 0.7)])
    half, leg = pen.pick(0, 0.05, 0.07), pen.between(0.3, 0.8)
    for x in np.array([-0.7, -0.35, 0.35, 0.7]) * length:
        pen.draw(_BOX * (half, depth + leg) + middle + (x, 0))
    tail = [(0, 0), (0.4, pen.between(-0.3, 0.2)), (pen.between(0.2, 0.6), pen.between(-0.9, 0.3))]
    pen.draw(rounded(tail) + middle + (length, 0))
    pen.ring(middle, length, depth, opaque=True)
    ear = rounded([(0.2, -0.8), (0.8, -pen.between(1.3, 2.2)), (0.8, -0.4)], pen.pick(0, 0, 2))
    for side in (-1, 1):
        pen.draw(ear * (side * head, head))
    pen.ring((0, 0), head, head, opaque=True)
    _draw_smile(pen, head)
    for side, rise in np.ndindex(2, 3) if pen.chance(0.4) else ():
        pen.draw(np.array([(0.3, 0.15), (1.4, 0.3 * rise - 0.2)]) * (head * (-1) ** side, head))


def write_words(page: Pixels, rng: Rng, at: tuple[int, int], size: float) -> None:
    """Put a name, a date or a title on a page. `size` is the letters' height in pixels."""
    letters = list(string.ascii_lowercase * 2 + string.ascii_uppercase + "0123 :_" * 3)
    words = "".join(rng.choice(letters, rng.integers(3, 22))) + "_" * int(rng.choice([0, 0, 9]))
    font = int(rng.choice([cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_SCRIPT_SIMPLEX]))
    tone = (int(rng.integers(140)),) * 3
    cv2.putText(page, words, at, font, size / 22, tone, int(rng.choice([1, 1, 2])), cv2.LINE_AA)


def draw_frame(page: Pixels, rng: Rng, box: tuple[float, ...]) -> None:
    """Print a worksheet's frame, plain or fancy, around a box of pixels."""
    left, top, right, bottom = box
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])
    step = max(page.shape) * rng.uniform(0.025, 0.07)
    tone, width = (int(rng.integers(110)),) * 3, int(rng.choice([1, 1, 2, 3]))
    style = rng.integers(6)
    for start, end in pairwise(corners):
        length = float(np.hypot(*(end - start))) + 1e-6
        along = np.linspace(0, length, 400)
        way = (end - start) / length
        beat = np.pi * along / step
        rises = {
            0: [0.3 + 0.5 * np.abs(np.sin(beat))],
            1: [0.5 + 0.2 * np.arcsin(np.sin(2 * beat))],
            2: [0.5 + 0.3 * np.sin(beat), 0.5 - 0.3 * np.sin(beat)],
            3: [0.3 + 0 * beat],
        }.get(int(style), [])
        for rise in [0 * beat, *rises]:
            line = start + np.outer(along, way) + np.outer(rise * step, (way[1], -way[0]))
            cv2.polylines(page, [(line * 8).astype(np.int32)], False, tone, width, cv2.LINE_AA, 3)


def draw_ground(page: Pixels, rng: Rng, level: float) -> None:
    """Draw a line of ground, grass or sky across a page, at `level` pixels from the top."""
    x = np.linspace(*(page.shape[1] * rng.uniform((-0.1, 0.8), (0.2, 1.1))), 70)
    y = level + rng.normal(0, 0.003 * len(page), 70).cumsum()
    y -= y[35] - level
    if rng.random() < 0.6:
        y[::2] += rng.uniform(0.01, 0.07, 35) * len(page)
    colour = [(40, 40, 40), (70, 160, 80), (110, 160, 230)][rng.integers(3)]
    line = np.column_stack([x, y]).astype(np.int32)
    cv2.polylines(page, [line], False, colour, int(rng.choice([1, 1, 2, 4])), cv2.LINE_AA)
