"""An import from start to end, for the command, Python and the studio alike."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256

from filelock import FileLock, Timeout

from scribblescope.core.errors import InputError
from scribblescope.core.parallel import map_in_threads
from scribblescope.core.wording import spell_labelled, text
from scribblescope.ink.options import ReadOptions
from scribblescope.study.importing import history
from scribblescope.study.importing.finds import Opened, open_source, survey
from scribblescope.study.importing.free import EVERY_TASK, is_free
from scribblescope.study.importing.labels import Labels, Manifest, Pattern
from scribblescope.study.importing.placing import Guides, Placer
from scribblescope.study.importing.repeats import Holdings
from scribblescope.study.importing.results import ImportReport, Placement
from scribblescope.study.importing.sources import Location, walk
from scribblescope.study.importing.storing import BATCH_STROKES, Batch, Writer
from scribblescope.study.models import stroke_model
from scribblescope.study.records.children import find_child
from scribblescope.study.records.fields import Order
from scribblescope.study.records.measured import store_measures
from scribblescope.study.roster.cells import NA
from scribblescope.study.roster.saving import Step
from scribblescope.study.store.database import Study
from scribblescope.tables.children import fold_name

_AGELESS = """
SELECT count(*) FROM drawings d JOIN visit_details v ON v.id = d.visit_id
WHERE d.import_id NOT NULL AND v.age_months IS NULL
"""

Progress = Callable[[float], None]
"""Is told the share of the files that has been read. It may raise, to stop the import."""


@dataclass(frozen=True, kw_only=True)
class Choices:
    """How files are placed; see `import_drawings`. `plan` is None if no table of children came."""

    plan: list[Step] | None = None
    pattern: str | None = None
    round: str | None = None
    task: str | None = None
    device: str | None = None
    order: Order | None = None
    add_children: bool | None = None
    on_paper: bool | None = None
    free_tasks: tuple[str, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)


class Delivery:
    """The files to import. It remembers a preview's reading of them, so that the next is quick.

    `manifests` and `tables` of children hold, by name, those found among the files. A `manifest`
    that is set takes the place of those found.
    """

    def __init__(self, locations: list[Location]) -> None:
        self._locations = locations
        found = survey(walk(locations))
        self.paths, self.manifests, self.tables = found.paths, found.manifests, found.children
        self.manifest: bytes | None = None
        self._read: tuple[ReadOptions, list[Opened]] | None = None

    def find_table(self) -> tuple[str, bytes] | None:
        """Give the name and content of the table of children among the files, if there is one."""
        if len(self.tables) > 1:
            raise InputError(text("importing.two_tables", names=", ".join([*self.tables][:5])))
        return next(iter(self.tables.items()), None)

    def read_manifests(self, has_na: bool = False) -> tuple[Manifest, ...]:
        """Give the manifest that the user chose, or else each of those found."""
        if self.manifest:
            return (Manifest(self.manifest, self.paths, has_na=has_na),)
        manifests = []
        for name, data in self.manifests.items():
            try:
                folder = tuple(name.split("/")[:-1])
                manifests.append(Manifest(data, self.paths, folder, has_na=has_na))
            except InputError as error:
                raise error.at(name) from None
        return tuple(manifests)

    @property
    def digest(self) -> str:
        names = "\n".join(sorted("/".join(parts[1:]) for parts, _ in self.paths))
        return sha256(names.encode(errors="replace")).hexdigest()

    def read(self, options: ReadOptions, progress: Progress) -> Iterator[Opened]:
        wanted = {parts for parts, _ in self.paths}
        sources = (source for source in walk(self._locations) if source.parts in wanted)
        for done, opened in enumerate(
            map_in_threads(partial(open_source, options=options), sources)
        ):
            progress(done / len(self.paths))
            yield opened

    def glance(self, options: ReadOptions, progress: Progress) -> list[Opened]:
        if not self._read or self._read[0] != options:
            self._read = options, [opened.lighten() for opened in self.read(options, progress)]
        return self._read[1]


def preview_import(
    study: Study, delivery: Delivery, choices: Choices, progress: Progress = lambda share: None
) -> ImportReport:
    """Say what `run_import` would do, and change nothing."""
    sorter = _Sorter(study, delivery, choices)
    list(sorter.batches(delivery.glance(choices.options, progress)))
    sorter.report.dry_run = True
    return sorter.report


def run_import(
    study: Study, delivery: Delivery, choices: Choices, progress: Progress = lambda share: None
) -> ImportReport:
    """Add the children and the new drawings, with their classes. Pictures are queued for scoring.

    If it is cut short, what was saved stays, and the same call goes on from there.
    """

    def classify(batch: Batch) -> tuple[Batch, str]:
        model, version = stroke_model(study) if batch.arrivals else (None, "")
        if model:
            batch.classify(model)
        return batch, version

    with importing_alone(study):
        sorter = _Sorter(study, delivery, choices)
        has_table = choices.plan is not None
        writer = Writer(study, delivery.digest, has_table=has_table, on_paper=choices.on_paper)
        writer.write_children(choices.plan or [])
        batches = sorter.batches(delivery.read(choices.options, progress))
        for batch, version in map_in_threads(classify, batches):
            writer.write(batch, version)
        store_measures(study)
        writer.finish(len(sorter.report.left_out))
    if ageless := study.value(_AGELESS):
        sorter.report.notes.append(text("imported.ageless", count=ageless))
    return sorter.report


@contextmanager
def importing_alone(study: Study) -> Iterator[None]:
    """Two imports at once would each take the other's drawings for new."""
    lock = FileLock(study.path.with_name(f".{study.path.name}.import.lock"), 0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(text("importing.running")) from None
    try:
        yield
    finally:
        lock.release()


class _Sorter:
    def __init__(self, study: Study, delivery: Delivery, choices: Choices) -> None:
        self._plan = choices.plan or []
        has_na = any(step.child.code == NA for step in self._plan) or bool(find_child(study, NA))
        manifests = delivery.read_manifests(has_na)
        adds = choices.add_children
        if adds is None:
            adds = choices.plan is None and history.has_only_found_children(study)
        pattern = Pattern(choices.pattern) if choices.pattern else None
        defaults = Labels(round=choices.round, task=choices.task, device=choices.device)
        self._guides = Guides(manifests, pattern, defaults, choices.order, adds)
        self._placer = Placer(study, self._plan, self._guides, delivery.paths)
        self._free_tasks = choices.free_tasks
        self._holdings = Holdings(study)
        self.report = ImportReport()

    def batches(self, files: Iterable[Opened]) -> Iterator[Batch]:
        """Yield the new drawings, and fill the report in."""
        batch, notes = Batch(), dict[str, str]()
        for opened in files:
            for note in opened.notes:
                notes.setdefault(note, opened.name)
            if not opened.finds:
                self.report.placements.append(
                    Placement(
                        opened.name, "refused" if opened.fault else "skipped", reason=opened.fault
                    )
                )
                continue
            placements = self._holdings.sort_out(opened.finds, self._placer.place(opened))
            for find, place in zip(opened.finds, placements, strict=True):
                free = is_free(place.task, self._free_tasks, ink=(ink := place.strokes is not None))
                placement = replace(place, free=(free or None) if ink else free)
                self.report.placements.append(placement)
                if placement.status == "new" and find.content:
                    batch.add(placement, find.content)
                if batch.weight >= BATCH_STROKES:
                    yield batch
                    batch = Batch()
        if batch.entries:
            yield batch
        self.report.notes += [spell_labelled(file, note) for note, file in notes.items()]
        self._conclude()

    def _conclude(self) -> None:
        report = self.report
        drew = {placement.child for placement in report.having("new", "repeat")}
        listed = [step.child.code for step in self._plan if step.change == "new"]
        report.new_children = listed + [code for code in self._placer.added if code in drew]
        tasks = {EVERY_TASK, *(fold_name(each.task or "") for each in report.placements)}
        lists = {
            "erased": [step.label for step in self._plan if step.change == "erased"],
            "made_codes": [
                f"{step.label} = {step.child.code}"
                for step in self._plan
                if step.made_code and step.change == "new"
            ],
            "idle": [code for code in listed if code not in drew] if drew else [],
            "unused": [file for each in self._guides.manifests for file in each.list_unused()],
            "no_such_task": [task for task in self._free_tasks if fold_name(task) not in tasks],
            "copies": [f"{new} = {old}" for new, old in self._holdings.copies],
        }
        for key, names in lists.items():
            shown = ", ".join(names[:10]) + ", …" * (len(names) > 10)
            report.notes += (
                [text(f"imported.{key}", count=len(names), names=shown)] if names else []
            )
