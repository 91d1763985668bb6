"""Split a stroke into the scribbles that follow one another in it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from scribblescope.core.arrays import Floats, Ints
from scribblescope.core.errors import InputError
from scribblescope.ink.dots import sizes_in_dots
from scribblescope.ink.geometry import Paths, Polyline, arc_length, extent, to_path
from scribblescope.ink.inputs import InkLike, as_drawings
from scribblescope.scribbles.classifier import (
    Classifier,
    as_stroke_model,
    classify,
    name_strokes,
    to_predictions,
)
from scribblescope.scribbles.evidence import temper
from scribblescope.scribbles.results import Segment, Segments
from scribblescope.scribbles.shapes import COMPOUND, SHAPE_OF, SHAPES, outline, to_classes

_SUSPECT_ABOVE = 0.1
_CELLS = 14  # places to cut, in a stroke of ordinary length; no part spans more
_CELL_RADII = 12  # a long stroke gets a place to cut each time it travels so far
_CELL_TURNS = 1.5  # or turns so often
_PLAIN_TURNS = 5  # the outline of an object seldom turns more
_TURN_COST = 0.5
_CUT_COST = 0.9
_FINE_CUTS = 21

# A short enough piece of anything is a line or an arc, so as parts those must be paid for.
_PART_COST = np.zeros(len(SHAPES))
_PART_COST[[SHAPE_OF[number] for number in (0, 2, 5, 10, 13, 19, 20)]] = 1.5
_PART_COST[COMPOUND] = 6

Score = Callable[[Ints, Ints], Floats]


def segment(strokes: InkLike, *, model: Any = None) -> Segments:
    """Split each stroke into the scribbles that follow one another in it.

    Args:
        strokes: As for `classify`.
        model: As for `classify`, but only of the method `default`.

    Returns:
        For each stroke, its `Segment`s in order. A single scribble stays whole, with the answer
        that `classify` gives it.

    Example:
        >>> segment(read_ink("examples/ink/scribbles.ndjson")).to_pandas()
    """
    judge = as_stroke_model(model)
    if not isinstance(judge, Classifier):
        raise InputError("only the shipped model, or one trained as default, can split strokes")
    drawings = as_drawings(strokes)
    whole = [stroke for drawing in drawings for stroke in drawing.strokes]
    if not whole:
        return classify(drawings, model=model).as_segments()
    sizes = sizes_in_dots(drawings, paths := Paths.of_strokes(whole))
    classes, shapes = judge.judge_strokes(paths, sizes)
    classes = temper(classes, paths, sizes, judge.evidence)
    result = name_strokes(classes, drawings, model).as_segments()
    # Smoothing only takes turns away, so those of the recorded points are an upper bound.
    worth = (shapes[:, COMPOUND] >= _SUSPECT_ABOVE) | (paths.turning() >= 4 * np.pi * _PLAIN_TURNS)
    # A compound counts towards class 0, so a stroke that is surely something else is none.
    for index in np.flatnonzero(worth & (classes[:, 0] >= _SUSPECT_ABOVE)).tolist():
        path, parts, size = to_path(whole[index]), result[index], sizes[index]
        if len(cuts := _find_cuts(path, shapes[index, None], judge)) > 2:
            pieces = _pieces(path, cuts[:-1], cuts[1:])
            low, high = pieces.boxes()
            own = size * (high - low).max(axis=1) / extent(path)
            chances = to_classes(*judge.shapes(pieces))
            answers = to_predictions(temper(chances, pieces, own, judge.evidence))
            parts[:] = map(Segment, cuts[:-1].tolist(), cuts[1:].tolist(), answers)
    return result


def _find_cuts(path: Polyline, shapes: Floats, model: Classifier) -> Ints:
    ends, along = np.array([0, len(path) - 1]), arc_length(path)
    turns = _count_turns(path, along)
    if shapes[0, COMPOUND] < _SUSPECT_ABOVE and turns[-1] < 2 * _PLAIN_TURNS:
        return ends
    wanted = max(along[-1] / path.std() / _CELL_RADII, turns[-1] / _CELL_TURNS)
    cells = int(np.clip(wanted, _CELLS, max(_CELLS, len(path) / 8)))
    # Extra places near the ends, where a short scribble may lead into or out of a dense one.
    shares = np.r_[np.linspace(0, 1, cells + 1), 0.5 / cells, 1 - 0.5 / cells]
    places = np.union1d(np.searchsorted(along, shares * along[-1])[1:], ends)
    score = partial(_score, path, turns, model)
    cuts, total = _best_division(places, score)
    if total <= _weigh(shapes, turns[-1:])[0, :COMPOUND].max():
        return ends
    for index in range(1, len(cuts) - 1):
        cuts[index] = _refine(along, cuts[index - 1 : index + 2], 1.5 / cells, score)
    if len(cuts) > 2:
        named = model.shapes(_pieces(path, cuts[:-1], cuts[1:]))
        classes = to_classes(*named).argmax(axis=1)
        cuts = cuts[np.r_[True, classes[1:] != classes[:-1], True]]
    return cuts


def _count_turns(path: Polyline, along: Floats) -> Floats:
    """Full turns of the pen's direction, either way, up to each point. Jitter is averaged out."""
    smooth = Paths.of([path]).resample(max(len(path) // 4, 512))[0]
    count = int(np.clip(16 * arc_length(smooth)[-1] / smooth.std(), 32, len(smooth)))
    steps = np.diff(Paths.of([smooth]).resample(count)[0])
    turns = np.cumsum(np.abs(np.angle(steps[1:] * steps[:-1].conj()))) / (2 * np.pi)
    by_point: Floats = np.interp(along, np.linspace(0, along[-1], len(turns)), turns)
    return by_point


def _weigh(shapes: Floats, turns: Floats) -> Floats:
    """Log probabilities. The more a piece turns, the more doubt and "none of these" cost it."""
    weights: Floats = np.log(shapes + 1e-9) * np.maximum(turns / _PLAIN_TURNS / 2, 1)[:, None]
    weights[:, [0, COMPOUND]] -= _TURN_COST * np.maximum(turns - _PLAIN_TURNS, 0)[:, None]
    return weights


def _pieces(path: Polyline, starts: Ints, ends: Ints) -> Paths:
    return Paths.of([path[start : end + 1] for start, end in zip(starts, ends, strict=True)])


def _score(path: Polyline, turns: Floats, model: Classifier, starts: Ints, ends: Ints) -> Floats:
    """How well each piece passes for one scribble, as a log probability."""
    shapes = []
    for at in range(0, len(starts), 64):
        outlines = outline(_pieces(path, starts[at : at + 64], ends[at : at + 64]))
        shapes.append(model.judge(outlines, second_look=False))
    weights = _weigh(np.concatenate(shapes), turns[ends] - turns[starts])
    scores: Floats = (weights - _PART_COST).max(axis=1)
    return scores


def _best_division(places: Ints, score: Score) -> tuple[Ints, float]:
    """Choose among the places by dynamic programming, each cut at a cost."""
    pairs = [(a, b) for b in range(1, len(places)) for a in range(max(0, b - _CELLS - 2), b)]
    first, last = np.array(pairs).T
    scores = score(places[first], places[last])
    best, before = np.full(len(places), -np.inf), np.zeros(len(places), dtype=int)
    best[0] = _CUT_COST
    for (a, b), gain in zip(pairs, scores, strict=True):
        if best[a] + gain - _CUT_COST > best[b]:
            best[b], before[b] = best[a] + gain - _CUT_COST, a
    chosen = [len(places) - 1]
    while chosen[-1]:
        chosen.append(before[chosen[-1]])
    return places[chosen[::-1]], float(best[-1])


def _refine(along: Floats, cuts: Ints, reach: float, score: Score) -> int:
    """Move the middle of three cuts to the centre of the places that suit both its parts."""
    start, cut, end = cuts
    nearby = along[cut] + np.linspace(-reach, reach, _FINE_CUTS) * along[-1]
    places = np.unique(np.clip(np.searchsorted(along, nearby), start + 1, end - 1))
    scores = score(np.full_like(places, start), places)
    scores += score(places, np.full_like(places, end))
    weights = np.cumsum(np.exp(4 * (scores - scores.max())))
    return int(places[np.searchsorted(weights, weights[-1] / 2)])
