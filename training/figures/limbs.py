"""Generated arms, hands, legs and feet. Lengths are in trunks; angles turn down from level."""

import numpy as np

from scribblescope.core.arrays import Floats
from training.figures.pen import Pen, arc, rounded, toward, tube


def draw_arms(
    pen: Pen, roots: list[tuple[Floats, int]], width: float, skill: float, cloth: str | None
) -> float:
    """Draw an arm from each (root, side). `cloth` is the sleeves' fill. Returns their length."""
    facts = pen.facts
    length = pen.between(0.8, 1.35) if pen.chance(0.15 + 0.5 * skill) else pen.between(0.35, 1.1)
    length *= 1.6 if pen.chance(0.08) else 1
    hanging = pen.chance(1.15 * skill - 0.2)
    angle = pen.between(1.05, 1.5) if hanging else pen.between(-0.7, 0.75)
    bend = pen.pick(1, -1) * pen.between(0.9, 1.6) if pen.chance(0.03 + 0.17 * skill) else 0
    palm, fingers = pen.chance(0.1 + 0.6 * skill), pen.chance(0.17 + 0.7 * skill)
    count = 5 if pen.chance(0.7 * skill) else int(pen.pick(2, 3, 3, 3, 4, 4, 7))
    outlined = pen.chance(0.1 + 0.7 * skill)
    thumb = count == 5 and outlined and palm and pen.chance(0.4)
    hand, sleeve = pen.between(0.06, 0.13), pen.pick(5, 10)
    glove = bool(width) and fingers and pen.chance(0.7 * skill)  # one outline round the whole hand
    if glove:
        palm, outlined, thumb = True, True, count > 3 and pen.chance(0.3)
        hand = width * pen.between(0.9, 1.4)
    slim = pen.between(1.1, 2) if pen.chance(0.65) else pen.between(0.35, 0.6)  # fingers, in palms
    if width and skill > 0.5 and pen.chance(0.13):  # hands in pockets, or behind the back
        palm = fingers = glove = False
        hanging, angle, bend, length = True, 1.05, 1.35, pen.between(0.8, 1.05)
    for root, side in roots:
        heading = angle + pen.rng.normal(0, 0.05 + 0.2 * pen.tremor)
        flip = np.array([side, 1])
        first = toward(0.5 if hanging else heading) * flip * length * 0.15
        elbow = first + toward(heading) * flip * length * 0.38
        heading += bend + pen.rng.normal(0, 0.12)
        spine = root + rounded(
            [(0, 0), first, elbow, elbow + toward(heading) * flip * length * 0.47], 1
        )
        heading = heading if side > 0 else np.pi - heading
        _draw_limb(pen, spine, width, skill, "arm")
        if cloth is not None:
            points = tube(spine[:sleeve], [width * 1.35] * 2)
            pen.draw(points, "arm", "clothes", opaque=True, fill=cloth)
        pen.mark(root, "shoulder")
        middle = spine[-1] + toward(heading) * hand * palm
        if glove:
            _draw_glove(pen, spine[-1], heading, np.array([hand, hand * side]), count, slim, thumb)
            continue
        if fingers:
            _draw_fingers(
                pen, middle, heading, hand * (0.9 if palm else 0.1), count, outlined, thumb
            )
        if palm and fingers and outlined:
            pen.draw(arc(middle, hand, hand, heading + 1.2, heading + 5.1), "hand")
        elif palm:
            pen.ring(middle, hand, hand, "hand", opaque=True)
    facts.update({"3": True, "10a": fingers, "10e": palm and (fingers or None)})
    facts.update(
        {
            "10b": fingers and count == 5,
            "10c": fingers and outlined and (slim > 1 or not glove),
            "10d": fingers and thumb,
        }
    )
    facts["11a"] = bool(bend) or (hanging and (width > 0 or None))
    return length + 0.6 * hand * (palm + fingers)


def _draw_glove(
    pen: Pen, wrist: Floats, heading: float, size: Floats, count: int, reach: float, thumb: bool
) -> None:
    """A hand in one line, which goes out and back for each finger. `reach` is their length."""
    spread = pen.between(0.1, 0.75)
    path, tips = [np.array([0, -0.7])], []
    for index, across in enumerate(np.linspace(-1, 1, count)):
        apart = thumb and index == 0
        root = np.array([0.7 if apart else 1.6 - 0.3 * across**2, 0.9 * across])
        way = toward(across * spread - 0.7 * apart)
        tips.append(root + way * reach * pen.between(0.8, 1.1) * (1 - 0.2 * across**2))
        edge = way[::-1] * (1, -1) * 0.85 / count
        path += [root + edge, tips[-1] + edge, tips[-1] - edge, root - edge]
    turn = np.array([toward(heading), toward(heading + np.pi / 2)])
    pen.draw(wrist + rounded([*path, (0, 0.7)], 1) * size @ turn, "hand", opaque=True)
    for tip in tips:
        pen.mark(wrist + tip * size @ turn, "finger")


