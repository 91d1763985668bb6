"""All that the studio says to its users comes from one catalogue, `wording.toml`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def catalogue() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files(__package__).joinpath("wording.toml").read_text(encoding="utf-8"))


def text(key: str, /, **values: object) -> str:
    """Fill in the entry `section.name`. An entry with `one` and `other` follows `count`."""
    section, name = key.split(".")
    entry = catalogue()[section][name]
    if isinstance(entry, dict):
        entry = entry["one" if values["count"] == 1 else "other"]
    return str(entry).format(**values)


def spell_age(months: int) -> str:
    """Give an age in words, such as "5 y 6 m"."""
    return text("common.age", years=months // 12, months=months % 12)
