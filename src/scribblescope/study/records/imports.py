"""Ink that was recorded elsewhere, brought into a child's visit."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.ink.formats.recording import stroke_record
from scribblescope.ink.options import ReadOptions
from scribblescope.scribbles.classifier import classify
from scribblescope.scribbles.results import Prediction
from scribblescope.study.models import stroke_model
from scribblescope.study.records.arrivals import Arrival, read_arrivals
from scribblescope.study.records.children import get_child, list_children
from scribblescope.study.records.drawings import list_drawings
from scribblescope.study.records.fields import one_line, read_date, short_line
from scribblescope.study.records.free_ink import stage_if_free
from scribblescope.study.records.labels import add_first_predictions, add_prediction, copy_label
from scribblescope.study.records.measured import store_measures
from scribblescope.study.records.strokes import add_strokes, list_strokes
from scribblescope.study.records.visits import Visit, open_visit
from scribblescope.study.store.database import Record, Study
from scribblescope.study.store.rows import ChildRow
from scribblescope.tables.children import fold_name

MAX_STROKES = 20_000


@dataclass(frozen=True)
class Imported:
    """The new drawings' ids, how many were there already, and what the reader had to assume."""

    ids: list[int]
    repeats: int
    notes: tuple[str, ...] = ()
    matched: int = 0  # pages that found their child by a printed mark
    others: tuple[str, ...] = ()  # the codes of other children who were given ink
    undated: bool = False  # the file has several visits, and does not date them
    paperless: int = 0  # pictures that were filed as from a screen, since no paper shows
    fault: str | None = None  # why the pages after these were not added


def import_ink(
    study: Study, child_id: int, visit: Visit, data: bytes, name: str, options: ReadOptions
) -> Imported:
    """Add all of a file's drawings with their classes, or none.

    They go to the child with `child_id`, unless the file names several children: then each goes
    to its own. What the file says of a visit comes first, and `visit` fills the gaps.
    """
    arrivals = read_arrivals(data, name, options)
    if sum(len(arrival.histories) for arrival in arrivals) > MAX_STROKES:
        raise InputError(text("error.too_many_strokes", limit=MAX_STROKES), name)
    owners = _find_owners(study, child_id, arrivals, name)
    visits = {(owner["id"], a.ink.visit) for owner, a in zip(owners, arrivals, strict=True)}
    visits_of = Counter(owner for owner, label in visits if label)
    model, version = stroke_model(study)
    predictions = [classify(arrival.ink, model=model) for arrival in arrivals]
    ids, others, undated = [], [], False
    with study.transaction():
        recorded = {owner["id"] for owner in owners if arrivals[0].is_recording}
        held = {owner: index_strokes(study, owner) for owner in recorded}
        for arrival, owner, classes in zip(arrivals, owners, predictions, strict=True):
            if _is_repeat(study, owner["id"], arrival, held.get(owner["id"], {})):
                continue
            several = visits_of[owner["id"]] > 1
            details = _complete_visit(arrival, visit, several=several)
            visit_id = open_visit(study, owner["id"], details)
            ids.append(store_arrival(study, visit_id, arrival, name, classes, version))
            others += [owner["code"]] if owner["id"] != child_id else []
            undated |= several and details.date is None
        stage_if_free(study, ids)
    store_measures(study, ids)
    notes = dict.fromkeys(note for arrival in arrivals for note in arrival.ink.notes)
    repeats, codes = len(arrivals) - len(ids), tuple(dict.fromkeys(others))
    return Imported(ids, repeats, tuple(notes), others=codes, undated=undated)


def _find_owners(study: Study, child_id: int, arrivals: list[Arrival], name: str) -> list[ChildRow]:
    """Match by code, or else by a name that only one child has. Nothing is guessed."""
    by_code, by_name = defaultdict(list), defaultdict(list)
    for child in list_children(study):
        by_code[fold_name(child["code"])].append(child)
        by_name[fold_name(child["name"] or child["code"])].append(child)
    written = [arrival.ink.child or "" for arrival in arrivals]
    found = {key: by_code[key] or by_name[key] for key in map(fold_name, written)}
    if len(named := found.keys() - {""}) <= 1:
        matches = found[named.pop()] if named else []
        if matches and all(child["id"] != child_id for child in matches):
            raise InputError(text("ink.someone_elses", code=matches[0]["code"]), name)
        return [get_child(study, child_id)] * len(arrivals)
    if unknown := [*dict.fromkeys(who for who in written if len(found[fold_name(who)]) != 1)]:
        listed = ", ".join(f"“{one_line(who)[:40]}”" for who in unknown[:10])
        raise InputError(text("ink.unknown_children", count=len(named), codes=listed), name)
    return [found[fold_name(who)][0] for who in written]


