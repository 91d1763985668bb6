"""Sort a page's marks into groups: a figure, a second figure, a name, a sun."""

from dataclasses import dataclass

import cv2
import numpy as np

from scribblescope.core.arrays import Bools, Ints
from scribblescope.pages.pixels import square

_GAP = 0.13  # of a group's size: how far a hat or a tuft of hair may float
_LIMB_GAP = 0.22  # young children leave arms and legs, as plain lines, further off
_WRITING_GAP = 0.04  # a row of small marks any further off is a name, not hair or toes
_MIN_GAP = 0.025  # of the page
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_MAX_GROUPS = 8


@dataclass(frozen=True, slots=True, eq=False)
class Group:
    """`mask` is true on the group's marks; `anchor` on the largest connected one."""

    mask: Bools
    anchor: Bools

    @property
    def size(self) -> int:
        return max(find_box(self.mask)[2:])


def find_box(mask: Bools) -> tuple[int, int, int, int]:
    """Left, top, width and height of what is true."""
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return left, top, width, height


def group_marks(mask: Bools) -> list[Group]:
    """Grow a group from each large mark, taking in what lies inside it or near it."""
    _, labels, stats, centres = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    rows, columns = np.nonzero(mask)
    x, y = np.nan_to_num(centres).astype(int).T
    owner = labels[rows, columns].astype(int)
    extent = stats[:, 2:4].max(axis=1)
    outline = mask & (cv2.erode(mask.view(np.uint8), _CROSS, borderValue=(0,)) == 0)
    length = np.bincount(labels[outline], minlength=len(stats)) / 2
    plain = length < 1.3 * np.hypot(stats[:, 2], stats[:, 3])  # one stroke, hardly bent
    written = np.bincount(labels[_find_writing(mask, labels.astype(int))], minlength=len(stats)) > 0
    free = np.arange(len(stats)) > 0
    groups: list[Group] = []
    while free.any() and len(groups) < _MAX_GROUPS:
        seed = int(np.argmax(free * np.sqrt(stats[:, 4]) * np.hypot(stats[:, 2], stats[:, 3])))
        members = np.arange(len(stats)) == seed
        while True:
            body = members[labels]
            size = max(find_box(body)[2:])
            distance = cv2.distanceTransform((~body).view(np.uint8), cv2.DIST_L2, 3)
            nearest = np.full(len(stats), np.inf, np.float32)
            np.minimum.at(nearest, owner, distance[rows, columns])
            hull = cv2.convexHull(cv2.findNonZero(body.view(np.uint8)))
            inside = cv2.fillConvexPoly(np.zeros(mask.shape, np.uint8), hull, (1,))[y, x] > 0
            # The larger a mark, the further off it may be; a name's letters must be very close.
            reach = np.minimum(0.015 * size + 0.45 * extent, _GAP * size)
            reach = np.maximum(reach, _MIN_GAP * max(mask.shape))
            reach[plain & (extent > 0.18 * size) & (extent < 2 * size)] += _LIMB_GAP * size
            if plain[members].all():  # a bare line is no figure yet
                reach += _LIMB_GAP * size
            if not written[seed]:
                reach[written] = _WRITING_GAP * size
            joining = free & ~members & (inside | (nearest < reach))
            if not joining.any():
                break
            members |= joining
        free &= ~members
        groups.append(Group(body, labels == seed))
    return sorted(groups, key=lambda group: -group.size * np.sqrt(group.mask.sum()))


def _find_writing(mask: Bools, labels: Ints) -> Bools:
    """The marks in low, level rows of several letters or words."""
    side = max(mask.shape)
    joined = cv2.dilate(mask.view(np.uint8), np.ones((1, int(0.035 * side) | 1), np.uint8))
    _, rows, stats, _ = cv2.connectedComponentsWithStats(joined)
    width, height = stats[:, 2] - 0.035 * side, stats[:, 3]
    writing = np.zeros_like(mask)
    for row in np.flatnonzero((height < 0.09 * side) & (width > 2.2 * height)):
        own = mask & (rows == row)
        strokes = (own[:, 1:] > own[:, :-1]).sum(axis=1).max(initial=0)
        dense = own.sum() > 0.45 * width[row] * height[row]  # small letters run together
        if strokes >= 7 or (strokes >= 3 and (dense or np.unique(labels[own]).size >= 3)):
            writing |= own
    return writing


def drop_borders(mask: Bools) -> Bools:
    """Remove what is left of the sheet's edge or the scanner's, and a printed frame."""
    band = max(2, round(0.035 * max(mask.shape)))
    mask = mask.copy()
    for strip in (mask[:band], mask[-band:], mask.T[:band], mask.T[-band:]):
        # An edge is straight for longer than any line of a figure that lies along the border.
        run = np.ones((1, strip.shape[1] // 2 | 1), np.uint8)
        edge = cv2.erode(strip.astype(np.uint8), run, borderValue=(0,))
        strip &= cv2.dilate(edge, np.ones((3, strip.shape[1] | 1), np.uint8)) == 0
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    inner = np.bincount(labels[band:-band, band:-band].ravel(), minlength=len(stats))
    keep = inner > 0.1 * stats[:, 4]
    keep[0] = False
    large = (stats[:, 2:4] > 0.55 * np.array(mask.shape[::-1])).all(axis=1)
    for label in np.flatnonzero(keep & large):
        if keep.sum() > 1 and _is_frame(labels == label):
            keep[label] = False
    return np.take(keep, labels.astype(int))


def _is_frame(mark: Bools) -> bool:
    """Four ruler-straight sides with nothing attached: no child's freehand square."""
    mask = mark.view(np.uint8)
    hull = cv2.convexHull(cv2.findNonZero(mask))
    corners = cv2.approxPolyDP(hull, 3, True)
    if len(corners) > 4:
        return False
    sides = cv2.polylines(np.zeros_like(mask), [corners], True, (1,))
    return bool(cv2.dilate(sides, square(7))[mask > 0].mean() > 0.97)
