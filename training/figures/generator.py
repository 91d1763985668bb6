"""Generated figures, from a bare face to a dressed man in profile, whose items are known.

They teach where each part of the body is, and supply the items and the high scores that the real
drawings lack. No accuracy is ever measured on them.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.figures.goodenough import CODES, ITEMS
from scribblescope.pages.model import Pixels
from training.figures.heads import draw_head
from training.figures.limbs import draw_arms, draw_legs
from training.figures.pen import Pen, arc, render, rounded

RATIOS = ("4b", "5b", "12a", "12b", "12c", "12d", "17a")  # items decided by a measurement
_FILLS = (*[""] * 12, "solid", "grey", "hatched", "checked")


@dataclass(frozen=True)
class Generated:
    """`items` and `ratios` hold NaN where the answer is open; `places` is as `render` gives."""

    pixels: Pixels
    places: Floats
    items: Floats
    ratios: Floats


def generate_figure(rng: np.random.Generator, kind: str | None = None) -> Generated:
    """Draw one figure: a "face", "tadpole", "stick", "simple" or "dressed" one."""
    kinds = {"face": 0.04, "tadpole": 0.06, "stick": 0.11, "simple": 0.34, "dressed": 0.45}
    kind = kind or str(rng.choice(list(kinds), p=list(kinds.values())))
    lowest, highest = {
        "face": (0, 0.9),
        "tadpole": (0, 0.25),
        "stick": (0, 0.45),
        "simple": (0.05, 0.7),
        "dressed": (0.5, 1),
    }[kind]
    skill = rng.uniform(lowest, highest)
    pen = Pen(rng, tremor=float(np.clip(rng.normal(0.85 - 0.85 * skill, 0.27), 0.02, 1.4)))
    if kind in ("face", "tadpole"):
        _draw_tadpole(pen, skill, limbs=kind == "tadpole")
    else:
        _draw_body(pen, skill, kind)
    facts = pen.facts
    facts["14a"] = True if pen.tremor < 0.4 else False if pen.tremor > 0.85 else None
    facts["14b"] = None if pen.tremor < 0.1 and kind == "dressed" else False
    for item in ITEMS:
        needed = [facts.get(code, False) for code in item.needs]
        if any(need is not None and not need for need in needed):
            facts[item.code] = False
    return Generated(
        *render(pen, 560),
        np.array([facts.get(code, False) for code in CODES], float),
        np.array([facts.get(f"ratio_{code}") for code in RATIOS], float),
    )


def _draw_tadpole(pen: Pen, skill: float, *, limbs: bool) -> None:
    size = pen.between(0.35, 0.9) * np.array([1, pen.between(0.8, 1.35)])
    if limbs and pen.chance(0.55):
        draw_arms(pen, [(size * (0.95 * side, 0.3), side) for side in (-1, 1)], 0, skill, None)
    if limbs and pen.chance(0.92):
        gap = pen.between(0.15, 0.6)
        roots = [(size * (gap * side, np.sqrt(1 - gap**2)), side) for side in (-1, 1)]
        draw_legs(pen, roots, pen.pick(0, 0, 0, 0.06), skill, None, profile=False)
    draw_head(pen, np.zeros(2), size, skill, profile=False)


def _draw_body(pen: Pen, skill: float, kind: str) -> None:
    """The trunk runs from (0, 0) down to (0, 1)."""
    facts = pen.facts
    dressed, stick = kind == "dressed", kind == "stick"
    profile = dressed and pen.chance(0.08)
    shape = (
        pen.pick("tailored", "tailored", "tailored", "box", "dress")
        if dressed
        else pen.pick("oval", "oval", "box", "box", "dress", "dress", "tailored")
    )
    half = (
        0
        if stick
        else pen.between(0.2, 0.3)
        if profile
        else pen.between(0.17, 0.48 if dressed else 0.68)
    )
    outline = _shape_trunk(pen, shape, half)

    def edge(height: float) -> float:
        right = outline[: len(outline) // 2]
        return float(np.interp(height, np.maximum.accumulate(right[:, 1]), right[:, 0]))

    wide = 0 if stick else float(dressed or pen.chance(0.1 + 0.8 * skill))
    arm_width = pen.between(0.045, 0.11) * (wide if dressed or pen.chance(0.85) else 0)
    leg_width = min(pen.between(0.05, 0.13), half / 2) * (wide if pen.chance(0.9) else not stick)
    trousers = pen.pick(*_FILLS) if dressed and shape != "dress" and pen.chance(0.85) else None
    shirt = pen.pick(*_FILLS) if dressed else pen.pick(*[""] * 9, "hatched", "solid")
    sleeves = shirt if dressed and pen.chance(0.75) else None
    slip = pen.between(0.07, 0.16) if not dressed and pen.chance(0.12) else 0  # limbs left loose
    if pen.chance(0.92 + 0.04 * dressed):
        hem = max(edge(0.97), half * 0.6)
        leg_width = leg_width if trousers is None else hem / 2.15
        gap = hem * (pen.between(0.3, 0.8) if trousers is None else 0.5)
        level = 0.5 + 0.5 * np.sqrt(1 - (gap / half) ** 2) if shape == "oval" and not stick else 1
        roots = [
            (np.array([side * gap, level - 0.02 + slip * pen.pick(0, 1)]), side) for side in (-1, 1)
        ]
        pen.judge("12c", draw_legs(pen, roots, leg_width, skill, trousers, profile=profile), 1, 2)
        facts["12c"] = None if stick and facts["12c"] else facts["12c"]
    if not stick:
        pen.draw(outline, "trunk", opaque=skill > 0.3, fill=shirt)
    neck = pen.between(0.07, 0.22) if not stick and pen.chance(0.1 + 0.8 * skill) else 0
    radius = pen.between(0.22, 0.55) if dressed else float(np.exp(pen.between(-1.55, -0.2)))
    size = radius * np.array([pen.between(0.85, 1.1), pen.between(0.9, 1.25)])
    if pen.chance(0.88 + 0.1 * dressed):
        height = pen.between(0.07, 0.17) if dressed or pen.chance(0.35) else pen.between(0.15, 0.62)
        on_head = not dressed and pen.chance(0.07)
        root = np.array(
            [size[0], -neck - size[1]]
            if on_head
            else [max(edge(height) - arm_width / 2, 0) + slip, height]
        )
        roots = [(root * (0, 1), 1)] if profile else [(root * (side, 1), side) for side in (-1, 1)]
        pen.judge("12b", draw_arms(pen, roots, arm_width, skill, sleeves), 0.95, 1.5)
        pen.judge("5b", 1 / height, 1 / 0.26)
        facts["5a"] = not on_head and not slip
    if stick:
        pen.draw([(0, -0.02), (0, 1)], "trunk")
    if neck:
        _draw_neck(pen, neck, size[0] * pen.between(0.22, 0.45), skill)
    if not stick:
        _dress(pen, edge, shape, dressed)
    draw_head(pen, np.array([0, -neck - size[1] * 0.97]), size, skill, profile=profile)
    facts.update(
        {
            "4a": True,
            "4b": True,
            "12e": bool(arm_width and leg_width and facts.get("2") and facts.get("3")),
        }
    )
    facts["14e"] = facts["12e"] and facts.get("14e", False)
    if not stick:
        x, y = outline.T
        pen.judge("4b", 1 / np.ptp(x), 1)
        pen.judge("12a", np.pi * size.prod() / abs(np.trapezoid(x, y)), 0.1, 0.55)
        facts["4c"] = shape == "tailored" and not profile and (bool(neck) or None)
        facts["14d"] = shape == "tailored" and (pen.tremor < 0.3 or None) and (dressed or None)
        facts["9a"] = facts.get("9a") or (None if shirt else False)
    if dressed:
        worn = (facts.get("garments") or 0) + 1 + (trousers is not None)
        covered = (
            sleeves is not None
            and (trousers is not None or shape == "dress")
            and facts.get("2", False)
            and facts.get("3", False)
        )
        facts.update({"9a": True, "9b": worn >= 2, "9c": covered, "9d": worn >= 4})
        facts["9e"] = worn >= 4 and covered and (worn >= 5 or None)
        facts.update({"18a": profile and facts.get("2", False), "18b": None if profile else False})


def _shape_trunk(pen: Pen, shape: str, half: float) -> Floats:
    """An outline down the right side and up the left."""
    waist = pen.between(0.7, 0.95)
    sides = {
        "oval": np.column_stack(
            [np.sin(turn := np.linspace(0, np.pi, 14)), (1 - np.cos(turn)) / 2]
        ),
        "box": rounded([(0, 0), (pen.between(0.7, 1), 0), (1, 1), (0, 1)], pen.pick(0, 0, 1)),
        "dress": np.array(
            [(0, 0), (pen.between(0.05, 0.5), 0), (pen.between(0.45, 0.7), 0.45), (1.2, 1), (0, 1)]
        ),
        "tailored": rounded(
            [
                (0, 0),
                (0.3, 0),
                (1.1, 0.07),
                (1, 0.35),
                (waist, 0.7),
                (waist + 0.1, 1),
                (waist, 1),
                (0, 1),
            ]
        ),
    }
    right = sides[shape] * (half, 1)
    return np.vstack([right, (right * (-1, 1))[::-1]])


def _draw_neck(pen: Pen, length: float, half: float, skill: float) -> None:
    outlined = pen.chance(0.65 + skill / 2)
    flowing = outlined and pen.chance(0.25 + 0.7 * skill)
    pen.facts.update({"6a": True, "6b": flowing or (None if outlined else False)})
    if flowing:
        opening = [(-half, -0.03), (-half, 0.07), (half, 0.07), (half, -0.03)]
        pen.draw(opening, opaque=True, visible=False)
    for side in (-1, 1) if outlined else (0,):
        path = [(half, -length - 0.04), (half, -0.02), (half * (1.6 if flowing else 1), 0.02)]
        pen.draw(rounded(path) * (side, 1), "neck")


def _dress(pen: Pen, edge: Callable[[float], float], shape: str, dressed: bool) -> None:
    buttons, belt = pen.chance(0.15 + 0.3 * dressed), dressed and pen.chance(0.45)
    collar = dressed and pen.chance(0.4)
    size = pen.between(0.012, 0.04)
    for height in np.linspace(0.25, 0.78, pen.rng.integers(2, 6)) if buttons else ():
        pen.ring((0, height), size, size, "clothes")
    for height in ((0.45, 0.52) if shape == "dress" else (0.88, 0.97)) if belt else ():
        pen.draw([(-edge(height), height), (edge(height), height)], "clothes")
    if collar:
        pen.draw([(-0.16, 0), (-0.1, 0.16), (0, 0.06), (0.1, 0.16), (0.16, 0)], "clothes")
        if pen.chance(0.4):
            pen.draw([(0, 0.06), (-0.06, 0.5), (0, 0.6), (0.06, 0.5), (0, 0.06)], "clothes")
    if dressed and pen.chance(0.4):  # a neckline
        pen.draw(arc((0, 0), 0.14, pen.between(0.05, 0.16), 0, np.pi), "clothes")
    if dressed and pen.chance(0.35):  # a pocket or a badge
        x, y = pen.between(-0.15, 0.2), pen.between(0.25, 0.45)
        badge = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) * pen.between(0.04, 0.09)
        pen.draw(np.add(rounded(badge, pen.pick(0, 1, 2)), (x, y)), "clothes")
    if shape == "dress":
        pen.draw([(-edge(0.97), 1), (edge(0.97), 1)], "clothes", visible=False)
    pen.facts["9a"] = buttons or shape == "dress"
    pen.facts["garments"] = (pen.facts.get("garments") or 0) + belt + collar
