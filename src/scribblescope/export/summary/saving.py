"""A summary as a folder of files."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from scribblescope.core.errors import OutputError
from scribblescope.core.languages import ENGLISH, speaking
from scribblescope.core.outputs import check_output
from scribblescope.core.wording import text
from scribblescope.export import datapackage
from scribblescope.export.provenance import as_text
from scribblescope.tables.results import names_of
from scribblescope.tables.writing import save_csv

if TYPE_CHECKING:
    from scribblescope.export.summary.result import Summary

_STAGING = ".scribblescope-summary"
_METHODS = "methods.txt"
_MEASURES = "measures"


def save_summary(summary: "Summary", folder: Path, *, overwrite: bool = False) -> None:
    """Write into a folder that may hold other files, or an earlier summary.

    A file counts as that summary's only while it is unchanged, so nothing that a user added or
    edited is lost. Those of its figures that this one lacks are removed.
    """
    if folder.exists() and not folder.is_dir():
        raise OutputError(text("summary.not_a_folder", path=folder))
    figures = {
        f"{_MEASURES}/{name}.svg" if name in summary.panels else f"{name}.svg": name
        for name in summary.figures
    }
    paths = [*(f"{name}.csv" for name in summary), *figures, _METHODS, datapackage.NAME]
    earlier = _find_earlier(folder)
    for path in paths:
        check_output(folder / path, is_ours=earlier.__contains__, overwrite=overwrite)
    shutil.rmtree(staging := folder / _STAGING, ignore_errors=True)
    try:
        (staging / _MEASURES).mkdir(parents=True)
        _write(summary, figures, staging)
        for file in earlier - {folder / path for path in paths}:
            file.unlink()
        for path in paths:
            (folder / path).parent.mkdir(exist_ok=True)
            (staging / path).replace(folder / path)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _write(summary: "Summary", figures: dict[str, str], folder: Path) -> None:
    for name, table in summary.items():
        save_csv(folder / f"{name}.csv", names_of(table.columns), table.rows())
    for path, name in figures.items():
        (folder / path).write_bytes(summary.plot(name).to_svg())
    with speaking(ENGLISH):
        notes = "".join(f"\n{note}" for note in summary.notes)
    (folder / _METHODS).write_text(f"{as_text(summary.about)}{notes}\n", encoding="utf-8")
    layouts = {f"{name}.csv": (f"summary_table.{name}", t.columns) for name, t in summary.items()}
    datapackage.save_datapackage(folder, layouts, [*figures, _METHODS])


def _find_earlier(folder: Path) -> set[Path]:
    checksums = datapackage.read_checksums(folder)
    if "by_age.csv" not in checksums:  # an export has a data package too
        return set()
    found = [*folder.glob("*.*"), *folder.glob(f"{_MEASURES}/*.svg")]
    listed = ((file, checksums.get(file.relative_to(folder).as_posix())) for file in found)
    return {f for f, then in listed if then and f.is_file() and then == datapackage.checksum(f)}
