"""InkML contexts: which channels a trace has, in what units, and with which brush."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from math import degrees
from xml.etree.ElementTree import Element

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.core.errors import InputError
from scribblescope.core.wording import say
from scribblescope.core.xml import MAX_DEPTH
from scribblescope.ink.formats.samples import epoch_ms
from scribblescope.ink.model import MAX_VALUE, MM_PER_PX
from scribblescope.ink.options import MS_PER

MAX_CHANNELS = 32
MM_PER = {"m": 1000, "cm": 10, "mm": 1, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6}
MM_PER |= {"himetric": 0.01, "px": MM_PER_PX}

_ANGLES = {"deg": 1, "rad": degrees(1)}
_FACTORS: dict[str, Mapping[str, float]] = {"X": MM_PER, "Y": MM_PER, "T": MS_PER}
_FACTORS |= {"OTx": _ANGLES, "OTy": _ANGLES}
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


@dataclass(frozen=True)
class Channel:
    name: str
    factor: float = 1.0  # to mm, ms or degrees, where the units are known
    units: str | None = None
    default: float = 0.0


@dataclass(frozen=True)
class Context:
    trace_format: Element | None = None
    source: Element | None = None
    transform: Element | None = None
    brush: dict[str, Element] = field(default_factory=dict)
    start_ms: float = 0.0


class Definitions:
    """Resolves the references between a document's elements, wherever they stand in it."""

    def __init__(self, root: Element) -> None:
        self._named = {name: e for e in root.iter() if (name := e.get(_XML_ID, e.get("id")))}
        self._unseen = {e for block in root.findall("definitions") for e in block.iter()}
        self._formats = list(root.iter("traceFormat"))
        self._sources = list(root.iter("inkSource"))
        self._channels: dict[object, tuple[list[Channel], int]] = {}

    def channels(self, context: Context) -> tuple[list[Channel], int]:
        """The channels in order, and how many of them every point has."""
        if context.trace_format is None:
            return [Channel("X"), Channel("Y")], 2
        if (key := (context.trace_format, context.source)) not in self._channels:
            regular = context.trace_format.findall("channel")
            every = regular + context.trace_format.findall("intermittentChannels/channel")
            if len(every) > MAX_CHANNELS:
                raise InputError(say("its format has over {limit} channels", limit=MAX_CHANNELS))
            self._channels[key] = [_channel(e, context.source) for e in every], len(regular)
        return self._channels[key]

    def complete(self, context: Context, values: int) -> Context:
        """Some producers define one format and never refer to it. It holds if the points fit it."""
        if values > 2 and len(self._formats) == 1:
            source = self._sources[0] if len(self._sources) == 1 else None
            return replace(context, trace_format=self._formats[0], source=source)
        if values > 2 and self._formats:
            raise InputError(
                say("it has {values} values a point, but names none of the formats", values=values)
            )
        return context

    def time_origin(self, context: Context) -> float | None:
        """The moment from which the T channel counts, if it names one."""
        assert context.trace_format is not None
        channel = context.trace_format.find(".//channel[@name='T']")
        name = "" if channel is None else channel.get("respectTo", "").removeprefix("#")
        return self._time(self._named[name]) if name in self._named else None

    def take_viewed(self, view: Element) -> list[Element]:
        """What a view shows, unless that is in the ink already."""
        shown = self._named.get(view.get("traceDataRef", "").removeprefix("#"))
        if shown is None or shown not in self._unseen:
            return []
        if "from" in view.attrib or "to" in view.attrib:
            raise InputError(say("a traceView of part of a defined trace is not read"))
        self._unseen -= set(shown.iter())
        return [shown]

    def apply(self, element: Element, context: Context, depth: int = 0) -> Context:
        """The context that holds at a context, trace or group, given the one around it."""
        if element.get("contextRef") == "#DefaultContext":
            context = Context()
        elif (parent := self._follow(element, "context", depth)) is not None:
            context = self.apply(parent, Context(), depth + 1)
        if (source := self._part(element, "inkSource")) is not None:
            own = source.find("traceFormat")
            own = context.trace_format if own is None else own
            context = replace(context, source=source, trace_format=own)
        if (trace_format := self._part(element, "traceFormat")) is not None:
            context = replace(context, trace_format=trace_format)
        if (transform := self._part(element, "canvasTransform")) is not None:
            context = replace(context, transform=transform.find("mapping"))
        if (brush := self._part(element, "brush")) is not None:
            context = replace(context, brush=self._brush(brush))
        if (stamp := self._part(element, "timestamp")) is not None:
            context = replace(context, start_ms=self._time(stamp))
        return context

    def _part(self, element: Element, kind: str) -> Element | None:
        child = element.find(kind) if element.tag == "context" else None
        return self._follow(element, kind) if child is None else child

    def _follow(self, element: Element, kind: str, depth: int = 0) -> Element | None:
        reference = element.get(f"{kind}Ref", "").removeprefix("#")
        if depth > MAX_DEPTH:
            raise InputError(
                say("the {kind} {reference!r} refers to itself", kind=kind, reference=reference)
            )
        if not reference or (reference.startswith("Default") and reference not in self._named):
            return None
        if reference not in self._named:
            raise InputError(
                say(
                    "the {kind} {reference!r} is not defined in this file",
                    kind=kind,
                    reference=reference,
                )
            )
        return self._named[reference]

    def _brush(self, element: Element, depth: int = 0) -> dict[str, Element]:
        parent = self._follow(element, "brush", depth)
        inherited = {} if parent is None else self._brush(parent, depth + 1)
        return inherited | {entry.get("name", ""): entry for entry in element}

    def _time(self, element: Element, depth: int = 0) -> float:
        if "time" in element.attrib:
            start = number(element, "time")
        elif text := element.get("timeString"):
            try:
                moment = datetime.fromisoformat(text)
            except ValueError:
                raise InputError(
                    say("the timestamp {text!r} is not a date and time", text=text[:40])
                ) from None
            start = epoch_ms(moment)
        else:
            parent = self._follow(element, "timestamp", depth)
            start = 0 if parent is None else self._time(parent, depth + 1)
        return start + number(element, "timeOffset")


