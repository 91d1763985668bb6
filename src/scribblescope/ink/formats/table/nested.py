"""Points in nested lists, from JSON or XML, as the rows of a table.

A *run* is a list of points: objects with x and y, pairs of numbers, or a list for each channel.
Each run starts a stroke, and each list of runs starts a drawing. A plain value beside a list, such
as a child's code or a pen's colour, holds for all the points below it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any
from xml.etree.ElementTree import Element

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say, sayable
from scribblescope.core.xml import MAX_DEPTH
from scribblescope.ink.formats.table.columns import match_columns
from scribblescope.ink.formats.table.layout import Body, under_header
from scribblescope.tables.reading import Line

MAX_FIELDS = 200

Fields = dict[str, Any]
_TRIPLES_NOTE = sayable(
    "points are plain lists, of which only the first two values, x and y, were read"
)


@dataclass(frozen=True)
class _Run:
    shared: Fields
    points: list[Fields]
    group: int

    @cached_property
    def names(self) -> list[str]:
        return list(
            dict.fromkeys(name for fields in (*self.points, self.shared) for name in fields)
        )


def find_nested_body(document: Any, chosen: Mapping[str, str]) -> Body | None:
    """A parsed document's points as a table, in which a line is a point; None if it has none."""
    finder = _Finder(chosen, by_channel=_has_channels(document))
    runs = list(finder.walk(document, {}, 0, 0))
    if not runs:
        return None
    names = list(dict.fromkeys(name for run in runs for name in run.names))
    if len(names) > MAX_FIELDS:
        raise InputError(say("the points have over {limit} different fields", limit=MAX_FIELDS))
    body = under_header(names, _rows(runs, names), chosen, None, parts=2)
    body.notes.update({say(_TRIPLES_NOTE): None} if finder.dropped else {})
    return body


def from_xml(element: Element) -> Fields:
    """An element's attributes, with a list of its children for each tag."""
    fields: Fields = dict(element.attrib)
    children: dict[str, list[Element]] = {}
    for child in element:
        children.setdefault(child.tag, []).append(child)
    for tag, own in children.items():
        plain = len(own) == 1 and not own[0].attrib and not len(own[0])
        fields[tag] = (own[0].text or "").strip() if plain else [*map(from_xml, own)]
    return fields


