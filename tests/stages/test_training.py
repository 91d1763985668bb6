import csv

import numpy as np
import pytest

from scribblescope.stages.definitions import KIND_NAMES
from training.figures.data import NEVER_TRAINED_ON
from training.stages.calibration import fit_calibration
from training.stages.data import count_votes, load_samples


def test_votes_that_differ_or_are_unsure_share_out_the_stage():
    assert count_votes("2 2").tolist() == [0, 1, 0, 0]
    assert count_votes("4 3").tolist() == [0, 0, 0.5, 0.5]
    assert count_votes("? 3") == pytest.approx([0, 0.15, 0.7, 0.15])
    assert np.isnan(count_votes("? ?")).all()


def test_no_measured_child_is_shared_and_no_home_photo_is_learned_from(shared_data):
    children = {}
    for table in ("stages/stages.csv", "figures/person.csv", "figures/not_person.csv"):
        with (shared_data / table).open(encoding="utf-8-sig") as stream:
            rows = csv.DictReader(stream)
            children |= {(shared_data / table).parent / r["file"]: r["child_id"] for r in rows}
    samples = load_samples(shared_data)
    shared = {children[sample.path] for sample in samples if sample.shared}
    assert shared
    assert not shared & {children[one.path] for one in samples if one.source == "stages"}
    apart = [one for one in samples if one.path.parent.name == "home" or one.source == "nursery"]
    assert {(one.fold, one.shared) for one in apart} == {(NEVER_TRAINED_ON, False)}


def test_calibration_undoes_too_much_confidence():
    rng = np.random.default_rng(0)
    stages, kinds = rng.normal(0, 2, (3000, 4)), rng.normal(0, 2, (3000, len(KIND_NAMES)))
    votes = np.eye(4)[(stages + rng.gumbel(size=stages.shape)).argmax(axis=1)]
    shown = np.where(rng.random(kinds.shape) < 0.5, np.nan, kinds > rng.logistic(size=kinds.shape))
    fitted = fit_calibration(2 * stages, votes, 4 * kinds + 2, shown)
    assert fitted.stage_scale == pytest.approx(0.5, abs=0.04)
    assert fitted.weigh_kinds(np.full(len(KIND_NAMES), 2)) == pytest.approx(0.5, abs=0.05)


def test_a_laid_out_stroke_is_labelled_where_its_ink_lies():
    from training.stages.strokes import Mark, Sketch
    from training.stages.views import view_sketch

    line, ring = np.linspace(0, 1j, 20), 1.5 + 0.5 * np.exp(1j * np.linspace(0, 13, 80))
    marks = [Mark(line, np.eye(8)[1]), Mark(ring, np.eye(8)[7])]
    rng = np.random.default_rng(0)
    views = [view_sketch(Sketch(marks, np.eye(4)[0]), rng) for _ in range(8)]
    on_screen = [(one.seen, points) for one, points in views if one.seen is one.plain]
    assert on_screen
    for picture, points in on_screen:
        inside = points[(np.abs(points[:, :2] - 0.5) < 0.5).all(axis=1)]
        x, y = (inside[:, :2] * picture.shape[1::-1]).astype(int).T
        assert np.median(picture[y, x]) < 200 < np.median(picture)
        assert set(inside[:, 2:].argmax(axis=1)) == {1, 7}