def read_affine(mapping: Element | None, names: list[str]) -> Floats | None:
    """The (2, 3) matrix that puts X and Y on the canvas, or None if they stay as they are."""
    if mapping is None or mapping.get("type", "unknown") in ("identity", "unknown"):
        return None
    text = mapping.findtext("affine") or mapping.findtext("matrix") or ""
    sources = [bind.get("source") for bind in mapping.findall("bind[@source]")] or names
    targets = [bind.get("target") for bind in mapping.findall("bind[@target]")] or names
    try:
        matrix = np.array([row.split() for row in text.split(",") if row.strip()], dtype=float)
        rows, columns = [*map(targets.index, "XY")], [*map(sources.index, "XY"), -1]
        if np.abs(matrix).max() < MAX_VALUE:
            return matrix[np.ix_(rows, columns)]
    except (IndexError, ValueError):
        pass
    raise InputError(say("its canvasTransform is not an affine matrix of X and Y, and is not read"))


def _channel(element: Element, source: Element | None) -> Channel:
    name, units, count = element.get("name", ""), element.get("units"), 1.0
    factors = _FACTORS.get(name, {})
    for entry in () if source is None else source.iter("channelProperty"):
        if (entry.get("channel"), entry.get("name")) == (name, "resolution"):
            per = entry.get("units", f"1/{units}").removeprefix("1/")
            # A resolution turns whole device counts into lengths; decimals are lengths already.
            counted = element.get("type") == "integer" or units in (None, "dev")
            if counted and per in factors and (resolution := number(entry, "value")) > 0:
                units, count = per, resolution
    sign = -1 if element.get("orientation") == "-ve" else 1
    stated = element.get("default", "F").upper()
    default = stated[0] == "T" if stated[:1] in ("T", "F") else number(element, "default")
    if units is None or units not in factors:
        return Channel(name, sign, None, default)
    return Channel(name, sign * factors[units] / count, units, default)


def number(element: Element, attribute: str) -> float:
    text = element.get(attribute, "0")
    try:
        if abs(value := float(text)) < MAX_VALUE:
            return value
    except ValueError:
        pass
    raise InputError(
        say(
            "{tag} has {attribute}={text!r}, which is not a number",
            tag=element.tag,
            attribute=attribute,
            text=text[:40],
        )
    )
