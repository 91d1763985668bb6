"""Which pictures and strokes may go out without names.

No program can promise that a crop shows no name, so a picture goes out only once a person has seen
it and said so. What they approve is those very bytes: a picture that changes is held back again.
"""

from collections.abc import Mapping
from hashlib import sha256

from scribblescope.study.records.pictures import figure_alone
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import DrawingRow, StrokeRow


def may_share(stroke: StrokeRow) -> bool:
    """Whether a stroke may go out. People exclude the strokes of a written name."""
    return stroke["left_out"] != "excluded"


def picture_to_share(study: Study, drawing: DrawingRow) -> tuple[bytes, str]:
    """Give the picture that would go out, and its digest."""
    picture = figure_alone(study, drawing)
    return picture, sha256(picture).hexdigest()


def approved_digest(study: Study, drawing_id: int) -> str | None:
    found = "SELECT digest FROM shared_pictures WHERE drawing_id = ?"
    digest: str | None = study.value(found, drawing_id)
    return digest


def approved_picture(study: Study, drawing: DrawingRow) -> bytes | None:
    """Give a page's figure if it may go out. An excluded page never may."""
    if drawing["excluded"] or not (approved := approved_digest(study, drawing["id"])):
        return None
    picture, digest = picture_to_share(study, drawing)
    return picture if digest == approved else None


def approve_pictures(study: Study, digests: Mapping[int, str | None]) -> None:
    """By drawing, note the digest of the picture that a person approved, or None to hold it."""
    with study.transaction():
        for drawing_id, digest in digests.items():
            study.run("DELETE FROM shared_pictures WHERE drawing_id = ?", drawing_id)
            if digest:
                found = "INSERT INTO shared_pictures SELECT id, ? FROM drawings WHERE id = ?"
                study.run(found, digest, drawing_id)
