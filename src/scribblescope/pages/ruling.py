"""Take printed rules and grids off a page, keeping the drawing where it crosses them."""

import cv2
import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.pages.light import Marks
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import shrink, square

_SIDE = 400  # at which rules are looked for
_MIN_RULES = 6
_MIN_LENGTH = 0.6  # of the page's shorter side
_FAN = 7.0  # degrees between the rules of one family, in a tilted photo


def remove_ruling(marks: Marks) -> Marks:
    """Return the marks without the ruling, or as they are if the paper is plain."""
    if min(marks.strength.shape) < 200:
        return marks
    angles = _find_line_angles(marks)
    main = max(angles, key=lambda angle: np.sum(_turn(angles, angle) < _FAN), default=0.0)
    if np.sum(_turn(angles, main) < _FAN) < _MIN_RULES:
        return marks
    ruling = _trace_family(marks, angles[_turn(angles, main) < _FAN])
    level = float(ruling.max())
    across = angles[_turn(angles, main + 90) < _FAN]
    if across.size:  # a grid or a margin line, either about as pale as the rules
        palest = min(int(1.6 * level), 255)
        ruling = np.maximum(ruling, np.minimum(_trace_family(marks, across), palest))
    clear = 255 - ruling
    shade, strength = (
        255 - np.asarray(cv2.divide(255 - layer, np.maximum(clear, 1), scale=255), np.uint8)
        for layer in (marks.shade, marks.strength)
    )
    return Marks(shade, strength, marks.noise, level)


def _turn(angles: Floats, angle: float) -> Floats:
    return np.asarray(np.abs((angles - angle + 90) % 180 - 90))


def _find_line_angles(marks: Marks) -> Floats:
    """The direction, in degrees clockwise from level, of each long, thin, straight line."""
    small = shrink(cv2.dilate(cv2.blur(marks.strength, (3, 3)), square(3)), _SIDE)
    thin = cv2.morphologyEx(small, cv2.MORPH_TOPHAT, square(5)) > 5 + marks.noise / 3
    length = int(_MIN_LENGTH * min(small.shape))
    top, left = (int(0.15 * side) + 1 for side in thin.shape)
    # With bare margins no line can cover enough of its way across, and the search is saved.
    bare = thin.sum() - thin[top:-top, left:-left].sum() < length / 10
    if bare or not _MIN_RULES * length < thin.sum() < 0.75 * thin.size:
        return np.empty(0)
    mask = thin.astype(np.uint8)
    lines = cv2.HoughLines(mask, 1, np.pi / 360, length)
    angles: list[float] = []  # of lines that run across the page, and have not been counted
    for rho, theta in [] if lines is None else lines.reshape(-1, 2)[:1500]:
        normal, along = np.array([[np.cos(theta), np.sin(theta)], [-np.sin(theta), np.cos(theta)]])
        points = rho * normal + np.arange(-2 * _SIDE, 2 * _SIDE)[:, None] * along
        x, y = (
            np.rint(points[((points >= 0) & (points <= np.array(mask.shape[::-1]) - 1)).all(1)])
            .astype(int)
            .T
        )
        if len(x) >= length and thin[y, x].mean() > 0.7 and mask[y, x].mean() > 0.4:
            angles.append(np.degrees(theta) - 90)
            cv2.line(mask, (x[0], y[0]), (x[-1], y[-1]), (0,), 3)
    return np.array(angles)


def _trace_family(marks: Marks, angles: Floats) -> Pixels:
    """The darkness of the rules that run at about these angles."""
    steep = _turn(angles[:1], 90)[0] < 45
    layer = np.ascontiguousarray(marks.strength.T if steep else marks.strength)
    tilts = ((90 - angles if steep else angles) + 90) % 180 - 90
    height, width = layer.shape
    widened = cv2.dilate(layer, np.ones((3, 5), np.uint8))  # bridges a rule's own gaps and bends
    long_line = np.ones((1, width // 7 | 1), np.uint8)
    rules = np.zeros_like(layer)
    for tilt in np.arange(tilts.min() - 0.4, tilts.max() + 0.8, 0.8):
        slope = np.tan(np.radians(tilt))
        rise = int(abs(slope) * width) + 1
        shear = np.array([[1, 0, 0], [-slope, 1, rise if slope > 0 else 0]])
        level = cv2.warpAffine(
            widened, shear, (width, height + rise), borderMode=cv2.BORDER_REPLICATE
        )
        found = cv2.morphologyEx(level, cv2.MORPH_OPEN, long_line)
        back = cv2.warpAffine(found, shear, (width, height), flags=cv2.WARP_INVERSE_MAP)
        rules = np.maximum(rules, back)
    # A straight arm is long too, but does not cross the page; nor is it as pale as the rules.
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        (rules > 4 + marks.noise / 2).astype(np.uint8)
    )
    crossing = stats[:, cv2.CC_STAT_WIDTH] > 0.6 * width
    crossing[0] = False
    on_rule = crossing[labels]
    if not on_rule.any():
        return np.zeros_like(marks.strength)
    rules = np.minimum(rules * on_rule, int(np.quantile(rules[on_rule], 0.9) + marks.noise / 2))
    rules = np.asarray(cv2.convertScaleAbs(cv2.dilate(rules, square(3)), alpha=1.15), np.uint8)
    return rules.T if steep else rules
