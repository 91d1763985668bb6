"""Generated heads: outline, face, ears, hair and hat, with the items that each one passes."""

import numpy as np

from scribblescope.core.arrays import Floats
from training.figures.pen import Pen, arc, rounded, toward

_SHAPED = np.array(
    [(0, -1), (0.8, -0.95), (1.05, -0.2), (0.9, 0.5), (0.3, 1.05), (-0.3, 1.05), (-0.9, 0.5),
     (-1.05, -0.2), (-0.8, -0.95), (0, -1)]
)  # fmt: skip
_PROFILE = np.array(
    [(-0.4, 0.95), (-1, 0.3), (-1.05, -0.6), (-0.2, -1.1), (0.7, -0.85), (0.85, -0.2),
     (1.35, 0.25), (0.8, 0.3), (0.9, 0.5), (0.6, 0.58), (0.85, 0.66)]
)  # fmt: skip


def draw_head(pen: Pen, centre: Floats, size: Floats, skill: float, *, profile: bool) -> None:
    """Draw a head whose half-width and half-height are `size`."""
    facts = pen.facts
    facts["1"] = skill > 0.3 or pen.chance(0.97)
    facts["14c"] = pen.chance(0.7 if profile else 1.2 * skill - 0.4)
    if profile:
        facts["17b"] = facts["14c"] and pen.chance(0.7)
        chin = [(1, 1.05), (0.4, 1.05)] if facts["17b"] else [(0.5, 0.9)]
        outline = rounded([*_PROFILE, *chin, _PROFILE[0]], 1 if facts["14c"] else 3)
        pen.draw(centre + outline * size, "head", opaque=True)
        pen.mark(centre + (1.1, 0.2) * size, "nose")
        pen.mark(centre + (0.75, 0.58) * size, "mouth")
        facts.update({"7b": True, "7c": facts["14c"] or None})
    elif facts["14c"]:
        pen.draw(centre + rounded(_SHAPED) * size, "head", opaque=True)
    elif facts["1"]:
        pen.ring(centre, *size, "head", opaque=pen.chance(0.5 + skill))
    if not facts["1"] or pen.chance(0.9):
        _draw_face(pen, centre, size, skill, profile)
    if facts["1"]:
        if pen.chance(0.08 + 0.55 * skill):
            _draw_ears(pen, centre, size, skill, profile)
        if pen.chance(0.35 + 0.5 * skill):
            _draw_hair(pen, centre, size, skill)
        if pen.chance(0.03 + 0.12 * skill**2):
            _draw_hat(pen, centre, size)


def _draw_face(pen: Pen, centre: Floats, size: Floats, skill: float, profile: bool) -> None:
    facts = pen.facts
    eye_y, mouth_y = pen.between(-0.7 + 0.35 * skill, -0.1), pen.between(0.3, 0.8 - 0.2 * skill)
    places = [0.45] if profile else [-(gap := pen.between(0.28, 0.5)), gap]
    eye_height = _draw_eyes(pen, [centre + (x, eye_y) * size for x in places], size[0], skill)
    if profile:
        facts["16d"] = None if facts.get("16b") else False
        facts["17a"] = None
        return
    nose = pen.pick("dot", "ring", "hook", "line", "curve", "wedge", *["shaped"] * int(4 * skill))
    if pen.chance(0.3 + 0.6 * skill):
        at = centre + (pen.between(-0.08, 0.08), eye_y + (mouth_y - eye_y) * 0.5) * size
        _draw_nose(pen, nose, at, size[0] * pen.between(0.09, 0.2))
    mouth = pen.pick(
        "smile", "smile", "smile", "smile", "flat", "open", "ring", *["lips"] * int(3.5 * skill)
    )
    if pen.chance(0.88):
        half = size[0] * pen.between(0.2, 0.55)
        depth = size[1] * (0.03 if mouth == "flat" else pen.between(0.1, 0.25))
        _draw_mouth(pen, mouth, centre + (0, mouth_y) * size - (0, depth / 2), half, depth)
        room = min(1 + eye_y - eye_height / size[1], 1.15 * (1 - mouth_y - depth / 2 / size[1]))
        pen.judge("17a", max(room, 0.03), 0.29)
        facts["17a"] = facts["1"] and facts["17a"]
    shaped_nose = facts.get("7b") and nose in ("shaped", "wedge", "ring")
    facts["7d"] = bool(shaped_nose and facts.get("7c") and mouth == "lips")
    shaped = shaped_nose and facts.get("7c") and mouth in ("lips", "open") and facts.get("16b")
    facts["14f"] = bool(shaped) and (pen.tremor < 0.3 or None)


