"""SVG, read and written. Each subpath of each visible line is a stroke."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element, tostring

import numpy as np
import svgelements as svg

from scribblescope.core.errors import InputError
from scribblescope.ink.formats.svg.tree import prepare_tree, stated_length, view_box
from scribblescope.ink.formats.svg.writing import VIEW
from scribblescope.ink.formats.svg.writing import visible_colour as _colour
from scribblescope.ink.model import MAX_VALUE, Drawing, Stroke

_MM_PER = {"mm": 1, "cm": 10, "in": 25.4}
_MIN_PIECES = 5
_DOT_WIDTHS = 3
_NOTES = {
    "filled": "filled shapes with no line were read as their outlines, which are not pen paths",
    "skipped": "shapes with no line were left out",
    "joined": "runs of short curves that meet end to start were read as one stroke each",
    "white": "white lines were read as strokes, though they may be an eraser's",
}


class _AtOnce(io.BytesIO):
    """Fed in small pieces, expat would scan a long path again for each of them."""

    def read(self, size: int | None = None, /) -> bytes:
        return super().read()


@np.errstate(all="ignore")  # a stroke refuses what overflowed
def read_svg(root: Element) -> Drawing:
    """Lengths are millimetres where the page has a physical size, and else its pixels."""
    try:
        prepare_tree(root)
        document = svg.SVG.parse(_AtOnce(tostring(root)), reify=False, on_error="raise")
        width, box = stated_length(root, "width"), view_box(root)
        mm = width[0] * _MM_PER[width[1]] if width and width[1] in _MM_PER else None
        view = svg.Matrix.scale(mm / document.width if mm else 1)
        canvas = (view.a * document.width, view.a * document.height) if width or box else None
        if (root.get(VIEW) == "ink" or "data-cropped" in root.attrib) and box:
            view.post_translate(*box[:2])
            canvas = None
        shapes = [e for e in document.elements() if isinstance(e, svg.Shape) and _is_shown(e)]
        strokes, cases = _read_shapes(shapes, view)
        notes = tuple(_NOTES[case] for case, holds in cases.items() if holds)
        return Drawing(strokes, canvas=canvas, units="mm" if mm else None, notes=notes)
    except InputError:
        raise
    except (ArithmeticError, AttributeError, LookupError, SyntaxError, TypeError, ValueError):
        raise InputError("the SVG has a damaged shape, size, colour or transform") from None


def _is_shown(shape: svg.Shape) -> bool:
    hidden = shape.values.get("visibility") in ("hidden", "collapse")
    return not hidden and not re.fullmatch(r"0(\.0*)?", shape.values.get("opacity", "1"))


def _has_line(shape: svg.Shape) -> bool:
    return bool(_colour(shape.stroke)) and shape.stroke_width != 0


def _read_shapes(shapes: list[svg.Shape], view: svg.Matrix) -> tuple[list[Stroke], dict[str, bool]]:
    """The strokes, and which of the notes hold."""
    shapes = [shape for shape in shapes if _has_line(shape) or not isinstance(shape, svg.Rect)]
    lines = list(filter(_has_line, shapes))
    widest = max((_brush_size(shape, view) or 0 for shape in lines), default=0)
    strokes: list[Stroke] = []
    pieces: set[Stroke] = set()
    skipped = False
    for shape in shapes:
        own = list(_read_shape(shape, view))
        # With no line at all, take the shapes as they are: some exporters leave style to a page.
        if _has_line(shape) or not lines:
            strokes += own
            pieces.update(own if len(shape.segments(transformed=False)) == 2 else ())
        elif isinstance(shape, svg.Circle) and own and np.ptp(own[0].x) <= _DOT_WIDTHS * widest:
            x, y = (shape.transform * view).point_in_matrix_space((shape.cx, shape.cy))
            strokes.append(Stroke(np.array([x]), np.array([y]), colour=_colour(shape.fill)))
        else:
            skipped = skipped or bool(own)
    joined = list(_join_pieces(strokes, pieces))
    return joined, {
        "filled": not lines and any(_colour(shape.fill) for shape in shapes),
        "skipped": skipped,
        "joined": len(joined) < len(strokes),
        "white": len(colours := {stroke.colour for stroke in strokes}) > 1 and "#ffffff" in colours,
    }


def _read_shape(shape: svg.Shape, view: svg.Matrix) -> Iterator[Stroke]:
    subpaths: list[list[tuple[float, float]]] = []
    closed = False
    for segment in shape.segments(transformed=False):
        if isinstance(segment, svg.Move):
            subpaths.append([])
        elif closed:
            subpaths.append(subpaths[-1][:1])
        closed = isinstance(segment, svg.Close)
        if isinstance(segment, svg.Move | svg.Linear):
            subpaths[-1].append((segment.end.x, segment.end.y))
        else:
            steps = 48 if isinstance(segment, svg.Arc) else 16
            curve = np.asarray(segment.npoint(np.linspace(0, 1, steps + 1)[1:]))
            subpaths[-1] += map(tuple, curve.tolist())
    m = shape.transform * view
    for points in subpaths:
        if len(points) > 1 or len(subpaths) == 1:  # a move that another move follows draws nothing
            x, y = np.array(points).T
            x, y = m.a * x + m.c * y + m.e, m.b * x + m.d * y + m.f
            yield Stroke(x, y, brush_size=_brush_size(shape, view), colour=_colour(shape.stroke))


def _brush_size(shape: svg.Shape, view: svg.Matrix) -> float | None:
    size = shape.implicit_stroke_width if _has_line(shape) else None
    return size * view.a if isinstance(size, float) and 0 < size < MAX_VALUE else None


def _join_pieces(strokes: list[Stroke], pieces: set[Stroke]) -> Iterator[Stroke]:
    """To vary a line's width, some pen programs write each little curve of it as a shape."""
    runs: list[list[Stroke]] = []
    for stroke in strokes:
        last = runs[-1][-1] if runs else None
        if (
            last is not None
            and last in pieces
            and stroke in pieces
            and (last.x[-1], last.y[-1], last.colour) == (stroke.x[0], stroke.y[0], stroke.colour)
        ):
            runs[-1].append(stroke)
        else:
            runs.append([stroke])
    for first, *rest in runs:
        if len(rest) + 1 < _MIN_PIECES:
            yield from (first, *rest)
        else:
            x = np.concatenate([first.x, *(stroke.x[1:] for stroke in rest)])
            y = np.concatenate([first.y, *(stroke.y[1:] for stroke in rest)])
            yield replace(first, x=x, y=y)
