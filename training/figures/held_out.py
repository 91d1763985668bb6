"""Run pages through the product's own path, each with the networks that never saw its fold."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from tqdm import tqdm

from scribblescope.figures.finder import Finder
from scribblescope.figures.locating import Sighting, look_at_page
from scribblescope.figures.network import ItemNetwork
from scribblescope.figures.result import FigureScore
from scribblescope.figures.review import judge
from scribblescope.figures.scorer import MODEL_FILES
from scribblescope.figures.totals import Calibration
from scribblescope.pages.backbone import load_backbone
from scribblescope.pages.model import Page, Pixels
from scribblescope.pages.viewing import view_page
from training.figures.data import Sample
from training.pictures.keeping import keep


def find_folder(work: Path, fold: int) -> Path:
    """Where the model is that never saw a fold. For `NEVER_TRAINED_ON` it is the shipped one."""
    return work / str(fold)


def look_at(
    samples: list[Sample], work: Path, name: str, show: Callable[[Sample], Pixels] = Sample.read
) -> list[Sighting]:
    """What is seen in the picture that `show` makes of each sample. It is kept under `name`."""
    path = work / "seen" / f"{name}.pickle"
    progress = partial(tqdm, samples, name, mininterval=30)
    return keep(path, lambda: [_look(show(one), find_folder(work, one.fold)) for one in progress()])


def score_held_out(
    samples: list[Sample], work: Path, name: str, show: Callable[[Sample], Pixels] = Sample.read
) -> list[FigureScore]:
    """As `look_at`, and judged with each fold's own calibration."""
    folders = [find_folder(work, sample.fold) for sample in samples]
    fitted = {
        one: Calibration.parse((one / "calibration.json").read_bytes()) for one in set(folders)
    }
    sightings = zip(look_at(samples, work, name, show), folders, strict=True)
    return [judge(seen, fitted[folder], "", paper=False) for seen, folder in sightings]


def _look(pixels: Pixels, folder: Path) -> Sighting:
    seen = look_at_page(*_open(folder), view_page(Page(1, pixels)))
    nothing = pixels[:1, :1].copy()  # the pictures would fill the memory, and are not judged
    view = replace(seen.view, page=Page(1, nothing), pixels=nothing)
    return replace(seen, view=view, figure=seen.figure and replace(seen.figure, pixels=nothing))


@cache
def _open(folder: Path) -> tuple[Finder, ItemNetwork]:
    finder, *items = ((folder / name).read_bytes() for name in MODEL_FILES[1:])
    return Finder(load_backbone(), finder), ItemNetwork(load_backbone(), *items)
