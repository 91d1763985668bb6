"""The Results page: the study's summary, with its figures."""

import shutil
import threading
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response
from pydantic import BaseModel, BeforeValidator

from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.export.disclosure import Disclosure
from scribblescope.export.summary import spelling
from scribblescope.export.summary.choosing import Options, list_choices
from scribblescope.export.summary.measures import CLASS_NAMES, COUNTED
from scribblescope.export.summary.result import Summary
from scribblescope.study.store.database import NotFoundError, Study
from scribblescope.web.rendering import page
from scribblescope.web.routes.files import send_file
from scribblescope.web.state import CurrentStudy

router = APIRouter()

_BANDS = (3, 6, 12, 24)
_STYLES_ONLY = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}


class Choice(BaseModel):
    """The page's form. Each of `where` is `column=value`, or empty."""

    by: str = ""
    where: list[str] = []
    band: int = 12
    min_size: Annotated[float, BeforeValidator(lambda typed: typed or 0)] = 0
    sure_only: bool = False
    figure: str = ""

    @property
    def options(self) -> Options:
        pairs = (condition.partition("=") for condition in self.where if condition)
        where = {name: (value,) for name, _, value in pairs}
        by = (self.by,) if self.by else ()
        return Options(by, where, self.band, self.min_size, self.sure_only)

    @property
    def query(self) -> str:
        return urlencode(self.model_dump(exclude={"figure"}, exclude_defaults=True), doseq=True)


@dataclass
class _Latest:
    """The last summary made. A page asks for it again with each of its figures."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    key: object = None
    summary: Summary | None = None

    def of(self, study: Study, choice: Choice) -> Summary:
        with self.lock:
            if (key := (study.stamp(), choice.options)) != self.key or self.summary is None:
                self.summary, self.key = Summary(study, choice.options), key
            return self.summary


_latest = _Latest()
Chosen = Annotated[Choice, Query()]


@router.get("/results")
def results_page(request: Request, study: CurrentStudy, choice: Chosen) -> Response:
    summary, problem = None, None
    try:
        summary = _latest.of(study, choice)
    except InputError as error:
        problem = str(error)
    panels = summary.panels if summary else {}
    menus: dict[str, list[tuple[str, str]]] = {"kinds": [], "classes": [], "others": []}
    for name, series in panels.items():
        menu = "classes" if name in CLASS_NAMES else "kinds" if name in COUNTED else "others"
        menus[menu].append((name, series[0].measure.subject))
    figure = next((name for name in (choice.figure, "lines", *panels) if name in panels), None)
    return page(
        request,
        "results.html",
        choice=choice,
        choices=list_choices(Disclosure(study, identifying=False)),
        bands=_BANDS,
        summary=summary,
        problem=problem,
        menus=menus,
        figure=figure,
        spelling=spelling,
    )


@router.get("/results/{name}.svg")
def figure(study: CurrentStudy, name: str, choice: Chosen) -> Response:
    summary = _latest.of(study, choice)
    if name not in summary.figures:
        raise NotFoundError(text("error.not_found"))
    with _latest.lock:  # Matplotlib draws one figure at a time
        picture = summary.plot(name).to_svg()
    return Response(picture, headers=_STYLES_ONLY, media_type="image/svg+xml")


@router.post("/results/download")
def download(study: CurrentStudy, choice: Chosen) -> Response:
    summary = _latest.of(study, choice)

    def write(archive: Path) -> None:
        with _latest.lock:
            summary.save(folder := archive.with_suffix(""))
        shutil.make_archive(str(folder), "zip", folder)

    return send_file(study, f"scribblescope-results-{date.today()}.zip", write)
