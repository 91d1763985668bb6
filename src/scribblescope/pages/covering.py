"""Noticing that a printed mark only peeks out from under the sheet that was drawn on.

Lengths here are in widths of the mark, which is 20 mm, with its top left corner at the origin.
"""

import cv2
import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.pages.marks import AREA, Area
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import shrink, square, to_grey

_LARGEST = (11.7, 16.2)  # A4 or Letter, even if the printer shrank the page to 93%
_SCALE = 24  # pixels to the mark, where an edge is looked for
_REACH = 8
_FAINTEST_EDGE, _DARKEST_EDGE = 0.01, 0.15  # of the paper's brightness


def is_covered(pixels: Pixels, area: Area) -> bool:
    """Whether another sheet seems to lie on the one whose mark has this `area`."""
    grey = to_grey(pixels)
    placing = np.asarray(cv2.getAffineTransform(AREA[:3], np.array(area[:3], np.float32)), float)
    return _has_edge_beside(grey, placing) or _is_too_large(grey, placing)


def _has_edge_beside(grey: Pixels, placing: Floats) -> bool:
    """Look for a long, sharp, straight step that runs past the mark, on the drawing's side."""
    soft = cv2.GaussianBlur(grey, (0, 0), max(np.hypot(*placing[:, 0]) / _SCALE / 2, 0.5))
    light = np.log(soft.astype(np.float32) + 8)
    size, flags = (4 * _SCALE, (_REACH - 3) * _SCALE), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    for axes in ([0, 1, 2], [1, 0, 2]):  # down the sheet, then across it
        for slope in np.arange(-0.3, 0.3, 0.012):
            strip = np.array([(1, slope, 1 + 2.5 * slope), (0, 1, 3), (0, 0, 1)])[axes]
            matrix = placing @ strip @ np.diag([1 / _SCALE, 1 / _SCALE, 1])
            seen = cv2.warpAffine(light, matrix, size, None, flags, cv2.BORDER_REPLICATE)
            # Rows are averaged in ten bands. The edge of a shadow is too soft to be left.
            bands = seen.reshape(10, -1, size[0]).mean(axis=1)
            step = bands[:, 2:] - bands[:, :-2]
            step = step[:, 2:-2] - (step[:, :-4] + step[:, 4:]) / 2
            step *= np.sign(np.median(step, axis=0))
            least, most = np.sort(step, axis=0)[[1, -2]]
            # A drawn line is darker than an edge, or wanders and so is uneven.
            if ((least > _FAINTEST_EDGE) & (most < np.minimum(2.5 * least, _DARKEST_EDGE))).any():
                return True
    return False


def _is_too_large(grey: Pixels, placing: Floats) -> bool:
    """Measure the paper around the mark, if it shows against the table."""
    small = shrink(grey, 256)
    mark = np.c_[[(0, 0), (1, 0), (0, 1)], np.ones(3)] @ placing.T * len(small) / len(grey)
    surface = cv2.morphologyEx(small, cv2.MORPH_CLOSE, square(9))
    _, paper = cv2.threshold(surface, 0, 255, cv2.THRESH_OTSU)
    rim = np.concatenate([paper[0], paper[-1], paper[:, 0], paper[:, -1]])
    contours, _ = cv2.findContours(paper, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    around = [c for c in contours if cv2.pointPolygonTest(c, mark[0].tolist(), False) > 0]
    if (rim > 0).mean() > 0.4 or not around or len(hull := cv2.convexHull(around[0])) < 4:
        return False
    corners = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(4, 2)
    unit = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
    flat = cv2.perspectiveTransform(mark[None], cv2.getPerspectiveTransform(corners, unit))[0]
    return bool((1 / np.linalg.norm(flat[1:] - flat[0], axis=1) > _LARGEST).any())
