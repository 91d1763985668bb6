"""Words, numbers and dates for a reader, in the language that is being spoken.

The studio's English is in `wording.toml`, and `text` asks for it by key. The English of a reader's
refusal, or of a table such as Goodenough's items, stays where it is and goes through `say`. Both
are translated by the catalogues in `locale/`.
"""

from collections.abc import Iterable
from datetime import date
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, Literal

from scribblescope.core.languages import ENGLISH, current_language, locale_of
from scribblescope.core.translations import load_translations

Catalogue = dict[str, dict[str, Any]]


def text(key: str, /, **values: object) -> str:
    """Fill in the entry `section.name`. An entry with `one` and `other` follows `count`.

    >>> text("common.strokes", count=3)
    '3 strokes'
    """
    section, name = key.split(".")
    return _fill(catalogue()[section][name], values)


def say(english: str, /, **values: object) -> str:
    """Translate English that stands in the code, and fill in its fields if any are given.

    >>> say("the limit is {limit:,} rows", limit=5000)
    'the limit is 5,000 rows'
    """
    found = load_translations(current_language()).find(None, english)
    return _fill(found, values) if values else str(found)


def sayable(english: str) -> str:
    """Mark a constant for translators, to be given to `say` when it is shown."""
    return english


def catalogue() -> Catalogue:
    """Give each section's entries: a text, a list of texts, or a tuple of plural forms."""
    return _translate_catalogue(current_language())


def spell_number(value: float, form: str = "") -> str:
    """Write a number by a Python format such as ",.1f" or ".0%", with the language's own signs."""
    return format(value, form).translate(_signs(current_language()))


def spell_percent(share: float) -> str:
    """Write a share from 0 to 1 as a whole percentage."""
    return spell_number(share, ".0%")


def spell_day(day: str | date | None) -> str:
    """Name the month, so that no reader can take it for the day: "2 Jan 2027"."""
    if day is None:
        return text("common.undated")
    day = date.fromisoformat(str(day))
    month = locale_of(current_language()).months["format"]["abbreviated"][day.month]
    return text("common.day", day=day.day, month=month, year=day.year)


def spell_month(day: str | date) -> str:
    """Give a day's month and year, such as "May 2027"."""
    day = date.fromisoformat(str(day))
    month = locale_of(current_language()).months["stand-alone"]["wide"][day.month]
    return text("common.month", month=month, year=day.year)


def spell_age(months: int) -> str:
    """Give an age in words, such as "5 y 6 m"."""
    years, rest = divmod(months, 12)
    return text(
        "common.age",
        years=text("common.age_years", count=years),
        months=text("common.age_months", count=rest),
    )


def spell_list(parts: Iterable[object], style: Literal["standard", "or"] = "standard") -> str:
    """Join things as a sentence does: "Ana, Ben and Zoë", or "Ana, Ben or Zoë"."""
    from babel.lists import format_list

    language = current_language()
    british = "en_GB" if language == ENGLISH else language  # no comma before "and"
    return format_list([str(part) for part in parts], style, locale=locale_of(british))


def spell_labelled(label: str, words: str) -> str:
    """Put a label, such as a file's or a field's name, and its colon before some words."""
    return say("{label}: {words}", label=label, words=words)


@cache
def read_english() -> Catalogue:
    """Give `wording.toml` as it is written."""
    import tomllib

    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _translate_catalogue(language: str) -> Catalogue:
    find = load_translations(language).find

    def translate(key: str, entry: Any) -> Any:
        if isinstance(entry, list):
            return [find(key, step) for step in entry]
        return find(key, (entry["one"], entry["other"]) if isinstance(entry, dict) else entry)

    return {
        section: {name: translate(f"{section}.{name}", entry) for name, entry in entries.items()}
        for section, entries in read_english().items()
    }


@cache
def _signs(language: str) -> dict[int, str]:
    if language == ENGLISH:  # the command line, which should not wait for Babel
        return {}
    locale = locale_of(language)
    symbols = locale.number_symbols["latn"]
    percent = locale.percent_formats[None].suffix[0] or "%"
    return str.maketrans({",": symbols["group"], ".": symbols["decimal"], "%": percent})


class _Filler(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, date) and not format_spec:
            return spell_day(value)
        if isinstance(value, float) or (format_spec and hasattr(value, "__float__")):
            return spell_number(value, format_spec)
        return format(value, format_spec)


def _fill(entry: str | tuple[str, ...], values: dict[str, Any]) -> str:
    if isinstance(entry, tuple):
        entry = load_translations(current_language()).choose(entry, values["count"])
    return _Filler().vformat(entry, (), values)
