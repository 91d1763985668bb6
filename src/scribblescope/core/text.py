"""Bytes into text, as editors and spreadsheets save it: UTF-8, UTF-16 or Windows-1252."""

import codecs
import io
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO

import charset_normalizer

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say, sayable

_CHUNK_BYTES = 4_000_000
_NOT_TEXT = sayable("unknown format: this is not text in UTF-8, UTF-16 or Windows-1252")


def decode_text(data: bytes) -> str:
    return "".join(stream_text(io.BytesIO(data)))


def stream_text(stream: IO[bytes]) -> Iterator[str]:
    """Decode a file a few megabytes at a time, in the encoding that it starts in."""
    chunks = iter(partial(stream.read, _CHUNK_BYTES), b"")
    head = next(chunks, b"")
    end = len(head)
    if end == _CHUNK_BYTES:  # do not judge by half a character
        end = next((end for end in range(end, 0, -2) if head[end - 1] < 128), end)
    matches = charset_normalizer.from_bytes(
        head[:end], cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10
    )
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None:
        raise InputError(say(_NOT_TEXT))
    encoding = match.encoding.replace("utf_8", "utf_8_sig")
    try:
        for text in codecs.iterdecode(chain([head], chunks), encoding):
            if "\0" in text:
                raise InputError(say(_NOT_TEXT))
            yield text
    except UnicodeError:
        raise InputError(say("the text changes its encoding part way; save it as UTF-8")) from None
