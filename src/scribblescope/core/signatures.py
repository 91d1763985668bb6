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


def is_pdf(head: bytes) -> bool:
    """A PDF's header may come anywhere in its first 1,024 bytes, unless those begin a picture."""
    return b"%PDF-" in head[:1024] and not (picture_type(head) or "").startswith("image/")


def picture_type(head: bytes) -> str | None:
    """The media type of the picture or PDF that starts with `head`, or None for anything else."""
    return next((kind for kind, start in _PICTURES.items() if re.match(start, head, re.S)), None)
