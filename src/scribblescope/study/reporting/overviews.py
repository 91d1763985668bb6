"""Overviews of all that one child, or one group, has ever drawn: scribbles and scores alike."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from scribblescope.core.arrays import Floats, Ints
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.study.change import Comparison, Comparisons
from scribblescope.study.records.children import get_child
from scribblescope.study.records.drawings import list_drawings
from scribblescope.study.records.scores import standing
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import (
    ChildRow,
    DrawingRow,
)

Ages = tuple[int, int] | None  # the first and last month of a band; None for an unknown age

_DAYS_SHOWN = 5
_FEWEST_FOR_QUARTILES = 5
_COUNTED = """excluded IS NULL AND kind != 'collected' AND (kind = 'picture'
    OR EXISTS (SELECT 1 FROM strokes WHERE drawing_id = d.id AND left_out IS NULL))"""
# One letter for each stroke, so that a large study's strokes are read in a single pass.
_MARKS = """(SELECT ifnull(group_concat(char(65 + 2 * class_id + unsure), ''), '')
    FROM strokes WHERE drawing_id = d.id AND left_out IS NULL AND class_id NOT NULL) AS marks"""


class _Strokes(TypedDict):
    """The little that a group's report needs of most drawings."""

    child_id: int | None
    age_months: int | None
    age_in_years: int
    marks: str


class _Marked(DrawingRow):
    marks: str


class ChildSummary(ChildRow):
    """A child's line in a group's report. `scored` is their latest drawing that counts.

    `unchosen` means that their latest round has several attempts, and so no score yet.
    """

    age_months: int | None
    age_in_years: bool
    drawings: int
    strokes: int | None
    kinds: int | None
    score: int | None
    scored: DrawingRow | None
    unchosen: bool


class BandScores(TypedDict):
    """The scores in one band of ages. `low` and `high` are the quartiles, if there are enough."""

    on_paper: bool
    reviewed: bool
    ages: Ages
    children: int
    median: float
    low: int | None
    high: int | None


@dataclass(frozen=True)
class ChildReport:
    """`repertoire` has, by class, (strokes, of them unsure) for each of `days` and then for all."""

    child: ChildRow
    drawings: Sequence[DrawingRow]
    scored: Sequence[DrawingRow]
    comparisons: dict[int, Comparison]
    excluded: int
    days: list[str | None]
    all_days: int
    repertoire: dict[int, list[tuple[int, int]]]
    kinds: int
    steps: list[str]


@dataclass(frozen=True)
class Shares:
    ages: Ages
    children: int
    shares: Floats
    unsure: float


@dataclass(frozen=True)
class GroupReport:
    group: str | None
    children: list[ChildSummary]
    shares: list[Shares]
    scores: list[BandScores]


def report_child(
    study: Study, child_id: int, comparisons: Comparisons | None = None
) -> ChildReport:
    """Gather a child's drawings. Pass `comparisons` to share them among many reports."""
    comparisons = comparisons or Comparisons(study)
    drawings = study.select(
        _Marked,
        f"SELECT *, {_MARKS} FROM drawing_details d WHERE child_id = ? AND {_COUNTED}"
        " ORDER BY date, id",
        child_id,
    )
    inked = [drawing for drawing in drawings if drawing["strokes"]]
    days = list(dict.fromkeys(drawing["date"] for drawing in inked))
    columns = [_tally(d for d in inked if d["date"] == day) for day in days[-_DAYS_SHOWN:]]
    columns.append(whole := _tally(inked))
    repertoire = {
        entry.id: [(int(column[entry.id].sum()), int(column[entry.id, 1])) for column in columns]
        for entry in (*CLASSES[1:], CLASSES[0])
        if whole[entry.id].any()
    }
    scored = [drawing for drawing in reversed(drawings) if drawing["scoring"]]
    compared = {drawing["id"]: comparisons.of(drawing) for drawing in scored}
    steps = {
        "draw_again": bool(scored) and compared[scored[0]["id"]].needs_follow_up,
        "check_all": any(each.to_check for each in compared.values()),
        "review": any(drawing["review_id"] is None for drawing in scored),
        "paper": bool(scored) and not any(drawing["on_paper"] for drawing in scored),
        "check_strokes": bool(whole[:, 1].any()),
        "repeat": True,
        "worry": True,
    }
    return ChildReport(
        child=get_child(study, child_id),
        drawings=drawings,
        scored=scored,
        comparisons=compared,
        excluded=sum(bool(drawing["excluded"]) for drawing in list_drawings(study, child_id)),
        days=days[-_DAYS_SHOWN:],
        all_days=len(days),
        repertoire=repertoire,
        kinds=_kinds(whole),
        steps=[step for step, applies in steps.items() if applies],
    )


