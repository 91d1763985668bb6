"""Reading a language's gettext catalogue. The `.po` file is read as it is, with no compiling."""

from functools import cache
from typing import NamedTuple

from scribblescope.core import languages

English = str | tuple[str, str]  # a message, or its singular and plural

_COUNTS = range(200)  # past 100, every language's rule looks at the last two digits only


class Translations(NamedTuple):
    """One language's messages, by their key (None for those in the code) and their English.

    `plurals[n]` is the number of the form that suits n things, for n under 200.
    """

    messages: dict[tuple[str | None, English], str | tuple[str, ...]]
    plurals: tuple[int, ...]

    def find(self, key: str | None, english: English) -> str | tuple[str, ...]:
        """Give the translation, or the English if there is none of just these words."""
        if found := self.messages.get((key, english)):
            return found
        if isinstance(english, str):
            return english
        return tuple(english[form != self.plurals[1]] for form in range(max(self.plurals) + 1))

    def choose(self, forms: tuple[str, ...], count: float) -> str:
        """Give the form that suits `count` things."""
        if count != int(count):
            return forms[-1]
        whole = abs(int(count))
        return forms[self.plurals[whole if whole < 100 else 100 + whole % 100]]


@cache
def load_translations(language: str) -> Translations:
    """Read a catalogue, without the messages that are unfinished or marked as needing work."""
    if language == languages.ENGLISH:
        return Translations({}, tuple(int(count != 1) for count in _COUNTS))
    from gettext import c2py

    from babel.messages.pofile import read_po

    with (languages.LOCALE_FOLDER / f"{language}.po").open("rb") as stream:
        catalogue = read_po(stream)
    messages: dict[tuple[str | None, English], str | tuple[str, ...]] = {}
    for message in catalogue:
        english, words = message.id, message.string
        if not (english and words) or message.fuzzy:  # the file's header has no English
            continue
        if isinstance(english, str):
            messages[message.context, english] = str(words)
        elif all(words):
            messages[message.context, (english[0], english[1])] = tuple(words)
    return Translations(messages, tuple(map(c2py(catalogue.plural_expr), _COUNTS)))
