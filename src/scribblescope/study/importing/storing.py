"""Writing an import, a batch to a transaction, so that an open studio can go on meanwhile."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice

from scribblescope.scribbles.classifier import Classifier, classify
from scribblescope.scribbles.results import Prediction
from scribblescope.study.importing import history
from scribblescope.study.importing.results import Placement
from scribblescope.study.records.arrivals import Arrival
from scribblescope.study.records.children import Child, find_child, save_child
from scribblescope.study.records.free_ink import stage_ink
from scribblescope.study.records.imports import store_arrival
from scribblescope.study.records.picture_import import Picture, store_picture
from scribblescope.study.records.rounds import open_round
from scribblescope.study.records.visits import Visit, open_visit
from scribblescope.study.roster.saving import Step, save_step
from scribblescope.study.store.database import Record, Study

BATCH_STROKES = 2000
_PICTURE_AS_STROKES = 200


@dataclass
class Batch:
    """New drawings, each with its place. `classes` are those of all their strokes, in order."""

    entries: list[tuple[Placement, Arrival | Picture]] = field(default_factory=list)
    classes: list[Prediction] = field(default_factory=list)
    weight: int = 0

    def add(self, placement: Placement, content: Arrival | Picture) -> None:
        self.entries.append((placement, content))
        is_ink = isinstance(content, Arrival)
        self.weight += 1 + (placement.strokes or 0) if is_ink else _PICTURE_AS_STROKES

    @property
    def arrivals(self) -> list[Arrival]:
        return [content for _, content in self.entries if isinstance(content, Arrival)]

    def classify(self, model: Classifier) -> None:
        self.classes = list(classify([arrival.ink for arrival in self.arrivals], model=model))


class Writer:
    """Adds to one import, which is recorded only once there is something to record."""

    def __init__(
        self, study: Study, sources: str, *, has_table: bool, on_paper: bool | None
    ) -> None:
        self._study, self._sources = study, sources
        self._has_table, self._on_paper = has_table, on_paper

    def write_children(self, plan: list[Step]) -> None:
        if steps := [step for step in plan if step.saves]:
            with self._recording() as (_, earlier):
                for step in steps:
                    before = step.child_id and history.describe_child(self._study, step.child_id)
                    earlier[save_step(self._study, step)] = before or None

    def write(self, batch: Batch, version: str) -> None:
        """Store a batch whole. `version` is that of the model which classified it."""
        study, classes = self._study, iter(batch.classes)
        visits: dict[tuple[object, ...], int] = {}
        with self._recording() as (import_id, earlier):
            for placement, content in batch.entries:
                own = content.visit if isinstance(content, Arrival) else Visit()
                key = (
                    placement.child,
                    placement.round,
                    placement.task,
                    placement.date,
                    placement.device,
                    placement.free,
                    own,
                )
                if key not in visits:
                    visits[key] = self._open_visit(placement, own, earlier)
                if isinstance(content, Arrival):
                    answers = list(islice(classes, len(content.ink.strokes)))
                    added = store_arrival(
                        study, visits[key], content, placement.file, answers, version
                    )
                    stage_ink(study, [added] if placement.free else [])
                else:
                    added = store_picture(
                        study,
                        visits[key],
                        content,
                        placement.file,
                        self._on_paper,
                        free=bool(placement.free),
                    )
                study.update("drawings", added, import_id=import_id)
            counts = Counter(str(placement.matched_by) for placement, _ in batch.entries)
            history.note_details(study, import_id, counts)

    def finish(self, left_out: int) -> None:
        with self._study.transaction():
            unfinished = "SELECT id FROM imports WHERE sources = ? AND NOT finished"
            if import_id := self._study.value(unfinished, self._sources):
                history.note_details(self._study, import_id, Counter(), left_out=left_out)
                self._study.update("imports", import_id, finished=True)

    @contextmanager
    def _recording(self) -> Iterator[tuple[int, dict[int, Record | None]]]:
        """A transaction, whose block says how each child that it touches was before."""
        study = self._study
        with study.transaction():
            import_id = history.open_import(study, self._sources)
            last_round = study.value("SELECT max(id) FROM rounds") or 0
            earlier: dict[int, Record | None] = {}
            yield import_id, earlier
            for child_id, before in earlier.items():
                history.note_change(study, import_id, child_id, before)
            study.run("UPDATE rounds SET import_id = ? WHERE id > ?", import_id, last_round)
            history.note_details(study, import_id, Counter(), table=self._has_table)

    def _open_visit(
        self, placement: Placement, own: Visit, earlier: dict[int, Record | None]
    ) -> int:
        study, code = self._study, placement.child or ""
        child = find_child(study, code)
        child_id = child["id"] if child else save_child(study, Child(code=code))
        if child_id not in earlier:
            earlier[child_id] = history.describe_child(study, child_id) if child else None
        round_id = open_round(study, placement.round) if placement.round else None
        placed = {name: getattr(placement, name) for name in ("date", "task", "device")}
        placed["round_id"] = round_id
        visit = Visit.model_validate(own.model_dump() | placed)
        return open_visit(
            study, child_id, visit, free=bool(placement.free) and placement.strokes is None
        )
