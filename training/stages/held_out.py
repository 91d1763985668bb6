"""Run pages through the product's own path, each with the network that never saw its fold."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from tqdm import tqdm

from scribblescope.figures.finder import Finder
from scribblescope.pages.backbone import load_backbone
from scribblescope.pages.model import Page, Pixels
from scribblescope.pages.viewing import view_page
from scribblescope.stages.network import StageNetwork
from scribblescope.stages.result import DrawingStage
from scribblescope.stages.review import Calibration, Sighting, judge, look_at_page
from scribblescope.stages.stager import FINDER, MODEL_FILES
from training.figures.held_out import find_folder
from training.pictures.keeping import keep
from training.stages.data import Sample

Show = Callable[[Sample], Pixels]


def look_at(
    samples: list[Sample], work: Path, name: str, show: Show = Sample.read
) -> list[Sighting]:
    """What is seen in the picture that `show` makes of each sample. It is kept under `name`."""

    def look(sample: Sample) -> Sighting:
        networks = _open(find_folder(work, sample.fold))
        seen = look_at_page(*networks, view_page(Page(1, show(sample))))
        speck = seen.window[:1, :1].copy()  # whole pictures would fill the memory
        return replace(
            seen, view=replace(seen.view, page=Page(1, speck), pixels=speck), window=speck
        )

    def look_at_fold(fold: int) -> Iterator[Sighting]:
        own = [sample for sample in samples if sample.fold == fold]
        path = work / "seen" / f"stages-{name}-{fold}.pickle"
        return iter(keep(path, lambda: list(map(look, tqdm(own, name, mininterval=30)))))

    seen = {fold: look_at_fold(fold) for fold in {sample.fold for sample in samples}}
    return [next(seen[sample.fold]) for sample in samples]


def stage_held_out(
    samples: list[Sample], work: Path, name: str, show: Show = Sample.read
) -> list[DrawingStage]:
    """As `look_at`, and judged with each fold's own calibration."""
    files = (find_folder(work, sample.fold) / MODEL_FILES[1] for sample in samples)
    return [
        judge(seen, Calibration.parse(file.read_bytes()), "")
        for seen, file in zip(look_at(samples, work, name, show), files, strict=True)
    ]


@cache
def _open(folder: Path) -> tuple[Finder, StageNetwork]:
    backbone, graph = load_backbone(), (folder / MODEL_FILES[0]).read_bytes()
    return Finder(backbone, FINDER.read_bytes()), StageNetwork(backbone, graph)
