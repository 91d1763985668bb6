"""Find the sheets of paper in a photo, and undo the camera's tilt.

Outlines are proposed by brightness, colour and edges. One is accepted only if a real edge runs
along each side that is not the photo's own border, so that neither a shadow nor a shape in the
drawing is taken for the sheet.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from scribblescope.core.arrays import Bools, Floats
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import find_level, resize, square, to_grey, to_rgb

_SIDE = 256
_MIN_AREA = 0.12  # of the photo
_MIN_STEP = 7  # grey levels across the sheet's edge
_NEXT = [1, 2, 3, 0]  # each corner's neighbour
_ALONG = np.linspace(0.05, 0.95, 40)[:, None]  # where a side is tested
TRIM = 0.016  # of each side, to lose the edge's own thin shadow


def find_sheets(pixels: Pixels) -> list[Floats]:
    """The corners (4, 2) of each sheet whose edge shows, in pixels, with the largest first."""
    scale = min(1, _SIDE / max(pixels.shape))
    if scale * min(pixels.shape[:2]) < 48:
        return []
    small = resize(pixels, *(round(scale * length) for length in pixels.shape[1::-1]))
    closed = cv2.morphologyEx(small, cv2.MORPH_CLOSE, square(5))
    surface = np.asarray(cv2.medianBlur(closed, 5), np.uint8)
    rim = np.concatenate([surface[1], surface[-2], surface[:, 1], surface[:, -2]])
    if find_level(rim, 0.2) > 250:
        return []  # white out to the border: a scan
    edges = np.asarray(cv2.Canny(surface, 12, 30), np.uint8)
    if np.count_nonzero(edges[2:-2, 2:-2]) < 0.3 * min(edges.shape):
        return []  # too little edge for even one side: the paper fills the picture
    surface = to_rgb(surface)
    outlines = [corners for mask in _propose(surface, edges) for corners in _fit_corners(mask)]
    sheets: list[Floats] = []
    for corners in sorted(outlines, key=cv2.contourArea, reverse=True):
        shared = sum(cv2.intersectConvexConvex(corners, sheet)[0] for sheet in sheets)
        if shared < 0.1 * cv2.contourArea(corners) and _is_sheet(corners, surface):
            sheets.append(corners)
    return [(corners + 0.5) / scale for corners in sheets]


def _propose(surface: Pixels, edges: Pixels) -> Iterator[Pixels]:
    """Yield masks whose large regions may be sheets."""
    red, green, blue = cv2.split(surface)
    whiteness = cv2.min(cv2.min(red, green), blue)
    tint = cv2.divide(whiteness, cv2.max(cv2.max(red, green), blue), scale=255)  # shadow-proof
    for channel in (to_grey(surface), tint):
        level, mask = cv2.threshold(channel, 0, 255, cv2.THRESH_OTSU)
        yield np.asarray(mask, np.uint8)
        darker = channel[channel <= level]
        if darker.size:  # a shadow on the sheet may have taken the first split
            second, _ = cv2.threshold(darker[None], 0, 255, cv2.THRESH_OTSU)
            yield (channel > second).astype(np.uint8)
    joined = cv2.dilate(edges, square(3))
    contours, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    enclosed = cv2.drawContours(np.zeros_like(edges), contours, -1, (255,), cv2.FILLED)
    yield np.asarray(cv2.erode(enclosed, square(3)), np.uint8)


def _fit_corners(mask: Pixels) -> Iterator[Floats]:
    """The corners of each large, four-sided region, clockwise from top left."""
    opened = cv2.morphologyEx(mask, cv2.MORPH_OPEN, square(7))
    contours, _ = cv2.findContours(opened, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    for region in contours:
        hull = cv2.convexHull(region)
        if len(hull) < 4 or cv2.contourArea(region) < _MIN_AREA * mask.size:
            continue
        corners = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(-1, 2).astype(np.float32)
        if len(corners) != 4 or cv2.contourArea(region) < 0.85 * cv2.contourArea(corners):
            continue
        offsets = corners - corners.mean(axis=0)
        corners = corners[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
        top = np.argmax((corners[_NEXT] - corners)[:, 0] / _side_lengths(corners))
        yield corners[(np.arange(4) + top) % 4]


def _side_lengths(corners: Floats) -> Floats:
    return np.asarray(np.hypot(*(corners[_NEXT] - corners).T) + 1e-6)


def _is_sheet(corners: Floats, surface: Pixels) -> bool:
    limit = np.array(surface.shape[1::-1]) - 1

    def sample(points: Floats) -> Floats:
        places = np.rint(points).clip(0, limit).astype(int)
        return np.asarray(surface[places[..., 1], places[..., 0]] + 1.0)

    sides = (corners[_NEXT] - corners)[:, None]
    along = corners[:, None] + _ALONG * sides
    outward = sides[..., ::-1] * (1, -1) / _side_lengths(corners)[:, None, None]
    inside, outside = sample(along - 5 * outward), sample(along + 3 * outward)
    seen = np.asarray(np.all(np.abs(along + 2 * outward - limit / 2) <= limit / 2, axis=2))
    edges = np.flatnonzero(seen.mean(axis=1) >= 0.3)  # the others are the photo's own border
    steps = np.asarray((inside - outside > _MIN_STEP).any(axis=2))
    if not len(edges) or any(steps[side, seen[side]].mean() < 0.8 for side in edges):
        return False
    beyond = [np.median((outside / inside)[side, seen[side]], axis=0) for side in edges]
    shadows = _could_be_shadow(np.array(beyond), 0.25).sum()
    rims = np.median(inside, axis=1)
    middle = np.quantile(
        sample(np.random.default_rng(0).dirichlet([2] * 4, 60) @ corners), 0.7, axis=0
    )
    paper = max([middle, *rims], key=np.min)
    if not _could_be_shadow(rims / paper, 0.55).all():
        return False  # the table shows inside this outline
    if shadows == 0:
        return True
    # A grey table looks like a shadow, but a shadow does not leave the shape of a whole sheet.
    top, right, bottom, left = _side_lengths(corners)
    shape = np.abs(np.log([top / bottom, left / right, (top + bottom) / (left + right)]))
    return bool(len(edges) >= 3 + (shadows < 3) and (shape < np.log([1.35, 1.35, 1.8])).all())


def _could_be_shadow(ratio: Floats, tint: float) -> Bools:
    """Whether colours (..., channels), over the lit paper's, could be that paper in shade.

    A shadow leaves some light, and changes the channels' balance by less than `tint`.
    """
    return np.asarray(
        (ratio.max(axis=-1) > 0.25) & (np.ptp(ratio, axis=-1) < tint * ratio.mean(axis=-1))
    )


def is_whiter(pixels: Pixels, corners: Floats) -> bool:
    """Whether an outline is whiter than what is around it, as a sheet is and colouring is not."""
    inside = cv2.fillConvexPoly(np.zeros(pixels.shape[:2], np.uint8), corners.astype(int), (1,))
    within, around = (
        cv2.mean(pixels, mask)[: pixels.ndim * 2 - 3] for mask in (inside, 1 - inside)
    )
    return min(within) > min(around)


def straighten_sheet(pixels: Pixels, corners: Floats) -> Pixels:
    """The sheet with these corners, seen square on."""
    top, right, bottom, left = _side_lengths(corners)
    size = np.array([top + bottom, left + right]) / 2
    target = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size - TRIM * size
    matrix = cv2.getPerspectiveTransform(corners.astype(np.float32), target.astype(np.float32))
    shape = [max(1, int(length * (1 - 2 * TRIM))) for length in size]
    return np.asarray(cv2.warpPerspective(pixels, matrix, shape, borderMode=cv2.BORDER_REPLICATE))
