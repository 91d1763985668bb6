"""Bytes into text."""

import charset_normalizer

from scribblescope.core.errors import InputError


def decode_text(data: bytes) -> str:
    """Decode what editors and spreadsheets save: UTF-8, UTF-16 or Western Windows text."""
    match = charset_normalizer.from_bytes(
        data, cp_isolation=["ascii", "utf_8", "utf_16", "cp1252"], threshold=10
    ).best()
    if match is None or "\0" in str(match):
        raise InputError("unknown format: this is not text in UTF-8, UTF-16 or Windows-1252")
    return str(match)
