"""SVG into strokes: the lines that a pen drew and that still show."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element, tostring

import numpy as np
import svgelements as svg

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say, sayable
from scribblescope.ink.formats.samples import Notes
from scribblescope.ink.formats.svg.lines import Line, drop_ruling, join_pieces
from scribblescope.ink.formats.svg.outlines import find_centre_line
from scribblescope.ink.formats.svg.shapes import Shape, read_shapes
from scribblescope.ink.formats.svg.tree import prepare_tree, stated_length, view_box
from scribblescope.ink.formats.svg.writing import VIEW
from scribblescope.ink.geometry import extent
from scribblescope.ink.model import Drawing, Stroke

Page = tuple[float, float] | None

_MM_PER = {"mm": 1, "cm": 10, "in": 25.4}
_WIDEST_PEN = 0.03  # of the page's longer side
_NOTES = {
    "ruling": sayable("the page's ruling was left out"),
    "joined": sayable("runs of short pieces that meet end to start were read as one stroke each"),
    "outlines": sayable("ink saved as filled outlines was read along their middle"),
    "skipped": sayable("filled shapes that are no pen's line were left out"),
    "erased": sayable("erased ink was left out, and what is left of a stroke keeps its number"),
    "unseen": sayable("lines in the paper's colour were taken for an eraser's, and left out"),
}
_OUTLINES = sayable(
    "the ink is saved as filled outlines in which no pen's path can be found; export it as "
    "lines or InkML or, to score it, as a picture"
)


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
        page = (view.a * document.width, view.a * document.height) if width or box else None
        if (root.get(VIEW) == "ink" or "data-cropped" in root.attrib) and box:  # 0.1.0's mark
            view.post_translate(*box[:2])
            page = None
        shapes = list(read_shapes(document, view))
    except InputError:
        raise
    except (ArithmeticError, AttributeError, LookupError, SyntaxError, TypeError, ValueError):
        raise InputError(say("the SVG has a damaged shape, size, colour or transform")) from None
    notes: Notes = {}
    if VIEW in root.attrib:
        strokes = [_to_stroke(line) for at, own in enumerate(shapes) for line in _lines(own, at)]
    else:
        strokes = _find_strokes(shapes, page, notes)
    said = tuple(say(_NOTES[case]) for case in notes)
    return Drawing(strokes, canvas=page, units="mm" if mm else None, notes=said)


def _find_strokes(shapes: list[Shape], page: Page, notes: Notes) -> list[Stroke]:
    painted = {at: shape for at, shape in enumerate(shapes) if shape.part_of is None}
    sheets = [at for at, shape in painted.items() if _is_sheet(shape, page)]
    paper = painted[sheets[-1]].fill if sheets else "#ffffff"
    marks = {at: shape for at, shape in painted.items() if at not in sheets or shape.line}
    covers = [at for at, shape in marks.items() if (shape.line or shape.fill) == paper]
    if len(covers) == len(marks) and not sheets:  # white ink, for a dark page that was not saved
        covers = []
    if any(marks[at].line for at in covers):
        notes["unseen"] = None
    for at in covers:
        del marks[at]
    lines = list(join_pieces(found := _find_lines(marks, page, notes)))
    if len(lines) < len(found):
        notes["joined"] = None
    covers = [at for at in covers if shapes[at].opaque and lines and at > lines[0].order]
    if covers or len(painted) < len(shapes):
        from scribblescope.ink.formats.svg.erasers import erase

        left = erase(lines, shapes, covers)
        if left != [[line] for line in lines]:
            notes["erased"] = None
            return [_to_stroke(part, n) for n, parts in enumerate(left, 1) for part in parts]
    return [_to_stroke(line) for line in lines]


def _find_lines(marks: dict[int, Shape], page: Page, notes: Notes) -> list[Line]:
    """The lines that were drawn, whether saved as lines or as filled outlines, in order."""
    drawn = [line for at, shape in marks.items() if shape.line for line in _lines(shape, at)]
    filled = {at: own for at, own in marks.items() if not own.line and own.tag != "rect"}
    if not drawn and not any(map(_is_outline, filled.values())):
        # Some exporters leave all style to the web page that shows the picture.
        return [line for at, shape in filled.items() for line in _lines(shape, at)]
    paths = [path for shape in marks.values() for path in shape.paths]
    widest = _WIDEST_PEN * max(page or [3 * extent(np.concatenate(paths))])
    traced, lost = [], 0
    for at, shape in filled.items():
        centres = [find_centre_line(path, widest) for path in shape.paths] if shape.fill else []
        if all(centres):
            traced += [Line(own[0], shape.fill, own[1], at) for own in centres if own]
        else:
            lost += 1
    lines = drop_ruling(sorted(drawn + traced, key=lambda line: line.order), page)
    outlined = {*traced}.intersection(lines)
    if lost and len(outlined) == len(lines):
        raise InputError(say(_OUTLINES))
    cases = {
        "ruling": len(lines) < len(drawn) + len(traced),
        "outlines": any(len(line.path) > 1 for line in outlined),
        "skipped": lost,
    }
    notes |= {case: None for case, holds in cases.items() if holds}
    return lines


def _lines(shape: Shape, order: int) -> Iterator[Line]:
    for path, segments in zip(shape.paths, shape.segments, strict=True):
        yield Line(path, shape.line, shape.width, order, segments)


def _is_sheet(shape: Shape, page: Page) -> bool:
    """Whether a shape fills the page, and so gives the paper its colour."""
    if not (page and shape.fill and shape.opaque) or len(path := shape.paths[0]) > 6:
        return False
    area = abs((path.conj() * np.roll(path, -1)).imag.sum()) / 2
    return bool(area > 0.95 * page[0] * page[1]) and (shape.fill != "#000000" or not shape.line)


def _is_outline(shape: Shape) -> bool:
    """Whether a shape with no line is closed and filled, unlike the path of a pen."""
    path = shape.paths[0]
    return bool(shape.fill) and len(path) > 3 and abs(path[-1] - path[0]) <= 1e-6 * extent(path)


def _to_stroke(line: Line, number: int | None = None) -> Stroke:
    x, y = line.path.real, line.path.imag
    return Stroke(x, y, brush_size=line.width, colour=line.colour, number=number)
