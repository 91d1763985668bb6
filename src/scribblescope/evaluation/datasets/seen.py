"""Which samples the shipped models learned from, known by their content under any name."""

from functools import cache
from hashlib import file_digest, sha256
from pathlib import Path

import numpy as np

from scribblescope.ink.model import Stroke

FINGERPRINTS = Path(__file__).with_name("seen.bin")
"""Written by `training.fingerprints`. No drawing can be recovered from it."""

_BYTES = 6
_FEWEST_POINTS = 4  # two people may well tap the same pixel


def fingerprint_stroke(stroke: Stroke) -> bytes | None:
    if len(stroke) < _FEWEST_POINTS:
        return None
    return sha256(np.rint([stroke.x, stroke.y]).astype("<i8").tobytes()).digest()[:_BYTES]


def fingerprint_file(path: Path) -> bytes:
    with path.open("rb") as stream:
        return file_digest(stream, sha256).digest()[:_BYTES]


def was_seen(fingerprint: bytes | None) -> bool:
    return fingerprint in _shipped()


@cache
def _shipped() -> frozenset[bytes]:
    joined = FINGERPRINTS.read_bytes()
    return frozenset(joined[at : at + _BYTES] for at in range(0, len(joined), _BYTES))
