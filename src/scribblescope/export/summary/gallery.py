"""Examples of each class, from the study's own strokes."""

from dataclasses import dataclass

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.export.summary.pools import Sample
from scribblescope.study.records.strokes import find_stroke
from scribblescope.study.store.database import Study

PER_CLASS = 10


@dataclass(frozen=True)
class Example:
    x: Floats
    y: Floats
    unsure: bool


def pick_examples(study: Study, sample: Sample) -> dict[int, list[Example]]:
    """Pick strokes of each class at random, and no child's second before every child's first.

    They are not the clearest ones, since they are to show what the counts are made of.
    """
    children = np.array([drawing["child_id"] for drawing in sample.drawings])[sample.owners]
    rng, found = np.random.default_rng(0), {}
    for class_id in np.unique(sample.classes).tolist():
        own = rng.permutation(np.flatnonzero(sample.classes == class_id))
        firsts = np.zeros(len(own), bool)
        firsts[np.unique(children[own], return_index=True)[1]] = True
        chosen = np.append(rng.permutation(own[firsts]), own[~firsts])[:PER_CLASS]
        places = zip(sample.owners[chosen].tolist(), sample.numbers[chosen].tolist(), strict=True)
        strokes = (find_stroke(study, sample.drawings[at]["id"], number) for at, number in places)
        found[class_id] = [
            Example(np.array(s["x"], float), np.array(s["y"], float), bool(s["unsure"]))
            for s in strokes
        ]
    return found