def _draw_eyes(pen: Pen, places: list[Floats], unit: float, skill: float) -> float:
    kind = pen.pick("dot", "dot", "dot", "tick", "tick", "ring", "ring", "pupil", "dash")
    if pen.chance(0.15 + 0.8 * skill**2):
        kind = pen.pick("pupil", "pupil", "pupil", "ring")
    outlined = kind in ("ring", "pupil")
    width = unit * (
        pen.between(0.13, 0.27) if outlined or kind == "dash" else pen.between(0.02, 0.08)
    )
    wide = outlined and pen.chance(0.2 + 0.5 * skill)
    height = width * (pen.between(0.45, 0.68) if wide else pen.between(0.95, 1.4))
    brows, lashes = pen.chance(0.08 + 0.7 * skill**2), pen.chance(0.06 + 0.1 * skill)
    almond, arch, rise = pen.chance(0.6), pen.between(-0.01, 0.09), pen.between(0.08, 0.2)
    pupil, bushy = min(width, height) * pen.between(0.15, 0.9 if wide else 0.6), pen.chance(0.25)
    for place in places:
        at = place + pen.rng.normal(0, 0.07 * pen.tremor * unit, 2)
        if kind == "tick":
            pen.draw([at - (0, 0.12 * unit), np.add(at, (0, 0.12 * unit))], "eye")
        elif kind == "dash":
            pen.draw(arc(at, width, width * 0.35, np.pi, 2 * np.pi), "eye")
        elif wide and almond:
            across = np.linspace(-1, 1, 12)
            lid = np.column_stack([across * width * 1.15, (1 - across**2) * height])
            pen.draw(at + np.vstack([lid * (1, 0.7), -lid]), "eye")
        else:
            pen.ring(at, width, height, "eye", fill="" if outlined else "solid")
        if kind == "pupil":
            pen.ring(at + pen.rng.normal(0, 0.15 * height, 2), pupil, pupil, "eye", fill="solid")
        for lift in (rise, rise + 0.03)[: brows + (brows and bushy)]:
            brow = arc(at - (0, height + lift * unit), 0.2 * unit, arch * unit, 3.3, 6.1)
            pen.draw(brow, "brow")
        for angle in (-2.2, -1.6, -1) if lashes else ():
            root = at + toward(angle) * (width, height)
            pen.draw([root, root + toward(angle) * 0.15 * unit], "brow")
    pen.facts.update({"7a": True, "16a": brows or lashes, "16b": kind == "pupil"})
    pen.facts["16c"] = wide or kind == "dash"
    return 0.12 * unit if kind == "tick" else height


def _draw_nose(pen: Pen, kind: str, at: Floats, size: float) -> None:
    paths = {
        "hook": [(0.1, -1), (-0.7, 0.7), (0.5, 0.8)],
        "line": [(0, -0.8), (0, 0.8)],
        "curve": arc((0, 0), 0.7, 0.7, 0, np.pi),
        "wedge": [(0, -1), (-0.8, 0.7), (0.8, 0.7), (0, -1)],
        "shaped": rounded(
            [(-0.3, -1.5), (-0.4, 0), (-1.1, 0.9), (1.1, 0.9), (0.4, 0), (0.3, -1.5)]
        ),
    }
    if kind in paths:
        pen.draw(at + np.array(paths[kind]) * size, "nose")
    else:
        radius = size * (0.2 if kind == "dot" else 0.75)
        pen.ring(at, radius, radius, "nose", fill="solid" if kind == "dot" else "")
    pen.facts.update({"7b": True, "7e": kind in ("shaped", "ring") and pen.chance(0.45)})
    for x in (-0.4, 0.4) if pen.facts["7e"] else ():
        pen.ring(np.add(at, (x * size, 0.4 * size)), size / 8, size / 8, "nose", fill="solid")


def _draw_mouth(pen: Pen, kind: str, at: Floats, half: float, depth: float) -> None:
    pen.facts["7c"] = True
    if kind == "ring":
        pen.ring(np.add(at, (0, depth / 2)), half * 0.7, depth * 0.7, "mouth")
        return
    pen.draw(arc(at, half, depth, 0.1, 3.05), "mouth")
    if kind in ("open", "lips"):
        pen.draw([at - (half, 0), np.add(at, (half, 0))], "mouth")
    if kind == "lips":
        bow = np.array([(-1, 0), (-0.3, -0.9), (0, -0.5), (0.3, -0.9), (1, 0)])
        pen.draw(at + rounded(bow) * (half, depth), "mouth")


