"""Small pictures of what fails and what passes each item, put together from shared pieces."""

import re
import tomllib
from functools import cache
from pathlib import Path

_PIECE = re.compile(r"(pair )?(white |solid )?(.*)")
_OVAL = re.compile(r"O ([\d.]+) ([\d.]+) ([\d.]+) ([\d.]+)")
_FILLS = {"": "none", "white ": "#fff", "solid ": "currentColor"}
_POINT, _SETTING = "#22262b", "#9a9f9e"


@cache
def draw_item_pictures() -> str:
    """Give an SVG element that shows nothing, for a page to hold once.

    The page then shows a picture with `<svg viewBox="0 0 100 100"><use href="#yes-4a"/></svg>`,
    or `#no-4a` for the one that fails.
    """
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    pieces = (_draw_piece(name, path) for name, path in table["pieces"].items())
    pictures = (
        f'<g id="{answer}-{code}">{"".join(map(_use_piece, names.split()))}</g>'
        for code, pair in table["items"].items()
        for answer, names in zip(("no", "yes"), pair, strict=True)
    )
    return f'<svg class="definitions"><defs>{"".join((*pieces, *pictures))}</defs></svg>'


def _draw_piece(name: str, described: str) -> str:
    pair, fill, path = _PIECE.findall(described)[0]
    drawn = f'<path d="{_OVAL.sub(_draw_oval, path)}"'
    mirrored = f'{drawn} transform="matrix(-1 0 0 1 100 0)"/>' if pair else ""
    style = f'fill="{_FILLS[fill]}" stroke="currentColor"'
    return f'<g id="piece-{name}" {style}>{drawn}/>{mirrored}</g>'


def _draw_oval(found: re.Match[str]) -> str:
    x, y, wide, high = map(float, found.groups())
    half = f"a{wide:g} {high:g} 0 1 0"
    return f"M{x - wide:g} {y:g}{half} {2 * wide:g} 0{half} {-2 * wide:g} 0z"


def _use_piece(name: str) -> str:
    colour = _POINT if name.startswith("*") else _SETTING
    return f'<use href="#piece-{name.removeprefix("*")}" color="{colour}"/>'
