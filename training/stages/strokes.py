"""Real strokes, named by the stroke classifier, and the whole drawings that they belong to."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.ink.geometry import Paths, Polyline, arc_length, extent, respace
from scribblescope.scribbles.classifier import MODEL_FOLDER, Classifier
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.stages.definitions import KIND_NAMES, KINDS
from training.pictures.keeping import keep
from training.scribbles.data import Record, read, to_path
from training.stages.data import count_votes, read_model_labels

# What can be recognised in nearly any drawing of it, unlike a pond or a pillow.
_SUBJECTS = """
airplane alarm_clock ambulance angel ant apple axe banana bear bed bee bicycle bird boat book
bottle bowl bus butterfly cactus cake camel camera candle car carrot castle cat chair church
clock couch cow crab crocodile crown cup dog dolphin dragon duck elephant eyeglasses face fish
flamingo flower foot fork frog giraffe guitar hammer hand hat hedgehog helicopter horse house
ice_cream kangaroo key lamp lion lobster mermaid monkey motorbike mouse mushroom octopus owl
palm_tree panda parrot pear penguin person phone piano pig pineapple rabbit raccoon rhinoceros
scissors shark sheep shoe snail snowman spider squirrel strawberry swan t-shirt teapot tiger
tractor train tree truck TV umbrella watch whale zebra
"""
SUBJECTS = [name.replace("_", " ") for name in _SUBJECTS.split()]
_SAME_SUBJECT = {
    "bike": "bicycle",
    "cell phone": "phone",
    "coffee cup": "cup",
    "floor lamp": "lamp",
    "mug": "cup",
    "sailboat": "boat",
    "smiley face": "face",
    "teddy-bear": "bear",
    "television": "TV",
    "wine bottle": "bottle",
    "wristwatch": "watch",
    "school bus": "bus",
    "police car": "car",
    "pickup truck": "truck",
    "firetruck": "truck",
    "yoga": "person",
}
_KIND_OF_CLASS = np.array([[one.id in kind.classes for kind in KINDS] for one in CLASSES], float)
_DOT = 0.02  # of a drawing's longer side
_SURE = 0.8
_TANGLED = 3.5  # a stroke's length over its extent
_MOST_TANGLES = 5000


@dataclass(frozen=True)
class Mark:
    """A stroke, and the probability (8,) that it is of each kind. They sum to 1 or less."""

    path: Polyline
    kinds: Floats


@dataclass(frozen=True)
class Sketch:
    """A whole drawing, with the probability (4,) of each stage. An `exact` one is never bent."""

    marks: list[Mark]
    stages: Floats
    prompt: str = ""
    exact: bool = False


@dataclass(frozen=True)
class Stock:
    """`scribbles` by kind and closed `outlines`; whole drawings by `children` and by `players`.

    `unjudged` are drawings by either whose stage is not known.
    """

    scribbles: dict[str, list[Polyline]]
    outlines: list[Polyline]
    children: list[Sketch]
    players: list[Sketch]
    unjudged: list[Sketch]


def find_subject(prompt: str) -> int | None:
    name = _SAME_SUBJECT.get(prompt, prompt)
    return SUBJECTS.index(name) if name in SUBJECTS else None


def load_stock(folder: Path, work: Path) -> Stock:
    """Sort the strokes of a data folder, unless `work` has them already."""
    return keep(work / "stock.pickle", lambda: _gather(folder))


def _gather(folder: Path) -> Stock:
    classifier = Classifier.load(MODEL_FOLDER)
    labelled = read(folder, "labelled")
    records = [*labelled, *read(folder, "ambiguous"), *read(folder, "unlabelled")]
    drawings: dict[tuple[str, str, str], list[Record]] = defaultdict(list)
    for record in records:
        drawings[record["source"], record["group"], record["prompt"]].append(record)

    def name(paths: list[Polyline], dot: Floats | float) -> list[Mark]:
        sizes = np.array([extent(path) for path in paths]) / dot
        kinds = classifier.judge_strokes(Paths.of(paths), sizes)[0] @ _KIND_OF_CLASS
        return list(map(Mark, paths, kinds))

    votes = {}
    for source, group, prompt in drawings:
        if source == "children":
            votes[source, group, prompt] = read_model_labels().get(f"strokes/{group}/{prompt}", "")
        elif source == "quickdraw-raw":
            votes[source, group, prompt] = "" if find_subject(prompt) is None else "4"
    paths = {key: list(map(to_path, drawings[key])) for key in votes}
    paths = {key: own for key, own in paths.items() if extent(np.concatenate(own))}
    dots = [_DOT * extent(np.concatenate(own)) + 1e-6 for own in paths.values() for _ in own]
    named = name([path for own in paths.values() for path in own], np.array(dots))
    stream = iter(named)
    sketches: dict[str, list[Sketch]] = defaultdict(list)
    for key, own in paths.items():
        sketches[key[0] if votes[key] else "unjudged"].append(
            Sketch([next(stream) for _ in own], count_votes(votes[key]), key[2])
        )

    large = [path for path in map(to_path, records) if extent(path) > 60]
    tangles = [path for path in large if arc_length(path)[-1] > _TANGLED * extent(path)]
    named += name(tangles[:: len(tangles) // _MOST_TANGLES + 1], 1)
    named += [Mark(to_path(record), _KIND_OF_CLASS[record["label"]]) for record in labelled]
    named = [mark for mark in named if extent(mark.path) > 40]
    return Stock(
        scribbles={
            kind: [mark.path for mark in named if mark.kinds[index] > _SURE]
            for index, kind in enumerate(KIND_NAMES)
        },
        outlines=[m.path for m in named if m.kinds.sum() < 1 - _SURE and is_outline(m.path)],
        children=sketches["children"],
        players=sketches["quickdraw-raw"],
        unjudged=sketches["unjudged"],
    )


def is_outline(path: Polyline) -> bool:
    """Whether a stroke goes once round an area too plain to depict anything."""
    size = extent(path)
    if size < 20 or abs(path[0] - path[-1]) > 0.25 * size:
        return False
    even = respace(path[None], 60)[0]
    points = np.column_stack([even.real, even.imag]).astype(np.float32)
    hull = cv2.convexHull(points)
    area = cv2.contourArea(hull)
    once = arc_length(even)[-1] < 1.3 * cv2.arcLength(hull, True)
    return bool(once and area > 0.15 * size**2 and cv2.contourArea(points) > 0.72 * area)
