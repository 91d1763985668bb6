"""Simulated sheets and phone photos of them, for examples, tests and benchmarks."""

import cv2
import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import to_grey
from training.pictures.media import Rng, smooth_noise

INKS = {
    "pen": (35, 35, 60),
    "pencil": (120, 120, 125),
    "faint": (205, 205, 205),
    "crayon": (250, 225, 120),
}
TABLES = {
    "wood": (150, 105, 60),
    "dark": (45, 45, 50),
    "grey": (150, 150, 150),
    "pale": (215, 205, 185),
}
_NAMES = ("Name 12", "Class 3B", "AGE 6", "me", "12 May")


def lay_on_sheet(drawing: Pixels, rng: Rng, side: int = 1100) -> Pixels:
    """Put a drawing somewhere on a white sheet of A4 shape, which it fills by half to 0.8."""
    grey = to_grey(drawing)
    left, top, width, height = cv2.boundingRect((grey < 200).view(np.uint8))
    size = np.array([side, side / 1.414] if width > 1.2 * height else [side / 1.414, side], int)
    sheet = np.full(size[::-1], 255, np.uint8)
    if width:
        scale = rng.uniform(0.5, 0.8) * (size / (width, height)).min()
        shape = np.maximum(np.array([width, height]) * scale, 1).astype(int)
        x, y = ((size - shape) * rng.uniform(0.35, 0.65, 2)).astype(int)
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        figure = cv2.resize(
            grey[top : top + height, left : left + width], shape, interpolation=method
        )
        sheet[y : y + shape[1], x : x + shape[0]] = figure
    return sheet


def add_clutter(sheet: Pixels, rng: Rng) -> Pixels:
    """Add a name at the foot, a sun in a corner and a few specks, clear of the figure."""
    height, width = sheet.shape
    unit, clutter = max(height, width) / 1000, np.full_like(sheet, 255)
    pen = max(1, round(3 * unit))
    at = int(width * rng.uniform(0.05, 0.5)), int(height * rng.uniform(0.93, 0.96))
    cv2.putText(
        clutter, str(rng.choice(_NAMES)), at, cv2.FONT_HERSHEY_SIMPLEX, 1.3 * unit, (0,), pen
    )
    centre = np.array([width * rng.choice([0.11, 0.89]), height * 0.09])
    cv2.circle(clutter, centre.astype(int), int(28 * unit), (0,), pen)
    for angle in np.linspace(0, 6.28, 9):
        ray = centre + np.outer([33, 58], [np.cos(angle), np.sin(angle)]) * unit
        cv2.line(clutter, *ray.astype(int), (0,), pen)
    for speck in rng.uniform(0, (width, height), (4, 2)):
        cv2.circle(clutter, speck.astype(int), max(1, round(1.5 * unit)), (60,), -1)
    clear = cv2.distanceTransform((sheet > 200).view(np.uint8), cv2.DIST_L2, 3) > 12 * unit
    return np.where(clear, np.minimum(sheet, clutter), sheet)


def colour_sheet(sheet: Pixels, rng: Rng, *, ink: str = "pencil", ruling: str = "") -> Pixels:
    """Give a sheet a tint, its lines a colour and a grain, and it "lines" or a "grid"."""
    paper = np.empty((*sheet.shape, 3), np.uint8)
    paper[:] = rng.uniform((238, 230, 200), (252, 250, 250))
    height, width = sheet.shape
    step, colour = (
        max(height, width) / rng.uniform(24, 36),
        ((165, 185, 220), (185, 185, 185))[rng.integers(2)],
    )
    pen = max(1, max(height, width) // 600)
    for y in np.arange(step, height, step) if ruling else ():
        cv2.line(paper, (0, int(y)), (width, int(y)), colour, pen)
    for x in np.arange(step, width, step) if ruling == "grid" else ():
        cv2.line(paper, (int(x), 0), (int(x), height), colour, pen)
    if ruling == "lines":
        cv2.line(paper, (width // 9, 0), (width // 9, height), (230, 150, 150), pen)
    cover = (255 - sheet) / np.float32(255) * (1 - 0.25 * rng.random(sheet.shape, np.float32))
    return (paper * (1 - cover[..., None] * (1 - np.float32(INKS[ink]) / 255))).astype(np.uint8)


def photograph(sheet: Pixels, rng: Rng, *, table: str = "wood", side: int = 1400) -> Pixels:
    """Photograph a sheet at a tilt, under a shadow. With no `table` it fills the frame."""
    height, width = sheet.shape[:2]
    frame = np.array([side, side * 0.75] if width > height else [side * 0.75, side], int)
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    scale = (frame / (width, height)).min() * (rng.uniform(0.68, 0.88) if table else 1.15)
    angle = rng.uniform(-0.13, 0.13) * (1 if table else 0.3)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    placed = (corners - corners[2] / 2) @ turn * scale + frame / 2
    placed += rng.uniform(-1, 1, (4, 2)) * side * (0.035 if table else 0.012)
    matrix = cv2.getPerspectiveTransform(corners, placed.astype(np.float32))
    grain = smooth_noise(rng, tuple(frame[::-1]), (90, 3) if table == "wood" else (60, 60))
    ground = np.float32(TABLES.get(table, (240, 238, 225))) * (
        1 + grain[..., None] * (0.09 if table == "wood" else 0.01)
    )
    photo = ground.clip(0, 255).astype(np.uint8)
    border = cv2.BORDER_TRANSPARENT if table else cv2.BORDER_REPLICATE
    cv2.warpPerspective(sheet, matrix, frame, photo, borderMode=border)
    lit = (
        photo
        * _light(rng, frame)[..., None]
        * rng.uniform((0.92, 0.88, 0.75), 1).astype(np.float32)
    )
    lit = cv2.GaussianBlur(lit, (0, 0), rng.uniform(0.5, 1.1) * side / 1400)
    lit += rng.standard_normal((*lit.shape[:2], 1), np.float32) * rng.uniform(1, 4)
    _, data = cv2.imencode(
        ".jpg", lit.clip(0, 255).astype(np.uint8)[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 82]
    )
    return np.ascontiguousarray(cv2.imdecode(data, cv2.IMREAD_COLOR)[..., ::-1])


def _light(rng: Rng, frame: Floats) -> Floats:
    y, x = np.mgrid[-1:1:120j, -1:1:120j]
    angle = rng.uniform(0, 6.28)
    across = (
        x * np.cos(angle) + y * np.sin(angle) + 0.1 * np.sin(3 * x + angle) - rng.uniform(0, 0.6)
    )
    shadow = 1 - rng.uniform(0.15, 0.5) / (
        1 + np.exp(np.clip(-across / rng.uniform(0.008, 0.12), -50, 50))
    )
    light = shadow * (1 - rng.uniform(0, 0.1) * (x**2 + y**2)) * rng.uniform(0.7, 1)
    return np.asarray(cv2.resize(light.astype(np.float32), frame))
