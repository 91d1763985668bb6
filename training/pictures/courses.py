"""Teach a network once for each fold, and once more on them all.

It first learns from the examples that are common to all folds. Each copy then learns from the real
drawings too, leaving out one fold. A larger teacher may take the same course before it, and its
outputs are then further targets: for each fold that fold's teacher's, and for the network that is
shipped, the mean of the five. Every step is kept on disk, so a stopped run goes on from there.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import nn

from scribblescope.core.arrays import Bools
from scribblescope.core.files import replacing
from training.figures.data import FOLDS, NEVER_TRAINED_ON
from training.pictures.examples import COMMON
from training.pictures.fitting import Loss, Plan, fit, read_shelf
from training.pictures.shelf import Batch, Shelf


@dataclass(frozen=True)
class Course:
    """`studies` picks the examples that are of use to it, and `edit` is done to its notes."""

    name: str
    build: Callable[[], nn.Module]
    loss: Loss
    first: Plan
    then: Plan
    teacher: "Course | None" = None
    studies: Callable[[Shelf], Bools | bool] = lambda _: True
    edit: Callable[[Batch], Batch] = lambda notes: notes


def teach(course: Course, shelf: Shelf, work: Path) -> Iterator[tuple[int, nn.Module]]:
    """Yield each fold with the network that never saw it."""
    for fold in (*FOLDS, NEVER_TRAINED_ON):
        yield fold, learn(course, fold, shelf, work)


def learn(course: Course, fold: int, shelf: Shelf, work: Path) -> nn.Module:
    torch.manual_seed(0)
    start = course.build() if fold == COMMON else learn(course, COMMON, shelf, work)

    def train() -> Batch:
        allowed = shelf.folds == COMMON if fold == COMMON else shelf.folds != fold
        notes = _take_notes(course.teacher, fold, shelf, work) if course.teacher else {}
        plan = course.first if fold == COMMON else course.then
        lessons = shelf.with_notes(notes), allowed & course.studies(shelf)
        return fit(start, *lessons, course.loss, plan, fold + 1).state_dict()

    start.load_state_dict(_keep(work / f"{course.name}-{fold}.pt", train))
    return start.eval()


def _take_notes(teacher: Course, fold: int, shelf: Shelf, work: Path) -> Batch:
    if fold == NEVER_TRAINED_ON:
        each = [_take_notes(teacher, one, shelf, work) for one in FOLDS]
        return {name: sum(notes[name] / len(each) for notes in each) for name in each[0]}
    return _keep(
        work / f"{teacher.name}-notes-{fold}.pt",
        lambda: teacher.edit(read_shelf(learn(teacher, fold, shelf, work), shelf)),
    )


def _keep(path: Path, make: Callable[[], Batch]) -> Batch:
    if not path.exists():
        with replacing(path) as scratch:
            torch.save(make(), scratch)
    return torch.load(path, map_location="cpu", mmap=True)
