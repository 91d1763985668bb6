"""A page in, clean pictures of what may be figures out. Training and scoring both use this."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from scribblescope.core.arrays import Bools, Floats
from scribblescope.core.errors import InputError
from scribblescope.pages.grouping import Group, drop_borders, find_box, group_marks
from scribblescope.pages.light import Marks, estimate_paper, flatten_light
from scribblescope.pages.model import Box, Page, Pixels
from scribblescope.pages.pixels import shrink, square, to_grey
from scribblescope.pages.ruling import remove_ruling
from scribblescope.pages.sheet import extract_sheet
from scribblescope.pages.tracing import PICTURE_SIDE, Tracing, trace

_GRID = 256  # marks are grouped at this size
_FAINTEST = 14  # of 255, above the paper's own noise
_SPECK = 0.025  # of the page's longer side
_RIVAL = 0.3  # a group this share of the largest one's size may be the figure, or a second one
_MAX_FIGURES = 4
_MIN_FIGURE = 24  # pixels
_MAX_BLUR = 0.0105
_MIN_PAPER = 40
_MAX_NOISE = 45

# Codes of `figures.reasons.Reason`.
DARK = "dark"
BLURRED = "blurred"
SMALL = "small"
BUSY = "busy"
FAINT = "faint"
INVERTED = "inverted"


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """A square picture, black on white, of one group of marks.

    `crossings` counts the lines that reach the page's top, right, bottom and left edge. `problem`
    says why the picture cannot be trusted. `placement` maps the sheet's pixels to the picture's.
    """

    picture: Pixels
    crossings: tuple[int, ...]
    problem: str
    placement: Floats


@dataclass(frozen=True, slots=True, eq=False)
class CleanPage:
    """`figures` has the largest group first, and is empty for a blank page."""

    figures: tuple[Figure, ...]
    problem: str
    _marks: Marks = field(repr=False)
    _mask: Bools = field(repr=False)

    def join_marks(self) -> Figure:
        """Everything on the page as one figure, for a person drawn in scattered parts."""
        return _make_figure(self._marks, Group(self._mask, self._mask))

    @property
    def picture(self) -> Pixels:
        """The largest figure, or white. This needs no model, so it serves scoring by hand."""
        if self.figures:
            return self.figures[0].picture
        return np.full((PICTURE_SIDE, PICTURE_SIDE), 255, np.uint8)


def clean_page(page: Page, *, rotation: int | None = None, crop: Box | None = None) -> CleanPage:
    """Find the sheet, flatten the light, take off the ruling and cut out the figures.

    `crop` is (left, top, right, bottom) in fractions of `page.pixels` before any rotation, and
    all that is inside it counts as one figure. `rotation` turns the page clockwise.
    """
    pixels = rotate(page.pixels if crop is None else crop_pixels(page.pixels, crop), rotation or 0)
    inverted = _is_inverted(pixels)
    pixels = extract_sheet(255 - pixels if inverted else pixels)
    paper = estimate_paper(pixels)
    marks = remove_ruling(flatten_light(pixels, paper))
    mask = drop_borders(_find_marks(marks))
    groups = [group for group in group_marks(mask) if group.size > _SPECK * max(mask.shape)]
    mask = np.logical_or.reduce([np.zeros_like(mask), *(group.mask for group in groups)])
    if crop is not None and groups:
        groups = [Group(mask, groups[0].anchor)]
    rivals = [group for group in groups if group.size >= _RIVAL * groups[0].size][:_MAX_FIGURES]
    figures = [_make_figure(marks, group, tighten=crop is None) for group in rivals]
    problem = ""
    if inverted:
        problem = INVERTED
    elif np.median(to_grey(paper)) < _MIN_PAPER:
        problem = DARK
    elif paper.min() < 255 and (marks.noise > _MAX_NOISE or np.mean(marks.strength > 25) > 0.45):
        problem = BUSY
    inked = tuple(figure for figure in figures if figure.picture.min() < 128)
    return CleanPage(inked, problem, marks, mask)


def rotate(picture: Pixels, degrees: int) -> Pixels:
    """Turn a picture clockwise by a multiple of a right angle."""
    if degrees not in (0, 90, 180, 270):
        raise InputError(f"rotation must be 0, 90, 180 or 270, not {degrees!r}")
    return np.ascontiguousarray(np.rot90(picture, -int(degrees) // 90))


def crop_pixels(pixels: Pixels, box: Box) -> Pixels:
    if len(box) != 4 or not (0 <= box[0] < box[2] <= 1 and 0 <= box[1] < box[3] <= 1):
        raise InputError(f"crop must be left, top, right and bottom, each 0 to 1, not {box!r}")
    left, top, right, bottom = (np.array(box) * (pixels.shape[1::-1] * 2)).astype(int)
    return pixels[top : max(bottom, top + 1), left : max(right, left + 1)]


def _is_inverted(pixels: Pixels) -> bool:
    """Light lines on a dark ground; a sheet on a dark table is a light area, not a line."""
    if np.median(to_grey(pixels[::13, ::13])) > 90:
        return False
    grey = to_grey(shrink(pixels, _GRID))
    if np.mean(cv2.erode(grey, square(9)) > np.median(grey) + 30) > 0.05:
        return False
    return float(np.quantile(grey, 0.999)) > 2 * float(np.median(grey)) + 40


def _find_marks(marks: Marks) -> Bools:
    """Where there is ink, on a coarse grid: faint marks count if they lead to a clear one."""
    smooth = cv2.blur(marks.strength, (3, 3)) if marks.noise else marks.strength
    cell = -(-max(smooth.shape) // _GRID)
    pooled = cv2.dilate(smooth, np.ones((cell, cell), np.uint8), anchor=(0, 0))[::cell, ::cell]
    count, labels = cv2.connectedComponents((pooled > marks.noise + 0.6 * _FAINTEST).view(np.uint8))
    clear = np.bincount(labels[pooled > 1.3 * marks.noise + _FAINTEST], minlength=count) > 0
    clear[0] = False
    return np.take(clear, labels.astype(int))


def _make_figure(marks: Marks, group: Group, *, tighten: bool = False) -> Figure:
    tracing = trace(marks, group)
    kept = _find_kept(tracing, marks, group)
    if tighten and kept.any() and kept.sum() < 0.9 * group.mask.sum():
        # Erased lines and creases have now gone, and with them what they joined to the figure.
        group = group_marks(kept)[0]
        tracing = trace(marks, group)
    mask = group.mask
    edges = mask[0], mask[:, -1], mask[-1], mask[:, 0]
    crossings = tuple(int(np.sum(np.diff(edge.astype(int), prepend=0) > 0)) for edge in edges)
    pixels = max(find_box(mask)[2:]) * max(marks.shade.shape) / max(mask.shape)
    # A small figure's edges are one pixel wide at best, which is no fault of the focus.
    blurred = tracing.blur > _MAX_BLUR and tracing.blur * pixels > 4
    faults = {SMALL: pixels < _MIN_FIGURE, BLURRED: blurred, FAINT: tracing.level < marks.ruling}
    problem = next((fault for fault, found in faults.items() if found), "")
    return Figure(255 - tracing.ink, crossings, problem, tracing.placement)


def _find_kept(tracing: Tracing, marks: Marks, group: Group) -> Bools:
    """The cells of the group that still hold ink after tracing."""
    cell = np.array(marks.shade.shape[::-1]) / group.mask.shape[::-1]
    matrix = tracing.placement @ np.vstack([np.column_stack([np.diag(cell), cell / 2]), [0, 0, 1]])
    near_ink = cv2.dilate(tracing.ink, square(min(int(2 * matrix[0, 0]) + 1, 31)))
    seen = cv2.warpAffine(near_ink, matrix, group.mask.shape[::-1], flags=cv2.WARP_INVERSE_MAP)
    return group.mask & (seen > 60)
