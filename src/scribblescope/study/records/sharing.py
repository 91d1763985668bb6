"""Which pictures and strokes may go out without names.

No program can promise that a crop shows no name, so a picture goes out only once a person has seen
it and said so. What they approve is those very bytes: a picture that changes is held back again.
"""

from collections.abc import Iterable, Mapping
from hashlib import sha256

from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.pictures import figure_alone
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import DrawingRow, StrokeRow

_PRINTED = "sheets printed"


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


def note_sheets_printed(study: Study) -> None:
    """Remember that pages may now bear a printed name."""
    if not study.setting(_PRINTED):
        study.set_setting(_PRINTED, "1")


def list_unwiped(study: Study, drawing_ids: Iterable[int]) -> set[int]:
    """Give those of these pictures in which a sheet's printed name may stand, unseen by anyone.

    A name is wiped along with its mark. So where sheets are in use, a page on which no mark was
    found may be one whose mark was torn or drawn over, until a person approves its picture.
    """
    marked = "SELECT 1 FROM pictures WHERE marks != '[]' LIMIT 1"
    if not (study.setting(_PRINTED) or study.value(marked)):
        return set()
    bare = "SELECT 1 FROM pictures WHERE drawing_id = ? AND marks = '[]'"
    return {
        number
        for number in drawing_ids
        if study.value(bare, number) and not approved_picture(study, get_drawing(study, number))
    }


def approve_pictures(study: Study, digests: Mapping[int, str | None]) -> None:
    """By drawing, note the digest of the picture that a person approved, or None to hold it."""
    with study.transaction():
        for drawing_id, digest in digests.items():
            study.run("DELETE FROM shared_pictures WHERE drawing_id = ?", drawing_id)
            if digest:
                found = "INSERT INTO shared_pictures SELECT id, ? FROM drawings WHERE id = ?"
                study.run(found, digest, drawing_id)