class _Finder:
    def __init__(self, chosen: Mapping[str, str], *, by_channel: bool) -> None:
        self._chosen, self._lists_are_channels = chosen, by_channel
        self._groups = count(1)
        self._axes: dict[tuple[str, ...], str | None] = {}
        self.dropped = False

    def walk(self, node: Any, shared: Fields, group: int, depth: int) -> Iterator[_Run]:
        if depth > MAX_DEPTH:
            raise InputError(say("the points lie deeper than {limit} levels", limit=MAX_DEPTH))
        if isinstance(node, dict):
            if len(shared := shared | _plain(node)) > MAX_FIELDS:
                raise InputError(
                    say("the points have over {limit} different fields", limit=MAX_FIELDS)
                )
            if points := self._by_channel(node):
                yield _Run(shared, points, group)
                return
            below = {name: own for name, own in node.items() if isinstance(own, dict | list)}
            for name, value in below.items():
                # In {"A": [...], "B": [...]} the names may be the children's.
                named = shared | {"key": name} if len(below) > 1 else shared
                yield from self.walk(value, named, group, depth + 1)
        elif isinstance(node, list) and (points := self._as_points(node)):
            yield _Run(shared, _placed(points, shared), group)
        elif isinstance(node, list):
            group = next(self._groups)
            for value in node:
                yield from self.walk(value, shared, group, depth + 1)

    def _x_field(self, fields: Fields) -> str | None:
        if (names := tuple(fields)) not in self._axes:
            columns = match_columns(list(names), self._chosen) if len(names) <= MAX_FIELDS else {}
            self._axes[names] = columns["x"].name if {"x", "y"} <= columns.keys() else None
        return self._axes[names]

    def _by_channel(self, node: Fields) -> list[Fields] | None:
        """The points of {"x": [...], "y": [...]}, or of the same with objects for lists."""
        lists = {k: [*v.values()] if isinstance(v, dict) else v for k, v in node.items()}
        if (x := self._x_field(node)) is None or not isinstance(lists[x], list):
            return None
        columns = match_columns(list(node), self._chosen)
        for name in (column.name for role, column in columns.items() if role in ("y", "t")):
            if isinstance(lists[name], list) and len(lists[name]) != len(lists[x]):
                raise InputError(
                    say("{name} and {x} are lists of different lengths", name=name[:40], x=x[:40])
                )
        channels = {
            k: v for k, v in lists.items() if isinstance(v, list) and len(v) == len(lists[x])
        }
        return [
            dict(zip(channels, own, strict=True)) for own in zip(*channels.values(), strict=True)
        ]

    def _as_points(self, items: Any) -> list[Fields] | None:
        if not isinstance(items, list) or not items:
            return None
        if all(isinstance(item, dict) for item in items):
            placed = (self._is_point(item) for item in items)
            return items if any(placed) else None
        if not _is_matrix(items):
            return None
        if self._lists_are_channels:
            if len(items) > 3 or len({*map(len, items)}) > 1:
                raise InputError(
                    say("a stroke must be [xs, ys] or [xs, ys, times], all of one length")
                )
            return [dict(zip("xyt", own, strict=False)) for own in zip(*items, strict=True)]
        if len(items) < 4 <= len(items[0]):
            raise InputError(say("it is not clear whether a list holds a point or a channel"))
        self.dropped |= len(items[0]) > 2
        return [dict(zip("xy", item, strict=False)) for item in items]

    def _is_point(self, fields: Fields) -> bool:
        x = self._x_field(fields)
        # An element that holds points may have a position of its own.
        lists = (value for value in fields.values() if isinstance(value, list) and value)
        holds = any(isinstance(own[0], dict | list) for own in lists)
        return x is not None and not holds and not isinstance(fields[x], dict | list)


def _is_matrix(items: list[Any]) -> bool:
    nested = all(isinstance(item, list) and item for item in items)
    return bool(items) and nested and all(type(value) in (int, float) for value in items[0])


def _has_channels(document: Any) -> bool:
    """Whether plain lists of numbers are channels, as in [xs, ys]: one is too long for a point."""
    waiting = [document]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list) and len(node) in (2, 3) and _is_matrix(node) and len(node[0]) > 6:
            return True
        below = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
        waiting += [own for own in below if isinstance(own, dict | list)]
    return False


def _placed(points: list[Fields], shared: Fields) -> list[Fields]:
    """Whiteboards count a line's points from its first, and give that one's place beside them."""
    numbers = (own.get(axis) for own in (shared, *points) for axis in "xy")
    if any(type(own) not in (int, float) for own in numbers) or points[0]["x"] or points[0]["y"]:
        return points
    return [point | {axis: point[axis] + shared[axis] for axis in "xy"} for point in points]


def _plain(fields: Fields) -> Fields:
    return {name: value for name, value in fields.items() if not isinstance(value, dict | list)}


def _rows(runs: list[_Run], names: list[str]) -> Iterator[Line]:
    lines, groups = count(1), {group: n for n, group in enumerate({r.group: 0 for r in runs}, 1)}
    for part, run in enumerate(runs):
        shared = {name: _text(value) for name, value in run.shared.items()}
        place = [str(part), str(groups[run.group])]
        for point in run.points:
            cells = [_text(point[n]) if n in point else shared.get(n, "") for n in names]
            yield next(lines), cells + place


def _text(value: Any) -> str:
    return "" if value is None else "..." if isinstance(value, dict | list) else str(value).strip()
