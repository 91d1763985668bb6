"""Who is looking at a page, and what they have thereby seen.

A page names its person, and sends that name with each answer. The address says who that is, or
else a cookie, which each tab sets to its own name before it asks for another page.
"""

from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import unquote, urlencode

from fastapi import Request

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
