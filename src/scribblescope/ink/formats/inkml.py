"""W3C InkML, read and written."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from scribblescope.core.arrays import Bools, Floats
from scribblescope.core.errors import InputError
from scribblescope.core.wording import say
from scribblescope.core.xml import MAX_DEPTH
from scribblescope.ink.formats.inkml_context import (
    MM_PER,
    Context,
    Definitions,
    number,
    read_affine,
)
from scribblescope.ink.formats.inkml_trace import count_values, decode_trace
from scribblescope.ink.formats.samples import Notes, find_changes, find_runs, find_time_unit
from scribblescope.ink.model import MM_PER_PX, Drawing, Stroke, Units
from scribblescope.ink.options import ReadOptions, tick_ms

_CHANNELS = {"X": "x", "Y": "y", "T": "t", "F": "pressure", "OTx": "tilt_x", "OTy": "tilt_y"}
_CANVAS = "scribblescope-canvas"


@dataclass(frozen=True)
class _Trace:
    element: Element
    context: Context
    channels: dict[str, Floats]
    units: Units | None
    down: Bools
    clock_stated: bool


@np.errstate(all="ignore")  # a stroke refuses what overflowed
def read_inkml(root: Element, options: ReadOptions) -> Drawing:
    """Read the pen-down traces. Lengths become millimetres where the file gives their units."""
    definitions = Definitions(root)
    traces: dict[int, _Trace] = {}
    for count, (element, context) in enumerate(_walk(root, Context(), definitions), 1):
        if element.get("type") != "penUp" and (element.text or "").strip():
            with _naming(count):
                traces[count] = _read_trace(element, context, definitions)
    if len(units := {trace.units for trace in traces.values()}) > 1:
        raise InputError(say("some traces state their units and others do not, or use pixels"))
    unstated = [
        t.channels["t"] for t in traces.values() if "t" in t.channels and not t.clock_stated
    ]
    notes: Notes = {}
    time_unit = find_time_unit(unstated, options.time_unit, notes)
    chains: dict[int, list[_Trace]] = {}
    unfinished: dict[str, int] = {}
    for count, trace in traces.items():
        _set_clock(
            trace,
            1 if trace.clock_stated else 1 if " " in time_unit else tick_ms(time_unit),
            definitions,
        )
        at = unfinished.get(trace.element.get("priorRef", "").removeprefix("#"), count)
        chains.setdefault(at, []).append(trace)
        if trace.element.get("continuation") in ("begin", "middle"):
            unfinished |= {value: at for key, value in trace.element.items() if key.endswith("id")}
    strokes: list[Stroke] = []
    for count, chain in chains.items():
        with _naming(count):
            strokes += _make_strokes(chain)
    if len({stroke.number for stroke in strokes}) < len(strokes):
        strokes = [replace(stroke, number=None) for stroke in strokes]
    page = root.find(f"annotationXML[@type='{_CANVAS}']/size")
    canvas = None if page is None else (number(page, "width"), number(page, "height"))
    return Drawing(strokes, units=units.pop() if units else None, canvas=canvas, notes=(*notes,))


def write_inkml(drawing: Drawing) -> str:
    """Give a drawing as InkML text, from which `read_ink` gives every point's values back.

    Args:
        drawing: One Drawing. Its brushes, canvas and units are kept too.

    Example:
        >>> text = write_inkml(Drawing([Stroke([0, 10], [0, 40], t=[0, 16])], units="mm"))
    """
    root = Element("ink", xmlns="http://www.w3.org/2003/InkML")
    if drawing.canvas:
        width, height = map(str, drawing.canvas)
        note = SubElement(root, "annotationXML", type=_CANVAS)
        SubElement(note, "size", width=width, height=height)
    definitions = SubElement(root, "definitions")
    length: dict[str, str] = {"units": drawing.units} if drawing.units else {}
    units: dict[str, dict[str, str]] = {"X": length, "Y": length, "T": {"units": "ms"}, "F": {}}
    contexts: dict[tuple[str, ...], str] = {}
    brushes: dict[tuple[float | None, str | None], str] = {}
    for stroke in drawing.strokes:
        names = tuple(key for key, name in _CHANNELS.items() if getattr(stroke, name) is not None)
        if names not in contexts:
            contexts[names] = f"context{len(contexts)}"
            context = SubElement(definitions, "context", {"xml:id": contexts[names]})
            trace_format = SubElement(context, "traceFormat")
            for key in names:
                unit = units.get(key, {"units": "deg"})
                SubElement(trace_format, "channel", {"name": key, "type": "decimal", **unit})
        if (look := (stroke.brush_size, stroke.colour)) not in brushes:
            brushes[look] = f"brush{len(brushes)}"
            brush = SubElement(definitions, "brush", {"xml:id": brushes[look]})
            if stroke.brush_size is not None:
                SubElement(
                    brush, "brushProperty", {"name": "width", "value": str(look[0]), **length}
                )
            if stroke.colour is not None and stroke.colour.isprintable():
                SubElement(brush, "brushProperty", name="color", value=stroke.colour)
        trace = SubElement(root, "trace", contextRef=f"#{contexts[names]}")
        trace.set("brushRef", f"#{brushes[look]}")
        if stroke.span and stroke.t is None:
            trace.set("timeOffset", str(stroke.span[0]))
            trace.set("duration", str(stroke.span[1] - stroke.span[0]))
        points = zip(*(getattr(stroke, _CHANNELS[key]) for key in names), strict=True)
        trace.text = ", ".join(" ".join(map(_decimal, point)) for point in points)
    indent(root)
    return tostring(root, encoding="unicode")


def _decimal(value: float) -> str:
    return np.format_float_positional(value, trim="-")


@contextmanager
def _naming(count: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(say("trace {count}: {cause}", count=count, cause=error.cause)) from None


def _walk(
    parent: Iterable[Element], context: Context, definitions: Definitions, depth: int = 0
) -> Iterator[tuple[Element, Context]]:
    """Yield traces in order. Those in `definitions` count only once a view shows them."""
    if depth > MAX_DEPTH:
        raise InputError(say("the trace views nest deeper than {limit} levels", limit=MAX_DEPTH))
    for element in parent:
        if element.tag == "context":
            context = definitions.apply(element, context)
        elif element.tag == "traceFormat":
            context = replace(context, trace_format=element)
        elif element.tag == "trace":
            yield element, definitions.apply(element, context)
        elif element.tag in ("traceGroup", "traceView"):
            inner = [*definitions.take_viewed(element), *element]
            yield from _walk(inner, definitions.apply(element, context), definitions, depth + 1)


def _read_trace(element: Element, context: Context, definitions: Definitions) -> _Trace:
    text = element.text or ""
    if context.trace_format is None:
        context = definitions.complete(context, count_values(text))
    channels, regular = definitions.channels(context)
    named = {channel.name: channel for channel in channels}
    if not {"X", "Y"} <= named.keys():
        raise InputError(say("its format has no X and Y channels"))
    optional = None if context.trace_format is None else [c.default for c in channels[regular:]]
    values = dict(
        zip([c.name for c in channels], decode_trace(text, regular, optional).T, strict=True)
    )
    stated = named["X"].units
    if (stated is None) != (named["Y"].units is None):
        raise InputError(say("only one of X and Y states its units"))
    units: Units | None = "px" if stated == "px" else "mm" if stated else None
    kept = {
        name: values[key]
        * (named[key].factor / (MM_PER_PX if units == "px" and key in "XY" else 1))
        for key, name in _CHANNELS.items()
        if key in values and (key in "XY" or not np.isnan(values[key]).any())
    }
    if (matrix := read_affine(context.transform, list(named))) is not None:
        if np.allclose(matrix[:, :2] @ matrix[:, :2].T, np.eye(2), atol=1e-3):
            kept["x"], kept["y"] = matrix[:, :2] @ [kept["x"], kept["y"]]
        else:  # it changes lengths, to units of the canvas's own
            kept["x"], kept["y"] = matrix[:, :2] @ [values["X"], values["Y"]] + matrix[:, 2:]
            units = None
    down = np.ones(len(kept["x"]), dtype=bool)
    # Only an indeterminate trace leaves it to its tip switch or force to say where the ink is.
    if element.get("type") == "indeterminate" and (
        key := next((k for k in "SF" if k in values), "")
    ):
        down = values[key] != 0
    return _Trace(element, context, kept, units, down, "T" in named and bool(named["T"].units))


def _set_clock(trace: _Trace, ms_per_unit: float, definitions: Definitions) -> None:
    """Put a trace's times on the document's clock."""
    if "t" not in trace.channels:
        return
    t, offset = trace.channels["t"] * ms_per_unit, number(trace.element, "timeOffset")
    origin = definitions.time_origin(trace.context)
    if origin is None:
        # Times then count from the trace's start, though many producers include the offset.
        origin = trace.context.start_ms + (offset if t[0] < offset else 0)
    trace.channels["t"] = t + origin


def _make_strokes(chain: list[_Trace]) -> Iterator[Stroke]:
    """Join a trace and its continuations, and cut out what was in the air."""
    first, last = chain[0], chain[-1]
    names = [name for name in first.channels if all(name in trace.channels for trace in chain)]
    channels = {name: np.concatenate([trace.channels[name] for trace in chain]) for name in names}
    down = np.concatenate([trace.down for trace in chain])
    span = None
    timed = all({"timeOffset", "duration"} <= set(trace.element.keys()) for trace in chain)
    if timed and down.all() and "t" not in channels:
        start, end = (t.context.start_ms + number(t.element, "timeOffset") for t in (first, last))
        span = (start, end + number(last.element, "duration"))
    size = None
    if (width := first.context.brush.get("width")) is not None:
        if first.units and width.get("units") in MM_PER:
            scale = MM_PER[width.attrib["units"]] / (MM_PER_PX if first.units == "px" else 1)
            size = number(width, "value") * scale
        elif not width.get("units"):
            size = number(width, "value")
    colour = first.context.brush.get("color")
    own = next((value for key, value in first.element.items() if key.endswith("id")), "")
    for run in find_runs(find_changes(down), down):
        yield Stroke(
            **{name: column[run] for name, column in channels.items()},
            brush_size=size,
            colour=None if colour is None else colour.get("value"),
            span=span,
            number=int(own) if own.isdecimal() and len(own) < 16 else None,
        )
