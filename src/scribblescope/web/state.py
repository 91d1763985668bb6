"""What one running studio holds, and how a route gets at it."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import Depends, Request

from scribblescope.study.store.database import Study
from scribblescope.web.devices import Device, Devices
from scribblescope.web.dropped import DroppedFiles
from scribblescope.web.keys import Keys
from scribblescope.web.live import Live
from scribblescope.web.worker import Tuner, Worker


@dataclass
class Studio:
    study: Study
    keys: Keys
    worker: Worker = field(init=False)
    tuner: Tuner = field(init=False)
    live: Live = field(default_factory=Live)
    devices: Devices = field(init=False)
    dropped: DroppedFiles | None = None

    def __post_init__(self) -> None:
        self.worker, self.tuner = Worker(self.study), Tuner(self.study)
        self.devices = Devices(self.keys)

    def recall_pages(self) -> None:
        """End every recording, after a backup has taken the study's place."""
        self.devices.recall_pages()
        self.live.recall_pages()


def device_of(request: Request) -> Device | None:
    """Give the joined device that is asking, or None for the studio's own computer."""
    device: Device | None = request.scope.get("device")
    return device


async def _studio(request: Request) -> Studio:
    studio: Studio = request.app.state.studio
    return studio


async def _study(request: Request) -> Study:
    return (await _studio(request)).study


async def _body(request: Request) -> bytes:
    return await request.body()


Json = dict[str, Any]  # what a route sends to a page's script

CurrentStudio = Annotated[Studio, Depends(_studio)]
CurrentStudy = Annotated[Study, Depends(_study)]
FileBody = Annotated[bytes, Depends(_body)]
