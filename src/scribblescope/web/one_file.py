"""The studio's own scripts, styles and pictures, in a form that one HTML file can hold."""

import re
from functools import cache
from importlib.resources import files

from scribblescope.study.records.images import as_address

_IMPORTED = re.compile(r'(?<=")\./(\w+)\.js(?=";)')


@cache
def inline_script(name: str) -> str:
    """Give a module of static/js as an address. Its imports become such addresses too.

    A module that is imported twice has the same address both times, and so still runs once.
    """
    source = _IMPORTED.sub(lambda found: inline_script(found[1]), _read(f"js/{name}.js"))
    return as_address(source.encode(), "text/javascript")


def inline_styles(*names: str) -> str:
    """Give the sheets of static/css with these names, joined."""
    return "".join(_read(f"css/{name}.css") for name in names)


def _read(path: str) -> str:
    places = (files(f"scribblescope.{home}") / f"static/{path}" for home in ("web", "export"))
    return next(place for place in places if place.is_file()).read_text(encoding="utf-8")