def report_group(study: Study, group: str | None = None) -> GroupReport:
    """Summarise one group, or with None the whole study.

    A drawing stays with the group that its child was in at the time.
    """
    within = "(? IS NULL OR group_name = ?)"
    children = study.select(
        ChildRow,
        f"SELECT * FROM children WHERE {within}"
        " OR id IN (SELECT child_id FROM visit_details WHERE group_name = ?) ORDER BY folded_code",
        *(group, group, group),
    )
    counted = f"FROM drawing_details d WHERE child_id NOT NULL AND {within} AND {_COUNTED}"
    drawings = study.select(
        _Strokes,
        f"SELECT child_id, age_months, age_in_years, {_MARKS} {counted} ORDER BY date, id",
        *(group, group),
    )
    attempts = study.select(
        DrawingRow,
        f"SELECT * {counted} AND id IN (SELECT id FROM attempts) ORDER BY date, id",
        *(group, group),
    )
    drawn, tried = defaultdict(list), defaultdict(list)
    for drawing in drawings:
        drawn[drawing["child_id"]].append(drawing)
    for attempt in attempts:
        tried[attempt["child_id"]].append(attempt)
    rows = [_summarise(child, drawn[child["id"]], tried[child["id"]]) for child in children]
    return GroupReport(group, rows, _shares_by_age(drawings), _scores_by_age(attempts))


def _tally(drawings: Iterable[_Strokes]) -> Ints:
    """Count strokes as (classes, 2): those that are sure or a person's, then the unsure ones."""
    marks = np.frombuffer("".join(drawing["marks"] for drawing in drawings).encode(), np.uint8)
    return np.bincount(marks - 65, minlength=2 * len(CLASSES)).reshape(-1, 2)


def _kinds(tally: Ints) -> int:
    """An unsure guess does not show that a child can make a scribble."""
    return int(np.count_nonzero(tally[1:, 0]))


def _summarise(
    child: ChildRow, drawings: list[_Strokes], attempts: list[DrawingRow]
) -> ChildSummary:
    tally = _tally(drawings)
    latest = [drawing for drawing in attempts if drawing["round_id"] == attempts[-1]["round_id"]]
    scored = next((drawing for drawing in latest if drawing["counts"]), None)
    return {
        **child,
        "age_months": drawings[-1]["age_months"] if drawings else None,
        "age_in_years": bool(drawings and drawings[-1]["age_in_years"]),
        "drawings": len(drawings),
        "strokes": int(tally.sum()) or None,
        "kinds": _kinds(tally) if tally.any() else None,
        "score": standing(scored).score if scored else None,
        "scored": scored,
        "unchosen": bool(latest) and not scored,
    }


def age_band(months: int | None) -> Ages:
    """Half years under the age of four, when scribbling changes fast, then whole years."""
    if months is None:
        return None
    width = 6 if months < 48 else 12
    return months - months % width, months - months % width + width - 1


def by_age(ages: Ages) -> tuple[bool, Ages]:
    return ages is None, ages


def _shares_by_age(drawings: list[_Strokes]) -> list[Shares]:
    """Average the children's own shares, so that one busy child does not speak for an age."""
    bands: dict[Ages, dict[int | None, list[_Strokes]]] = defaultdict(lambda: defaultdict(list))
    for drawing in drawings:
        if drawing["marks"]:
            bands[age_band(drawing["age_months"])][drawing["child_id"]].append(drawing)
    columns = []
    for ages in sorted(bands, key=by_age):
        tallies = np.array([_tally(own) for own in bands[ages].values()])
        mean = (tallies / tallies.sum(axis=(1, 2), keepdims=True)).mean(axis=0)
        columns.append(Shares(ages, len(tallies), mean.sum(axis=1), float(mean[:, 1].sum())))
    return columns


def _scores_by_age(drawings: list[DrawingRow]) -> list[BandScores]:
    """Take each child's latest score in a band. Media, and reviewed or not, are never pooled."""
    pools: dict[tuple[bool, bool, Ages], dict[int | None, int]] = defaultdict(dict)
    for drawing in drawings:
        result = standing(drawing) if drawing["counts"] and not drawing["circumstance"] else None
        if result and result.score is not None and (result.reviewed or not result.flag):
            pool = bool(drawing["on_paper"]), result.reviewed, age_band(drawing["age_months"])
            pools[pool][drawing["child_id"]] = result.score
    rows = []
    for pool in sorted(pools, key=lambda key: (not key[0], not key[1], by_age(key[2]))):
        scores = list(pools[pool].values())
        low, median, high = np.quantile(scores, (0.25, 0.5, 0.75)).tolist()
        enough = len(scores) >= _FEWEST_FOR_QUARTILES
        rows.append(
            BandScores(
                on_paper=pool[0],
                reviewed=pool[1],
                ages=pool[2],
                children=len(scores),
                median=median,
                low=round(low) if enough else None,
                high=round(high) if enough else None,
            )
        )
    return rows