def _draw_fingers(
    pen: Pen, middle: Floats, heading: float, radius: float, count: int, outlined: bool, thumb: bool
) -> None:
    length, spread = pen.between(0.09, 0.2), pen.between(0.6, 1.2)
    for index, turn in enumerate(np.linspace(-spread, spread, count)):
        apart = thumb and index == 0
        way = toward(heading + turn - 0.7 * apart)
        spine = middle + way * (radius + np.array([[0], [0.5], [1]]) * length * (1 - 0.35 * apart))
        pen.draw(
            rounded(tube(spine, [0.012, 0.026, 0.02])) if outlined else spine, "hand", "finger"
        )


def draw_legs(
    pen: Pen,
    roots: list[tuple[Floats, int]],
    width: float,
    skill: float,
    cloth: str | None,
    *,
    profile: bool,
) -> float:
    """Draw a leg from each (root, side). `cloth` is the trousers' fill. Returns their length."""
    facts = pen.facts
    length = pen.between(0.9, 1.7) if pen.chance(0.2 + 0.5 * skill) else pen.between(0.3, 1.15)
    length *= 1.7 if pen.chance(0.06) else 1
    from_one_point = bool(np.allclose(roots[0][0], roots[1][0]))
    splay = pen.between(0.3, 0.95) if from_one_point else pen.between(-0.03, 0.3)
    knee = pen.between(0.6, 1) if pen.chance(0.05) else 0
    foot = pen.pick("line", "ring", "ring", "shoe") if pen.chance(0.35 + 0.7 * skill) else ""
    foot = "shoe" if foot and width and pen.chance(skill) else foot
    size, tall = pen.between(0.18, 0.42), pen.between(0.35, 0.6)
    heel, fill = foot == "shoe" and pen.chance(0.6 * skill), pen.pick("", "", "", "solid")
    trouser = pen.pick(4, 6, 6)
    for root, side in roots:
        heading = np.pi / 2 - side * (splay + knee / 2) + pen.rng.normal(0, 0.12 * pen.tremor)
        middle = toward(heading) * length / 2
        spine = root + rounded(
            [(0, 0), middle, middle + toward(heading + side * knee) * length / 2], 1
        )
        flip = np.array([1 if profile else side, 1])
        if foot == "line":
            pen.draw([spine[-1], spine[-1] + flip * (size * 0.7, 0)], "foot")
        elif foot == "ring":
            pen.ring(
                spine[-1] + flip * (size / 4, size * tall / 2),
                size / 2,
                size * tall / 1.6,
                "foot",
                fill=fill,
            )
        elif foot == "shoe":
            sole = [(0.15, 0.75), (0.1, 1.15), (-0.27, 1.15)] if heel else [(-0.27, 1)]
            shape = rounded(
                [(0.2, -0.1), (0.3, 0.3), (0.8, 0.4), (0.8, 1), *sole, (-0.22, -0.1)],
                1 if heel else 2,
            )
            pen.draw(spine[-1] + shape * flip * (size, size * tall), "foot", fill=fill)
        _draw_limb(pen, spine, width * (1 if cloth is None else 0.6), skill, "leg")
        if cloth is not None:
            points = tube(spine[:trouser], [width * 1.1, width * pen.between(0.8, 1)])
            pen.draw(points, "leg", "clothes", opaque=True, fill=cloth)
        pen.mark(root, "hip")
    touching = width > 0 and abs(roots[0][0][0] - roots[1][0][0]) < 2.3 * width
    facts.update(
        {
            "2": True,
            "13": heel,
            "11b": from_one_point or bool(knee) or (touching and (splay > 0.08 or None)),
        }
    )
    if width and foot in ("ring", "shoe"):
        pen.judge("12d", size / length, 0.1, 0.33)
    facts["garments"] = (facts.get("garments") or 0) + (foot == "shoe" and bool(heel or fill))
    return length + size * tall * (foot in ("ring", "shoe"))


def _draw_limb(pen: Pen, spine: Floats, width: float, skill: float, part: str) -> None:
    if not width:
        pen.draw(spine, part)
        return
    pinched = pen.chance(0.7 - skill)
    pen.facts["14e"] = pen.facts.get("14e", True) and not pinched and pen.tremor < 0.22
    widths = [0.2 * width, 1.3 * width, 0.7 * width] if pinched else [width, width, 0.8 * width]
    pen.draw(rounded(tube(spine, widths), 2 if pinched else 1), part, opaque=skill > 0.5)
