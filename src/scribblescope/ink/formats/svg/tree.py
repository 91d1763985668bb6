"""Ready an SVG for svgelements, which reads damage in silence and some valid forms wrongly."""

import re
from functools import cache
from itertools import count, islice
from xml.etree.ElementTree import Element, SubElement

import svgelements as svg

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say
from scribblescope.core.xml import MAX_DEPTH

MAX_SVG_POINTS = 1_000_000

MASK, MASKED = "data-is-mask", "data-masked-by-"
"""A shape inherits `MASK`, a number, if it is part of a mask, and `MASKED` + number under one."""

UNSEEN = "data-unseen"
"""A shape inherits this from a group that is wholly transparent."""

_ELEMENT_POINTS = 4  # what an element itself counts for
_UNDRAWN = {"clipPath", "marker", "pattern", "text", "image", "foreignObject", "metadata"}
_HREF = "{http://www.w3.org/1999/xlink}href"
_NUMBER = r"[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?\d++)?+"
_NUMBERS = rf"(?:[\s,]*+{_NUMBER})"
_ABSOLUTE = re.compile(rf"\s*({_NUMBER})(px|mm|cm|in|pt|pc|)\s*")
_TRANSFORM = rf"[\s,]*+(?:matrix|translate|scale|rotate|skew[XY])\s*\({_NUMBERS}{{1,6}}\s*\)"
_LENGTH = rf"\s*{_NUMBER}(?:[a-z]{{2}}|%)?\s*"
_GRAMMAR = dict.fromkeys(["x1", "y1", "x2", "y2", "cx", "cy", "r"], _LENGTH)
_GRAMMAR |= {"transform": rf"none|(?:{_TRANSFORM})*+\s*", "viewBox": rf"{_NUMBERS}{{4}}\s*"}
_ARGUMENTS = {"m": 2, "l": 2, "t": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4}


def prepare_tree(root: Element) -> None:
    """Refuse what is damaged or vast, and rewrite the rest in plainer forms."""
    styles = list(root.iter("style"))
    _place_masks(root)
    for parent in root.iter():
        parent[:] = [child for child in parent if child.tag not in {*_UNDRAWN, "style"}]
        if parent.tag == "switch":  # only one of its children is shown
            del parent[1:]
    _check_size(root)
    for element in list(root.iter()):
        _check_attributes(element)
        if "style" in element.attrib:
            element.set("style", _plain_style(element.attrib["style"]))
        if is_zero(_styled(element, "opacity")):
            element.set(UNSEEN, "")
        if element.tag in ("polyline", "polygon"):
            points, end = element.attrib.pop("points", "").strip(), "z" * (element.tag == "polygon")
            styled = f"{element.get('class', '')} {element.tag}"
            element.tag = "path"
            element.attrib |= {"d": points and f"M{points}{end}", "class": styled.strip()}
        if element.tag == "path":
            element.set("d", _checked_path(element.get("d", "")))
        elif element.tag == "symbol":  # shown only where it is used
            group = Element("g", element.attrib)
            group[:], element[:] = element[:], [group]
            element.tag, element.attrib = "defs", {}
        elif element.tag == "svg":
            _settle_size(element, nested=element is not root)
    for style in styles:  # a sheet holds for the whole document, wherever it stands
        style.text = re.sub(
            r"\bpoly(?:line|gon)(?=\s*[,{])", r".\g<0>", _plain_style(style.text or "")
        )
    root[:0] = styles


def stated_length(element: Element, side: str) -> tuple[float, str] | None:
    """A positive width or height and its unit, unless it is relative to something unknown."""
    found = _ABSOLUTE.fullmatch(element.get(side, ""))
    return (float(found[1]), found[2]) if found and float(found[1]) > 0 else None


def view_box(element: Element) -> list[float]:
    return [float(number) for number in re.findall(_NUMBER, element.get("viewBox", ""))]


def is_zero(text: str) -> bool:
    return bool(re.fullmatch(r"\s*(0+\.?0*|\.0+)%?\s*", text))


def _plain_style(text: str) -> str:
    """CSS without what svgelements would take for part of a name or a value."""
    text = re.sub(r"(?s)/\*.*?(?:\*/|$)|!\s*important", "", text)
    return re.sub(
        r"(?i)\b(?:display|visibility|none|hidden)\b(?=\s*(?:[:;}]|$))",
        lambda m: m[0].lower(),
        text,
    )


def _styled(element: Element, name: str) -> str:
    """An element's own property, from its style or else its attribute."""
    found = re.findall(rf"(?:^|;)\s*{name}\s*:([^;!]*)", element.get("style", ""))
    return str(found[-1] if found else element.get(name, "")).strip()


