"""A generated study of two rounds and two tasks, with all that can trip a summary up."""

import numpy as np
import orjson
import pytest

from scribblescope.ink.options import ReadOptions
from scribblescope.study.records.imports import import_ink
from scribblescope.study.records.own_columns import GivenVisit, save_given_visit, save_own_values
from scribblescope.study.records.rounds import open_round
from scribblescope.study.records.visits import Visit
from scribblescope.study.store.database import Study
from tests.study import making as make

CHILDREN = 20


def add_ink(study, child, classes, rng, *, units="px", **visit):
    strokes, clock = [], 0
    for class_id in classes:
        points = np.array(make.shape(class_id, size=rng.uniform(15, 300), every=5))
        x, y = (points + rng.normal(0, 0.2, points.shape))[:: rng.choice([1, -1])].T.tolist()
        times = clock + np.arange(len(x)) * rng.uniform(8, 20)
        pressure = rng.uniform(0.2, 0.9, len(x)).tolist()
        strokes.append({"x": x, "y": y, "t": times.tolist(), "pressure": pressure})
        clock = times[-1] + rng.uniform(100, 900)
    drawing = {"units": units, "strokes": strokes}
    data = orjson.dumps({"format": "scribblescope-recording", "version": 1, "drawings": [drawing]})
    return import_ink(study, child, Visit(**visit), data, "ink.json", ReadOptions()).ids[0]


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """Child 0 changes device within a round, the last has no age, and every third drops out."""
    rng = np.random.default_rng(0)
    with Study(tmp_path_factory.mktemp("lab") / "lab.study", create=True) as study:
        with study.transaction():
            rounds = [open_round(study, name) for name in ("t1", "t2")]
            for number in range(CHILDREN):
                child = make.add_child(study, f"N{number}")
                save_own_values(study, child, {"Sex (m/f)": "fm"[number % 2]})
                for later, round_id in enumerate(rounds[: 1 if number % 3 == 2 else 2]):
                    if number < CHILDREN - 1:
                        age = GivenVisit(months=36 + number + 5 * later)
                        save_given_visit(study, child, age, round_id)
                    for task in ("free", "copy", "copy")[: 2 + number % 2]:
                        wacom = number % 5 == 4 or (number == 0 and task == "copy")
                        setup = {"device": "Wacom", "units": "mm"} if wacom else {"device": "iPad"}
                        classes = rng.integers(1, 21, rng.integers(2, 12))
                        add_ink(study, child, classes, rng, task=task, round_id=round_id, **setup)
        return study.path
