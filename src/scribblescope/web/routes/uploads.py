"""Taking in photos and scans, from this computer or from a joined device."""

from fastapi import APIRouter, HTTPException, Request

from scribblescope.core.wording import text
from scribblescope.study.records.imports import Imported
from scribblescope.study.records.picture_import import add_pictures
from scribblescope.study.records.visits import Visit
from scribblescope.web.state import CurrentStudio, FileBody, Json, device_of

router = APIRouter()


@router.post("/api/pictures")
def upload_pictures(
    request: Request,
    studio: CurrentStudio,
    data: FileBody,
    name: str,
    child: int | None = None,
    on_paper: bool = True,
) -> Json:
    if child is not None and device_of(request):
        raise HTTPException(403, text("devices.not_yours"))
    visit = Visit.model_validate(dict(request.query_params))
    added = add_pictures(studio.study, data, name, visit, child_id=child, on_paper=on_paper)
    studio.worker.wake()
    return describe_upload(added)


def describe_upload(added: Imported) -> Json:
    """Say what became of a file. `attention` asks the page to keep that on show."""
    parts = [text("upload.added", count=len(added.ids))] if added.ids else []
    parts += [text("upload.matched", count=added.matched)] if added.matched else []
    parts += [text("upload.repeats", count=added.repeats)] if added.repeats else []
    parts += [text("upload.others", codes=", ".join(added.others))] if added.others else []
    parts += [text("upload.undated")] if added.undated else []
    parts += [text("upload.note", note=note) for note in added.notes]
    attention = added.repeats or added.notes or added.others or added.undated
    return {"message": " ".join(parts), "attention": bool(attention)}
