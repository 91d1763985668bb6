"""Who is looking at a page, and what they have thereby seen.

A page names its person, and sends that name with each answer. The address says who that is, or
else a cookie, which each tab sets to its own name before it asks for another page.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlencode

from fastapi import Request

from scribblescope.study.rating.sampling import list_sample
from scribblescope.study.rating.stages import list_withheld
from scribblescope.study.records.authors import Subject, note_seen
from scribblescope.study.records.fields import MAX_TEXT, Form, Line, one_line
from scribblescope.study.store.database import StorageError


class Signed(Form):
    """A form that carries the name which its page showed."""

    rater: Line


def rater_of(request: Request) -> str:
    name = request.query_params.get("rater", unquote(request.cookies.get("rater", "")))
    return one_line(name[:MAX_TEXT])


def address_for(rater: str, path: str, **query: object) -> str:
    """Give a page's address for one person, such as `/scoring?rater=AB`."""
    return f"{path}?{urlencode({'rater': rater, **query})}"


def note_shown(request: Request, subjects: Iterable[Subject]) -> None:
    """Record that this page shows its viewer the answers to these."""
    if name := rater_of(request):
        with suppress(StorageError):  # a study that cannot be written can still be read
            note_seen(request.app.state.studio.study, name, subjects)


def screen_stages(request: Request, drawings: Iterable[Mapping[str, Any]]) -> set[int]:
    """For a list that gives these drawings' stages, say which of them it must withhold.

    A stage is the whole answer, so a glance at a list would end a blind rating. The sampled ones
    that are shown are those that the viewer has rated, and their answers are then final.
    """
    study, viewer = request.app.state.studio.study, rater_of(request)
    listed = {drawing["id"] for drawing in drawings if drawing["staging"]}
    sample = list_sample(study, "stages", viewer) if listed else []
    note_shown(request, [e.subject for e in sample if e.answered and e.subject.key in listed])
    return list_withheld(study, viewer) & listed
