"""SVG, read and written. Each subpath of each visible shape is a stroke, in CSS pixels."""

import io
import re
from collections.abc import Iterator
from functools import cache
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
import svgelements as svg

from scribblescope.core.errors import InputError
from scribblescope.core.xml import MAX_DEPTH, MAX_ELEMENTS
from scribblescope.ink.model import MM_PER_PX, Drawing, Stroke

MAX_SEGMENTS = 2_000_000

_UNDRAWN = {"clipPath", "mask", "marker", "pattern", "text", "image", "foreignObject", "metadata"}
_HREF = "{http://www.w3.org/1999/xlink}href"
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_ARGUMENTS = {"m": 2, "l": 2, "t": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4}
_FILL_NOTE = "filled shapes with no line were read as their outlines, which are not pen paths"


def read_svg(root: Element) -> Drawing:
    _check(root)
    for parent in root.iter():
        parent[:] = [child for child in parent if child.tag not in _UNDRAWN]
    try:
        document = svg.SVG.parse(io.BytesIO(tostring(root)), reify=False, on_error="raise")
        shapes = [e for e in document.elements() if isinstance(e, svg.Shape) and _is_shown(e)]
        lines = [shape for shape in shapes if _colour(shape.stroke)]
        # With no line at all, take the paths as they are: some exporters leave style to a page.
        bare = [shape for shape in shapes if isinstance(shape, svg.Path | svg.Polyline)]
        strokes = [stroke for shape in lines or bare for stroke in _read_shape(shape)]
        sized = all(re.match(r"[\d.]+[a-z]*$", root.get(side, "")) for side in ("width", "height"))
        sized = (sized or "viewBox" in root.attrib) and document.width > 0 and document.height > 0
    except InputError:
        raise
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"the SVG has a damaged shape, size or transform ({error!r})") from None
    filled = not lines and any(_colour(shape.fill) for shape in bare)
    skipped = sum(not _colour(shape.stroke) for shape in bare) if lines else 0
    notes = [_FILL_NOTE] * filled + ["filled paths with no line were left out"] * bool(skipped)
    canvas = (float(document.width), float(document.height)) if sized else None
    return Drawing(strokes, canvas=canvas, notes=tuple(notes))


def write_svg(drawing: Drawing) -> str:
    """Write the shapes, colours and brush sizes. SVG has no place for time or pressure."""
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", fill="none")
    root.attrib |= {"stroke-linecap": "round", "stroke-linejoin": "round"}
    if drawing.canvas:
        left, top, (width, height) = 0.0, 0.0, drawing.canvas
    else:
        x = np.concatenate([stroke.x for stroke in drawing.strokes] or [[0]])
        y = np.concatenate([stroke.y for stroke in drawing.strokes] or [[0]])
        margin = max(np.ptp(x), np.ptp(y)) / 50 or 100
        left, top = x.min() - margin, y.min() - margin
        width, height = np.ptp(x) + 2 * margin, np.ptp(y) + 2 * margin
    scale = 1 / MM_PER_PX if drawing.units == "mm" else 1
    root.attrib |= {"width": str(width * scale), "height": str(height * scale)}
    root.set("viewBox", f"{left} {top} {width} {height}")
    for stroke in drawing.strokes:
        points = [f"{x} {y}" for x, y in zip(stroke.x, stroke.y, strict=True)]
        # A line of no length is how SVG shows a dot.
        path = SubElement(root, "path", d=f"M{points[0]} L{' '.join(points[1:] or points)}")
        plain = re.fullmatch(r"#[0-9a-fA-F]{3,8}|[a-zA-Z]+", stroke.colour or "")
        path.set("stroke", plain[0] if plain else "black")
        path.set("stroke-width", str(stroke.brush_size or max(width, height) / 400))
    indent(root)
    return tostring(root, encoding="unicode")


def _check(root: Element) -> None:
    """Refuse what svgelements would read only in part, or expand without bound."""
    named = {f"#{element.get('id')}": element for element in root.iter()}

    @cache
    def size(element: Element, depth: int) -> int:
        if depth > MAX_DEPTH:
            raise InputError(f"the SVG's use elements nest deeper than {MAX_DEPTH} levels")
        used = named.get(element.get("href", element.get(_HREF, "")))
        inner = [used] if element.tag == "use" and used is not None else []
        own = len(re.findall(_NUMBER, element.get("d", element.get("points", "")))) // 2
        base = MAX_SEGMENTS // MAX_ELEMENTS
        return base + own + sum(size(child, depth + 1) for child in (*element, *inner))

    if size(root, 0) > MAX_SEGMENTS:
        raise InputError(f"the SVG expands to over {MAX_SEGMENTS:,} points")
    for element in root.iter():
        data = f"M{element.get('points')}" if element.get("points") else element.get("d", "")
        rest = re.sub(rf"{_NUMBER}|[\s,]", lambda found: "0" * found[0][-1].isdigit(), data)
        if odd := re.search(r"[^0MmLlHhVvCcSsQqTtAaZz]|^[^Mm]", rest):
            raise InputError(f"a {element.tag} has {odd[0]!r} where a number or a move belongs")
        for command, numbers in re.findall(r"([a-z])(0*)", rest.lower()):
            if command in _ARGUMENTS and (not numbers or len(numbers) % _ARGUMENTS[command]):
                raise InputError(f"a {element.tag} is missing a coordinate")


def _is_shown(shape: svg.Shape) -> bool:
    return shape.values.get("visibility") not in ("hidden", "collapse")


def _colour(paint: svg.Color | None) -> str | None:
    return str(paint.hexrgb) if paint is not None and paint.value and paint.alpha else None


def _read_shape(shape: svg.Shape) -> Iterator[Stroke]:
    pieces: list[list[np.ndarray]] = []
    for segment in shape.segments(transformed=False):
        if isinstance(segment, svg.Move):
            pieces.append([])
        if isinstance(segment, svg.Move | svg.Linear):
            pieces[-1].append(np.array([[segment.end.x, segment.end.y]]))
        else:
            steps = 48 if isinstance(segment, svg.Arc) else 16
            pieces[-1].append(np.asarray(segment.npoint(np.linspace(0, 1, steps + 1)[1:])))
    m = shape.transform
    size = shape.implicit_stroke_width if _colour(shape.stroke) else None
    for piece in pieces:
        if len(piece) > 1 or len(pieces) == 1:  # a move that another move follows draws nothing
            x, y = np.concatenate(piece).T
            x, y = m.a * x + m.c * y + m.e, m.b * x + m.d * y + m.f
            yield Stroke(x, y, brush_size=size, colour=_colour(shape.stroke))
