"""The older encodings in which spreadsheets save text. Only a reader of the names can choose."""

import codecs
import re
from contextlib import suppress

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say
from scribblescope.tables.sheets import is_workbook

ENCODINGS = (
    *("cp1252", "mac_roman", "cp850", "cp1250", "cp1257", "cp1254", "cp1251", "cp1253"),
    *("cp1256", "cp1255", "cp1258", "cp874", "gb18030", "cp950", "cp932", "cp949"),
)
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_CELL_ENDS = re.compile(r'[,;\t|"\r\n]+')


def list_readings(data: bytes) -> dict[str, str]:
    """Give some of a table's cells as each of `ENCODINGS` reads them, the most usual first.

    Encodings that fail, or give the same text as an earlier one, are left out. There are none for
    a workbook or Unicode text, which leave no doubt.

    >>> list_readings("code;name\\n1;Rūta".encode("cp1257"))["cp1257"]
    'Rūta'
    """
    if is_workbook(data) or data.startswith(_UTF16_MARKS) or b"\0" in data:
        return {}
    with suppress(UnicodeError):
        data.decode()
        return {}
    texts: dict[str, str] = {}
    for encoding in ENCODINGS:
        with suppress(UnicodeError):
            texts.setdefault(data.decode(encoding), encoding)
    return {encoding: _sample(text) for text, encoding in texts.items()}


def to_unicode(data: bytes, encoding: str) -> bytes:
    """Turn text in any encoding that Python names into UTF-8."""
    try:
        return data.decode(encoding).encode()
    except LookupError:
        raise InputError(say("no encoding is called {name}", name=encoding)) from None
    except UnicodeError:
        raise InputError(say("the text is not in {name}", name=encoding)) from None


def _sample(text: str) -> str:
    """The cells with the most letters that depend on the encoding."""
    cells = dict.fromkeys(c.strip()[:30] for c in _CELL_ENDS.split(text) if not c.isascii())
    return ", ".join(sorted(cells, key=lambda cell: sum(map(str.isascii, cell)) - len(cell))[:3])
