"""Taking in photos and scans, from this computer or from a joined device."""

import io
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import APIRouter, HTTPException, Request
from pydantic import BeforeValidator

from scribblescope.core.archives import is_archive, walk_archive
from scribblescope.core.errors import InputError
from scribblescope.core.wording import spell_labelled, text
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.imports import Imported
from scribblescope.study.records.picture_import import add_pictures
from scribblescope.study.records.pictures import preview
from scribblescope.study.records.visits import Visit
from scribblescope.study.store.database import Study
from scribblescope.web.state import CurrentStudio, FileBody, Json, device_of

router = APIRouter()

_SHOWN = 40  # pages of one file, on a phone
_NAMED = 30  # refused files of one ZIP


@router.post("/api/pictures")
def upload_pictures(
    request: Request,
    studio: CurrentStudio,
    data: FileBody,
    name: str,
    child: int | None = None,
    on_paper: Annotated[bool | None, BeforeValidator(lambda said: said or None)] = None,
    free: bool = False,
) -> Json:
    if child is not None and device_of(request):
        raise HTTPException(403, text("devices.not_yours"))
    visit = Visit.model_validate(dict(request.query_params))
    add = partial(
        add_pictures,
        studio.study,
        visit=visit,
        child_id=child,
        on_paper=on_paper,
        free=free,
        stored=studio.worker.wake,
    )
    answer = take_upload(data, name, add)
    if free and child:
        answer["go"] = f"/children/{child}"
    if device_of(request):
        answer["pages"] = [_show(studio.study, number) for number in answer["ids"][-_SHOWN:]]
    return answer


def _show(study: Study, drawing_id: int) -> Json:
    """Give a phone its own photo back, small, and whether it found a child but never which."""
    drawing = get_drawing(study, drawing_id)
    picture = b64encode(preview(study, drawing)).decode()
    return {"picture": f"data:image/jpeg;base64,{picture}", "matched": bool(drawing["child_id"])}


def take_upload(data: bytes, name: str, add: Callable[[bytes, str], Imported]) -> Json:
    """Add a file, or each file of a ZIP as if it had come alone, and say what became of it."""
    if not is_archive(stream := io.BytesIO(data)):
        return _describe(add(data, name), [])
    parts, refused = [], []
    for member in walk_archive(stream, name):
        try:
            if isinstance(member, InputError):
                raise member
            parts.append(part := add(member.data, member.name))
            refused += [spell_labelled(member.name, part.fault)] if part.fault else []
        except InputError as error:
            refused.append(str(error))
    if not parts:
        raise InputError(_list_refused(refused), name)
    together = Imported(
        [number for part in parts for number in part.ids],
        sum(part.repeats for part in parts),
        tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        sum(part.matched for part in parts),
        tuple(dict.fromkeys(code for part in parts for code in part.others)),
        any(part.undated for part in parts),
        sum(part.paperless for part in parts),
    )
    return _describe(together, refused)


def _list_refused(causes: list[str]) -> str:
    shown = "; ".join(causes[:_NAMED]) + "; …" * (len(causes) > _NAMED)
    return text("upload.refused", count=len(causes), causes=shown)


def _describe(added: Imported, refused: list[str]) -> Json:
    """Say what became of a file. `attention` asks the page to keep that on show."""
    parts = [text("upload.added", count=len(added.ids))] if added.ids else []
    parts += [text("upload.matched", count=added.matched)] if added.matched else []
    parts += [text("upload.repeats", count=added.repeats)] if added.repeats else []
    parts += [text("upload.others", codes=", ".join(added.others))] if added.others else []
    parts += [text("upload.undated")] if added.undated else []
    parts += [text("upload.paperless", count=added.paperless)] if added.paperless else []
    parts += [text("upload.note", note=note) for note in added.notes]
    parts += [added.fault] if added.fault else []
    parts += [_list_refused(refused)] if refused else []
    attention = refused or added.repeats or added.notes or added.others or added.undated
    return {
        "message": " ".join(parts),
        "attention": bool(attention or added.paperless or added.fault),
        "ids": added.ids,
        "matched": added.matched,
    }
