"""A drawing as SVG."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from svgelements import Color

from scribblescope.ink.model import Drawing

VIEW = "data-scribblescope-view"
"""On our own files, in which every line is a stroke: "page", or "ink" if the view hugs the ink."""

_PLAIN_COLOUR = r"#(?:[0-9a-fA-F]{3}){1,2}|[a-zA-Z]+|rgb\(\d+, ?\d+, ?\d+\)"


def write_svg(drawing: Drawing) -> str:
    """Give a drawing as SVG text, with its shapes, colours and brush sizes.

    Args:
        drawing: One Drawing. SVG has no place for its times or pressure.

    Example:
        >>> write_svg(Drawing([Stroke([0, 10], [0, 40])]))[:4]
        '<svg'
    """
    root = _build(drawing)
    indent(root)
    return tostring(root, encoding="unicode")


def write_preview(drawing: Drawing, side: int) -> str:
    """As `write_svg`, but on white, in lines that show, and `side` pixels on the longer side."""
    root = _build(drawing)
    width, height = map(float, root.attrib["viewBox"].split()[2:])
    scale = side / max(width, height)
    root.attrib |= {"width": f"{width * scale + 8:.0f}", "height": f"{height * scale + 8:.0f}"}
    root.set("style", "background: white; border: 1px solid #ddd")
    for path in root:
        path.set("stroke-width", str(2 / scale))
    return tostring(root, encoding="unicode")


def _build(drawing: Drawing) -> Element:
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", fill="none")
    root.attrib |= {"stroke-linecap": "round", "stroke-linejoin": "round"}
    root.set(VIEW, "page" if drawing.canvas else "ink")
    if drawing.canvas:
        left, top, (width, height) = 0.0, 0.0, drawing.canvas
    else:
        x = np.concatenate([stroke.x for stroke in drawing.strokes] or [np.zeros(1)])
        y = np.concatenate([stroke.y for stroke in drawing.strokes] or [np.zeros(1)])
        margin = max(max(np.ptp(x), np.ptp(y)) / 50, 1e-3) if np.ptp(x) or np.ptp(y) else 100
        left, top = x.min() - margin, y.min() - margin
        width, height = np.ptp(x) + 2 * margin, np.ptp(y) + 2 * margin
    unit = "mm" if drawing.units == "mm" else ""
    root.attrib |= {"width": f"{width}{unit}", "height": f"{height}{unit}"}
    root.set("viewBox", f"{left} {top} {width} {height}")
    for stroke in drawing.strokes:
        points = [f"{x} {y}" for x, y in zip(stroke.x.tolist(), stroke.y.tolist(), strict=True)]
        # A line of no length is how SVG shows a dot.
        path = SubElement(root, "path", d=f"M{points[0]} L{' '.join(points[1:] or points)}")
        plain = re.fullmatch(_PLAIN_COLOUR, stroke.colour or "")
        path.set("stroke", plain[0] if plain and visible_colour(Color(plain[0])) else "black")
        path.set("stroke-width", str(stroke.brush_size or max(width, height) / 400))
    return root


def visible_colour(paint: Color | None) -> str | None:
    """A paint as #rrggbb, or None if it leaves no mark."""
    return str(paint.hexrgb) if paint is not None and paint.value and paint.alpha else None
