"""Open DATA: a folder per class, a label table, a study file, or the training data's layout."""

from dataclasses import replace
from pathlib import Path

from scribblescope.core.errors import InputError
from scribblescope.core.tasks import Task
from scribblescope.evaluation.datasets import stroke_data
from scribblescope.evaluation.datasets.dataset import Dataset
from scribblescope.evaluation.datasets.listings import list_folders, list_table
from scribblescope.ink.options import ReadOptions

_TRAINING_FILES = {"scribbles": "strokes/labelled.jsonl.gz", "figures": "figures/person.csv"}
_TABLE_NAMES = ("labels.csv", "labels.xlsx")
_DEFAULTS = ReadOptions()


def load_dataset(
    task: Task, path: str | Path, *, classes: int = 4, options: ReadOptions = _DEFAULTS
) -> Dataset:
    """Read and check labelled data. `classes` is 4 or 8, for figures."""
    path = Path(path)
    known = Path(_TRAINING_FILES[task])
    inside = (path / name for name in (known, known.name, *_TABLE_NAMES))
    path = next((file for file in inside if file.is_file()), path)
    if not path.exists():
        raise InputError("there is no such file or folder", str(path))
    head = b""
    if path.is_file():
        with path.open("rb") as stream:
            head = stream.read(64)
    try:
        return (
            _strokes(path, head, options) if task == "scribbles" else _figures(path, head, classes)
        )
    except InputError as error:
        raise error.at(str(path)) from None


def _strokes(path: Path, head: bytes, options: ReadOptions) -> Dataset:
    compressed = head.startswith(b"\x1f\x8b")
    if head.startswith(b"SQLite"):
        examples = list(stroke_data.from_study(path))
    elif compressed:
        examples = list(stroke_data.from_records(path))
    elif path.is_dir():
        entries = list(list_folders(path, stroke_data.read_class))
        examples = list(stroke_data.from_entries(entries, options))
    else:
        examples = list(
            stroke_data.from_entries(list_table(path, stroke_data.LABEL_COLUMNS), options)
        )
    notes = tuple(dict.fromkeys(note for example in examples for note in example.sample.notes))
    seen = compressed and path.name == Path(_TRAINING_FILES["scribbles"]).name
    return Dataset("scribbles", examples, stroke_data.CLASS_NAMES, notes, trained_shipped=seen)


def _figures(path: Path, head: bytes, classes: int) -> Dataset:
    from scribblescope.evaluation.datasets import figure_data
    from scribblescope.figures.methods.age_classes import YEARS, class_of_year, name_class

    readers = figure_data.label_readers(classes)
    if head.startswith(b"SQLite"):
        examples = list(figure_data.from_study(path))
        years = [example.label for example in examples]
    else:
        entries = list(
            list_folders(path, readers["class"]) if path.is_dir() else list_table(path, readers)
        )
        years = [entry.label for entry in entries]
        examples = list(figure_data.from_entries([e for e in entries if e.label in YEARS]))
    below = sum(year not in YEARS for year in years)
    return Dataset(
        "figures",
        [replace(e, label=class_of_year(e.label, classes)) for e in examples if e.label in YEARS],
        {year: name_class(year, classes) for year in YEARS[:: len(YEARS) // classes]},
        (f"{below} drawings score under 4, below the lowest class, and are left out.",)
        * bool(below),
        trained_shipped=head.startswith(b"file,source,child_id,fold,age,adult,medium,passes"),
    )
