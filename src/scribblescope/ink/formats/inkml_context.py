"""InkML contexts: which channels a trace has, in what units, and with which brush."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from math import degrees, isfinite
from xml.etree.ElementTree import Element

from scribblescope.core.errors import InputError
from scribblescope.core.xml import MAX_DEPTH
from scribblescope.ink.model import MM_PER_PX

MM_PER = {"m": 1000, "cm": 10, "mm": 1, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6}
MM_PER |= {"himetric": 0.01, "px": MM_PER_PX}
_FACTORS = {**MM_PER, "s": 1000, "ms": 1, "deg": 1, "rad": degrees(1)}
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


@dataclass(frozen=True)
class Channel:
    name: str
    factor: float = 1.0  # to mm, ms or degrees, where the units are known
    units: str | None = None


@dataclass(frozen=True)
class Context:
    trace_format: Element | None = None
    source: Element | None = None
    brush: dict[str, Element] = field(default_factory=dict)
    start_ms: float = 0.0

    def channels(self) -> tuple[list[Channel], int]:
        """The channels in order, and how many of them every point has."""
        if self.trace_format is None:
            return [Channel("X"), Channel("Y")], 2
        regular = self.trace_format.findall("channel")
        every = regular + self.trace_format.findall("intermittentChannels/channel")
        return [self._channel(element) for element in every], len(regular)

    def _channel(self, element: Element) -> Channel:
        name, units, count = element.get("name", ""), element.get("units"), 1.0
        for entry in () if self.source is None else self.source.iter("channelProperty"):
            if (entry.get("channel"), entry.get("name")) == (name, "resolution"):
                per = entry.get("units", f"1/{units}").removeprefix("1/")
                # A resolution turns whole device counts into lengths; decimals are lengths already.
                counted = element.get("type") == "integer" or units in (None, "dev")
                if counted and per in _FACTORS and (resolution := number(entry, "value")) > 0:
                    units, count = per, resolution
        sign = -1 if element.get("orientation") == "-ve" else 1
        if units not in _FACTORS:
            return Channel(name, sign)
        return Channel(name, sign * _FACTORS[units] / count, units)


class Definitions:
    """Resolves the references between a document's elements, wherever they stand in it."""

    def __init__(self, root: Element) -> None:
        self._named = {name: e for e in root.iter() if (name := e.get(_XML_ID, e.get("id")))}

    def apply(self, element: Element, context: Context, depth: int = 0) -> Context:
        """The context that holds at a context, trace or group, given the one around it."""
        if element.get("contextRef") == "#DefaultContext":
            context = Context()
        elif (parent := self._follow(element, "context", depth)) is not None:
            context = self.apply(parent, Context(), depth + 1)
        if (source := self._part(element, "inkSource")) is not None:
            context = replace(context, source=source, trace_format=source.find("traceFormat"))
        if (trace_format := self._part(element, "traceFormat")) is not None:
            context = replace(context, trace_format=trace_format)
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
            raise InputError(f"the {kind} {reference!r} refers to itself")
        if not reference or (reference.startswith("Default") and reference not in self._named):
            return None
        if reference not in self._named:
            raise InputError(f"the {kind} {reference!r} is not defined in this file")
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
                raise InputError(f"the timestamp {text[:40]!r} is not a date and time") from None
            start = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000
        else:
            parent = self._follow(element, "timestamp", depth)
            start = 0 if parent is None else self._time(parent, depth + 1)
        return start + number(element, "timeOffset")


def number(element: Element, attribute: str) -> float:
    text = element.get(attribute, "0")
    try:
        if isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise InputError(f"{element.tag} has {attribute}={text[:40]!r}, which is not a number")
