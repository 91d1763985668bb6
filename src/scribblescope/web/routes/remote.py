"""Sending the blind sample to a rater as one file, and taking in the answers that come back."""

from urllib.parse import urlencode

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, Response

from scribblescope.core.errors import InputError
from scribblescope.core.tasks import RatedTask
from scribblescope.core.wording import say, text
from scribblescope.scribbles.class_pictures import class_picture
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.study.rating import remote
from scribblescope.study.records.images import as_address
from scribblescope.web.one_file import inline_script, inline_styles
from scribblescope.web.rendering import render, wording_for_scripts
from scribblescope.web.routes.review import FOLLOWS
from scribblescope.web.state import CurrentStudy, FileBody

router = APIRouter()


@router.post("/api/validate/{task}/file")
def rating_file(study: CurrentStudy, task: RatedTask) -> Response:
    if not (cases := remote.pack_sample(study, task)):
        raise InputError(text("remote.nothing"))
    data = {
        "format": remote.FORMAT,
        "sample": remote.name_sample(study, task),
        "cases": [
            {"tag": c.tag, "picture": as_address(c.picture), "share": c.share} for c in cases
        ],
        "classes": [say(entry.name) for entry in CLASSES],
        "follows": FOLLOWS,
    }
    html = render(
        "validate/remote.html",
        task=task,
        data=data | wording_for_scripts(),
        css=inline_styles("base", "controls", "layout", "validation", "review", "stages"),
        script=inline_script(f"remote_{task}"),
        class_pictures=[as_address(class_picture(entry.id).encode()) for entry in CLASSES],
    )
    disposition = f'attachment; filename="rate-{task}.html"'
    return HTMLResponse(html, headers={"Content-Disposition": disposition})


@router.post("/api/validate/{task}/returned")
def take_answers(study: CurrentStudy, task: RatedTask, content: FileBody) -> dict[str, str]:
    name, outcomes = remote.take_answers(study, task, content)
    counts = {str(outcome): count for outcome, count in outcomes.items()}
    return {"go": f"/validate/{task}/sample?{urlencode({'returned_by': name, **counts})}"}
