"""Labelled samples, ready for any method."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from scribblescope.core.arrays import Ints
from scribblescope.core.errors import InputError
from scribblescope.core.tasks import Task
from scribblescope.learning.method import split_by_group
from scribblescope.tables.children import fold_name


@dataclass(frozen=True)
class Example:
    sample: Any
    label: int
    name: str
    """Where the user finds it: a file, with the stroke or page."""

    drawing: str
    child: str | None = None
    fold: str | None = None
    seen: bool = False
    """Whether the shipped model learned from it."""


@dataclass(frozen=True, repr=False)
class Dataset:
    """Samples with their labels and children. `notes` say what was assumed in reading them."""

    task: Task
    examples: Sequence[Example]
    class_names: Mapping[int, str]
    notes: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()
    """What it was read from."""

    def __post_init__(self) -> None:
        counts = Counter(example.label for example in self.examples)
        if lonely := [example for example in self.examples if counts[example.label] == 1]:
            named = "; ".join(f"{self.class_names[one.label]} ({one.name})" for one in lonely)
            raise InputError(f"a class needs two samples or more, and these have one: {named}")
        if len(counts) < 2:
            raise InputError(f"two classes or more are needed, and the data has {len(counts)}")

    def __repr__(self) -> str:
        counts = f"{len(self.examples):,} samples, {len(self.classes)} classes"
        return f"<Dataset of {self.task}: {counts}, {len(self._children())} children>"

    @property
    def trained_shipped(self) -> bool:
        """Whether the shipped model learned from any of these samples."""
        return any(example.seen for example in self.examples)

    @property
    def labels(self) -> Ints:
        return np.array([example.label for example in self.examples])

    @property
    def classes(self) -> Ints:
        return np.unique(self.labels)

    def samples(self, chosen: Ints | None = None) -> list[Any]:
        places = range(len(self.examples)) if chosen is None else chosen
        return [self.examples[at].sample for at in places]

    def groups(self) -> tuple[Ints, str]:
        """What must stay on one side of a split, as numbers, and its name.

        That is the child, where several are named. Else it is the drawing, unless that would
        leave a class with nothing to learn from, as when each class was drawn on one page.
        """
        pages = Counter(label for label, _ in {(e.label, e.drawing) for e in self.examples})
        keys = [f"c{fold_name(e.child)}" if e.child else f"d{e.drawing}" for e in self.examples]
        if self._children() and len(set(keys)) > 1:
            kind = "child"
        elif min(pages.values()) > 1:
            keys, kind = [example.drawing for example in self.examples], "drawing"
        else:
            return np.arange(len(self.examples)), "sample"
        return np.unique(keys, return_inverse=True)[1], kind

    def describe_split(self) -> str:
        """What the splits keep apart, and what they cannot."""
        kind, unnamed = self.groups()[1], sum(not example.child for example in self.examples)
        if kind == "child" and not unnamed:
            return "Each child's samples stay on one side of every split."
        if kind == "child":
            return (
                f"Each named child's samples stay on one side of every split, but {unnamed:,} "
                "samples name no child. Those are kept together only by drawing, so one child may "
                "be on both sides, which flatters every method."
            )
        cause = "All samples are one child's" if self._children() else "No children are named"
        if kind == "drawing":
            return (
                f"Each drawing stays on one side of every split. {cause}, so one child's drawings "
                "may be on both sides, which flatters every method."
            )
        return (
            f"{cause} and some class has only one drawing, so the split is by sample. "
            "This flatters every method, perhaps a lot."
        )

    def splits(self, count: int, seed: int) -> list[tuple[Ints, Ints]]:
        """(train, test) pairs that test each sample once: the data's own folds if it has them."""
        groups, kind = self.groups()
        if not any(example.fold for example in self.examples):
            if count < 2:
                raise InputError(f"two folds or more are needed, not {count}")
            return split_by_group(self.labels, groups, count, seed)
        first: dict[int, Example] = {}
        for group, example in zip(groups.tolist(), self.examples, strict=True):
            other = first.setdefault(group, example)
            if not example.fold:
                raise InputError(f"{example.name} has no fold, though other rows do")
            if other.fold != example.fold:
                raise InputError(f"{other.name} and {example.name} share a {kind} but not a fold")
        folds = np.array([example.fold for example in self.examples])
        if len(set(folds)) < 2:
            raise InputError("the fold column needs two values or more")
        return [(np.flatnonzero(folds != f), np.flatnonzero(folds == f)) for f in np.unique(folds)]

    def summary(self) -> dict[str, Any]:
        """Counts only: a model file may be shared, so it names no child and no file."""
        counts = Counter(self.labels.tolist())
        return {
            "samples": len(self.examples),
            "children": len(self._children()) or None,
            "per_class": {self.class_names[label]: counts[label] for label in sorted(counts)},
            **({"age_classes": len(self.class_names)} if self.task == "figures" else {}),
        }

    def _children(self) -> set[str]:
        return {fold_name(example.child) for example in self.examples if example.child}