def _place_masks(root: Element) -> None:
    """Show each mask's shapes beside what it masks, so that they get the same transforms."""
    masks = {}
    for index, mask in enumerate(list(root.iter("mask"))):
        # Pictures and filters would have to be rendered. Such masks make ink pale, and erase none.
        drawn = not any(own.tag == "image" or _styled(own, "filter") for own in mask.iter())
        plain = mask.get("maskContentUnits") != "objectBoundingBox"
        group = Element("g", id=f"scribblescope-mask-{index}")
        if drawn and plain and _styled(mask, "mask-type") != "alpha":
            masks[mask.get("id")] = group.attrib["id"]
            group[:] = mask[:]
        mask.clear()
        mask.tag, mask[:] = "defs", [group]
    numbers = count()
    for parent in list(root.iter()) if masks else ():
        placed: dict[tuple[str, str], str] = {}
        for element in parent:
            named = re.fullmatch(r"url\(['\"]?#(.*?)['\"]?\)", _styled(element, "mask"))
            if named and named[1] in masks:
                key = (masks[named[1]], element.get("transform", ""))
                element.set(MASKED + placed.setdefault(key, str(next(numbers))), "")
        for (name, transform), number in placed.items():
            group = SubElement(parent, "g", {MASK: number, "stroke": "none", "fill": "black"})
            SubElement(group, "use", href=f"#{name}", transform=transform)


def _check_size(root: Element) -> None:
    named = {f"#{element.get('id')}": element for element in root.iter()}

    @cache
    def points(element: Element) -> int:
        steps = re.finditer(rf"{_NUMBER}|[zZ]", element.get("d", "") + element.get("points", ""))
        return _ELEMENT_POINTS + sum(1 for _ in islice(steps, 2 * MAX_SVG_POINTS)) // 2

    left = MAX_SVG_POINTS
    waiting = [(root, 0)]
    while waiting:
        element, depth = waiting.pop()
        if depth > MAX_DEPTH:
            raise InputError(
                say("the SVG's use elements nest deeper than {limit} levels", limit=MAX_DEPTH)
            )
        if (left := left - points(element)) < _ELEMENT_POINTS * len(waiting):
            raise InputError(say("the SVG expands to over {limit:,} points", limit=MAX_SVG_POINTS))
        used = named.get(element.get("href", element.get(_HREF, "")))
        inner = [used] if element.tag == "use" and used is not None else []
        waiting += [(child, depth + 1) for child in (*element, *inner)]


def _check_attributes(element: Element) -> None:
    for name, text in element.items():
        if text and name in _GRAMMAR and not re.fullmatch(_GRAMMAR[name], text):
            raise InputError(
                say(
                    "<{tag}> has a damaged {name}: {text!r}",
                    tag=element.tag,
                    name=name,
                    text=text[:40],
                )
            )


def _checked_path(data: str) -> str:
    if data.strip() == "none":
        return ""
    # Each number becomes a 0, which leaves the commands and the count of their arguments.
    rest = re.sub(r"[\s,]+", "", re.sub(_NUMBER, "0", data))
    if odd := re.search(r"[^0MmLlHhVvCcSsQqTtAaZz]|^[^Mm]", rest):
        raise InputError(say("a path has {found!r} where a number or a move belongs", found=odd[0]))
    for command, numbers in re.findall(r"([a-z])(0*)", rest.lower()):
        if command in _ARGUMENTS and (not numbers or len(numbers) % _ARGUMENTS[command]):
            raise InputError(say("a path is missing a coordinate"))
    return re.sub(r"(?<=\d)\.(?!\d)", ".0", data)


def _settle_size(element: Element, *, nested: bool) -> None:
    """Give a viewport both sides or neither, and make a nested one a group."""
    width, height = (stated_length(element, side) for side in ("width", "height"))
    box = view_box(element)
    if box and width and not height:
        height = (width[0] * box[3] / box[2], width[1])
    elif box and height and not width:
        width = (height[0] * box[2] / box[3], height[1])
    place = [element.attrib.pop(name, "0") for name in ("x", "y", "width", "height")]
    if width and height:
        element.attrib |= {"width": "{}{}".format(*width), "height": "{}{}".format(*height)}
    if nested:
        x, y = (svg.Length(text).value(ppi=96, relative_length=0) for text in place[:2])
        sides = [svg.Length(element.attrib.pop(s, 0)).value(ppi=96) for s in ("width", "height")]
        fit = f"translate({x} {y})"
        if box:
            aspect = element.get("preserveAspectRatio")
            fit = svg.Viewbox.viewbox_transform(x, y, *(sides if width else box[2:]), *box, aspect)
        element.tag = "g"
        element.set("transform", f"{element.get('transform', '')} {fit}")
