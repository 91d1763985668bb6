"""Open DATA: a folder per class, a label table, a study file, or the training data's layout."""

import os
from dataclasses import replace
from pathlib import Path

from scribblescope.core.errors import InputError
from scribblescope.core.files import read_head
from scribblescope.core.signatures import SQLITE
from scribblescope.core.tasks import Task, check_task
from scribblescope.evaluation.datasets import stroke_data
from scribblescope.evaluation.datasets.dataset import Dataset, Example
from scribblescope.evaluation.datasets.listings import Listing, list_folders, list_table
from scribblescope.ink.options import ReadOptions

_TRAINING_FILES = {"scribbles": "strokes/labelled.jsonl.gz", "figures": "figures/person.csv"}
_TABLE_NAMES = ("labels.csv", "labels.xlsx")
_GZIP = b"\x1f\x8b"
_DEFAULTS = ReadOptions()


def load_dataset(
    task: Task, path: str | os.PathLike[str], *, classes: int = 4, options: ReadOptions = _DEFAULTS
) -> Dataset:
    """Read and check labelled strokes or figures.

    Args:
        task: "scribbles" or "figures".
        path: A folder per class, a label table, or a study file.
        classes: For figures, 8 single years or 4 pairs of years.
        options: What the ink files do not say.

    Returns:
        The samples with their labels and children. Its `notes` say what was assumed or left out.

    Example:
        >>> load_dataset("scribbles", "examples/labelled")
        <Dataset of scribbles: 60 samples, 6 classes, 5 children>
    """
    check_task(task)
    if classes not in (4, 8):
        raise InputError(f"classes must be 4 or 8, not {classes!r}")
    given, known = Path(path), Path(_TRAINING_FILES[task])
    inside = (given / name for name in (known, known.name, *_TABLE_NAMES))
    source = next((file for file in inside if file.is_file()), given)
    if not source.exists():
        raise InputError("there is no such file or folder", str(source))
    try:
        if task == "scribbles":
            return _load_strokes(source, options)
        return _load_figures(source, classes, options)
    except InputError as error:
        raise error.at(str(source)) from None


def _load_strokes(path: Path, options: ReadOptions) -> Dataset:
    head, listing = read_head(path), Listing([])
    if head.startswith(SQLITE):
        examples = list(stroke_data.from_study(path))
    elif head.startswith(_GZIP):
        examples = list(stroke_data.from_records(path))
    else:
        listing = (
            list_folders(path, stroke_data.read_class)
            if path.is_dir()
            else list_table(path, stroke_data.LABEL_COLUMNS, "stroke")
        )
        examples = stroke_data.from_listing(listing, options)
    listing.notes += [note for example in examples for note in example.sample.notes]
    return _gather("scribbles", examples, stroke_data.CLASS_NAMES, path, listing)


def _load_figures(path: Path, classes: int, options: ReadOptions) -> Dataset:
    from scribblescope.evaluation.datasets import figure_data
    from scribblescope.figures.methods.age_classes import YEARS, class_of_year, name_class

    readers, listing = figure_data.label_readers(classes), Listing([])
    if read_head(path).startswith(SQLITE):
        examples = list(figure_data.from_study(path))
        years = [example.label for example in examples]
    else:
        listing = (
            list_folders(path, readers["class"])
            if path.is_dir()
            else list_table(path, readers, "page")
        )
        years = [entry.label for entry in listing.entries]
        wanted = [entry for entry in listing.entries if entry.label in YEARS]
        examples = figure_data.from_listing(replace(listing, entries=wanted), options)
    if below := sum(year not in YEARS for year in years):
        listing.notes.append(
            f"{below} drawings score under 4, below the lowest class, and are left out."
        )
    merged = [
        replace(e, label=class_of_year(e.label, classes)) for e in examples if e.label in YEARS
    ]
    names = {year: name_class(year, classes) for year in YEARS[:: len(YEARS) // classes]}
    return _gather("figures", merged, names, path, listing)


def _gather(
    task: Task, examples: list[Example], names: dict[int, str], path: Path, listing: Listing
) -> Dataset:
    files = dict.fromkeys([path, *(entry.file for entry in listing.entries)])
    return Dataset(task, examples, names, tuple(dict.fromkeys(listing.notes)), tuple(files))