def _draw_ears(pen: Pen, centre: Floats, size: Floats, skill: float, profile: bool) -> None:
    proper = pen.chance(0.1 + 0.7 * skill)
    level = pen.between(-0.1, 0.15) if proper else pen.between(-0.6, 0.1)
    width = size[0] * (pen.between(0.12, 0.2) if proper else pen.between(0.28, 0.5))
    height = width * (pen.between(1.3, 1.8) if proper else pen.between(0.6, 1))
    for side in (-1,) if profile else (-1, 1):
        x = side * (0.15 if profile else np.sqrt(1 - level**2))
        pen.draw(centre + (x, level) * size + arc((0, 0), side * width, height, -1.7, 1.7), "ear")
    pen.facts.update({"15a": True, "15b": proper})


def _draw_hair(pen: Pen, centre: Floats, size: Floats, skill: float) -> None:
    full = pen.chance(0.95 * skill - 0.15)
    pen.facts.update({"8a": True, "8b": full})
    kind = pen.pick("spikes", "long", "long", "scribble", "curls", "bunches")
    if full:
        drop, thick = pen.pick(-0.1, 0.1, pen.between(0.6, 1.7)), pen.between(1.08, 1.3)
        fringe = [
            (x, -0.62 + 0.3 * x**2 + pen.between(-0.1, 0.1)) for x in np.linspace(0.8, -0.8, 7)
        ]
        crown = arc((0, 0), thick, thick, 3.3, 6.1)
        crown[::2] *= pen.pick(1, 1, pen.between(1.05, 1.25))  # tufts
        outline = [(-thick, drop), *crown, (thick, drop), (0.9, drop)]
        points = centre + np.array([*outline, *fringe, (-0.9, drop), (-thick, drop)]) * size
        pen.draw(
            points,
            "hair",
            opaque=True,
            fill=pen.pick("", "", "solid", "hatched", "hatched", "grey"),
        )
    elif kind == "spikes":
        length, spread = pen.between(0.2, 0.7), pen.between(0.5, 1.4)
        for angle in np.linspace(-spread, spread, pen.rng.integers(3, 14)) - np.pi / 2:
            root = centre + toward(angle) * size * pen.between(0.8, 1.02)
            pen.draw([root, root + toward(angle * 0.7 - 0.47) * size * length], "hair")
    elif kind in ("long", "bunches"):
        drop = pen.between(0.5, 2.6 if kind == "long" else 1)
        for side in (-1, 1) * int(pen.pick(1, 1, 2, 3, 5)):
            out = pen.between(1.1, 1.5)
            path = [(0, -1), (0.8, -1.05), (out, -0.2), (out + pen.between(0, 0.5), drop)]
            if kind == "bunches":
                path = [
                    (0.75, -0.7),
                    (out + 0.2, -1),
                    (out + 0.6, drop - 0.5),
                    (out, -0.3),
                    (0.8, -0.6),
                ]
            pen.draw(centre + rounded(path) * size * (side, 1), "hair")
    else:
        angles = np.linspace(pen.between(-3.3, -2.4), pen.between(-0.7, 0.2), 90)
        beat = np.linspace(0, pen.between(30, 80), 90)
        loops = np.column_stack([np.cos(beat) * (kind == "curls"), np.sin(beat)])
        pen.draw(centre + (toward(angles).T + loops * pen.between(0.1, 0.25)) * size, "hair")


def _draw_hat(pen: Pen, centre: Floats, size: Floats) -> None:
    base, height = pen.between(-1, -0.7), pen.between(0.4, 1)
    half, brim = pen.between(0.55, 0.9), pen.between(1.1, 1.7)
    crown = [
        (-half, base),
        (-half, base - height),
        (half, base - height),
        (half, base),
        (-half, base),
    ]
    points = centre + rounded(crown, pen.pick(0, 2)) * size
    pen.draw(points, "clothes", opaque=True, fill=pen.pick("", "", "solid", "hatched"))
    pen.ring(
        centre + (0, base) * size, brim * size[0], pen.between(0.01, 0.15) * size[1], "clothes"
    )
    pen.facts["9a"] = True
    pen.facts["garments"] = (pen.facts.get("garments") or 0) + 1
