"""W3C InkML, read and written."""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from scribblescope.core.errors import InputError
from scribblescope.ink.formats.inkml_context import MM_PER, Context, Definitions, number
from scribblescope.ink.formats.inkml_trace import decode_trace
from scribblescope.ink.model import MM_PER_PX, Drawing, Stroke, Units

_CHANNELS = {"X": "x", "Y": "y", "T": "t", "F": "pressure", "OTx": "tilt_x", "OTy": "tilt_y"}
_CANVAS = "scribblescope-canvas"


def read_inkml(root: Element) -> Drawing:
    """Read the pen-down traces. Lengths become millimetres where the file gives their units."""
    strokes: list[Stroke] = []
    units: set[Units | None] = set()
    unfinished: dict[str, int] = {}
    for count, (trace, context) in enumerate(_walk(root, Context(), Definitions(root)), 1):
        if trace.get("type") == "penUp" or not (trace.text or "").strip():
            continue
        try:
            stroke, unit = _read_trace(trace, context)
        except InputError as error:
            raise InputError(f"trace {count}: {error.cause}") from None
        units.add(unit)
        at = unfinished.get(trace.get("priorRef", "").removeprefix("#"))
        if at is None:
            at = len(strokes)
            strokes.append(stroke)
        else:
            strokes[at] = _continue(strokes[at], stroke)
        if trace.get("continuation") in ("begin", "middle"):
            unfinished |= {value: at for key, value in trace.items() if key.endswith("id")}
    if len(units) > 1:
        raise InputError("some traces state their units and others do not, or use pixels")
    page = root.find(f"annotationXML[@type='{_CANVAS}']/size")
    canvas = None if page is None else (number(page, "width"), number(page, "height"))
    return Drawing(strokes, units=units.pop() if units else None, canvas=canvas)


def write_inkml(drawing: Drawing) -> str:
    """Write a drawing so that `read_inkml` gives every value back."""
    root = Element("ink", xmlns="http://www.w3.org/2003/InkML")
    if drawing.canvas:
        width, height = map(str, drawing.canvas)
        note = SubElement(root, "annotationXML", type=_CANVAS)
        SubElement(note, "size", width=width, height=height)
    definitions = SubElement(root, "definitions")
    length = {"units": drawing.units} if drawing.units else {}
    units = {"X": length, "Y": length, "T": {"units": "ms"}, "F": {}}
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
            if stroke.colour is not None:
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


def _walk(
    parent: Element, context: Context, definitions: Definitions
) -> Iterator[tuple[Element, Context]]:
    """Yield traces in order. Those in `definitions` are only there to be referred to."""
    for element in parent:
        if element.tag == "context":
            context = definitions.apply(element, context)
        elif element.tag == "traceFormat":
            context = replace(context, trace_format=element)
        elif element.tag == "trace":
            yield element, definitions.apply(element, context)
        elif element.tag == "traceGroup":
            yield from _walk(element, definitions.apply(element, context), definitions)


def _read_trace(trace: Element, context: Context) -> tuple[Stroke, Units | None]:
    channels, regular = context.channels()
    named = {channel.name: channel for channel in channels}
    if not {"X", "Y"} <= named.keys():
        raise InputError("its format has no X and Y channels")
    total = None if context.trace_format is None else len(channels)
    values = decode_trace(trace.text or "", regular, total)
    stated = named["X"].units
    if (stated is None) != (named["Y"].units is None):
        raise InputError("only one of X and Y states its units")
    unit: Units | None = "px" if stated == "px" else "mm" if stated else None
    mm_per_unit = MM_PER_PX if unit == "px" else 1
    kept = {}
    for channel, column in zip(channels, values.T, strict=True):
        if channel.name in ("X", "Y"):
            kept[_CHANNELS[channel.name]] = column * (channel.factor / mm_per_unit)
        elif channel.name in _CHANNELS and not np.isnan(column).any():
            kept[_CHANNELS[channel.name]] = column * channel.factor
    start = context.start_ms + number(trace, "timeOffset")
    if "t" in kept and kept["t"][0] == 0:  # a clock that restarts with each trace
        kept["t"] += start
    timed = "t" not in kept and {"timeOffset", "duration"} <= set(trace.keys())
    size = None
    if (width := context.brush.get("width")) is not None:
        if unit and width.get("units") in MM_PER:
            size = number(width, "value") * (MM_PER[width.attrib["units"]] / mm_per_unit)
        elif not width.get("units"):
            size = number(width, "value")
    colour = context.brush.get("color")
    stroke = Stroke(
        **kept,
        brush_size=size,
        colour=None if colour is None else colour.get("value"),
        span=(start, start + number(trace, "duration")) if timed else None,
    )
    return stroke, unit


def _continue(first: Stroke, second: Stroke) -> Stroke:
    pairs = {name: (getattr(first, name), getattr(second, name)) for name in _CHANNELS.values()}
    joined = {
        name: None if a is None or b is None else np.concatenate([a, b])
        for name, (a, b) in pairs.items()
    }
    return replace(first, **joined, span=None)  # type: ignore[arg-type]
