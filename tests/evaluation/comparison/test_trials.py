"""Nothing that a model is tested on may reach it in training."""

from dataclasses import replace

import numpy as np
import pytest

from scribblescope import Drawing, InputError, Stroke, load_dataset, make_method
from scribblescope.evaluation.comparison.audit import rank_suspects
from scribblescope.evaluation.comparison.trials import run_baseline, run_trial
from scribblescope.evaluation.datasets.dataset import Dataset, Example
from scribblescope.evaluation.datasets.stroke_data import CLASS_NAMES
from scribblescope.scribbles.methods import thesis


def dataset(strokes, labels, children=None):
    children = [None] * len(labels) if children is None else children
    examples = [
        Example(Drawing([stroke]), int(label), str(at), str(at), child)
        for at, (stroke, label, child) in enumerate(zip(strokes, labels, children, strict=True))
    ]
    return Dataset("scribbles", examples, CLASS_NAMES)


def test_each_child_is_on_one_side_and_each_sample_is_tested_once(class_folders):
    data = load_dataset("scribbles", class_folders)
    splits = data.splits(5, 0)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(36))
    for sides in splits:
        train, test = ({data.examples[at].child for at in side} for side in sides)
        assert train
        assert not train & test


def test_copies_are_made_of_the_training_side_alone(monkeypatch):
    # A stroke's number of points names it, and its copies.
    rng = np.random.default_rng(0)
    strokes = [Stroke(*rng.uniform(0, 200, (2, 10 + at))) for at in range(24)]
    data, copied = dataset(strokes, [12, 15] * 12, [f"c{at // 4}" for at in range(24)]), []
    augment = thesis.augment_path
    monkeypatch.setattr(
        thesis,
        "augment_path",
        lambda path, *rest: copied.append(len(path) - 10) or augment(path, *rest),
    )
    for train, test in data.splits(3, 0):
        copied.clear()
        run_trial("svm", make_method("scribbles", "svm", augment=3), data, [(train, test)])
        assert set(copied) == set(train)


def test_a_method_cannot_score_by_knowing_the_child(make_strokes):
    # Each child repeats one stroke, whose label is arbitrary: only a leak could predict it.
    strokes = [stroke for stroke in make_strokes([11], 40)[0] for _ in range(4)]
    labels, children = np.repeat([10, 11] * 20, 4), [f"c{at // 4}" for at in range(160)]
    method = make_method("scribbles", "knn-dtw-aligned", k=1)
    apart, leaky = dataset(strokes, labels, children), dataset(strokes, labels)
    assert run_trial("", method, leaky, leaky.splits(5, 0)).metrics.accuracy > 0.9
    assert run_trial("", method, apart, apart.splits(5, 0)).metrics.accuracy < 0.7


def test_given_folds_that_part_a_child_are_refused(class_folders):
    data = load_dataset("scribbles", class_folders)
    examples = [replace(e, fold=str(at % 2)) for at, e in enumerate(data.examples)]
    with pytest.raises(InputError, match="share a child but not a fold"):
        replace(data, examples=examples).splits(5, 0)


def test_the_baseline_answers_the_commonest_class(make_strokes):
    data = dataset(*make_strokes([3, 3, 3, 15], 5))
    found = run_baseline(data, data.splits(5, 0)).metrics
    assert (found.accuracy, found.balanced_accuracy) == (0.75, 0.5)


def test_the_audit_ranks_planted_labels_first(make_strokes):
    strokes, labels = make_strokes([2, 5, 12, 15, 20], 20)
    planted = [3, 27, 41, 66, 95]
    labels[planted] = [15, 20, 2, 5, 12]
    data = dataset(strokes, labels)
    trial = run_trial("", make_method("scribbles", "knn-dtw-aligned"), data, data.splits(5, 0))
    order = rank_suspects(trial.probabilities, np.searchsorted(data.classes, labels))
    assert np.isin(planted, order[:10]).mean() >= 0.8
