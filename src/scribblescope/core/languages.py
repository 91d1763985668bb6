"""Which language is being spoken: English, unless a request or a report asks for another.

A language is on offer once it has a gettext catalogue in `locale/`, such as `es.po`.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

ENGLISH = "en"
LOCALE_FOLDER = Path(__file__).with_name("locale")

_WISH = r"(?i)\s*([a-z]+)(?:-([\w-]+))?\s*(?:;\s*q=(\d(?:\.\d*)?))?\s*"
_current = ContextVar("language", default=ENGLISH)


@cache
def list_languages() -> tuple[str, ...]:
    """The codes of the languages on offer, English first."""
    return (ENGLISH, *sorted(file.stem for file in LOCALE_FOLDER.glob("*.po")))


def current_language() -> str:
    """The code of the language in which this thread or task words things."""
    return _current.get()


@contextmanager
def speaking(language: str | None) -> Iterator[None]:
    """Word everything inside the block in `language`. One that is not on offer changes nothing.

    >>> with speaking("fr"):
    ...     current_language()
    'fr'
    """
    token = _current.set(language if language and language in list_languages() else _current.get())
    try:
        yield
    finally:
        _current.reset(token)


def choose_language(accepted: str) -> str:
    """Give the language on offer that a browser's Accept-Language header likes best.

    >>> choose_language("de-CH, pt-PT;q=0.8, en;q=0.5")
    'pt'
    """
    wishes = [wish for part in accepted.split(",") if (wish := re.fullmatch(_WISH, part))]
    weighed = [(float(wish[3] or 1), wish[1].lower(), (wish[2] or "").upper()) for wish in wishes]
    for weight, language, region in sorted(weighed, key=lambda wish: -wish[0]):
        for code in (f"{language}_{region}", language):
            if weight and code in list_languages():
                return code
    return ENGLISH


@cache
def locale_of(language: str) -> "Locale":
    """Babel's facts about a language: its name, its months and how it writes numbers."""
    from babel import Locale

    return Locale.parse(language)


def name_language(language: str) -> str:
    """Give a language's name for itself, such as "Español"."""
    name = locale_of(language).display_name or language
    return name[0].upper() + name[1:]


def language_tag() -> str:
    """The current language as HTML's `lang` wants it."""
    return current_language().replace("_", "-")
