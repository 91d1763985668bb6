"""Pages that teach counting: figures in a row, as a child draws a family, close and much alike."""

import numpy as np

from scribblescope.pages.pixels import resize, shrink
from training.figures.cutouts import Cutout
from training.figures.layouts import Layout, Source, turn_some
from training.pictures import media
from training.pictures.media import Rng

_HEIGHT = 300


def line_up(rng: Rng, person: Source, other: Source) -> Layout:
    """Two people or more, or else one beside other things, so that a row alone says nothing."""
    first = person()
    count = int(rng.choice([1, 2, 3, 4, 6], p=[0.22, 0.53, 0.13, 0.07, 0.05]))
    alike = rng.random() < 0.3
    row = [first, *(first if alike else person() for _ in range(count - 1))]
    for _ in range(rng.choice(3, p=[0.15, 0.55, 0.3] if count == 1 else [0.85, 0.1, 0.05])):
        row.insert(rng.integers(len(row) + 1), other())
    as_taken = first.sample is not None and rng.random() < 0.35
    layout = _join_strips(row, rng) if as_taken else _draw_row(row, rng)
    if not as_taken and rng.random() < 0.7:
        layout.picture = media.expose(layout.picture, rng)
    return turn_some(layout, rng, 0.04)


def _join_strips(row: list[Cutout], rng: Rng) -> Layout:
    """Each drawing on its own paper, as it was taken."""
    layout, strips, reach = Layout(np.empty(0), known=False), [], rng.uniform(0.02, 0.6)
    for cutout in row:
        margin = reach * (cutout.box[3] - cutout.box[1]) * np.array([-0.5, -3, 0.5, 3])
        window = np.clip(cutout.box + margin, 0, np.tile(cutout.page.shape[1::-1], 2)).astype(int)
        left, top, right, bottom = window
        scale = 1.4 * _HEIGHT / (bottom - top)
        width = max(round((right - left) * scale), 2)
        strip = resize(cutout.page[top:bottom, left:right], width, round(1.4 * _HEIGHT))
        box = (cutout.box - (left, top) * 2) * scale
        if rng.random() < 0.5:
            strip, box[::2] = strip[:, ::-1], width - box[2::-2]
        layout.add(cutout, box + sum(one.shape[1] for one in strips) * np.array([1, 0, 1, 0]))
        strips.append(strip)
    layout.picture = np.hstack(strips)
    return layout


def _draw_row(row: list[Cutout], rng: Rng) -> Layout:
    """In one hand, on one line of ground or now and then on two, sometimes touching."""
    spacing, uneven = rng.choice([-0.03, 0.03, 0.1, 0.3]), rng.choice([0.03, 0.15, 0.35])
    wrap = (len(row) + 1) // 2 if rng.random() < (0.4 if len(row) > 3 else 0.1) else len(row)
    boxes, x = [], 0.0
    for place, cutout in enumerate(row):
        shape = np.array(cutout.ink.shape[1::-1])
        width, height = np.maximum(
            shape / shape.max() * _HEIGHT * np.exp(-abs(rng.normal(0, uneven))), 4
        )
        x = x if place % wrap else 0
        ground = _HEIGHT * (1.08 * (place // wrap) + rng.normal(0, uneven / 4))
        boxes.append((x, ground - height, x + width, ground))
        x += width + min(width, _HEIGHT / 2) * (spacing + rng.uniform(-0.05, 0.3))
    placed = np.array(boxes)
    margins = rng.uniform(0.01, rng.choice([0.1, 0.5, 1]), 4) * _HEIGHT
    placed = (placed + np.tile(margins[:2] - placed.min(axis=0)[:2], 2)).astype(int)
    size = placed.max(axis=0)[2:] + margins[2:].astype(int)
    layout = Layout(np.full((*size[::-1], 3), 255, np.uint8))
    hand, coloured = int(rng.integers(2**31)), rng.random() < 0.35
    for cutout, (left, top, right, bottom) in zip(row, placed, strict=True):
        ink = resize(cutout.ink[:, :: rng.choice([1, -1])], right - left, bottom - top)
        if hand % 3:
            ink = media.redraw(ink, np.random.default_rng(hand), thick=cutout.is_thick)
        if coloured:
            ink = media.colour_in(ink, np.random.default_rng(hand) if hand % 2 else rng)
        area = layout.picture[top:bottom, left:right]
        area[:] = media.overlay(area, ink)
        layout.add(cutout, np.array([left, top, right, bottom], float))
    layout.picture = shrink(layout.picture, 2 * _HEIGHT)
    for box in (*layout.people, *layout.others):
        box *= layout.size[0] / size[0]
    return layout
