"""Recorded ink as a page, so that it is cleaned and scored as a picture is."""

import cv2
import numpy as np

from scribblescope.ink.model import Drawing
from scribblescope.pages.model import Page

_SIDE = 800
_MARGIN = 40
_LINE = 4
_SHIFT = 4  # bits of sub-pixel precision


def render_drawing(drawing: Drawing, number: int = 1) -> Page:
    """Draw the strokes black on white, at one width, scaled to fill the page."""
    pixels = np.full((_SIDE, _SIDE), 255, np.uint8)
    lines = [np.column_stack([stroke.x, stroke.y]) for stroke in drawing.strokes]
    canvas = None
    if lines:
        points = np.concatenate(lines)
        low, high = points.min(axis=0), points.max(axis=0)
        scale = (_SIDE - 2 * _MARGIN) / (float((high - low).max()) or 1)
        # A repeated first point makes a tap show as a dot.
        placed = [(np.vstack([line[0], line]) - (low + high) / 2) * scale for line in lines]
        fixed = [np.rint((line + _SIDE / 2) * 2**_SHIFT).astype(np.int32) for line in placed]
        cv2.polylines(pixels, fixed, False, (0,), _LINE, cv2.LINE_AA, _SHIFT)
        if drawing.canvas:
            corners = (np.array([(0, 0), drawing.canvas]) - (low + high) / 2) * scale / _SIDE + 0.5
            canvas = tuple(corners.ravel().tolist())
    return Page(number, pixels, recorded=True, canvas=canvas)
