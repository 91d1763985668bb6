"""What kind of file some bytes begin, whatever the file is called."""

import re

SQLITE = b"SQLite format 3\0"

_PICTURES = {
    "image/png": rb"\x89PNG",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/webp": rb"RIFF....WEBP",
    "image/avif": rb"....ftypavi",
    "image/heif": rb"....ftyp(hei|hev|mif|msf)",
    "image/tiff": rb"II\*\0|MM\0\*",
    "image/gif": rb"GIF8",
    "application/pdf": rb"%PDF",
}


def picture_type(head: bytes) -> str | None:
    """The media type of the picture or PDF that starts with `head`, or None for anything else."""
    return next((kind for kind, start in _PICTURES.items() if re.match(start, head, re.S)), None)