def _complete_visit(arrival: Arrival, typed: Visit, *, several: bool) -> Visit:
    """One typed date cannot be right for `several` visits."""
    details = typed.model_dump(exclude={"date"} if several else None)
    days = set(read_date(arrival.ink.visit or "").values())
    if len(days) == 1:
        details["date"] = days.pop()
    return Visit.model_validate(details | arrival.visit.model_dump(exclude_none=True))


def index_strokes(study: Study, child_id: int) -> dict[int, set[int]]:
    """Give the child's drawings that hold each shape. Recorded drawings have no digest."""
    index = defaultdict(set)
    for drawing in list_drawings(study, child_id):
        for stroke in list_strokes(study, drawing["id"]):
            index[hash((*stroke["x"], *stroke["y"]))].add(drawing["id"])
    return index


def holds_shapes(held: dict[int, set[int]], shapes: list[int]) -> bool:
    """A recording that is imported again may lack strokes that were excluded or drawn since."""
    return bool(held and set.intersection(*(held.get(shape, set()) for shape in shapes)))


def store_arrival(
    study: Study,
    visit_id: int,
    arrival: Arrival,
    name: str,
    classes: Sequence[Prediction],
    version: str,
) -> int:
    """Add a drawing from the file `name`, with the classes that the model `version` gave."""
    width, height = map(float, arrival.ink.canvas) if arrival.ink.canvas else (None, None)
    with study.transaction():
        drawing_id = study.insert(
            "drawings",
            visit_id=visit_id,
            kind=arrival.kind,
            excluded=arrival.excluded,
            digest=arrival.digest,
            source_name=short_line(name),
            source_part=short_line(arrival.ink.name),
            units=arrival.ink.units,
            width=width,
            height=height,
            screen_diagonal_px=arrival.screen_diagonal_px,
        )
        ids = add_strokes(study, drawing_id, _list_records(arrival))
        unlabelled = {}
        for stroke_id, history, prediction in zip(ids, arrival.histories, classes, strict=True):
            if history.reason:
                study.update("strokes", stroke_id, reason=history.reason)
            for label in history.labels:
                copy_label(study, stroke_id, label)
            models = [label.author for label in history.labels if label.author_kind == "model"]
            if not history.labels:
                unlabelled[stroke_id] = prediction
            elif models[-1:] != [version]:
                add_prediction(study, stroke_id, prediction, version)
        if unlabelled:
            add_first_predictions(study, unlabelled, version)
        for event in arrival.events:
            study.run(
                "INSERT OR IGNORE INTO events (drawing_id, uid, type, data) VALUES (?, ?, ?, ?)",
                *(drawing_id, event.id, event.type, event.model_dump_json(exclude={"type"})),
            )
    return drawing_id


def _is_repeat(study: Study, child_id: int, arrival: Arrival, held: dict[int, set[int]]) -> bool:
    same = "SELECT 1 FROM drawing_details WHERE digest = ? AND child_id = ?"
    if arrival.counted.strokes and study.value(same, arrival.digest, child_id):
        return True
    return bool(held) and holds_shapes(held, arrival.shapes)


def _list_records(arrival: Arrival) -> list[tuple[Record, str | None]]:
    histories = arrival.histories
    records: list[tuple[Record, str | None]] = []
    own_ids = len({history.id for history in histories} - {None}) == len(histories)
    for number, (stroke, history) in enumerate(zip(arrival.ink.strokes, histories, strict=True), 1):
        data = history.model_dump(exclude={"left_out", "reason", "labels"}, exclude_none=True)
        data |= stroke_record(stroke) | {"id": history.id if own_ids else str(number)}
        records.append((data, history.left_out))
    return records
