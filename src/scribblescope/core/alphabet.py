"""Names in the order in which people look for them, and found without typing their accents."""

import unicodedata

from scribblescope.core.files import natural_key
from scribblescope.core.languages import current_language

# Letters that Unicode does not split into a plain letter and a mark.
_LETTERS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "\u0131": "i"}
)


def plain_letters(words: str) -> str:
    """Drop capitals and accents, for a search.

    >>> plain_letters("Zoë Œuvray")
    'zoe oeuvray'
    """
    if words.isascii():
        return words.lower()
    split = unicodedata.normalize("NFKD", words).casefold()
    return "".join(char for char in split if not unicodedata.combining(char)).translate(_LETTERS)


def alphabetical(name: str) -> tuple[list[str | int], str]:
    """A sort key: accents only break ties, 2B precedes 10A, and in Spanish ñ follows n.

    >>> sorted(["Zoe", "Élodie", "ana"], key=alphabetical)
    ['ana', 'Élodie', 'Zoe']
    """
    letters = unicodedata.normalize("NFC", name.casefold())
    spelt = letters.replace("ñ", "n~") if current_language().startswith("es") else letters
    return natural_key(plain_letters(spelt)), letters
